#include "editor/style-row.h"

#include "editor/field.h"
#include "editor/words.h"
#include "recipe/styles.h"
#include "widgets/prompt.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltStyleRow
{
  AdwBin parent_instance;

  PltProofer *proofer;
  GtkDropDown *menu;
  bool is_showing; /* The menu is being set from the recipe. */
};

G_DEFINE_FINAL_TYPE (PltStyleRow, plt_style_row, ADW_TYPE_BIN)

typedef struct
{
  PltHistory *history;
  PltRecipe *recipe;
  char *name;
} Request;

static void
free_request (void *data)
{
  g_autofree Request *request = data;

  plt_recipe_unref (request->recipe);
  g_free (request->name);
}

static const char *
get_style (PltStyleRow *self)
{
  return plt_recipe_style_name (plt_proofer_get_recipe (self->proofer)) ?: "default";
}

static const char *const *
get_styles (PltStyleRow *self)
{
  return plt_figure_store_get_styles (plt_proofer_get_store (self->proofer));
}

/* A figure has its own copy of a style that has since been deleted. */
static void
update (PltStyleRow *self)
{
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (self->menu));
  const guint n_listed = g_list_model_get_n_items (G_LIST_MODEL (names));
  const char *const *styles = get_styles (self), *style = get_style (self);
  guint index = 0;
  bool is_current = n_listed == g_strv_length ((GStrv) styles);

  for (guint i = 0; is_current && i < n_listed; i++)
    is_current = g_str_equal (styles[i], gtk_string_list_get_string (names, i));
  while (styles[index] != NULL && !g_str_equal (styles[index], style))
    index++;
  self->is_showing = true;
  if (!is_current)
    gtk_string_list_splice (names, 0, n_listed, styles);
  if (styles[index] == NULL)
    gtk_string_list_append (names, style);
  gtk_drop_down_set_selected (self->menu, index);
  self->is_showing = false;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "style.delete",
                                 styles[index] != NULL && !plt_style_is_shipped (style));
}

static void *
apply (void *data, GError **error)
{
  const Request *request = data;

  return plt_recipe_restyle (request->recipe, request->history, request->name, error);
}

static void *
save_and_apply (void *data, GError **error)
{
  const Request *request = data;

  return plt_recipe_save_style (request->recipe, request->history, request->name, error)
             ? apply (data, error)
             : NULL;
}

static void *
delete_style (void *data, GError **error)
{
  const Request *request = data;

  plt_style_delete (request->history, request->name, error);
  return NULL;
}

static void start (PltStyleRow *self, PltWorkFunc work, const char *name);

static void
on_done (void *row, void *data, void *result, const GError *error)
{
  PltStyleRow *self = row;
  const Request *request = data;
  g_autoptr (PltRecipe) restyled = result;

  plt_figure_store_refresh (plt_proofer_get_store (self->proofer));
  if (error != NULL)
    {
      plt_show_error (row, plt_split_message (error->message, NULL));
      update (self);
    }
  else if (restyled != NULL && request->recipe != plt_proofer_get_recipe (self->proofer))
    start (self, apply, request->name); /* Or an edit made meanwhile would be lost. */
  else
    plt_figure_entry_replace (plt_proofer_get_entry (self->proofer), g_steal_pointer (&restyled));
}

static void
start (PltStyleRow *self, PltWorkFunc work, const char *name)
{
  PltRunStore *runs = plt_figure_store_get_runs (plt_proofer_get_store (self->proofer));
  const Request request = { plt_run_store_get_history (runs),
                            plt_recipe_ref (plt_proofer_get_recipe (self->proofer)),
                            g_strdup (name) };

  plt_in_background (self, work, on_done, g_memdup2 (&request, sizeof request), free_request);
}

static void
on_chosen (PltStyleRow *self)
{
  GtkStringObject *name = gtk_drop_down_get_selected_item (self->menu);

  if (!self->is_showing && name != NULL)
    start (self, apply, gtk_string_object_get_string (name));
}

