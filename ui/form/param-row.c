#include "form/param-row.h"

#include "base/message.h"
#include "figures/run-words.h"
#include "widgets/file-chooser.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define NUMBER_WIDTH_CHARS 10
#define TEXT_WIDTH_CHARS 13
#define SPIN_WIDTH_CHARS 6

struct _PltParamRow
{
  AdwActionRow parent_instance;

  const PltParam *param;
  PltParams *params; /* Only for the labels of those that the help or the problem names. */
  char *help, *problem;
  bool is_being_set;

  /* The editor is one of these three, but a choice that takes a number has an entry too. */
  GtkEditable *entry;
  GtkSwitch *toggle;
  GtkDropDown *menu;
  GPtrArray *keys;    /* Of the menu's items. NULL is automatic, and "" leaves it to the entry. */
  GtkBox *entry_line; /* Under the title; NULL if the editor is beside it. */
};

G_DEFINE_FINAL_TYPE (PltParamRow, plt_param_row, ADW_TYPE_ACTION_ROW)

static guint changed_signal;

static const char *
selected_key (PltParamRow *self)
{
  const guint position = gtk_drop_down_get_selected (self->menu);

  return position < self->keys->len ? self->keys->pdata[position] : NULL;
}

static bool
uses_entry (PltParamRow *self)
{
  return self->entry != NULL && (self->menu == NULL || g_strcmp0 (selected_key (self), "") == 0);
}

const char *
plt_param_row_get_text (PltParamRow *self)
{
  if (self->toggle != NULL)
    return gtk_switch_get_active (self->toggle) ? "true" : "false";
  if (!uses_entry (self))
    return selected_key (self);

  const char *text = gtk_editable_get_text (self->entry);
  return *text != '\0' || self->menu != NULL ? text : NULL;
}

static void
on_edited (PltParamRow *self)
{
  if (self->entry != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->entry), uses_entry (self));
  if (!self->is_being_set)
    g_signal_emit (self, changed_signal, 0);
}

static gboolean
are_same_key (const void *a, const void *b)
{
  return g_strcmp0 (a, b) == 0;
}

static bool
select_key (PltParamRow *self, const char *key)
{
  guint position = 0;

  if (!g_ptr_array_find_with_equal_func (self->keys, key, are_same_key, &position))
    return false;
  gtk_drop_down_set_selected (self->menu, position);
  return true;
}

void
plt_param_row_add_choice (PltParamRow *self, const char *key, const char *label)
{
  if (g_ptr_array_find_with_equal_func (self->keys, key, are_same_key, NULL))
    return;
  g_ptr_array_add (self->keys, g_strdup (key));
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (self->menu)), label);
}

static void
set_entry_text (PltParamRow *self, const char *text)
{
  g_autofree char *line = plt_param_on_one_line (self->param, text);

  if (GTK_IS_SPIN_BUTTON (self->entry) && text != NULL)
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->entry), g_ascii_strtod (text, NULL));
  else
    gtk_editable_set_text (self->entry, line ?: "");
}

static void
set_choice (PltParamRow *self, const char *text)
{
  if (select_key (self, text))
    return;
  if (self->entry != NULL)
    {
      select_key (self, "");
      set_entry_text (self, text);
      return;
    }
  plt_param_row_add_choice (self, text, text);
  select_key (self, text);
}

void
plt_param_row_set_text (PltParamRow *self, const char *text)
{
  self->is_being_set = true;
  if (self->toggle != NULL)
    gtk_switch_set_active (self->toggle, g_strcmp0 (text, "true") == 0);
  else if (self->menu != NULL)
    set_choice (self, text);
  else
    set_entry_text (self, text);
  on_edited (self);
  self->is_being_set = false;
}

static void
update_subtitle (PltParamRow *self)
{
  g_autofree char *text = self->problem != NULL
                              ? plt_message_at_field (self->problem, self->params, self->param)
                              : plt_message_with_labels (self->help, self->params);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), text);
}

