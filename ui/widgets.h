/* Small things that several widgets need. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

#define PLT_TEMPLATE(name) "/org/plateau/Plateau/" name ".ui"

/* Declares a signal that carries nothing. */
guint plt_signal_new (gpointer klass, const char *name);

/* Makes a row whose title and subtitle are plain text; libadwaita takes them as markup. */
AdwActionRow *plt_plain_row_new (const char *title, const char *subtitle);

/* Makes a toast of plain text that wraps. */
AdwToast *plt_plain_toast_new (const char *text);

/* Shows @text in the toast overlay around @widget. */
void plt_show_toast (GtkWidget *widget, const char *text);

void plt_set_css_class (GtkWidget *widget, const char *name, bool is_set);
void plt_set_accessible_label (gpointer accessible, const char *label);
