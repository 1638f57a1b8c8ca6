/* The small print by which lists show a run's state and its tags. */
#pragma once

#include "run/record.h"

#include <gtk/gtk.h>

void plt_label_set_state (GtkLabel *label, const char *text, const char *css_class);

/* Returns: (transfer full): "draft, paper"; NULL if the run has no tags. */
char *plt_word_tags (const PltRecord *record);

/* Makes a label that looks like a tag. @text may be NULL. */
GtkLabel *plt_tag_label_new (const char *text);
