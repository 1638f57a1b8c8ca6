#include "editor/editor-page.h"

#include "base/format.h"
#include "editor/field.h"
#include "editor/inspector.h"
#include "editor/last-choices.h"
#include "editor/remark.h"
#include "editor/run-rows.h"
#include "editor/stage.h"
#include "editor/words.h"
#include "recipe/json-path.h"
#include "recipe/references.h"
#include "widgets/allocation.h"
#include "widgets/file-chooser.h"
#include "widgets/file-names.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define INSPECTOR_PX 330
#define NARROWEST_STAGE_PX 340
#define RETRY_INTERVAL_US (2 * G_TIME_SPAN_SECOND)
#define STACKED_STAGE_PERCENT 48

struct _PltEditorPage
{
  GtkWidget parent_instance;

  PltProofer *proofer;
  GtkWidget *desk; /* The stage, and the lines below it. */
  PltStage *stage;
  GtkLabel *caption;
  PltInspector *inspector;
  GHashTable *watched; /* The entries of the figure's runs. */
  int64_t reloaded_us;
  PltExportFormat format;
};

G_DEFINE_FINAL_TYPE (PltEditorPage, plt_editor_page, GTK_TYPE_WIDGET)

static const struct
{
  const char *label;
  double zoom;
} zooms[] = {
  { N_ ("Auto Zoom"), PLT_ZOOM_AUTOMATIC },
  { N_ ("Zoom to Fit"), PLT_ZOOM_TO_FIT },
  { N_ ("True Size"), 1 },
  { N_ ("200 %"), 2 },
  { N_ ("300 %"), 3 },
};

PltFigureEntry *
plt_editor_page_get_entry (PltEditorPage *self)
{
  return plt_proofer_get_entry (self->proofer);
}

static PltRunStore *
get_runs (PltEditorPage *self)
{
  return plt_figure_store_get_runs (plt_proofer_get_store (self->proofer));
}

static void
focus_paper (PltEditorPage *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (plt_stage_get_paper (self->stage)));
}

static void
on_exported (GtkWidget *widget, const char *path, const GError *error)
{
  g_autofree char *text = error != NULL ? plt_word_mistake (error->message) : NULL;

  if (error != NULL)
    plt_show_error (widget, text);
  else
    plt_announce_export (widget, path);
}

/* The page may have been left by the time that a file is written. */
static GtkWidget *
find_overlay (GtkWidget *page)
{
  return gtk_widget_get_ancestor (page, ADW_TYPE_TOAST_OVERLAY) ?: page;
}

static void
export_to (GtkWidget *page, const char *const *paths)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);

  plt_proofer_export (self->proofer, self->format, paths[0], find_overlay (page), on_exported);
}

/* Moving the focus makes a field give up the number that is being typed. */
static void
ask_for_path (PltEditorPage *self, const char *title, const char *extension, PltChosenFunc chosen)
{
  g_autofree char *stem =
      plt_name_as_file (plt_figure_entry_get_name (plt_editor_page_get_entry (self)), "figure");
  g_autofree char *name = g_strconcat (stem, ".", extension, NULL);

  focus_paper (self);
  plt_choose_save_path (GTK_WIDGET (self), title, name, chosen);
}

void
plt_editor_page_export (PltEditorPage *self, PltExportFormat format)
{
  self->format = format;
  ask_for_path (self, _ ("Export Figure"), plt_export_extension (format), export_to);
}

typedef struct
{
  PltHistory *history;
  PltRecipe *recipe;
  char *path;
} Saving;

static void *
write_recipe (void *data, GError **error)
{
  const Saving *saving = data;

  plt_recipe_save (saving->recipe, saving->history, saving->path, error);
  return NULL;
}

static void
on_recipe_written (void *widget, void *data, void *result, const GError *error)
{
  Saving *saving = data;

  on_exported (widget, saving->path, error);
  plt_recipe_unref (saving->recipe);
  g_free (saving->path);
}

static void
save_recipe_to (GtkWidget *page, const char *const *paths)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);
  const Saving saving = { plt_run_store_get_history (get_runs (self)),
                          plt_recipe_ref (plt_proofer_get_recipe (self->proofer)),
                          g_strdup (paths[0]) };

  plt_in_background (find_overlay (page), write_recipe, on_recipe_written,
                     g_memdup2 (&saving, sizeof saving), g_free);
}

void
plt_editor_page_save_recipe (PltEditorPage *self)
{
  ask_for_path (self, _ ("Save Recipe"), "json", save_recipe_to);
}

/* The history lags behind a run, so at first it may have nothing to draw. */
static void
on_run_changed (PltEditorPage *self, PltRunEntry *run)
{
  const PltProof *proof = plt_proofer_get_proof (self->proofer);

  if (!plt_run_entry_is_over (run)
      && (proof->composition->mistake == NULL
          || g_get_monotonic_time () - self->reloaded_us < RETRY_INTERVAL_US))
    return;
  self->reloaded_us = g_get_monotonic_time ();
  plt_proofer_reload (self->proofer);
}