static char *
read_name (PltPrompt *prompt)
{
  return g_strstrip (
      g_strdup (gtk_editable_get_text (g_object_get_data (G_OBJECT (prompt), "name"))));
}

static void
check_name (PltPrompt *prompt)
{
  g_autofree char *name = read_name (prompt);

  plt_prompt_set_problem (prompt, *name == '\0' ? _ ("Give the style a name.")
                                  : plt_style_is_shipped (name)
                                      ? _ ("That style comes with Plateau. Choose another name.")
                                      : NULL);
}

static void
on_named (PltStyleRow *self, PltPrompt *prompt)
{
  g_autofree char *name = read_name (prompt);

  start (self, save_and_apply, name);
}

static void
ask_to_save (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PltStyleRow *self = PLT_STYLE_ROW (widget);
  PltPrompt *prompt = plt_prompt_new (
      GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Save Style"),
      _ ("It has this figure’s width, text, lines, grid, legend and notes. It replaces any style "
         "of the same name."),
      _ ("_Save"));
  GtkWidget *row =
      g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Name"), "text",
                    plt_style_is_shipped (get_style (self)) ? _ ("mine") : get_style (self), NULL);

  g_object_set_data (G_OBJECT (prompt), "name", row);
  plt_prompt_add_row (prompt, row);
  plt_connect (row, "changed", check_name, prompt);
  plt_connect (prompt, "accepted", on_named, self);
  gtk_window_present (GTK_WINDOW (prompt));
  gtk_widget_grab_focus (row);
}

static void
on_deletion_confirmed (PltStyleRow *self)
{
  start (self, delete_style, get_style (self));
}

static void
ask_to_delete (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *body =
      g_strdup_printf (_ ("“%s” will no longer be offered. Figures that use it keep their look."),
                       get_style (PLT_STYLE_ROW (widget)));

  plt_connect (plt_confirm (widget, _ ("Delete the Style?"), body, _ ("_Delete")),
               "response::confirm", on_deletion_confirmed, widget);
}

static GtkWidget *
menu_button_new (void)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("_Save as a Style…"), "style.save");
  g_menu_append (menu, _ ("_Delete This Style…"), "style.delete");

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                    "has-frame", FALSE, "menu-model", menu, "valign",
                                    GTK_ALIGN_CENTER, "tooltip-text", _ ("Your Styles"), NULL);
  plt_label_menu_button (GTK_MENU_BUTTON (button), _ ("Your Styles"), NULL);
  gtk_widget_add_css_class (button, "reset");
  return button;
}

GtkWidget *
plt_style_row_new (PltProofer *proofer, bool can_save)
{
  GtkBox *line = plt_field_line_new (_ ("Style"));
  PltStyleRow *self = g_object_new (PLT_TYPE_STYLE_ROW, "child", line, "name", "style", NULL);

  self->proofer = g_object_ref (proofer);
  self->menu = plt_field_menu_new (get_styles (self), _ ("Style"));
  gtk_box_append (line, GTK_WIDGET (self->menu));
  if (can_save)
    gtk_box_append (line, menu_button_new ());
  else
    gtk_widget_add_css_class (GTK_WIDGET (line), "without-button");
  update (self);
  plt_connect (self->menu, "notify::selected", on_chosen, self);
  plt_connect (plt_proofer_get_entry (proofer), "changed", update, self);
  plt_connect (plt_proofer_get_store (proofer), "styles-changed", update, self);
  return GTK_WIDGET (self);
}

static void
plt_style_row_finalize (GObject *object)
{
  g_object_unref (PLT_STYLE_ROW (object)->proofer);
  G_OBJECT_CLASS (plt_style_row_parent_class)->finalize (object);
}

static void
plt_style_row_class_init (PltStyleRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_style_row_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "style.save", NULL, ask_to_save);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "style.delete", NULL, ask_to_delete);
}

static void
plt_style_row_init (PltStyleRow *self)
{
}
