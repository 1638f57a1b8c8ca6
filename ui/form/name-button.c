#include "form/name-button.h"

#include "form/comma-list.h"
#include "io/roles/settings.h"
#include "widgets/name-picker.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltNameButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkLabel *choice; /* Or NULL. */

  PltDataSource *source;
  const PltParam *param;
};

G_DEFINE_FINAL_TYPE (PltNameButton, plt_name_button, ADW_TYPE_BIN)

/* Returns: the parts of the files that the parameter picks among, or NULL. */
static const PltParts *
find_parts (PltNameButton *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  return preview != NULL ? plt_parts_find (preview->parts, self->param->key) : NULL;
}

/* Has no columns if the parameter has no names to pick from. */
static PltColumnNames
list_names (PltNameButton *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);
  const PltParts *parts = find_parts (self);

  if (parts != NULL)
    return (PltColumnNames){ (const char *const *) parts->names, g_strv_length (parts->names) };
  if (preview != NULL && preview->has_roles && plt_param_names_columns (self->param))
    return plt_column_report_names (preview->columns);
  return (PltColumnNames){ NULL, 0 };
}

/* Returns: the role that the parameter gives, or PLT_N_COLUMN_ROLES. */
static PltColumnRole
find_role (PltNameButton *self)
{
  const PltParams *params = plt_data_source_get_params (self->source);
  PltColumnRole role = 0;

  while (role < PLT_N_COLUMN_ROLES
         && g_strcmp0 (plt_column_role_param (params, role), self->param->key) != 0)
    role++;
  return role;
}

/* Returns: (transfer full): for each of @names, whether it is chosen. */
static bool *
mark_chosen (PltNameButton *self, PltColumnNames names)
{
  const char *text = plt_params_text (plt_data_source_get_params (self->source), self->param->key);
  const PltParts *parts = find_parts (self);
  bool *is_chosen = g_new0 (bool, names.n_columns);

  if (parts != NULL)
    for (size_t i = 0; i < names.n_columns; i++)
      is_chosen[i] = parts->is_list ? plt_comma_list_has (text, names.names[i])
                                    : g_strcmp0 (names.names[i], text ?: parts->chosen) == 0;
  else if (find_role (self) == PLT_COLUMN_LABEL)
    g_free (plt_column_list_mark_labels (text, names, is_chosen));
  else
    g_free (plt_column_list_mark (text, names, is_chosen));
  return is_chosen;
}

static void
propose_text (PltNameButton *self, const char *text)
{
  g_autoptr (PltParams) params = plt_params_copy (plt_data_source_get_params (self->source));

  if (plt_params_set (params, self->param->key, text, NULL))
    plt_data_source_propose (self->source, params);
}

static void
pick_part (PltNameButton *self, const PltParts *parts, const char *name)
{
  const char *given = plt_params_text (plt_data_source_get_params (self->source), self->param->key);
  const bool takes_back = self->choice == NULL && g_strcmp0 (given, name) == 0;
  g_autofree char *text = parts->is_list ? plt_comma_list_toggle (given, name, parts->suffix ?: "")
                                         : g_strdup (takes_back ? NULL : name);
  const bool wants_value = parts->suffix != NULL && !plt_comma_list_has (given, name);

  propose_text (self, text);
  if (wants_value)
    plt_data_source_seek (self->source, self->param);
}

static void
pick_column (PltNameButton *self, PltColumnNames names, size_t column)
{
  g_autofree bool *is_chosen = mark_chosen (self, names);
  g_autofree char *item = plt_column_list_item (names, column);

  if (is_chosen[column])
    plt_data_source_forget_role (self->source, column);
  else if (find_role (self) < PLT_N_COLUMN_ROLES)
    plt_data_source_give_role (self->source, column, find_role (self));
  else
    propose_text (self, item);
}

/* The files may have been read again while the list was open. */
static void
pick (PltNameButton *self, guint index)
{
  const PltColumnNames names = list_names (self);

  if (index >= names.n_columns)
    return;
  if (find_parts (self) != NULL)
    pick_part (self, find_parts (self), names.names[index]);
  else
    pick_column (self, names, index);
}

static void
make_picker (GtkMenuButton *button, void *data)
{
  PltNameButton *self = data;
  const PltColumnNames names = list_names (self);
  g_autofree bool *is_chosen = mark_chosen (self, names);
  g_autofree const char **listed = g_new0 (const char *, names.n_columns + 1);

  /* Derived columns may follow the file's own. */
  for (size_t i = 0; i < names.n_columns; i++)
    listed[i] = names.names[i];

  GtkWidget *picker = plt_name_picker_new (listed, is_chosen);

  plt_connect (picker, "picked", pick, self);
  gtk_menu_button_set_popover (button, picker);
}

static void
follow_source (PltNameButton *self)
{
  const PltParts *parts = find_parts (self);

  gtk_widget_set_visible (GTK_WIDGET (self), list_names (self).n_columns > 0);
  if (self->choice == NULL || parts == NULL)
    return;

  const char *given = plt_params_text (plt_data_source_get_params (self->source), self->param->key);
  g_autofree char *name = g_utf8_make_valid (given ?: parts->chosen ?: _ ("Choose…"), -1);
  g_autofree char *text = g_strdup_printf (_ ("%s: %s"), _ (self->param->label), name);
  gtk_label_set_text (self->choice, text);
  plt_label_menu_button (self->button, text, _ (self->param->help));
}

GtkWidget *
plt_name_button_new (PltDataSource *source, const PltParam *param, bool shows_choice)
{
  PltNameButton *self = g_object_new (PLT_TYPE_NAME_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  g_autofree char *label = g_strdup_printf (_ ("Pick for “%s”"), _ (param->label));

  self->source = source;
  self->param = param;
  if (shows_choice)
    {
      self->choice = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
      g_object_set (self->button, "child", self->choice, "always-show-arrow", TRUE, NULL);
    }
  else
    {
      g_object_set (self->button, "tooltip-text", _ ("Pick from a list"), NULL);
      plt_label_menu_button (self->button, label, NULL);
    }
  plt_connect (source, "changed", follow_source, self);
  follow_source (self);
  return GTK_WIDGET (self);
}

static void
plt_name_button_class_init (PltNameButtonClass *klass)
{
}

static void
plt_name_button_init (PltNameButton *self)
{
  self->button = GTK_MENU_BUTTON (gtk_menu_button_new ());
  gtk_menu_button_set_create_popup_func (self->button, make_picker, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
