#include "history/captions.h"

#include "widgets/widgets.h"

#define WIDEST_TAG_CHARS 28

void
plt_label_set_state (GtkLabel *label, const char *text, const char *css_class)
{
  gtk_label_set_text (label, text);
  if (!gtk_widget_has_css_class (GTK_WIDGET (label), css_class))
    gtk_widget_set_css_classes (GTK_WIDGET (label),
                                (const char *[]){ "caption", "numeric", css_class, NULL });
}

GtkLabel *
plt_tag_label_new (const char *text)
{
  GtkLabel *label = plt_label_new (text, "tag");

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", WIDEST_TAG_CHARS,
                "single-line-mode", TRUE, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_CENTER,
                NULL);
  return label;
}
