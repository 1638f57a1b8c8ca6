#include "editor/field.h"

#include "base/format.h"
#include "editor/words.h"
#include "io/bytes/json.h"
#include "plot/canvas.h"
#include "recipe/json-path.h"
#include "widgets/name-picker.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MOST_STEPPED 10 /* A whole number up to this has buttons. */
#define LONGEST_SHORT_TEXT 10
#define ENTRY_CHARS 9
#define FONT_CHARS 18
#define AUTOMATIC_FORMAT "%.5g"

struct _PltKeyField
{
  GtkBox parent_instance;

  PltProofer *proofer;
  const PltRecipeKey *key;
  char *path;
  GStrv fonts; /* That were last offered, or NULL. */

  GtkBox *line;
  GtkWidget *control, *swatch, *reset;
  PltNote *note;
  bool is_showing; /* The control is being set from the proof. */
  bool is_pending; /* The entry holds what the recipe has not taken. */
};

G_DEFINE_FINAL_TYPE (PltKeyField, plt_key_field, GTK_TYPE_BOX)

static bool
is_numeric (const PltKeyField *self)
{
  return self->key->type == PLT_KEY_NUMBER || self->key->type == PLT_KEY_WHOLE;
}

static void
show_fault (PltKeyField *self, const char *fault)
{
  plt_note_set (self->note, PLT_TONE_ERROR, fault);
  plt_set_css_class (self->control, "error", fault != NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->control),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, fault ?: "", -1);
}

static char *
word_value (const PltKeyField *self, JsonNode *value, bool is_given)
{
  char rounded[G_ASCII_DTOSTR_BUF_SIZE];

  if (!is_numeric (self))
    return json_node_dup_string (value);

  /* The text must read back, which numbers for people do not. */
  double number = plt_json_number (value, 0);
  if (!is_given)
    number =
        g_ascii_strtod (g_ascii_formatd (rounded, sizeof rounded, AUTOMATIC_FORMAT, number), NULL);
  return g_strdup (plt_format_exact (number).text);
}

static GtkLabel *
font_label_of (PltKeyField *self)
{
  return GTK_LABEL (gtk_menu_button_get_child (GTK_MENU_BUTTON (self->control)));
}

static void
show_font (PltKeyField *self, const char *font)
{
  gtk_label_set_text (font_label_of (self), font);
  plt_label_menu_button (GTK_MENU_BUTTON (self->control), _ (self->key->label), font);
}

static void
show_value (PltKeyField *self, JsonNode *value, bool is_given)
{
  g_autofree char *text =
      self->key->type != PLT_KEY_SWITCH ? word_value (self, value, is_given) : NULL;
  GdkRGBA colour;

  self->is_showing = true;
  if (text == NULL)
    gtk_switch_set_active (GTK_SWITCH (self->control), json_node_get_boolean (value));
  else if (GTK_IS_DROP_DOWN (self->control))
    gtk_drop_down_set_selected (GTK_DROP_DOWN (self->control),
                                (guint) plt_key_find_choice (self->key, value));
  else if (GTK_IS_MENU_BUTTON (self->control))
    show_font (self, text);
  else if (GTK_IS_SPIN_BUTTON (self->control))
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->control), plt_json_number (value, 0));
  else if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->control))))
    gtk_editable_set_text (GTK_EDITABLE (self->control), text);
  if (self->swatch != NULL && gdk_rgba_parse (&colour, text))
    gtk_color_chooser_set_rgba (GTK_COLOR_CHOOSER (self->swatch), &colour);
  self->is_showing = false;
}

/* The button keeps its room, so that the controls stay in line. */
static void
offer_reset (PltKeyField *self, bool is_offered)
{
  gtk_widget_set_sensitive (self->reset, is_offered);
  gtk_widget_set_opacity (self->reset, is_offered);
  plt_set_css_class (GTK_WIDGET (self), "automatic", !is_offered);
}