void
plt_param_row_set_problem (PltParamRow *self, const char *problem)
{
  if (g_strcmp0 (problem, self->problem) == 0)
    return;
  g_free (self->problem);
  self->problem = g_strdup (problem);
  plt_set_css_class (GTK_WIDGET (self), "invalid", problem != NULL);
  adw_action_row_set_icon_name (ADW_ACTION_ROW (self),
                                problem != NULL ? "dialog-error-symbolic" : NULL);
  if (self->entry != NULL)
    plt_set_css_class (GTK_WIDGET (self->entry), "error", problem != NULL);
  update_subtitle (self);
}

void
plt_param_row_set_help (PltParamRow *self, const char *help)
{
  g_free (self->help);
  self->help = g_strdup (help);
  update_subtitle (self);
}

void
plt_param_row_set_chosen (PltParamRow *self, const char *chosen)
{
  if (chosen == NULL || !GTK_IS_ENTRY (self->entry))
    return;

  g_autofree char *text = plt_word_automatic (self->param, chosen);
  const int width = MAX ((int) g_utf8_strlen (text, -1) - 2, NUMBER_WIDTH_CHARS);

  g_object_set (self->entry, "placeholder-text", text, "width-chars", width, "max-width-chars",
                width, NULL);
}

const PltParam *
plt_param_row_get_param (PltParamRow *self)
{
  return self->param;
}

GtkEditable *
plt_param_row_get_entry (PltParamRow *self)
{
  return self->entry;
}

static void *
add_editor (PltParamRow *self, GtkWidget *editor, const char *signal)
{
  gtk_widget_set_valign (editor, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), editor);
  if (adw_action_row_get_activatable_widget (ADW_ACTION_ROW (self)) == NULL)
    adw_action_row_set_activatable_widget (ADW_ACTION_ROW (self), editor);
  plt_connect (editor, signal, on_edited, self);
  return editor;
}

static void
add_entry (PltParamRow *self, int32_t width_chars, const char *placeholder)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "width-chars", width_chars, "max-width-chars",
                                   width_chars, "placeholder-text", placeholder, NULL);

  self->entry = add_editor (self, entry, "changed");
}

/* Names and expressions need the row's whole width, so their entry goes under the title. */
static void
add_wide_entry (PltParamRow *self, const char *placeholder)
{
  g_autoptr (GtkWidget) header =
      g_object_ref (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (self)));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->entry =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text", placeholder, "hexpand", TRUE, NULL);
  self->entry_line = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  gtk_box_append (self->entry_line, GTK_WIDGET (self->entry));
  gtk_widget_add_css_class (GTK_WIDGET (self->entry_line), "entry-line");
  plt_set_css_class (GTK_WIDGET (self->entry), "monospace", self->param->repeats);
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (self), box);
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->entry_line));
  gtk_widget_add_css_class (GTK_WIDGET (self), "two-lines");
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (self), GTK_WIDGET (self->entry));
  plt_connect (self->entry, "changed", on_edited, self);
}

static void
add_spin_button (PltParamRow *self)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (self->param->min, self->param->max, 1);

  g_object_set (spin, "width-chars", SPIN_WIDTH_CHARS, "max-width-chars", SPIN_WIDTH_CHARS, NULL);
  plt_ignore_scrolling (spin);
  self->entry = add_editor (self, spin, "changed");
}

static void
add_menu (PltParamRow *self)
{
  static const PltChoice on_and_off[] = { { "true", N_ ("On") },
                                          { "false", N_ ("Off") },
                                          { NULL } };
  const PltParam *param = self->param;

  self->menu = add_editor (self, gtk_drop_down_new_from_strings ((const char *[]){ NULL }),
                           "notify::selected");
  plt_shorten_drop_down (self->menu);
  plt_label_drop_down (self->menu, _ (param->label));
  if (param->initial == NULL)
    plt_param_row_add_choice (self, NULL, _ ("Automatic"));
  for (const PltChoice *choice = param->choices ?: on_and_off; choice->key != NULL; choice++)
    plt_param_row_add_choice (self, choice->key, _ (choice->label));
  if (param->min < param->max)
    {
      plt_param_row_add_choice (self, "", _ ("A number"));
      add_entry (self, SPIN_WIDTH_CHARS, NULL);
      plt_set_accessible_label (self->entry, _ (param->label));
    }
}

void
plt_param_row_add_button (PltParamRow *self, GtkWidget *button)
{
  if (self->entry_line != NULL)
    gtk_box_append (self->entry_line, button);
  else
    adw_action_row_add_suffix (ADW_ACTION_ROW (self), button);
}

