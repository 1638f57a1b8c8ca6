/* Helpers for signals, labels, rows and toasts. Text that they take is plain, never markup. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

#define PLT_TEMPLATE(name) "/org/plateau/Plateau/" name ".ui"

/* Declare a signal that carries nothing, or one value. */
guint plt_signal_new (gpointer klass, const char *name);
guint plt_signal_new_with (gpointer klass, const char *name, GType value_type);

/* Calls @handler with @self first, for as long as @self lives. */
#define plt_connect(instance, signal, handler, self)                                               \
  g_signal_connect_object (instance, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED)

/* Makes a label that starts at the left. @text and @css_class may be NULL. */
GtkLabel *plt_label_new (const char *text, const char *css_class);
GtkLabel *plt_wrapping_label_new (const char *text, const char *css_class);

/* Makes a flat button that has @label as its tooltip and its accessible name. */
GtkWidget *plt_icon_button_new (const char *icon_name, const char *label);
void plt_label_icon_button (GtkWidget *button, const char *label);

/* Names the part of @menu that takes the focus, for a screen reader. @description may be NULL. */
void plt_label_menu_button (GtkMenuButton *menu, const char *label, const char *description);

/* The same for a @menu whose items are GtkStringObject. The chosen one is its description. */
void plt_label_drop_down (GtkDropDown *menu, const char *label);

/* Gives every check box an action for assistive technology, which GTK 4.8 does not. */
void plt_mend_check_buttons (void);

/* Returns: (transfer full): @name as one line of valid text, or "Column 3" if it is empty. */
char *plt_name_column (const char *name, size_t column);

/* Lets the button of @menu, whose items are GtkStringObject, shorten its text where room is short.
 */
void plt_shorten_drop_down (GtkDropDown *menu);

/* Keeps a short text whole, so that a narrow table scrolls rather than hide it. */
void plt_label_set_cell (GtkLabel *label, const char *text);

/* Makes a row whose title and subtitle are plain text; libadwaita takes them as markup. */
AdwActionRow *plt_plain_row_new (const char *title, const char *subtitle);

/* Makes such a row that activates @action with @target, which may be NULL or floating. */
AdwActionRow *plt_link_row_new (const char *title, const char *subtitle, const char *tooltip,
                                const char *action, GVariant *target);

/* Makes a toast of plain text that wraps to fit the overlay around @widget. */
AdwToast *plt_plain_toast_new (GtkWidget *widget, const char *text);

/* Shows @text, news of a success, in the toast overlay around @widget, if it is still in one. It
 * replaces the errors there. */
void plt_show_toast (GtkWidget *widget, const char *text);

/* Says so in such a toast that a file or a folder has been written. */
void plt_announce_export (GtkWidget *widget, const char *path);

/* Shows @message there until the user dismisses it, leaves the page or succeeds. A parameter that
 * it still names by key appears as plain words, so a caller that has the parameters words it first.
 */
void plt_show_error (GtkWidget *widget, const char *message);

/* As plt_show_error(), for work that has been lost: only the user dismisses it. */
void plt_show_loss (GtkWidget *widget, const char *message);

/* For when the page under the overlay around @widget changes. */
void plt_dismiss_errors (GtkWidget *widget);

/* Asks before something is lost. Returns: (transfer none): the dialog, which emits
 * "response::confirm" if the user goes ahead. */
GtkWidget *plt_confirm (GtkWidget *widget, const char *heading, const char *body,
                        const char *confirm_label);

/* Or scrolling down a page would change every number that passed under the pointer. */
void plt_ignore_scrolling (GtkWidget *widget);

void plt_box_clear (GtkBox *box);
void plt_set_css_class (GtkWidget *widget, const char *name, bool is_set);
void plt_set_accessible_label (gpointer accessible, const char *label);

/* Takes @image. Returns: (transfer full): a texture of its pixels, or NULL if it is in error. */
GdkTexture *plt_texture_new_for_image (cairo_surface_t *image);