/* A run that is going is drawn as it was when it was loaded, and again when it ends. One that is
 * over may yet be resumed from the command line. */
static void
watch_runs (PltEditorPage *self)
{
  g_auto (GStrv) references = plt_recipe_list_runs (plt_proofer_get_recipe (self->proofer));

  for (char **reference = references; *reference != NULL; reference++)
    {
      PltRunEntry *run = plt_find_referenced_run (get_runs (self), *reference);

      if (run != NULL && g_hash_table_add (self->watched, g_object_ref (run)))
        plt_connect (run, "changed", on_run_changed, self);
    }
}

static void
on_drawn (PltEditorPage *self)
{
  const double magnification = plt_stage_get_magnification (self->stage);
  g_autofree char *size = plt_stage_describe_size (self->stage);
  g_autofree char *text =
      fabs (magnification - 1) < 0.005
          ? g_strdup_printf (_ ("%s · true size"), size)
          : g_strdup_printf (_ ("%s · %s"), size,
                             plt_format_percent (round (100 * magnification) / 100).text);

  gtk_label_set_text (self->caption, text);
}

static void
on_zoom_chosen (PltEditorPage *self, GParamSpec *property, GtkDropDown *menu)
{
  const double zoom = zooms[gtk_drop_down_get_selected (menu)].zoom;

  plt_stage_set_zoom (self->stage, zoom);
  plt_remember_zoom (zoom);
}

static void
select_part (PltEditorPage *self, const char *path)
{
  focus_paper (self);
  plt_inspector_select (self->inspector, path);
}

/* Returns: the index of the panel, if a whole one is selected; or -1. */
static ptrdiff_t
find_selected_panel (PltEditorPage *self)
{
  const PltPart *part =
      plt_proofer_find_part (self->proofer, plt_inspector_get_selected (self->inspector));

  return part != NULL && part->kind == PLT_PART_PANEL ? (ptrdiff_t) part->panel : -1;
}

static ptrdiff_t
count_panels (PltEditorPage *self)
{
  return (ptrdiff_t) plt_recipe_count_panels (plt_proofer_get_recipe (self->proofer));
}

static void
on_selected (PltEditorPage *self)
{
  GtkWidget *page = GTK_WIDGET (self);
  const ptrdiff_t panel = find_selected_panel (self);

  plt_paper_select (plt_stage_get_paper (self->stage),
                    plt_inspector_get_selected (self->inspector));
  gtk_widget_action_set_enabled (page, "editor.move-earlier", panel > 0);
  gtk_widget_action_set_enabled (page, "editor.move-later",
                                 panel >= 0 && panel + 1 < count_panels (self));
}

static void
move_panel (GtkWidget *page, const char *action, GVariant *parameter)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);
  const ptrdiff_t from = find_selected_panel (self);
  const ptrdiff_t to = from + (g_str_equal (action, "editor.move-later") ? 1 : -1);

  if (MIN (from, to) < 0 || MAX (from, to) >= count_panels (self))
    return;

  g_autofree char *path = plt_path_element ("panels", (size_t) to);
  plt_figure_entry_replace (
      plt_editor_page_get_entry (self),
      plt_recipe_move_panel (plt_proofer_get_recipe (self->proofer), (size_t) from, (size_t) to));
  plt_inspector_select (self->inspector, path);
}

/* It is never disabled, or the Delete key would go on to the window, and delete the figure. */
static void
remove_panel (GtkWidget *page, const char *action, GVariant *parameter)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);

  if (find_selected_panel (self) >= 0
      && plt_figure_entry_set (plt_editor_page_get_entry (self),
                               plt_inspector_get_selected (self->inspector), NULL, NULL))
    select_part (self, "");
}

static void
select_figure (GtkWidget *page, const char *action, GVariant *parameter)
{
  select_part (PLT_EDITOR_PAGE (page), "");
}

static void
add_action_button (GtkWidget *bar, const char *icon_name, const char *label, const char *action)
{
  GtkWidget *button = plt_icon_button_new (icon_name, label);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (GTK_BOX (bar), button);
}

static GtkWidget *
bar_new (PltEditorPage *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  const char *labels[G_N_ELEMENTS (zooms) + 1] = { NULL };
  const double last = plt_recall_zoom ();

  for (size_t i = 0; i < G_N_ELEMENTS (zooms); i++)
    labels[i] = _ (zooms[i].label);

  GtkDropDown *zoom = plt_field_menu_new (labels, _ ("Zoom"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (zoom), _ ("Zoom"));
  for (guint i = 0; i < G_N_ELEMENTS (zooms); i++)
    if (zooms[i].zoom == last)
      {
        gtk_drop_down_set_selected (zoom, i);
        plt_stage_set_zoom (self->stage, last);
      }
  plt_connect (zoom, "notify::selected", on_zoom_chosen, self);
  self->caption =
      g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                    "css-classes", (const char *[]){ "dim-label", "numeric", NULL }, NULL);
  gtk_widget_add_css_class (bar, "bar");
  add_action_button (bar, "edit-undo-symbolic", _ ("Undo Edit"), "win.undo-edit");
  add_action_button (bar, "edit-redo-symbolic", _ ("Redo Edit"), "win.redo-edit");
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->caption));
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (zoom));
  return bar;
}

