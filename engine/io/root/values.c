/* Threads take a basket each, unpack it, and convert it into its place in the columns. */
#include "io/root/blocks.h"
#include "io/root/tree.h"

#include <glib/gi18n.h>

typedef struct
{
  const PltRootBranch *branch;
  const PltRootBasket *basket;
  double *const *columns; /* Those of the branch. */
} BasketTask;

static inline double
number_at (const uint8_t *bytes, PltRootNumberType type, size_t width)
{
  const union
  {
    uint64_t bits;
    double value;
  } wide = { plt_root_unsigned_at (bytes, width) };
  const union
  {
    uint32_t bits;
    float value;
  } narrow = { (uint32_t) wide.bits };

  if (type == PLT_ROOT_REAL)
    return width == sizeof (double) ? wide.value : narrow.value;
  return type == PLT_ROOT_SIGNED ? (double) plt_root_signed_at (bytes, width) : (double) wide.bits;
}

static inline void
convert_of_width (const BasketTask *task, const uint8_t *bytes, size_t n_entries, size_t width)
{
  const PltRootBranch *branch = task->branch;
  const size_t first = task->basket->first_entry;
  const size_t n_kept = MIN ((size_t) task->basket->n_entries, n_entries - first);

  for (size_t element = 0; element < branch->length; element++)
    {
      double *column = task->columns[element];

      for (size_t i = 0; column != NULL && i < n_kept; i++)
        column[first + i] =
            number_at (bytes + (i * branch->length + element) * width, branch->type, width);
    }
}

/* A constant width turns each load into one instruction. */
static void
convert (const BasketTask *task, const uint8_t *bytes, size_t n_entries)
{
  if (task->branch->width == 8)
    convert_of_width (task, bytes, n_entries, 8);
  else if (task->branch->width == 4)
    convert_of_width (task, bytes, n_entries, 4);
  else
    convert_of_width (task, bytes, n_entries, task->branch->width);
}

/* Returns: the basket's values, which last as long as @record's contents; or NULL. */
static const uint8_t *
fetch (const BasketTask *task, int fd, PltRootRecord *record, GError **error)
{
  const PltRootBasket *basket = task->basket;
  const PltRootKey *key = &record->key;

  if (basket->embedded != NULL)
    return basket->embedded;
  if (!plt_root_record_read (record, fd, basket->seek, basket->n_bytes, error))
    return NULL;
  if (plt_root_key_is_basket (key) && key->n_entries == basket->n_entries
      && plt_root_branch_fits (task->branch, key) && key->value_bytes <= key->payload_bytes)
    return record->payload.bytes;
  plt_root_refuse_damaged (error);
  return NULL;
}

static bool
is_wanted (const PltRootBranch *branch, double *const *columns)
{
  for (size_t element = 0; element < branch->length; element++)
    if (columns[element] != NULL)
      return true;
  return false;
}

static GArray *
list_tasks (const PltRootTree *tree, double *const *columns)
{
  GArray *tasks = g_array_new (false, false, sizeof (BasketTask));

  for (size_t i = 0; i < tree->branches->len; i++)
    {
      const PltRootBranch *branch = &g_array_index (tree->branches, PltRootBranch, i);
      const size_t n_baskets = is_wanted (branch, columns) ? branch->baskets->len : 0;

      for (size_t j = 0; j < n_baskets; j++)
        {
          const BasketTask task = { branch, &g_array_index (branch->baskets, PltRootBasket, j),
                                    columns };

          if ((size_t) task.basket->first_entry < tree->n_entries)
            g_array_append_val (tasks, task);
        }
      columns += branch->length;
    }
  return tasks;
}

static bool
run_task (const PltRootTree *tree, const BasketTask *task, PltRootRecord *record, GError **error)
{
  const uint8_t *bytes = fetch (task, tree->file->fd, record, error);

  if (bytes != NULL)
    convert (task, bytes, tree->n_entries);
  return bytes != NULL;
}

/* Reads the basket again, for its error. */
static bool
refuse_task (const PltRootTree *tree, const BasketTask *task, GError **error)
{
  g_auto (PltRootRecord) record = { 0 };

  if (run_task (tree, task, &record, error))
    plt_root_refuse_damaged (error);
  g_prefix_error (error, _ ("branch “%s”, from entry %jd: "), task->branch->name,
                  (intmax_t) task->basket->first_entry);
  return false;
}

bool
plt_root_tree_read (const PltRootTree *tree, double *const *columns, int32_t n_threads,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) tasks = list_tasks (tree, columns);
  size_t first_failed = tasks->len;

#pragma omp parallel num_threads(n_threads) reduction(min : first_failed)
  {
    g_auto (PltRootRecord) record = { 0 };

#pragma omp for schedule(guided)
    for (size_t i = 0; i < tasks->len; i++)
      if (i < first_failed && !g_cancellable_is_cancelled (cancellable)
          && !run_task (tree, &g_array_index (tasks, BasketTask, i), &record, NULL))
        first_failed = i;
  }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return false;
  return first_failed == tasks->len
         || refuse_task (tree, &g_array_index (tasks, BasketTask, first_failed), error);
}
