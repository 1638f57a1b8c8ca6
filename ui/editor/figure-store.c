#include "editor/figure-store.h"

#include "recipe/json-path.h"
#include "recipe/references.h"
#include "recipe/styles.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define POLL_INTERVAL_S 2
#define STORE_KEY "plateau-figure-store"
#define ROW_KEY "plateau-row"

struct _PltFigureStore
{
  GObject parent_instance;

  PltRunStore *runs;
  GListStore *entries;
  PltFigureEntry *last_edited; /* Or NULL. */
  GStrv styles;

  GHashTable *unsaved;    /* Entries to be written, or deleted if they are no longer listed. */
  GHashTable *unreadable; /* The messages on figures that cannot be opened, each given once. */
  int64_t edition;        /* Of the history, when it was last listed. */
  bool is_syncing, is_writing, is_stale, is_merging;
  guint poll_source;
};

G_DEFINE_FINAL_TYPE (PltFigureStore, plt_figure_store, G_TYPE_OBJECT)

static guint styles_changed_signal, failed_signal, lost_signal, written_signal;

/* What the history has of an entry. */
typedef struct
{
  int64_t id;        /* 0 if it has nothing. */
  int64_t edited_us; /* 0 after our own write, until the next listing. */
  bool is_behind;    /* The last write failed. */
} Row;

typedef struct
{
  PltFigureEntry *entry;
  PltRecipe *recipe; /* NULL deletes. */
  int64_t id;
  GError *error;
} Write;

/* One visit to the history: the writes, and then a listing if anything has changed. */
typedef struct
{
  PltHistory *history;
  GArray *writes;
  int64_t edition; /* In and out. */
  bool is_forced;
  GStrv styles;
} Sync;

static Row *
row_of (PltFigureEntry *entry)
{
  return g_object_get_data (G_OBJECT (entry), ROW_KEY);
}

static guint
count_entries (PltFigureStore *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->entries));
}

/* Returns: (transfer none): the entry, which the store keeps. */
static PltFigureEntry *
nth_entry (PltFigureStore *self, guint position)
{
  g_autoptr (PltFigureEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->entries), position);

  return entry;
}

static void
clear_write (void *data)
{
  Write *write = data;

  g_object_unref (write->entry);
  g_clear_pointer (&write->recipe, plt_recipe_unref);
  g_clear_error (&write->error);
}

static void
free_sync (void *data)
{
  g_autofree Sync *sync = data;

  g_array_unref (sync->writes);
  g_strfreev (sync->styles);
}

static void *
write_and_list (void *data, GError **error)
{
  Sync *sync = data;
  const int64_t earlier = sync->edition;

  for (guint i = 0; i < sync->writes->len; i++)
    {
      Write *write = &g_array_index (sync->writes, Write, i);

      if (write->recipe != NULL)
        plt_recipe_keep (write->recipe, sync->history, &write->id, &write->error);
      else if (plt_history_forget_kept (sync->history, PLT_KEPT_FIGURE, write->id, &write->error))
        write->id = 0;
    }
  sync->edition = plt_history_edition (sync->history);
  if (sync->edition == earlier && !sync->is_forced)
    return NULL;
  sync->styles = plt_styles_list (sync->history, NULL);
  return plt_history_list_kept (sync->history, PLT_KEPT_FIGURE, error);
}

static void
save (PltFigureStore *self, PltFigureEntry *entry)
{
  self->last_edited = g_list_store_find (self->entries, entry, NULL) ? entry : NULL;
  g_hash_table_add (self->unsaved, g_object_ref (entry));
  plt_figure_store_refresh (self);
}

/* Another process may have deleted the figure that is in the editor. */
static void
on_changed (PltFigureStore *self, PltFigureEntry *entry)
{
  if (!self->is_merging)
    plt_figure_store_restore (self, entry);
}

/* Takes @recipe. Returns: (transfer none): its entry, which is listed first. */
static PltFigureEntry *
adopt (PltFigureStore *self, PltRecipe *recipe)
{
  g_autoptr (PltFigureEntry) entry = plt_figure_entry_new (recipe);

  g_object_set_data_full (G_OBJECT (entry), ROW_KEY, g_new0 (Row, 1), g_free);
  plt_connect (entry, "changed", on_changed, self);
  g_list_store_insert (self->entries, 0, entry);
  return entry;
}

static gboolean
has_id (void *entry, void *value, void *id)
{
  return row_of (entry)->id == *(const int64_t *) id;
}

static PltFigureEntry *
find_by_id (PltFigureStore *self, int64_t id)
{
  for (guint i = 0; i < count_entries (self); i++)
    if (row_of (nth_entry (self, i))->id == id)
      return nth_entry (self, i);
  return NULL;
}

static void
report_unreadable (PltFigureStore *self, const PltKept *kept, const GError *error)
{
  char *text = g_strdup_printf (_ ("The figure “%s” cannot be opened, and is kept as it is. %s"),
                                kept->name, error->message);

  if (g_hash_table_add (self->unreadable, text))
    g_signal_emit (self, failed_signal, 0, text);
}

