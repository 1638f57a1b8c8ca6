#include "io/root/branch.h"

#define OLDEST_VERSION 11
#define NEWEST_VERSION 13

static const struct
{
  const char *class_name;
  PltRootNumberType type;
  size_t width;
} leaf_classes[] = {
  { "TLeafD", PLT_ROOT_REAL, 8 },   { "TLeafF", PLT_ROOT_REAL, 4 },
  { "TLeafL", PLT_ROOT_SIGNED, 8 }, { "TLeafG", PLT_ROOT_SIGNED, 8 },
  { "TLeafI", PLT_ROOT_SIGNED, 4 }, { "TLeafS", PLT_ROOT_SIGNED, 2 },
  { "TLeafB", PLT_ROOT_SIGNED, 1 }, { "TLeafO", PLT_ROOT_UNSIGNED, 1 },
};

void
plt_root_branch_clear (PltRootBranch *branch)
{
  g_free (branch->name);
  g_array_unref (branch->baskets);
}

int64_t
plt_root_branch_count (const PltRootBranch *branch)
{
  if (branch->baskets->len == 0)
    return 0;

  const PltRootBasket *last =
      &g_array_index (branch->baskets, PltRootBasket, branch->baskets->len - 1);
  return last->first_entry + last->n_entries;
}

bool
plt_root_branch_fits (const PltRootBranch *branch, const PltRootKey *basket)
{
  const int64_t entry_bytes = branch->length * branch->width;

  return basket->value_bytes % entry_bytes == 0
         && basket->value_bytes / entry_bytes == basket->n_entries;
}

static void
parse_leaf (PltRootBranch *branch, PltRootCursor *cursor)
{
  const PltRootObject leaf = plt_root_enter_pointer (cursor);

  for (size_t i = 0; i < G_N_ELEMENTS (leaf_classes); i++)
    if (g_str_equal (leaf.class_name, leaf_classes[i].class_name))
      {
        branch->type = leaf_classes[i].type;
        branch->width = leaf_classes[i].width;
      }
  if (branch->width == 0)
    return;

  plt_root_enter (cursor);
  plt_root_enter (cursor);       /* TLeaf. */
  plt_root_skip_object (cursor); /* TNamed. */

  const int64_t length = plt_root_int (cursor, 4);
  plt_root_take (cursor, 4 + 4 + 1); /* Its width, its offset, and whether it has a range. */
  if (plt_root_int (cursor, 1) != 0 && branch->type == PLT_ROOT_SIGNED)
    branch->type = PLT_ROOT_UNSIGNED;

  /* An array of varying length points to the leaf that counts it. */
  if (plt_root_enter_pointer (cursor).is_null && length > 0)
    branch->length = length;
}

/* Returns: a cursor over an array of the branch, which has a byte before it to say if it is there.
 */
static PltRootCursor
take_array (PltRootCursor *cursor, int64_t n_items, size_t width)
{
  const int64_t n_bytes = plt_root_int (cursor, 1) != 0 ? n_items * (int64_t) width : 0;
  const uint8_t *bytes = plt_root_take (cursor, n_bytes);

  return (PltRootCursor){ .bytes = bytes, .n_bytes = bytes != NULL ? n_bytes : 0 };
}

static void
parse_written_baskets (PltRootBranch *branch, PltRootCursor *cursor, int64_t n_written,
                       int64_t capacity, int64_t n_entries)
{
  PltRootCursor sizes = take_array (cursor, capacity, 4);
  PltRootCursor starts = take_array (cursor, capacity, 8);
  PltRootCursor seeks = take_array (cursor, capacity, 8);

  cursor->failed |= plt_root_int (&starts, 8) != 0;
  for (int64_t i = 0; i < n_written && !cursor->failed; i++)
    {
      const int64_t end = i + 1 < capacity ? plt_root_int (&starts, 8) : n_entries;
      PltRootBasket basket = { .first_entry = plt_root_branch_count (branch),
                               .seek = plt_root_int (&seeks, 8),
                               .n_bytes = plt_root_int (&sizes, 4) };

      cursor->failed |= sizes.failed || starts.failed || seeks.failed || end < basket.first_entry
                        || end - basket.first_entry > INT32_MAX || basket.seek < 0;
      basket.n_entries = cursor->failed ? 0 : end - basket.first_entry;
      g_array_append_val (branch->baskets, basket);
    }
}