static void
update (PltKeyField *self)
{
  if (self->is_pending || !plt_proofer_is_settled (self->proofer))
    return;

  const PltProof *proof = plt_proofer_get_proof (self->proofer);
  const GError *mistake = proof->composition->mistake;
  JsonNode *given = plt_recipe_get (plt_proofer_get_recipe (self->proofer), self->path);
  JsonNode *value = given ?: plt_proof_get (proof, self->path);
  g_autofree char *place = NULL;
  const char *fault = mistake != NULL ? plt_split_message (mistake->message, &place) : NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), value != NULL);
  if (value != NULL)
    show_value (self, value, given != NULL);
  offer_reset (self, given != NULL);
  show_fault (self, g_strcmp0 (place, self->path) == 0 ? fault : NULL);
}

/* Takes @value; NULL makes it automatic. */
static void
give (PltKeyField *self, JsonNode *value)
{
  g_autoptr (GError) error = NULL;

  self->is_pending =
      !plt_figure_entry_set (plt_proofer_get_entry (self->proofer), self->path, value, &error);
  if (!self->is_pending)
    {
      show_fault (self, NULL);
      update (self);
    }
  else
    {
      g_autofree char *place = NULL, *worded = plt_word_mistake (error->message);
      const char *fault = plt_split_message (error->message, &place);

      show_fault (self, g_str_equal (place, self->path) ? fault : worded);
      offer_reset (self, true);
    }
}

/* Returns: (transfer full): the value of the entry, or NULL for automatic. What is no number goes
 * on as a text, for the recipe to refuse. */
static JsonNode *
read_entry (PltKeyField *self)
{
  const char *typed = gtk_editable_get_text (GTK_EDITABLE (self->control));
  g_autoptr (GString) text = g_string_new (typed);
  char *end = NULL;

  if (!is_numeric (self) && self->swatch == NULL)
    return plt_json_new_text (typed);
  g_string_replace (text, "−", "-", 0);
  if (*g_strstrip (text->str) == '\0')
    return NULL;

  const double number = g_ascii_strtod (text->str, &end);
  return is_numeric (self) && *end == '\0' && isfinite (number) ? plt_json_new_number (number)
                                                                : plt_json_new_text (text->str);
}

/* A formula that is half typed is no mistake yet. */
static void
on_typed (PltKeyField *self)
{
  if (self->is_showing)
    return;
  self->is_pending = true;
  gtk_widget_remove_css_class (GTK_WIDGET (self), "automatic");
  if (is_numeric (self) || self->swatch != NULL
      || !plt_figure_entry_type (plt_proofer_get_entry (self->proofer), self->path,
                                 gtk_editable_get_text (GTK_EDITABLE (self->control))))
    return;
  self->is_pending = false;
  show_fault (self, NULL);
}

/* A text that ends as a mistake must not leave its beginning in the figure. */
static void
on_typing_done (PltKeyField *self)
{
  PltFigureEntry *entry = plt_proofer_get_entry (self->proofer);

  if (self->is_pending)
    {
      plt_figure_entry_cancel_typing (entry, self->path);
      give (self, read_entry (self));
    }
  plt_figure_entry_end_typing (entry);
}

/* Undoing, or a button, overrules what was typed and not taken. */
static void
on_recipe_changed (PltKeyField *self)
{
  self->is_pending = false;
}

static void
on_operated (PltKeyField *self)
{
  if (self->is_showing)
    return;
  if (GTK_IS_SWITCH (self->control))
    give (self, plt_json_new_switch (gtk_switch_get_active (GTK_SWITCH (self->control))));
  else if (GTK_IS_SPIN_BUTTON (self->control))
    give (self, plt_json_new_number (gtk_spin_button_get_value (GTK_SPIN_BUTTON (self->control))));
  else if (gtk_drop_down_get_selected_item (GTK_DROP_DOWN (self->control)) != NULL)
    give (self,
          plt_json_new_text (
              self->key->choices[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->control))].key));
}

static void
on_colour_picked (PltKeyField *self)
{
  GdkRGBA colour;

  gtk_color_chooser_get_rgba (GTK_COLOR_CHOOSER (self->swatch), &colour);

  g_autofree char *text =
      g_strdup_printf ("#%02lx%02lx%02lx", lroundf (255 * colour.red), lroundf (255 * colour.green),
                       lroundf (255 * colour.blue));
  give (self, plt_json_new_text (text));
}

static void
on_reset (PltKeyField *self)
{
  gtk_widget_grab_focus (self->control);
  give (self, NULL);
}