static void
take_path (GtkWidget *row, const char *const *paths)
{
  g_autofree char *shown = g_filename_display_name (paths[0]);

  gtk_editable_set_text (PLT_PARAM_ROW (row)->entry, shown);
  gtk_editable_set_position (PLT_PARAM_ROW (row)->entry, -1);
}

static void
choose_file (GtkWidget *row, const char *action, GVariant *parameter)
{
  plt_choose_file (row, _ (PLT_PARAM_ROW (row)->param->label), take_path);
}

static void
choose_folder (GtkWidget *row, const char *action, GVariant *parameter)
{
  plt_choose_folder (row, _ (PLT_PARAM_ROW (row)->param->label), take_path);
}

static void
add_browse_button (PltParamRow *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("Choose a _File…"), "param.choose-file");
  g_menu_append (menu, _ ("Choose a F_older…"), "param.choose-folder");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "document-open-symbolic",
                                    "menu-model", menu, "valign", GTK_ALIGN_CENTER, "has-frame",
                                    FALSE, "tooltip-text", _ ("Browse"), NULL);
  plt_set_accessible_label (button, _ ("Browse"));
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), button);
}

/* Whether the job's way of choosing, such as "all", fits in the empty entry. */
static bool
has_brief_automatic (const PltParam *param)
{
  return param->type != PLT_PARAM_CHOICE
         && g_utf8_strlen (_ (param->automatic), -1) <= NUMBER_WIDTH_CHARS;
}

static const char *
name_default (const PltParam *param)
{
  if (param->initial != NULL)
    return param->initial;
  if (param->automatic == NULL)
    return _ ("none");
  return has_brief_automatic (param) ? _ (param->automatic) : _ ("automatic");
}

static void
add_editors (PltParamRow *self, bool may_take_two_lines)
{
  const PltParam *param = self->param;
  const char *placeholder = name_default (param);

  if (param->type == PLT_PARAM_SWITCH && param->initial != NULL)
    self->toggle = add_editor (self, gtk_switch_new (), "notify::active");
  else if (param->type == PLT_PARAM_CHOICE || param->type == PLT_PARAM_SWITCH)
    add_menu (self);
  else if (param->type == PLT_PARAM_INT && param->initial != NULL && param->accepts == NULL)
    add_spin_button (self);
  else if (param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL)
    add_entry (self, NUMBER_WIDTH_CHARS, placeholder);
  else if (param->type == PLT_PARAM_TEXT && param->initial == NULL && may_take_two_lines)
    add_wide_entry (self, placeholder);
  else
    add_entry (self, TEXT_WIDTH_CHARS, placeholder);
  if (param->type == PLT_PARAM_FILE)
    add_browse_button (self);
}

PltParamRow *
plt_param_row_new (const PltParams *params, const PltParam *param, bool may_take_two_lines)
{
  PltParamRow *self = g_object_new (PLT_TYPE_PARAM_ROW, "use-markup", FALSE, NULL);

  self->param = param;
  self->params = plt_params_copy (params);
  self->help =
      param->initial == NULL && param->automatic != NULL && !has_brief_automatic (param)
          ? g_strdup_printf (_ ("%s. By default, %s"), _ (param->help), _ (param->automatic))
          : g_strdup (_ (param->help));
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self), _ (param->label));
  update_subtitle (self);
  add_editors (self, may_take_two_lines);
  return self;
}

static void
plt_param_row_finalize (GObject *object)
{
  PltParamRow *self = PLT_PARAM_ROW (object);

  plt_params_free (self->params);
  g_free (self->help);
  g_free (self->problem);
  g_ptr_array_unref (self->keys);
  G_OBJECT_CLASS (plt_param_row_parent_class)->finalize (object);
}

static void
plt_param_row_class_init (PltParamRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_param_row_finalize;
  changed_signal = plt_signal_new (klass, "changed");
  gtk_widget_class_install_action (widget_class, "param.choose-file", NULL, choose_file);
  gtk_widget_class_install_action (widget_class, "param.choose-folder", NULL, choose_folder);
}

static void
plt_param_row_init (PltParamRow *self)
{
  self->keys = g_ptr_array_new_with_free_func (g_free);
}
