#include "history/outline.h"

#include "widgets/widgets.h"

/* Making or dropping hundreds of rows at once would hold up the main loop. */
#define ROWS_PER_STEP 10
#define STEP_MS 20

typedef struct
{
  PltSweepEntry *sweep;
  GPtrArray *gathered; /* Its runs, during an update. */
  guint n_runs, n_listed;
  bool is_open;
} Group;

struct _PltOutline
{
  GObject parent_instance;

  GListModel *entries;
  GListStore *rows;
  GHashTable *groups; /* By UUID. One stays when its runs go, since deleting can be undone. */
  guint update_source, step_source;
};

G_DEFINE_FINAL_TYPE (PltOutline, plt_outline, G_TYPE_OBJECT)

static guint folded_signal;

static void
free_group (void *group)
{
  g_object_unref (((Group *) group)->sweep);
  g_free (group);
}

static Group *
ensure_group (PltOutline *self, const char *uuid)
{
  Group *group = g_hash_table_lookup (self->groups, uuid);

  if (group == NULL)
    {
      group = g_new0 (Group, 1);
      group->sweep = plt_sweep_entry_new (uuid);
      g_hash_table_insert (self->groups, (char *) plt_sweep_entry_get_uuid (group->sweep), group);
    }
  return group;
}

/* Returns: (transfer none): the item, which @model keeps. */
static void *
peek (GListModel *model, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (model, position);

  return item;
}

static void
forget_runs (void *uuid, void *group, void *unused)
{
  ((Group *) group)->n_runs = 0;
}

static Group *
group_of (PltOutline *self, PltRunEntry *entry)
{
  const char *uuid = plt_run_entry_get_record (entry)->sweep;

  return uuid != NULL ? ensure_group (self, uuid) : NULL;
}

/* Returns: (transfer container): each run that is of no sweep, and the first of each that is. */
static GPtrArray *
gather (PltOutline *self)
{
  GPtrArray *heads = g_ptr_array_new ();

  g_hash_table_foreach (self->groups, forget_runs, NULL);
  for (guint i = g_list_model_get_n_items (self->entries); i-- > 0;)
    {
      PltRunEntry *entry = peek (self->entries, i);
      Group *group = group_of (self, entry);

      if (group == NULL || group->n_runs == 0)
        g_ptr_array_add (heads, entry);
      if (group == NULL)
        continue;
      if (group->n_runs++ == 0)
        group->gathered = g_ptr_array_new ();
      g_ptr_array_add (group->gathered, entry);
    }
  return heads;
}

/* Returns: whether the sweep has further to open or to close. */
static bool
list_sweep (Group *group, GPtrArray *rows)
{
  g_autoptr (GPtrArray) runs = g_steal_pointer (&group->gathered);
  const guint n_wanted = group->is_open ? runs->len : 0;

  if (runs->len == 1)
    {
      g_ptr_array_add (rows, runs->pdata[0]);
      return false;
    }
  group->n_listed = MIN (group->n_listed, runs->len);
  group->n_listed = group->is_open ? MIN (group->n_listed + ROWS_PER_STEP, n_wanted)
                                   : group->n_listed - MIN (group->n_listed, ROWS_PER_STEP);
  plt_sweep_entry_set_runs (group->sweep, runs);
  g_ptr_array_add (rows, group->sweep);
  for (guint i = 0; i < group->n_listed; i++)
    g_ptr_array_add (rows, runs->pdata[i]);
  return group->n_listed != n_wanted;
}

/* Rows that stay at either end are left alone. */
static void
replace_rows (PltOutline *self, const GPtrArray *rows)
{
  GListModel *earlier = G_LIST_MODEL (self->rows);
  guint start = 0, old_end = g_list_model_get_n_items (earlier), end = rows->len;

  while (start < MIN (old_end, end) && peek (earlier, start) == rows->pdata[start])
    start++;
  for (; start < MIN (old_end, end) && peek (earlier, old_end - 1) == rows->pdata[end - 1]; end--)
    old_end--;
  if (start < MAX (old_end, end))
    g_list_store_splice (self->rows, start, old_end - start,
                         start < end ? rows->pdata + start : NULL, end - start);
}

static gboolean
update (void *outline)
{
  PltOutline *self = outline;
  g_autoptr (GPtrArray) heads = gather (self);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  bool is_moving = false;

  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_handle_id (&self->step_source, g_source_remove);
  for (guint i = heads->len; i-- > 0;)
    if (group_of (self, heads->pdata[i]) != NULL)
      is_moving |= list_sweep (group_of (self, heads->pdata[i]), rows);
    else
      g_ptr_array_add (rows, heads->pdata[i]);
  if (is_moving)
    self->step_source = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, STEP_MS, update, self, NULL);
  replace_rows (self, rows);
  return G_SOURCE_REMOVE;
}

/* A sweep's runs come one by one. */
static void
update_soon (PltOutline *self)
{
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH, update, self, NULL);
}

GListStore *
plt_outline_get_rows (PltOutline *self)
{
  return self->rows;
}

PltSweepEntry *
plt_outline_find_sweep (PltOutline *self, const char *uuid)
{
  if (self->update_source != 0)
    update (self);

  const Group *group = uuid != NULL ? g_hash_table_lookup (self->groups, uuid) : NULL;
  return group != NULL && group->n_runs > 1 ? group->sweep : NULL;
}

bool
plt_outline_is_open (PltOutline *self, PltSweepEntry *sweep)
{
  return ensure_group (self, plt_sweep_entry_get_uuid (sweep))->is_open;
}

void
plt_outline_set_open (PltOutline *self, PltSweepEntry *sweep, bool is_open)
{
  if (plt_outline_is_open (self, sweep) == is_open)
    return;
  ensure_group (self, plt_sweep_entry_get_uuid (sweep))->is_open = is_open;
  update_soon (self);
  g_signal_emit (self, folded_signal, 0, sweep);
}

PltOutline *
plt_outline_new (GListModel *entries)
{
  PltOutline *self = g_object_new (PLT_TYPE_OUTLINE, NULL);

  self->entries = g_object_ref (entries);
  plt_connect (entries, "items-changed", update_soon, self);
  update (self);
  return self;
}

static void
plt_outline_finalize (GObject *object)
{
  PltOutline *self = PLT_OUTLINE (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_handle_id (&self->step_source, g_source_remove);
  g_object_unref (self->entries);
  g_object_unref (self->rows);
  g_hash_table_unref (self->groups);
  G_OBJECT_CLASS (plt_outline_parent_class)->finalize (object);
}

static void
plt_outline_class_init (PltOutlineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_outline_finalize;
  folded_signal = plt_signal_new_with (klass, "folded", PLT_TYPE_SWEEP_ENTRY);
}

static void
plt_outline_init (PltOutline *self)
{
  self->rows = g_list_store_new (G_TYPE_OBJECT);
  self->groups = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_group);
}