GtkDropDown *
plt_field_menu_new (const char *const *labels, const char *name)
{
  GtkDropDown *menu = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (labels));

  plt_shorten_drop_down (menu);
  plt_label_drop_down (menu, name);
  return menu;
}

static GtkWidget *
menu_new (PltKeyField *self, const char *label)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, NULL, true);

  for (const PltChoice *choice = self->key->choices; choice->key != NULL; choice++)
    g_ptr_array_add (labels, _ (choice->label));

  GtkDropDown *menu = plt_field_menu_new ((const char *const *) labels->pdata, label);
  plt_connect (menu, "notify::selected", on_operated, self);
  return GTK_WIDGET (menu);
}

static void
on_font_picked (PltKeyField *self, guint index)
{
  give (self, plt_json_new_text (self->fonts[index]));
}

static void
offer_fonts (GtkMenuButton *button, void *field)
{
  PltKeyField *self = field;

  g_strfreev (self->fonts);
  self->fonts = plt_canvas_list_fonts ();

  g_autofree bool *ticks = g_new0 (bool, g_strv_length (self->fonts) + 1);
  for (size_t i = 0; self->fonts[i] != NULL; i++)
    ticks[i] = g_ascii_strcasecmp (self->fonts[i], gtk_label_get_text (font_label_of (self))) == 0;

  GtkWidget *picker = plt_name_picker_new ((const char *const *) self->fonts, ticks);
  plt_connect (picker, "picked", on_font_picked, self);
  gtk_menu_button_set_popover (button, picker);
}

static GtkWidget *
font_button_new (PltKeyField *self)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", FONT_CHARS, NULL);
  GtkMenuButton *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, NULL);

  gtk_menu_button_set_create_popup_func (button, offer_fonts, self, NULL);
  return GTK_WIDGET (button);
}

static GtkWidget *
entry_new (PltKeyField *self)
{
  /* Ctrl+Z belongs to the figure. */
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "width-chars", ENTRY_CHARS, "max-width-chars",
                                   ENTRY_CHARS, "enable-undo", FALSE, "truncate-multiline", TRUE,
                                   "xalign", is_numeric (self) ? 1.0 : 0.0, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();

  if (self->key->type == PLT_KEY_LABEL)
    g_object_set (entry, "placeholder-text", _ ("None"), "tooltip-text",
                  _ ("Put mathematics between dollar signs: $\\sigma^2$"), NULL);
  plt_connect (entry, "changed", on_typed, self);
  plt_connect (entry, "activate", on_typing_done, self);
  plt_connect (entry, "unmap", on_typing_done, self);
  plt_connect (focus, "leave", on_typing_done, self);
  gtk_widget_add_controller (entry, focus);
  return entry;
}

static GtkWidget *
control_new (PltKeyField *self, const char *label)
{
  const PltRecipeKey *key = self->key;
  GtkWidget *control;

  if (key->type == PLT_KEY_CHOICE)
    return menu_new (self, label);
  if (g_str_equal (key->key, "font"))
    return font_button_new (self);
  if (key->type == PLT_KEY_SWITCH)
    {
      control = gtk_switch_new ();
      plt_connect (control, "notify::active", on_operated, self);
      return control;
    }
  if (key->type != PLT_KEY_WHOLE || key->max > MOST_STEPPED)
    return entry_new (self);
  control = gtk_spin_button_new_with_range (key->min, key->max, 1);
  plt_ignore_scrolling (control);
  plt_connect (control, "value-changed", on_operated, self);
  return control;
}