/* The basket that was being filled when the tree was saved. @cursor is at the array of baskets.
 * Returns: whether it is sound. */
static bool
parse_embedded_basket (PltRootBranch *branch, PltRootCursor cursor)
{
  g_auto (PltRootKey) key = { 0 };
  int64_t n_items = 0;

  plt_root_enter_array (&cursor, &n_items);
  for (size_t i = 0; i < branch->baskets->len; i++)
    plt_root_leave (&cursor, plt_root_enter_pointer (&cursor));
  if (!g_str_equal (plt_root_enter_pointer (&cursor).class_name, "TBasket")
      || !plt_root_key_parse (&key, &cursor) || !plt_root_branch_fits (branch, &key))
    return false;

  /* Its units say that the entries' offsets follow, and its tens that the values do. */
  const int64_t flag = plt_root_int (&cursor, 1);
  if (flag % 10 == 1 && key.n_entries > 0)
    plt_root_take (&cursor, 4 * plt_root_int (&cursor, 4));
  plt_root_take (&cursor, key.key_bytes);

  const PltRootBasket basket = { .first_entry = plt_root_branch_count (branch),
                                 .n_entries = key.n_entries,
                                 .embedded = plt_root_take (&cursor, key.value_bytes) };
  g_array_append_val (branch->baskets, basket);
  return !cursor.failed && (flag == 1 || flag > 10);
}

static void
parse_leaves (PltRootBranch *branch, PltRootCursor *cursor)
{
  int64_t n_branches = 0, n_leaves = 0;

  plt_root_leave (cursor, plt_root_enter_array (cursor, &n_branches));

  const PltRootObject leaves = plt_root_enter_array (cursor, &n_leaves);
  if (n_branches == 0 && n_leaves == 1)
    parse_leaf (branch, cursor);
  plt_root_leave (cursor, leaves);
}

static void
parse_plain_branch (PltRootBranch *branch, PltRootCursor *cursor)
{
  const int32_t version = plt_root_enter (cursor).version;

  if (version < OLDEST_VERSION || version > NEWEST_VERSION)
    return;
  plt_root_skip_object (cursor); /* TNamed. */
  plt_root_skip_object (cursor); /* TAttFill. */
  plt_root_take (cursor, 3 * 4); /* Compression, the baskets' size, the offsets' length. */

  const int64_t n_written = plt_root_int (cursor, 4);
  plt_root_take (cursor, 8); /* The next entry. */
  if (version >= 13)
    plt_root_skip_object (cursor); /* TIOFeatures. */
  plt_root_take (cursor, 4);       /* The offset. */

  const int64_t capacity = plt_root_int (cursor, 4);
  plt_root_take (cursor, 4); /* The level of splitting. */

  const int64_t n_entries = plt_root_int (cursor, 8);
  plt_root_take (cursor, 3 * 8); /* The first entry, and the sizes unpacked and packed. */
  parse_leaves (branch, cursor);
  if (branch->length == 0)
    return;

  const PltRootCursor baskets = *cursor;
  plt_root_skip_object (cursor);
  parse_written_baskets (branch, cursor, n_written, capacity, n_entries);
  if (plt_root_branch_count (branch) < n_entries)
    cursor->failed |= !parse_embedded_basket (branch, baskets);
  cursor->failed |= plt_root_branch_count (branch) != n_entries;
}

void
plt_root_branch_parse (PltRootBranch *branch, PltRootCursor *cursor)
{
  const PltRootObject object = plt_root_enter_pointer (cursor);

  *branch = (PltRootBranch){ .name = plt_root_peek_name (*cursor),
                             .baskets = g_array_new (false, false, sizeof (PltRootBasket)) };
  if (g_str_equal (object.class_name, "TBranch"))
    parse_plain_branch (branch, cursor);
  plt_root_leave (cursor, object);
}