/* Another process's change is a step to undo, so that it cannot cost the user's own work. */
static void
merge_one (PltFigureStore *self, const PltKept *kept)
{
  PltFigureEntry *entry = find_by_id (self, kept->id);
  g_autoptr (GError) error = NULL;

  if (g_hash_table_find (self->unsaved, has_id, (void *) &kept->id) != NULL)
    return;
  if (entry == NULL
      || (row_of (entry)->edited_us != 0 && row_of (entry)->edited_us != kept->edited_us))
    {
      PltRecipe *recipe = plt_recipe_of_kept (kept, &error);

      if (recipe == NULL)
        report_unreadable (self, kept, error);
      else if (entry != NULL)
        plt_figure_entry_replace (entry, recipe);
      else
        entry = adopt (self, recipe);
    }
  if (entry != NULL)
    *row_of (entry) = (Row){ kept->id, kept->edited_us, row_of (entry)->is_behind };
}

static void
merge (PltFigureStore *self, const GPtrArray *listing)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_int64_hash, g_int64_equal);

  self->is_merging = true;
  for (guint i = 0; i < listing->len; i++)
    {
      g_hash_table_add (ids, &((PltKept *) listing->pdata[i])->id);
      merge_one (self, listing->pdata[i]);
    }
  self->is_merging = false;
  for (guint i = count_entries (self); i-- > 0;)
    {
      PltFigureEntry *entry = nth_entry (self, i);

      if (row_of (entry)->id == 0 || g_hash_table_contains (ids, &row_of (entry)->id)
          || g_hash_table_contains (self->unsaved, entry))
        continue;
      self->last_edited = NULL;
      row_of (entry)->id = 0;
      g_list_store_remove (self->entries, i);
    }
}

static void
note_written (PltFigureStore *self, const Write *write)
{
  if (write->error == NULL)
    {
      *row_of (write->entry) = (Row){ .id = write->id };
      return;
    }
  if (row_of (write->entry)->is_behind && write->recipe != NULL)
    return;
  row_of (write->entry)->is_behind = true;

  g_autofree char *text = g_strdup_printf (
      write->recipe != NULL ? _ ("“%s” is not stored, so save its recipe to keep it. %s")
                            : _ ("“%s” is not deleted. %s"),
      plt_figure_entry_get_name (write->entry), write->error->message);
  g_signal_emit (self, write->recipe != NULL ? lost_signal : failed_signal, 0, text);
}

static void start_sync (PltFigureStore *self);

static void
on_synced (void *store, void *data, void *result, const GError *error)
{
  PltFigureStore *self = store;
  Sync *sync = data;
  g_autoptr (GPtrArray) listing = result;

  for (guint i = 0; i < sync->writes->len; i++)
    note_written (self, &g_array_index (sync->writes, Write, i));
  if (listing != NULL)
    {
      self->edition = sync->edition;
      merge (self, listing);
    }
  if (sync->styles != NULL
      && !g_strv_equal ((const char *const *) sync->styles, (const char *const *) self->styles))
    {
      g_strfreev (self->styles);
      self->styles = g_steal_pointer (&sync->styles);
      g_signal_emit (self, styles_changed_signal, 0);
    }
  self->is_syncing = self->is_writing = false;
  if (self->is_stale)
    start_sync (self);
  if (sync->writes->len > 0 && !plt_figure_store_is_writing (self))
    g_signal_emit (self, written_signal, 0);
}

/* One at a time, so that the last change is the last written. */
static void
start_sync (PltFigureStore *self)
{
  PltHistory *history = plt_run_store_get_history (self->runs);
  GHashTableIter unsaved;

  if (self->is_syncing || history == NULL)
    return;

  const Sync sync = { history, g_array_new (false, false, sizeof (Write)), self->edition,
                      self->is_stale, NULL };
  g_array_set_clear_func (sync.writes, clear_write);
  g_hash_table_iter_init (&unsaved, self->unsaved);
  for (void *entry; g_hash_table_iter_next (&unsaved, &entry, NULL);)
    {
      const bool is_listed = g_list_store_find (self->entries, entry, NULL);
      const Write write = { g_object_ref (entry),
                            is_listed ? plt_recipe_ref (plt_figure_entry_get_recipe (entry)) : NULL,
                            row_of (entry)->id, NULL };

      g_array_append_val (sync.writes, write);
    }
  g_hash_table_remove_all (self->unsaved);
  self->is_stale = false;
  self->is_syncing = true;
  self->is_writing = sync.writes->len > 0;
  plt_in_background (self, write_and_list, on_synced, g_memdup2 (&sync, sizeof sync), free_sync);
}

void
plt_figure_store_refresh (PltFigureStore *self)
{
  self->is_stale = true;
  start_sync (self);
}

/* What could not be written is tried again, since the disk may have room by now. */
static gboolean
on_poll (void *store)
{
  PltFigureStore *self = store;

  for (guint i = 0; !self->is_syncing && i < count_entries (self); i++)
    if (row_of (nth_entry (self, i))->is_behind)
      g_hash_table_add (self->unsaved, g_object_ref (nth_entry (self, i)));
  start_sync (self);
  return G_SOURCE_CONTINUE;
}

