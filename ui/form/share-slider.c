#include "form/share-slider.h"

#include "figures/run-words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEPS_PER_UNIT 100
#define VALUE_WIDTH_CHARS 6

struct _PltShareSlider
{
  GtkBox parent_instance;

  GtkRange *scale;
  GtkLabel *value;
  GtkWidget *reset; /* NULL unless the job can choose. */

  PltParamEditor *editor;
  const PltControl *control;
  const PltParam *param;
  bool is_being_set;
};

G_DEFINE_FINAL_TYPE (PltShareSlider, plt_share_slider, GTK_TYPE_BOX)

/* Returns: the end, 0 or 1, whose choice is @text; or -1. */
static int32_t
find_end (const PltControl *control, const char *text)
{
  for (int32_t end = 0; text != NULL && end < 2; end++)
    if (g_strcmp0 (control->end_choices[end], text) == 0)
      return end;
  return -1;
}

/* A choice's label may explain it after a colon, for which there is no room. */
static char *
word_value (PltShareSlider *self, const char *text)
{
  if (text == NULL)
    return plt_word_automatic (self->param,
                               plt_param_editor_get_chosen (self->editor, self->param));

  char *words = plt_word_value (self->param, text);
  words[strcspn (words, ":")] = '\0';
  return words;
}

static void
follow_editor (PltShareSlider *self)
{
  const char *text = plt_params_text (plt_param_editor_get_params (self->editor), self->param->key);
  const char *used = text ?: plt_param_editor_get_chosen (self->editor, self->param) ?: "0";
  const int32_t end = find_end (self->control, text);
  const double share = end >= 0 ? end * self->control->greatest : g_ascii_strtod (used, NULL);
  g_autofree char *words = word_value (self, text);

  self->is_being_set = true;
  gtk_range_set_value (self->scale, share * STEPS_PER_UNIT);
  self->is_being_set = false;
  gtk_label_set_text (self->value, words);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->scale), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  words, -1);
  if (self->reset != NULL)
    gtk_widget_set_visible (self->reset, text != NULL);
}

static void
on_moved (PltShareSlider *self)
{
  const double share = round (gtk_range_get_value (self->scale)) / STEPS_PER_UNIT;
  const char *choice =
      share == 0 || share == self->control->greatest ? self->control->end_choices[share > 0] : NULL;
  const PltNumberText number = plt_format_exact (share);

  if (!self->is_being_set)
    plt_param_editor_type (self->editor, self->param->key, choice ?: number.text);
}

static void
on_reset (PltShareSlider *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->scale));
  plt_param_editor_type (self->editor, self->param->key, NULL);
}

/* "automatic: 30 %" leaves no room for the slider beside it. */
static void
lay_out_in_two_lines (PltShareSlider *self, GtkLabel *title)
{
  GtkBox *heading = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 3));
  g_autofree char *label = g_strdup_printf (_ ("Make “%s” automatic"), _ (self->param->label));

  self->reset = plt_icon_button_new ("edit-undo-symbolic", label);
  plt_connect (self->reset, "clicked", on_reset, self);
  gtk_widget_add_css_class (self->reset, "reset");
  gtk_widget_set_hexpand (GTK_WIDGET (self->value), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (heading), "above-slider");
  gtk_box_append (heading, GTK_WIDGET (title));
  gtk_box_append (heading, GTK_WIDGET (self->value));
  gtk_box_append (heading, self->reset);
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (heading));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->scale));
}

static void
lay_out_in_one_line (PltShareSlider *self, GtkLabel *title)
{
  gtk_label_set_width_chars (self->value, VALUE_WIDTH_CHARS);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (title));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->scale));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->value));
}

GtkWidget *
plt_share_slider_new (PltParamEditor *editor, const PltControl *control, GtkLabel *title)
{
  PltShareSlider *self = g_object_new (PLT_TYPE_SHARE_SLIDER, NULL);

  self->editor = g_object_ref (editor);
  self->control = control;
  self->param = plt_params_find (plt_param_editor_get_params (editor), control->key);
  self->scale = GTK_RANGE (gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, 0,
                                                     control->greatest * STEPS_PER_UNIT, 1));
  self->value = plt_label_new (NULL, "numeric");
  gtk_label_set_xalign (self->value, 1);
  gtk_widget_set_hexpand (GTK_WIDGET (self->scale), TRUE);
  plt_set_accessible_label (self->scale, _ (self->param->label));
  plt_ignore_scrolling (GTK_WIDGET (self->scale));
  if (self->param->automatic != NULL)
    lay_out_in_two_lines (self, title);
  else
    lay_out_in_one_line (self, title);
  plt_connect (self->scale, "value-changed", on_moved, self);
  plt_connect (editor, "changed", follow_editor, self);
  plt_connect (editor, "chosen", follow_editor, self);
  follow_editor (self);
  return GTK_WIDGET (self);
}

static void
plt_share_slider_finalize (GObject *object)
{
  g_object_unref (PLT_SHARE_SLIDER (object)->editor);
  G_OBJECT_CLASS (plt_share_slider_parent_class)->finalize (object);
}

static void
plt_share_slider_class_init (PltShareSliderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_share_slider_finalize;
}

static void
plt_share_slider_init (PltShareSlider *self)
{
}
