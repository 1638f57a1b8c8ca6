#include "form/data-source.h"

#include "base/paths.h"
#include "io/roles/settings.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 300
#define CHEAP_BYTES (8 << 20) /* Smaller files are read again after any edit. */

struct _PltDataSource
{
  GObject parent_instance;

  PltRunStore *store;
  PltParams *params;
  GStrv paths;
  PltPreview *preview;   /* Or NULL. */
  PltParams *previewed;  /* What it was read with; NULL without it. */
  size_t first_detailed; /* As in PltColumnReport. */
  GCancellable *loading; /* NULL unless the files are being read. */
  guint pause_source;
};

G_DEFINE_FINAL_TYPE (PltDataSource, plt_data_source, G_TYPE_OBJECT)

static guint changed_signal, proposed_signal, sought_signal;

/* Takes @preview, which may be NULL. The earlier one lasts until all have let go of it. */
static void
replace_preview (PltDataSource *self, PltPreview *preview)
{
  g_autoptr (PltPreview) earlier = self->preview;

  self->preview = preview;
  plt_params_free (self->previewed);
  self->previewed = preview != NULL ? plt_params_copy (self->params) : NULL;
  g_signal_emit (self, changed_signal, 0);
}

static void
on_loaded (GObject *task_source, GAsyncResult *result, void *source)
{
  g_autoptr (PltDataSource) self = source;
  PltPreview *preview = plt_preview_load_finish (result);

  if (preview == NULL)
    return;
  g_clear_object (&self->loading);
  replace_preview (self, preview);
}

void
plt_data_source_stop (PltDataSource *self)
{
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
}

static void
start_reading (PltDataSource *self)
{
  plt_data_source_stop (self);
  if (self->paths[0] == NULL)
    return;
  self->loading = g_cancellable_new ();
  plt_data_source_try (self, self->params, self->loading, on_loaded, g_object_ref (self));
}

void
plt_data_source_read (PltDataSource *self)
{
  start_reading (self);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_paused (void *source)
{
  PLT_DATA_SOURCE (source)->pause_source = 0;
  plt_data_source_read (source);
}

static void
read_after_pause (PltDataSource *self)
{
  plt_data_source_stop (self);
  self->pause_source = g_timeout_add_once (TYPING_PAUSE_MS, on_paused, self);
}

static void
keep_params (PltDataSource *self, const PltParams *params)
{
  g_autoptr (PltParams) earlier = self->params;

  self->params = plt_params_copy (params);
}

void
plt_data_source_open (PltDataSource *self, const PltParams *params, const char *const *paths)
{
  g_auto (GStrv) earlier = self->paths;

  keep_params (self, params);
  self->paths = g_strdupv ((GStrv) paths);
  self->first_detailed = 0;
  start_reading (self);
  replace_preview (self, NULL);
}

void
plt_data_source_follow_edit (PltDataSource *self, const PltParams *params, const PltParam *param)
{
  keep_params (self, params);

  const PltPreview *preview = self->preview;
  const bool is_cheap = preview != NULL && preview->n_bytes < CHEAP_BYTES;

  /* Any parameter may be what the files were, or are about to be, refused for. */
  if (param->group == PLT_GROUP_READING || param->type == PLT_PARAM_FILE
      || plt_param_takes_names (param) || is_cheap || !plt_data_source_is_usable (self)
      || plt_data_source_is_reading (self))
    read_after_pause (self);
}

void
plt_data_source_propose (PltDataSource *self, const PltParams *params)
{
  g_signal_emit (self, proposed_signal, 0, params);
  plt_data_source_read (self);
}

void
plt_data_source_seek (PltDataSource *self, const PltParam *param)
{
  g_signal_emit (self, sought_signal, 0, param);
}

void
plt_data_source_give_role (PltDataSource *self, size_t column, PltColumnRole role)
{
  PltColumnReport *report = self->preview->columns;
  g_autoptr (PltParams) params = plt_params_copy (self->params);

  plt_column_role_give (params, plt_column_report_names (report), column, role);

  /* It shows at once, however long the files take to read. */
  report->columns[column].verdict = (PltColumnVerdict){ role, _ ("as asked"), true };
  if (report->question != NULL && report->question->column == column)
    g_clear_pointer (&report->question, plt_column_question_free);
  plt_data_source_propose (self, params);
}

void
plt_data_source_forget_role (PltDataSource *self, size_t column)
{
  g_autoptr (PltParams) params = plt_params_copy (self->params);

  plt_column_role_forget (params, plt_column_report_names (self->preview->columns), column);
  plt_data_source_propose (self, params);
}

void
plt_data_source_want_cells (PltDataSource *self, size_t column)
{
  if (column >= self->first_detailed && column < self->first_detailed + PLT_REPORT_DETAILED_COLUMNS)
    return;
  self->first_detailed = column - MIN (column, PLT_REPORT_DETAILED_COLUMNS / 2);
  read_after_pause (self);
}

const char *const *
plt_data_source_get_paths (PltDataSource *self)
{
  return (const char *const *) self->paths;
}

const PltParams *
plt_data_source_get_params (PltDataSource *self)
{
  return self->params;
}

PltRunEntry *
plt_data_source_get_run (PltDataSource *self)
{
  return self->paths[0] != NULL ? plt_run_store_find (self->store, plt_run_of_path (self->paths[0]))
                                : NULL;
}

const PltPreview *
plt_data_source_get_preview (PltDataSource *self)
{
  return self->preview;
}

bool
plt_data_source_is_reading (PltDataSource *self)
{
  return self->loading != NULL || self->pause_source != 0;
}

bool
plt_data_source_is_checking_names (PltDataSource *self)
{
  for (size_t i = 0; plt_data_source_is_reading (self) && i < plt_params_count (self->params); i++)
    {
      const PltParam *param = plt_params_nth (self->params, i);

      if (plt_param_takes_names (param) && plt_params_is_given (self->params, param->key)
          && (self->previewed == NULL || !plt_params_agree (self->params, self->previewed, param)))
        return true;
    }
  return false;
}

void
plt_data_source_try (PltDataSource *self, const PltParams *params, GCancellable *cancellable,
                     GAsyncReadyCallback callback, void *data)
{
  plt_preview_load_async (plt_run_store_get_history (self->store), params,
                          plt_data_source_get_paths (self), self->first_detailed, cancellable,
                          callback, data);
}

bool
plt_data_source_is_usable (PltDataSource *self)
{
  return self->paths[0] != NULL && (self->preview == NULL || self->preview->refusal == NULL);
}

PltDataSource *
plt_data_source_new (PltRunStore *store)
{
  PltDataSource *self = g_object_new (PLT_TYPE_DATA_SOURCE, NULL);

  self->store = g_object_ref (store);
  return self;
}

static void
plt_data_source_finalize (GObject *object)
{
  PltDataSource *self = PLT_DATA_SOURCE (object);

  plt_data_source_stop (self);
  g_object_unref (self->store);
  plt_preview_free (self->preview);
  plt_params_free (self->previewed);
  plt_params_free (self->params);
  g_strfreev (self->paths);
  G_OBJECT_CLASS (plt_data_source_parent_class)->finalize (object);
}

static void
plt_data_source_class_init (PltDataSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_data_source_finalize;
  changed_signal = plt_signal_new (klass, "changed");
  proposed_signal = plt_signal_new_with (klass, "proposed", G_TYPE_POINTER);
  sought_signal = plt_signal_new_with (klass, "sought", G_TYPE_POINTER);
}

static void
plt_data_source_init (PltDataSource *self)
{
  self->paths = g_new0 (char *, 1);
}