static bool
has_name (PltFigureStore *self, const char *name)
{
  for (guint i = 0; i < count_entries (self); i++)
    if (g_str_equal (plt_figure_entry_get_name (nth_entry (self, i)), name))
      return true;
  return false;
}

static char *
invent_name (PltFigureStore *self)
{
  for (guint number = count_entries (self) + 1;; number++)
    {
      g_autofree char *name = g_strdup_printf (_ ("Figure %u"), number);

      if (!has_name (self, name))
        return g_steal_pointer (&name);
    }
}

PltFigureEntry *
plt_figure_store_add (PltFigureStore *self, const PltRecipe *recipe)
{
  g_autofree char *name = invent_name (self);
  PltRecipe *named = plt_recipe_get (recipe, "name") == NULL
                         ? plt_recipe_set (recipe, "name", plt_json_new_text (name), NULL)
                         : NULL;
  PltFigureEntry *entry = adopt (self, named ?: plt_recipe_ref (recipe));

  save (self, entry);
  return entry;
}

void
plt_figure_store_delete (PltFigureStore *self, PltFigureEntry *entry)
{
  g_autoptr (PltFigureEntry) held = g_object_ref (entry);
  guint position = 0;

  if (g_list_store_find (self->entries, held, &position))
    g_list_store_remove (self->entries, position);
  save (self, held);
}

void
plt_figure_store_restore (PltFigureStore *self, PltFigureEntry *entry)
{
  if (!g_list_store_find (self->entries, entry, NULL))
    g_list_store_insert (self->entries, 0, entry);
  save (self, entry);
}

PltFigureEntry *
plt_figure_store_find (PltFigureStore *self, const char *key)
{
  for (guint i = 0; i < count_entries (self); i++)
    if (g_str_equal (plt_figure_entry_get_key (nth_entry (self, i)), key))
      return nth_entry (self, i);
  return NULL;
}

PltFigureEntry *
plt_figure_store_get_last_edited (PltFigureStore *self)
{
  return self->last_edited ?: nth_entry (self, 0);
}

bool
plt_figure_store_is_writing (PltFigureStore *self)
{
  return self->is_writing || (self->is_syncing && g_hash_table_size (self->unsaved) > 0);
}

bool
plt_figure_store_has_unstored (PltFigureStore *self)
{
  for (guint i = 0; i < count_entries (self); i++)
    if (row_of (nth_entry (self, i))->is_behind)
      return true;
  return plt_figure_store_is_writing (self);
}

GListModel *
plt_figure_store_get_entries (PltFigureStore *self)
{
  return G_LIST_MODEL (self->entries);
}

const char *const *
plt_figure_store_get_styles (PltFigureStore *self)
{
  return (const char *const *) self->styles;
}

PltRunStore *
plt_figure_store_get_runs (PltFigureStore *self)
{
  return self->runs;
}

void
plt_figure_store_attach (PltFigureStore *self, GtkWindow *window)
{
  g_object_set_data_full (G_OBJECT (window), STORE_KEY, g_object_ref (self), g_object_unref);
}

PltFigureStore *
plt_figure_store_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), STORE_KEY);
}

void
plt_figure_store_close (PltFigureStore *self)
{
  g_clear_handle_id (&self->poll_source, g_source_remove);
  while (plt_figure_store_is_writing (self))
    g_main_context_iteration (NULL, TRUE);
}

PltFigureStore *
plt_figure_store_new (PltRunStore *runs)
{
  PltFigureStore *self = g_object_new (PLT_TYPE_FIGURE_STORE, NULL);

  self->runs = g_object_ref (runs);
  self->poll_source = g_timeout_add_seconds (POLL_INTERVAL_S, on_poll, self);
  plt_connect (runs, "state-changed", start_sync, self);
  plt_figure_store_refresh (self);
  return self;
}

static void
plt_figure_store_finalize (GObject *object)
{
  PltFigureStore *self = PLT_FIGURE_STORE (object);

  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_hash_table_unref (self->unsaved);
  g_hash_table_unref (self->unreadable);
  g_strfreev (self->styles);
  g_object_unref (self->entries);
  g_object_unref (self->runs);
  G_OBJECT_CLASS (plt_figure_store_parent_class)->finalize (object);
}

static void
plt_figure_store_class_init (PltFigureStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_figure_store_finalize;
  styles_changed_signal = plt_signal_new (klass, "styles-changed");
  written_signal = plt_signal_new (klass, "written");
  failed_signal = plt_signal_new_with (klass, "failed", G_TYPE_STRING);
  lost_signal = plt_signal_new_with (klass, "lost", G_TYPE_STRING);
}

static void
plt_figure_store_init (PltFigureStore *self)
{
  self->entries = g_list_store_new (PLT_TYPE_FIGURE_ENTRY);
  self->unsaved = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->unreadable = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->styles = plt_styles_list (NULL, NULL);
}