GtkWidget *
plt_editor_page_new (PltFigureStore *store, PltFigureEntry *entry)
{
  PltEditorPage *self = g_object_new (PLT_TYPE_EDITOR_PAGE, NULL);

  self->proofer = plt_proofer_new (store, entry);
  self->stage = plt_stage_new (self->proofer, PLT_ZOOM_AUTOMATIC);
  self->inspector = plt_inspector_new (self->proofer);
  self->desk = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  GtkWidget *paper = GTK_WIDGET (plt_stage_get_paper (self->stage));
  GtkWidget *remark = plt_remark_new (self->proofer, true);
  gtk_widget_set_focusable (paper, TRUE);
  gtk_box_append (GTK_BOX (self->desk), GTK_WIDGET (self->stage));
  gtk_box_append (GTK_BOX (self->desk), remark);
  gtk_box_append (GTK_BOX (self->desk), bar_new (self));
  gtk_widget_set_parent (self->desk, GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->inspector), GTK_WIDGET (self));
  plt_connect (paper, "clicked", select_part, self);
  plt_connect (remark, "followed", select_part, self);
  plt_connect (self->inspector, "selected", on_selected, self);
  plt_connect (self->proofer, "drawn", on_drawn, self);
  plt_connect (self->proofer, "settled", watch_runs, self);
  return GTK_WIDGET (self);
}

static int
least_height (GtkWidget *widget, int width)
{
  int minimum = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, &minimum, NULL, NULL, NULL);
  return minimum;
}

/* Returns: the width of the inspector, or 0 if it goes below the stage. */
static int
find_side_width (PltEditorPage *self, int width)
{
  const int side = MAX (INSPECTOR_PX, plt_least_width (GTK_WIDGET (self->inspector)));

  return width - side >= MAX (NARROWEST_STAGE_PX, plt_least_width (self->desk)) ? side : 0;
}

static void
plt_editor_page_measure (GtkWidget *page, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);
  GtkWidget *inspector = GTK_WIDGET (self->inspector);
  const int side = for_size >= 0 ? find_side_width (self, for_size) : 0;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = plt_widest_child_minimum (page);
  else if (side > 0)
    *minimum = MAX (least_height (self->desk, for_size - side), least_height (inspector, side));
  else
    *minimum = least_height (self->desk, for_size) + least_height (inspector, for_size);
  *natural = *minimum;
}

static void
plt_editor_page_size_allocate (GtkWidget *page, int width, int height, int baseline)
{
  PltEditorPage *self = PLT_EDITOR_PAGE (page);
  GtkWidget *inspector = GTK_WIDGET (self->inspector);
  const int side = find_side_width (self, width);
  const bool is_mirrored = gtk_widget_get_direction (page) == GTK_TEXT_DIR_RTL;
  GtkAllocation first = { is_mirrored ? side : 0, 0, width - side, height };
  GtkAllocation second = { is_mirrored ? 0 : width - side, 0, side, height };

  if (side == 0)
    {
      const int least = least_height (inspector, width);

      first.height = MAX (least_height (self->desk, width),
                          MIN (height * STACKED_STAGE_PERCENT / 100, height - least));
      second = (GtkAllocation){ 0, first.height, width, MAX (height - first.height, least) };
    }
  gtk_widget_size_allocate (self->desk, &first, -1);
  gtk_widget_size_allocate (inspector, &second, -1);
}

static gboolean
plt_editor_page_grab_focus (GtkWidget *page)
{
  focus_paper (PLT_EDITOR_PAGE (page));
  return TRUE;
}

static void
plt_editor_page_dispose (GObject *object)
{
  plt_unparent_children (GTK_WIDGET (object));
  g_clear_object (&PLT_EDITOR_PAGE (object)->proofer);
  g_clear_pointer (&PLT_EDITOR_PAGE (object)->watched, g_hash_table_unref);
  G_OBJECT_CLASS (plt_editor_page_parent_class)->dispose (object);
}

static void
plt_editor_page_class_init (PltEditorPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_editor_page_dispose;
  widget_class->measure = plt_editor_page_measure;
  widget_class->size_allocate = plt_editor_page_size_allocate;
  widget_class->get_request_mode = plt_height_for_width;
  widget_class->grab_focus = plt_editor_page_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "editor");
  gtk_widget_class_install_action (widget_class, "editor.move-earlier", NULL, move_panel);
  gtk_widget_class_install_action (widget_class, "editor.move-later", NULL, move_panel);
  gtk_widget_class_install_action (widget_class, "editor.remove", NULL, remove_panel);
  gtk_widget_class_install_action (widget_class, "editor.select-figure", NULL, select_figure);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "editor.remove", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "editor.select-figure",
                                       NULL);
}

static void
plt_editor_page_init (PltEditorPage *self)
{
  self->watched = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
}
