/* The small print by which lists show a run's state and its tags. */
#pragma once

#include <gtk/gtk.h>

void plt_label_set_state (GtkLabel *label, const char *text, const char *css_class);

/* Makes a label that looks like a tag. @text may be NULL. */
GtkLabel *plt_tag_label_new (const char *text);
