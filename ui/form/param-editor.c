#include "form/param-editor.h"

#include "base/message.h"
#include "form/device-row.h"
#include "run/common-params.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltParamEditor
{
  GObject parent_instance;

  PltParams *params;
  GPtrArray *rows;      /* PltParamRow */
  GHashTable *refusals; /* From a row to the reason why its text is not in params. */
  GHashTable *chosen;   /* From a PltParam to what a run last chose for it. */
  char *problem;
  const PltParam *in_conflict; /* Blamed by the check of all the values together, or NULL. */
  const PltParam *suspect;     /* Named by a refusal of the files, or NULL. */
  char *files_refusal;
  bool uses_two_lines;
  GPtrArray *idle; /* PltParam; or NULL. */
};

G_DEFINE_FINAL_TYPE (PltParamEditor, plt_param_editor, G_TYPE_OBJECT)

static guint changed_signal, chosen_signal;

static void
note_problem (PltParamEditor *self, const PltParam *param, const char *problem)
{
  if (self->problem != NULL || problem == NULL)
    return;

  g_autofree char *text = plt_message_with_labels (problem, self->params);
  self->problem =
      param != NULL ? g_strdup_printf (_ ("%s: %s"), _ (param->label), text) : g_strdup (text);
}

/* A mistake in what was typed is shown where it can be put right. */
static const char *
explain_suspect (PltParamEditor *self, const PltParam *param)
{
  if (param->type != PLT_PARAM_CHOICE && plt_params_is_given (self->params, param->key))
    return self->files_refusal;
  return _ ("The files were refused, and the reason names this setting.");
}

/* A row does not vanish while its text is being replaced. */
static bool
is_idle (PltParamEditor *self, PltParamRow *row)
{
  const PltParam *param = plt_param_row_get_param (row);

  return self->idle != NULL && g_ptr_array_find (self->idle, param, NULL) && param != self->suspect
         && !plt_params_is_given (self->params, param->key)
         && !(gtk_widget_get_state_flags (GTK_WIDGET (row)) & GTK_STATE_FLAG_FOCUS_WITHIN);
}

static void
check (PltParamEditor *self)
{
  g_autoptr (GError) conflict = NULL;
  const char *blamed_key = NULL;

  plt_params_check (self->params, &blamed_key, &conflict);
  self->in_conflict =
      conflict != NULL && blamed_key != NULL ? plt_params_find (self->params, blamed_key) : NULL;
  if (self->in_conflict == NULL && conflict != NULL)
    self->in_conflict = plt_message_find_param (conflict->message, self->params);
  g_clear_pointer (&self->problem, g_free);
  for (guint i = 0; i < self->rows->len; i++)
    {
      PltParamRow *row = self->rows->pdata[i];
      const PltParam *param = plt_param_row_get_param (row);
      const bool applies = plt_params_applies (self->params, param) && !is_idle (self, row);
      const bool is_blamed = conflict != NULL && param == self->in_conflict;
      const char *problem = applies ? g_hash_table_lookup (self->refusals, row) : NULL;

      if (problem == NULL && is_blamed)
        problem = conflict->message;
      gtk_widget_set_visible (GTK_WIDGET (row), applies || is_blamed);
      note_problem (self, param, problem);
      if (problem == NULL && self->suspect != NULL && param == self->suspect)
        problem = explain_suspect (self, param);
      plt_param_row_set_problem (row, problem);
    }
  if (conflict != NULL)
    note_problem (self, NULL, conflict->message);
}

/* A preset changes the defaults of other parameters. */
static void
show_defaults (PltParamEditor *self, const PltParamRow *edited)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      PltParamRow *row = self->rows->pdata[i];
      const char *key = plt_param_row_get_param (row)->key;
      const char *text = plt_params_text (self->params, key);

      if (row != edited && !plt_params_is_given (self->params, key)
          && !g_hash_table_contains (self->refusals, row)
          && g_strcmp0 (text, plt_param_row_get_text (row)) != 0)
        plt_param_row_set_text (row, text);
    }
}

static void
on_row_changed (PltParamEditor *self, PltParamRow *row)
{
  const PltParam *param = plt_param_row_get_param (row);
  const char *text = plt_param_row_get_text (row);
  g_autoptr (GError) error = NULL;

  /* A spin button writes its text again whenever it loses the focus. */
  if (!g_hash_table_remove (self->refusals, row) && text != NULL
      && g_strcmp0 (plt_params_text (self->params, param->key), text) == 0)
    return;
  if (!plt_params_set (self->params, param->key, text, &error))
    g_hash_table_insert (self->refusals, row, g_strdup (error->message));
  show_defaults (self, row);
  check (self);
  g_signal_emit (self, changed_signal, 0, param);
}

void
plt_param_editor_use_two_lines (PltParamEditor *self)
{
  self->uses_two_lines = true;
}

