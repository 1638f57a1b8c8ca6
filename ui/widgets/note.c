#include "widgets/note.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltNote
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (PltNote, plt_note, GTK_TYPE_BOX)

static const struct
{
  const char *icon_name, *css_class, *label;
} tones[] = {
  [PLT_TONE_INFO] = { "dialog-information-symbolic", "dim-label", N_ ("Notice") },
  [PLT_TONE_SUCCESS] = { "object-select-symbolic", "success", N_ ("Good") },
  [PLT_TONE_WARNING] = { "dialog-warning-symbolic", "warning", N_ ("Warning") },
  [PLT_TONE_ERROR] = { "dialog-error-symbolic", "error", N_ ("Error") },
};

static void
keep_percentages_whole (GtkLabel *label, const char *text)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  for (const char *sign = strstr (text, " %"); sign != NULL; sign = strstr (sign + 1, " %"))
    {
      PangoAttribute *attribute = pango_attr_allow_breaks_new (FALSE);

      attribute->start_index = (guint) (sign - text);
      attribute->end_index = attribute->start_index + (guint) strlen (" %");
      pango_attr_list_insert (attributes, attribute);
    }
  gtk_label_set_attributes (label, attributes);
}

void
plt_note_set (PltNote *self, PltTone tone, const char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);

  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  /* Setting it again would drop what the user has selected. */
  if (!g_str_equal (valid, gtk_label_get_text (self->label)))
    {
      gtk_label_set_text (self->label, valid);
      keep_percentages_whole (self->label, valid);
    }
  if (gtk_widget_has_css_class (GTK_WIDGET (self->icon), tones[tone].css_class))
    return;
  gtk_image_set_from_icon_name (self->icon, tones[tone].icon_name);
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon),
                              (const char *[]){ tones[tone].css_class, NULL });
  plt_set_accessible_label (self->icon, _ (tones[tone].label));
}

static void
plt_note_class_init (PltNoteClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "note");
}

static void
plt_note_init (PltNote *self)
{
  self->icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, NULL);
  self->label = plt_wrapping_label_new (NULL, NULL);
  g_object_set (self->label, "selectable", TRUE, "can-focus", FALSE, "hexpand", TRUE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->icon));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_widget_hide (GTK_WIDGET (self));
}
