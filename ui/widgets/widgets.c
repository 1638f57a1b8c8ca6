#include "widgets/widgets.h"

#include "base/message.h"
#include "widgets/allocation.h"

#include <glib/gi18n.h>

#define WIDEST_TOAST_TEXT_PX 560
#define TOAST_BUTTONS_PX 130
#define CHARACTER_PX 7
#define UNSHORTENED_CHARS 12
#define NARROWEST_CELL_CHARS 16
#define ERRORS_KEY "plateau-errors"
#define LASTING_KEY "plateau-lasting"

guint
plt_signal_new (gpointer klass, const char *name)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 0);
}

guint
plt_signal_new_with (gpointer klass, const char *name, GType value_type)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 1, value_type);
}

GtkLabel *
plt_label_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return GTK_LABEL (label);
}

GtkLabel *
plt_wrapping_label_new (const char *text, const char *css_class)
{
  GtkLabel *label = plt_label_new (text, css_class);

  gtk_label_set_wrap (label, TRUE);
  gtk_label_set_wrap_mode (label, PANGO_WRAP_WORD_CHAR);
  return label;
}

void
plt_label_icon_button (GtkWidget *button, const char *label)
{
  gtk_widget_set_tooltip_text (button, label);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  plt_set_accessible_label (button, label);
}

GtkWidget *
plt_icon_button_new (const char *icon_name, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "valign",
                                    GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);

  plt_label_icon_button (button, label);
  return button;
}

void
plt_label_menu_button (GtkMenuButton *menu, const char *label, const char *description)
{
  GtkAccessible *button = GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (menu)));

  gtk_accessible_reset_relation (button, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_reset_relation (button, GTK_ACCESSIBLE_RELATION_DESCRIBED_BY);
  gtk_accessible_update_property (button, GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description ?: "", -1);
}

static void
describe_drop_down (GtkDropDown *menu)
{
  GtkStringObject *item = gtk_drop_down_get_selected_item (menu);
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (menu));

  if (button != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    item != NULL ? gtk_string_object_get_string (item) : "", -1);
}

void
plt_label_drop_down (GtkDropDown *menu, const char *label)
{
  plt_set_accessible_label (menu, label);
  plt_set_accessible_label (gtk_widget_get_first_child (GTK_WIDGET (menu)), label);
  g_signal_connect (menu, "notify::selected-item", G_CALLBACK (describe_drop_down), NULL);
  describe_drop_down (menu);
}

static void
toggle_check_button (GtkWidget *check, const char *action, GVariant *parameter)
{
  if (gtk_widget_is_sensitive (check))
    gtk_widget_activate (check);
}

void
plt_mend_check_buttons (void)
{
  gtk_widget_class_install_action (g_type_class_ref (GTK_TYPE_CHECK_BUTTON), "check.toggle", NULL,
                                   toggle_check_button);
}

char *
plt_name_column (const char *name, size_t column)
{
  return *name != '\0' ? g_strdelimit (g_utf8_make_valid (name, -1), "\r\n", ' ')
                       : g_strdup_printf (_ ("Column %zu"), column + 1);
}

static void
keep_legible (GtkLabel *label)
{
  const bool is_long = g_utf8_strlen (gtk_label_get_text (label), -1) > UNSHORTENED_CHARS;

  gtk_label_set_ellipsize (label, is_long ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
  gtk_label_set_width_chars (label, is_long ? UNSHORTENED_CHARS : -1);
}

static void
set_up_string_item (GtkListItemFactory *factory, GtkListItem *item, void *data)
{
  GtkLabel *label = plt_label_new (NULL, NULL);
  GtkExpression *string = gtk_property_expression_new (
      GTK_TYPE_STRING_OBJECT, gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item"),
      "string");

  g_signal_connect (label, "notify::label", G_CALLBACK (keep_legible), NULL);
  gtk_expression_bind (string, label, "label", item);
  gtk_list_item_set_child (item, GTK_WIDGET (label));
}

void
plt_shorten_drop_down (GtkDropDown *menu)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_string_item), NULL);
  gtk_drop_down_set_list_factory (menu, gtk_drop_down_get_factory (menu));
  gtk_drop_down_set_factory (menu, factory);
}

void
plt_label_set_cell (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  if (gtk_label_get_ellipsize (label) != PANGO_ELLIPSIZE_NONE)
    gtk_label_set_width_chars (label, (int) MIN (g_utf8_strlen (text, -1), NARROWEST_CELL_CHARS));
}

AdwActionRow *
plt_plain_row_new (const char *title, const char *subtitle)
{
  AdwActionRow *row = ADW_ACTION_ROW (adw_action_row_new ());

  adw_preferences_row_set_use_markup (ADW_PREFERENCES_ROW (row), FALSE);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
  adw_action_row_set_subtitle (row, subtitle != NULL ? subtitle : "");
  return row;
}