GtkWidget *
plt_param_editor_add_row (PltParamEditor *self, const PltParam *param)
{
  PltParamRow *row = g_str_equal (param->key, "device")
                         ? plt_device_row_new (self->params, param)
                         : plt_param_row_new (self->params, param, self->uses_two_lines);

  plt_param_row_set_text (row, plt_params_text (self->params, param->key));
  plt_param_row_set_chosen (row, plt_param_editor_get_chosen (self, param));
  plt_connect (row, "changed", on_row_changed, self);
  g_ptr_array_add (self->rows, g_object_ref (row));
  check (self);
  return GTK_WIDGET (row);
}

GtkWidget *
plt_param_editor_find_row (PltParamEditor *self, const PltParam *param)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (plt_param_row_get_param (self->rows->pdata[i]) == param)
      return self->rows->pdata[i];
  return NULL;
}

void
plt_param_editor_type (PltParamEditor *self, const char *key, const char *text)
{
  const PltParam *param = plt_params_find (self->params, key);
  GtkWidget *row = plt_param_editor_find_row (self, param);

  if (row != NULL)
    {
      plt_param_row_set_text (PLT_PARAM_ROW (row), text);
      on_row_changed (self, PLT_PARAM_ROW (row));
    }
  else if (plt_params_set (self->params, key, text, NULL))
    {
      check (self);
      g_signal_emit (self, changed_signal, 0, param);
    }
}

void
plt_param_editor_note_chosen (PltParamEditor *self, const PltParams *used)
{
  for (size_t i = 0; i < plt_params_count (used); i++)
    {
      const PltParam *param = plt_params_nth (used, i);
      const char *text = plt_params_text (used, param->key);
      GtkWidget *row = plt_param_editor_find_row (self, param);

      if (text == NULL || param->initial != NULL || plt_params_is_given (used, param->key)
          || g_strcmp0 (text, plt_param_editor_get_chosen (self, param)) == 0)
        continue;
      g_hash_table_insert (self->chosen, (void *) param, g_strdup (text));
      if (row != NULL)
        plt_param_row_set_chosen (PLT_PARAM_ROW (row), text);
      g_signal_emit (self, chosen_signal, 0);
    }
}

const char *
plt_param_editor_get_chosen (PltParamEditor *self, const PltParam *param)
{
  return g_hash_table_lookup (self->chosen, param);
}

void
plt_param_editor_adopt (PltParamEditor *self, const PltParams *params)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);
      const char *text = plt_params_text (params, param->key);
      GtkWidget *row = plt_param_editor_find_row (self, param);

      if (g_strcmp0 (text, plt_params_text (self->params, param->key)) == 0)
        continue;
      plt_params_set (self->params, param->key,
                      plt_params_is_given (params, param->key) ? text : NULL, NULL);
      if (row != NULL)
        plt_param_row_set_text (PLT_PARAM_ROW (row), text);
      g_hash_table_remove (self->refusals, row);
      check (self);
      g_signal_emit (self, changed_signal, 0, param);
    }
}

void
plt_param_editor_set_refusal (PltParamEditor *self, const char *message)
{
  g_free (self->files_refusal);
  self->files_refusal = g_strdup (message);
  self->suspect = message != NULL ? plt_message_find_param (message, self->params) : NULL;
  check (self);
}

void
plt_param_editor_set_idle (PltParamEditor *self, GPtrArray *params)
{
  g_autoptr (GPtrArray) earlier = self->idle;

  self->idle = params != NULL ? g_ptr_array_ref (params) : NULL;
  check (self);
}

const PltParam *
plt_param_editor_get_marked (PltParamEditor *self)
{
  if (self->in_conflict != NULL)
    return self->in_conflict;
  return self->suspect != NULL && plt_params_applies (self->params, self->suspect) ? self->suspect
                                                                                   : NULL;
}

const PltParams *
plt_param_editor_get_params (PltParamEditor *self)
{
  return self->params;
}

const char *
plt_param_editor_get_problem (PltParamEditor *self)
{
  return self->problem;
}

PltParamEditor *
plt_param_editor_new (const PltParams *params)
{
  PltParamEditor *self = g_object_new (PLT_TYPE_PARAM_EDITOR, NULL);

  self->params = plt_params_copy (params);
  check (self);
  return self;
}

static void
plt_param_editor_finalize (GObject *object)
{
  PltParamEditor *self = PLT_PARAM_EDITOR (object);

  plt_params_free (self->params);
  g_ptr_array_unref (self->rows);
  g_hash_table_unref (self->refusals);
  g_hash_table_unref (self->chosen);
  g_clear_pointer (&self->idle, g_ptr_array_unref);
  g_free (self->problem);
  g_free (self->files_refusal);
  G_OBJECT_CLASS (plt_param_editor_parent_class)->finalize (object);
}

static void
plt_param_editor_class_init (PltParamEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_param_editor_finalize;
  changed_signal = plt_signal_new_with (klass, "changed", G_TYPE_POINTER);
  chosen_signal = plt_signal_new (klass, "chosen");
}

static void
plt_param_editor_init (PltParamEditor *self)
{
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);
  self->refusals = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->chosen = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}