GtkBox *
plt_field_line_new (const char *label)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (line, "line");
  if (label != NULL)
    gtk_box_append (GTK_BOX (line),
                    g_object_new (GTK_TYPE_LABEL, "label", label, "xalign", 0.0, "hexpand", TRUE,
                                  "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  return GTK_BOX (line);
}

static void
add_swatch (PltKeyField *self, const char *label)
{
  g_autofree char *name = g_strdup_printf (_ ("Choose %s"), label);

  self->swatch = g_object_new (GTK_TYPE_COLOR_BUTTON, "title", label, "modal", TRUE, "valign",
                               GTK_ALIGN_CENTER, NULL);
  plt_label_icon_button (gtk_widget_get_first_child (self->swatch), name);
  plt_connect (self->swatch, "color-set", on_colour_picked, self);
  gtk_box_append (self->line, self->swatch);
}

/* A long text has the whole width, under its label. */
static void
lay_out (PltKeyField *self, const char *label)
{
  const bool is_long =
      GTK_IS_ENTRY (self->control) && !is_numeric (self) && self->key->max > LONGEST_SHORT_TEXT;

  self->line = plt_field_line_new (is_long ? NULL : label);
  if (is_long)
    gtk_box_append (GTK_BOX (self), GTK_WIDGET (plt_label_new (label, "above")));
  gtk_widget_set_hexpand (self->control, is_long);
  if (self->key->type == PLT_KEY_COLOUR)
    add_swatch (self, label);
  gtk_box_append (self->line, self->control);
  gtk_box_append (self->line, self->reset);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->line));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->note));
}

GtkWidget *
plt_key_field_new (PltProofer *proofer, const char *parent, const PltRecipeKey *table,
                   const char *name, const char *label)
{
  PltKeyField *self = g_object_new (PLT_TYPE_KEY_FIELD, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "hexpand", FALSE, NULL);

  self->proofer = g_object_ref (proofer);
  self->key = plt_keys_find (table, name);
  self->path = plt_path_member (parent, name);
  label = label ?: _ (self->key->label);

  g_autofree char *reset_label = g_strdup_printf (_ ("Make “%s” Automatic"), label);
  self->control = control_new (self, label);
  self->reset = plt_icon_button_new ("edit-clear-symbolic", reset_label);
  self->note = g_object_new (PLT_TYPE_NOTE, NULL);
  gtk_widget_set_name (GTK_WIDGET (self), self->path);
  gtk_widget_set_valign (self->control, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (self->reset, "reset");
  plt_set_accessible_label (self->control, label);
  lay_out (self, label);
  offer_reset (self, false);
  plt_connect (self->reset, "clicked", on_reset, self);
  plt_connect (plt_proofer_get_entry (proofer), "changed", on_recipe_changed, self);
  plt_connect (proofer, "settled", update, self);
  update (self);
  return GTK_WIDGET (self);
}

static void
on_width_clicked (PltKeyField *self, GObject *button)
{
  give (self, plt_json_new_number (*(const double *) g_object_get_data (button, "width")));
}

GtkWidget *
plt_width_field_new (PltProofer *proofer)
{
  static const struct
  {
    double mm;
    const char *label;
  } widths[] = { { PLT_ONE_COLUMN_MM, N_ ("One Column, %s mm") },
                 { PLT_TWO_COLUMNS_MM, N_ ("Two Columns, %s mm") } };
  PltKeyField *self = PLT_KEY_FIELD (plt_key_field_new (proofer, "", plt_page_keys, "width", NULL));
  GtkWidget *presets = g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_set_css_classes (presets, (const char *[]){ "linked", "horizontal", "presets", NULL });
  for (size_t i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      const PltNumberText number = plt_format_exact (widths[i].mm);
      g_autofree char *label = g_strdup_printf (_ (widths[i].label), number.text);
      GtkWidget *button = gtk_button_new_with_label (number.text);

      plt_label_icon_button (button, label);
      g_object_set_data (G_OBJECT (button), "width", (void *) &widths[i].mm);
      plt_connect (button, "clicked", on_width_clicked, self);
      gtk_box_append (GTK_BOX (presets), button);
    }
  gtk_box_insert_child_after (self->line, presets, gtk_widget_get_prev_sibling (self->control));
  return GTK_WIDGET (self);
}

static gboolean
plt_key_field_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (PLT_KEY_FIELD (widget)->control);
}

static void
plt_key_field_finalize (GObject *object)
{
  PltKeyField *self = PLT_KEY_FIELD (object);

  g_object_unref (self->proofer);
  g_strfreev (self->fonts);
  g_free (self->path);
  G_OBJECT_CLASS (plt_key_field_parent_class)->finalize (object);
}

static void
plt_key_field_class_init (PltKeyFieldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_key_field_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = plt_key_field_grab_focus;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "field");
}

static void
plt_key_field_init (PltKeyField *self)
{
}