AdwActionRow *
plt_link_row_new (const char *title, const char *subtitle, const char *tooltip, const char *action,
                  GVariant *target)
{
  AdwActionRow *row = plt_plain_row_new (title, subtitle);
  GtkWidget *button = plt_icon_button_new ("go-next-symbolic", tooltip);

  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_focusable (button, FALSE);
  adw_action_row_add_suffix (row, button);
  adw_action_row_set_activatable_widget (row, button);
  return row;
}

/* A toast would make room for one line only. */
AdwToast *
plt_plain_toast_new (GtkWidget *widget, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GtkLabel *label = plt_wrapping_label_new (valid, "toast-text");
  AdwToast *toast = adw_toast_new ("");
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  const int room = (overlay != NULL ? gtk_widget_get_width (overlay) : 0) - TOAST_BUTTONS_PX;
  const int width = room > 0 ? MIN (room, WIDEST_TOAST_TEXT_PX) : WIDEST_TOAST_TEXT_PX;

  gtk_widget_set_size_request (GTK_WIDGET (label), -1,
                               plt_natural_height (GTK_WIDGET (label), width));
  gtk_label_set_max_width_chars (label, width / CHARACTER_PX);
  adw_toast_set_custom_title (toast, GTK_WIDGET (label));
  return toast;
}

/* Returns: (transfer none): the errors in the overlay around @widget, by their text; or NULL if it
 * is in none. */
static GHashTable *
find_errors (GtkWidget *widget)
{
  GObject *overlay = G_OBJECT (gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));

  if (overlay != NULL && g_object_get_data (overlay, ERRORS_KEY) == NULL)
    g_object_set_data_full (overlay, ERRORS_KEY,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref),
                            (GDestroyNotify) g_hash_table_unref);
  return overlay != NULL ? g_object_get_data (overlay, ERRORS_KEY) : NULL;
}

static gboolean
is_toast (void *text, void *toast, void *wanted)
{
  return toast == wanted;
}

static void
forget_error (GtkWidget *overlay, AdwToast *toast)
{
  g_hash_table_foreach_remove (find_errors (overlay), is_toast, toast);
}

void
plt_dismiss_errors (GtkWidget *widget)
{
  GHashTable *errors = find_errors (widget);
  g_autoptr (GList) toasts = errors != NULL ? g_hash_table_get_values (errors) : NULL;

  for (GList *link = toasts; link != NULL; link = link->next)
    if (g_object_get_data (link->data, LASTING_KEY) == NULL)
      adw_toast_dismiss (link->data);
}

void
plt_show_toast (GtkWidget *widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);

  plt_dismiss_errors (widget);
  if (overlay != NULL)
    adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), plt_plain_toast_new (widget, text));
}

void
plt_announce_export (GtkWidget *widget, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = g_strdup_printf (_ ("Exported to “%s”"), name);

  plt_show_toast (widget, text);
}

static void
show_error (GtkWidget *widget, const char *message, bool is_lasting)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *text = plt_message_with_labels (message, NULL);

  if (overlay == NULL || g_hash_table_contains (find_errors (overlay), text))
    return;

  AdwToast *toast = plt_plain_toast_new (widget, text);
  adw_toast_set_timeout (toast, 0);
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  g_object_set_data (G_OBJECT (toast), LASTING_KEY, GINT_TO_POINTER (is_lasting));
  g_hash_table_insert (find_errors (overlay), g_steal_pointer (&text), g_object_ref (toast));
  plt_connect (toast, "dismissed", forget_error, overlay);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

void
plt_show_error (GtkWidget *widget, const char *message)
{
  show_error (widget, message, false);
}

void
plt_show_loss (GtkWidget *widget, const char *message)
{
  show_error (widget, message, true);
}

GtkWidget *
plt_confirm (GtkWidget *widget, const char *heading, const char *body, const char *confirm_label)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, body));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "confirm", confirm_label,
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "confirm", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  gtk_window_present (GTK_WINDOW (dialog));
  return GTK_WIDGET (dialog);
}

void
plt_ignore_scrolling (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_SCROLL (controller))
        gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (controller),
                                                    GTK_PHASE_NONE);
    }
}

void
plt_box_clear (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL;)
    gtk_box_remove (box, child);
}

void
plt_set_css_class (GtkWidget *widget, const char *name, bool is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

void
plt_set_accessible_label (gpointer accessible, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (accessible), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

static void
destroy_image (void *image)
{
  cairo_surface_destroy (image);
}

GdkTexture *
plt_texture_new_for_image (cairo_surface_t *image)
{
  const int height = cairo_image_surface_get_height (image);
  const size_t stride = (size_t) cairo_image_surface_get_stride (image);

  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (image), stride * (size_t) height, destroy_image, image);
  if (cairo_surface_status (image) != CAIRO_STATUS_SUCCESS)
    return NULL;
  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT,
                                 bytes, stride);
}
