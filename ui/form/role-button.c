#include "form/role-button.h"

#include "io/roles/settings.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define REASON_CHARS 28
#define IN_DOUBT (-1) /* No role is ticked. */

struct _PltRoleButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkLabel *label;
  GSimpleActionGroup *actions;

  PltDataSource *source;
  size_t column;
  const char *set_by; /* As in PltReportedColumn. */
};

G_DEFINE_FINAL_TYPE (PltRoleButton, plt_role_button, ADW_TYPE_BIN)

static const PltColumnReport *
report_of (PltRoleButton *self)
{
  return plt_data_source_get_preview (self->source)->columns;
}

static bool
is_in_doubt (const PltColumnReport *report, size_t column)
{
  return report->question != NULL && report->question->column == column;
}

static const char *
name_role (const PltColumnReport *report, size_t column)
{
  const PltReportedColumn *reported = &report->columns[column];

  if (is_in_doubt (report, column))
    return _ ("Undecided");
  return reported->expression != NULL && reported->verdict.role == PLT_COLUMN_DATA
             ? _ ("Derived")
             : plt_column_role_label (reported->verdict.role);
}

char *
plt_explain_role (const PltColumnReport *report, size_t column)
{
  const char *reason = report->columns[column].verdict.reason ?: report->columns[column].expression;

  if (is_in_doubt (report, column))
    return g_utf8_make_valid (report->question->text, -1);
  return reason != NULL ? g_strdup_printf (_ ("%s: %s"), name_role (report, column), reason)
                        : g_strdup (name_role (report, column));
}

static void
give_role (GSimpleAction *action, GVariant *role, void *button)
{
  PltRoleButton *self = button;

  gtk_menu_button_popdown (self->button);
  plt_data_source_give_role (self->source, self->column,
                             (PltColumnRole) g_variant_get_int32 (role));
}

static void
forget_role (GSimpleAction *action, GVariant *parameter, void *button)
{
  plt_data_source_forget_role (PLT_ROLE_BUTTON (button)->source, PLT_ROLE_BUTTON (button)->column);
}

/* Returns: the parameter that settles the column whatever its role, or NULL. */
static const PltParam *
find_setter (PltRoleButton *self)
{
  const char *key = report_of (self)->columns[self->column].set_by;

  return key != NULL ? plt_params_find (plt_data_source_get_params (self->source), key) : NULL;
}

static void
seek_setter (GSimpleAction *action, GVariant *parameter, void *button)
{
  if (find_setter (button) != NULL)
    plt_data_source_seek (PLT_ROLE_BUTTON (button)->source, find_setter (button));
}

static void
add_setter (GMenu *menu, const PltParam *setter)
{
  g_autofree char *label = g_strdup_printf (_ ("Change “%s”"), _ (setter->label));
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append (section, label, "role.seek");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static void
add_roles (PltRoleButton *self, GMenu *menu)
{
  g_autoptr (GMenu) roles = g_menu_new (), last = g_menu_new ();

  for (PltColumnRole role = 0; role < PLT_N_COLUMN_ROLES; role++)
    if (plt_column_role_param (plt_data_source_get_params (self->source), role) != NULL)
      {
        g_autofree char *action = g_strdup_printf ("role.give(%u)", role);

        g_menu_append (roles, plt_column_role_label (role), action);
      }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (roles));
  g_menu_append (last, _ ("Decide from the File"), "role.forget");
  if (report_of (self)->columns[self->column].verdict.is_given)
    g_menu_append_section (menu, NULL, G_MENU_MODEL (last));
}

static GMenuModel *
menu_new (PltRoleButton *self)
{
  g_autoptr (GMenuItem) reason = g_menu_item_new (NULL, NULL);
  GMenu *menu = g_menu_new ();

  g_menu_item_set_attribute (reason, "custom", "s", "reason");
  g_menu_append_item (menu, reason);
  if (report_of (self)->columns[self->column].set_by == NULL)
    add_roles (self, menu);
  else if (find_setter (self) != NULL)
    add_setter (menu, find_setter (self));
  return G_MENU_MODEL (menu);
}

static void
make_popover (GtkMenuButton *button, void *data)
{
  PltRoleButton *self = data;
  g_autoptr (GMenuModel) menu = menu_new (self);
  g_autofree char *text = plt_explain_role (report_of (self), self->column);
  GtkWidget *popover = gtk_popover_menu_new_from_model (menu);
  GtkLabel *reason = plt_wrapping_label_new (text, "reason");

  gtk_label_set_max_width_chars (reason, REASON_CHARS);
  gtk_popover_menu_add_child (GTK_POPOVER_MENU (popover), GTK_WIDGET (reason), "reason");
  gtk_menu_button_set_popover (button, popover);
}

void
plt_role_button_show (PltRoleButton *self, size_t column)
{
  const PltColumnReport *report = report_of (self);
  const int32_t role =
      is_in_doubt (report, column) ? IN_DOUBT : (int32_t) report->columns[column].verdict.role;
  g_autofree char *name = plt_name_column (report->names[column], column);
  g_autofree char *label = g_strdup_printf (_ ("Role of %s: %s"), name, name_role (report, column));
  g_autofree char *explanation = plt_explain_role (report, column);

  /* An open menu must not offer roles for a column that can no longer take them. */
  if (column != self->column || report->columns[column].set_by != self->set_by)
    gtk_menu_button_popdown (self->button);
  self->column = column;
  self->set_by = report->columns[column].set_by;
  gtk_label_set_text (self->label, name_role (report, column));
  plt_label_menu_button (self->button, label, explanation);
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "give")),
      g_variant_new_int32 (role));
}

PltRoleButton *
plt_role_button_new (PltDataSource *source)
{
  PltRoleButton *self = g_object_new (PLT_TYPE_ROLE_BUTTON, NULL);

  self->source = source;
  return self;
}

static void
plt_role_button_finalize (GObject *object)
{
  g_object_unref (PLT_ROLE_BUTTON (object)->actions);
  G_OBJECT_CLASS (plt_role_button_parent_class)->finalize (object);
}

static void
plt_role_button_class_init (PltRoleButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_role_button_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "role");
}

static void
plt_role_button_init (PltRoleButton *self)
{
  static const GActionEntry actions[] = {
    { .name = "give", .activate = give_role, .parameter_type = "i", .state = "0" },
    { .name = "forget", .activate = forget_role },
    { .name = "seek", .activate = seek_setter },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "role", G_ACTION_GROUP (self->actions));
  self->label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                              PANGO_ELLIPSIZE_END, NULL);
  self->button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->label, "always-show-arrow", TRUE, NULL);
  gtk_menu_button_set_create_popup_func (self->button, make_popover, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
