#include "editor/forms.h"

#include "editor/field.h"
#include "editor/run-rows.h"
#include "editor/style-row.h"
#include "recipe/json-path.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MOST_SWITCHES 40

typedef struct
{
  GtkBox *box;
  PltProofer *proofer;
  const char *path; /* Of the object that the fields' keys are in. */
} Form;

static void
add_heading (const Form *form, const char *text)
{
  gtk_box_append (form->box, GTK_WIDGET (plt_label_new (text, "heading")));
}

static void
add_field (const Form *form, const PltRecipeKey *table, const char *name)
{
  gtk_box_append (form->box, plt_key_field_new (form->proofer, form->path, table, name, NULL));
}

static void
add_table (const Form *form, const PltRecipeKey *table)
{
  for (const PltRecipeKey *key = table; key->key != NULL; key++)
    add_field (form, table, key->key);
}

static bool
has_several_panels (const Form *form)
{
  return plt_recipe_count_panels (plt_proofer_get_recipe (form->proofer)) > 1;
}

static void
fill_figure (const Form *form)
{
  gtk_box_append (form->box, plt_style_row_new (form->proofer, true));
  gtk_box_append (form->box, plt_width_field_new (form->proofer));
  add_field (form, plt_recipe_keys, "height");
  add_field (form, plt_page_keys, "font");
  add_field (form, plt_page_keys, "font_size");
  add_field (form, plt_page_keys, "line_weight");
  add_field (form, plt_page_keys, "dpi");
  if (has_several_panels (form))
    {
      add_heading (form, _ ("Layout"));
      add_field (form, plt_recipe_keys, "columns");
      add_field (form, plt_recipe_keys, "letters");
      add_field (form, plt_recipe_keys, "share_x");
      add_field (form, plt_recipe_keys, "share_y");
    }
  add_heading (form, _ ("Every Panel"));
  add_table (form, plt_plot_keys);
  add_heading (form, _ ("Runs"));
  gtk_box_append (form->box, plt_run_rows_new (form->proofer, -1));
}

static void
add_button (GtkBox *line, const char *icon_name, const char *label, const char *action)
{
  GtkWidget *button = plt_icon_button_new (icon_name, label);

  gtk_button_set_has_frame (GTK_BUTTON (button), TRUE);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_name (button, action);
  gtk_box_append (line, button);
}

static void
add_layout (const Form *form)
{
  GtkBox *line = plt_field_line_new (_ ("Place"));

  add_heading (form, _ ("Layout"));
  add_button (line, "go-previous-symbolic", _ ("Move Panel Earlier"), "editor.move-earlier");
  add_button (line, "go-next-symbolic", _ ("Move Panel Later"), "editor.move-later");
  add_button (line, "user-trash-symbolic", _ ("Remove Panel"), "editor.remove");
  gtk_widget_add_css_class (GTK_WIDGET (line), "without-button");
  gtk_box_append (form->box, GTK_WIDGET (line));
  add_field (form, plt_panel_keys, "letter");
  add_field (form, plt_panel_keys, "column_span");
  add_field (form, plt_panel_keys, "row_span");
  add_field (form, plt_panel_keys, "share_x");
  add_field (form, plt_panel_keys, "share_y");
}

static void
fill_panel (const Form *form, size_t panel)
{
  add_field (form, plt_panel_keys, "title");
  for (const PltRecipeKey *key = plt_plot_keys; key->key != NULL; key++)
    if (!g_str_equal (key->key, "titles"))
      add_field (form, plt_plot_keys, key->key);
  add_field (form, plt_panel_keys, "colour");
  add_field (form, plt_panel_keys, "smoothing");
  if (has_several_panels (form))
    add_layout (form);
  else
    add_field (form, plt_panel_keys, "letter");
  add_heading (form, _ ("Runs"));
  gtk_box_append (form->box, plt_run_rows_new (form->proofer, (ptrdiff_t) panel));
}

/* A series that is not shown cannot be clicked, so the legend has a switch for each. */
static void
fill_legend (const Form *form, size_t panel)
{
  const GArray *parts = plt_proofer_get_proof (form->proofer)->composition->parts;
  size_t n_series = 0;

  gtk_box_append (form->box, plt_key_field_new (form->proofer, form->path, plt_plot_keys, "legend",
                                                _ ("Place")));
  for (guint i = 0; i < parts->len && n_series < MOST_SWITCHES; i++)
    {
      const PltPart *part = &g_array_index (parts, PltPart, i);

      if (part->panel != panel || part->kind != PLT_PART_SERIES)
        continue;
      if (n_series++ == 0)
        add_heading (form, _ ("Series Shown"));
      gtk_box_append (form->box, plt_key_field_new (form->proofer, part->path, plt_series_keys,
                                                    "shown", part->name));
    }
}

static void
fill_part (GtkBox *box, PltProofer *proofer, const PltPart *part)
{
  g_autofree char *panel_path = plt_path_element ("panels", part->panel);
  const Form own = { box, proofer, part->path }, of_panel = { box, proofer, panel_path };

  switch (part->kind)
    {
    case PLT_PART_AXIS:
      add_table (&own, plt_axis_keys);
      break;
    case PLT_PART_SERIES:
      add_table (&own, plt_series_keys);
      break;
    case PLT_PART_COLOUR_BAR:
      add_table (&own, plt_colour_bar_keys);
      add_field (&of_panel, plt_plot_keys, "colour_map");
      break;
    case PLT_PART_LEGEND:
      fill_legend (&of_panel, part->panel);
      break;
    case PLT_PART_TITLE:
      {
        g_autofree char *owner = g_strndup (part->path, strlen (part->path) - strlen (".title"));

        add_field (&(Form){ box, proofer, owner }, plt_frame_keys, "title");
        break;
      }
    default:
      fill_panel (&of_panel, part->panel);
    }
}

GtkWidget *
plt_form_new (PltProofer *proofer, const PltPart *part)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (box, "fields-of-figure");
  if (part != NULL)
    fill_part (GTK_BOX (box), proofer, part);
  else
    fill_figure (&(Form){ GTK_BOX (box), proofer, "" });
  return box;
}
