#include "editor/export-dialog.h"

#include "base/message.h"
#include "editor/adding.h"
#include "editor/field.h"
#include "editor/last-choices.h"
#include "editor/remark.h"
#include "editor/stage.h"
#include "editor/style-row.h"
#include "editor/words.h"
#include "io/bytes/json.h"
#include "plot/view-state-json.h"
#include "recipe/capture.h"
#include "recipe/json-path.h"
#include "widgets/file-chooser.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define LEAST_PREVIEW_PX 150
#define PANEL "panels[0]"

struct _PltExportDialog
{
  AdwWindow parent_instance;

  GtkWidget *overlay; /* Of the parent window, for toasts and actions. */
  PltProofer *proofer;
  JsonNode *panels[2]; /* Without the zoom, and with it. */
  bool fits_recipe;    /* The panel names all its runs. */
  char *stem;
  JsonObject *memory; /* Or NULL. */
  char *subject;      /* Of the plot, among those that share the memory. */
  PltExportFormat format;

  PltStage *stage;
  PltNote *failure;
  GtkWidget *size_label, *export_button, *picture_options;
};

G_DEFINE_FINAL_TYPE (PltExportDialog, plt_export_dialog, ADW_TYPE_WINDOW)

static guint remembered_signal;

static const char *const title_paths[] = { "title", "x.label", "y.label" };

static const PltRecipe *
get_recipe (PltExportDialog *self)
{
  return plt_proofer_get_recipe (self->proofer);
}

/* Either may be any JSON, since the memory is only a convenience. */
static void
copy_titles (JsonNode *from, JsonNode *to)
{
  for (size_t i = 0; i < G_N_ELEMENTS (title_paths); i++)
    {
      JsonNode *title = plt_path_get (from, title_paths[i]);

      if (title != NULL)
        plt_path_set (to, title_paths[i], plt_json_copy_deep (title));
    }
}

static void
remember (PltExportDialog *self)
{
  g_autoptr (JsonNode) titles = plt_json_new_object ();

  plt_remember_format (self->format);
  plt_remember_width_and_style (get_recipe (self));
  if (self->memory == NULL)
    return;

  JsonObject *all = plt_json_ensure_object (self->memory, "titles");
  copy_titles (plt_recipe_get (get_recipe (self), PANEL), titles);
  if (json_object_get_size (json_node_get_object (titles)) > 0)
    json_object_set_member (all, self->subject, g_steal_pointer (&titles));
  else
    json_object_remove_member (all, self->subject);
  g_signal_emit (self, remembered_signal, 0);
}

static void
update_size (PltExportDialog *self)
{
  g_autofree char *size =
      plt_proofer_get_proof (self->proofer) != NULL ? plt_stage_describe_size (self->stage) : NULL;

  gtk_label_set_text (GTK_LABEL (self->size_label), self->format == PLT_EXPORT_CSV
                                                        ? _ ("Every value, at full precision")
                                                        : size ?: "");
}

static void
set_writing (PltExportDialog *self, bool is_writing)
{
  gtk_window_set_deletable (GTK_WINDOW (self), !is_writing);
  gtk_widget_set_sensitive (adw_window_get_content (ADW_WINDOW (self)), !is_writing);
}

static void
on_written (GtkWidget *dialog, const char *path, const GError *error)
{
  PltExportDialog *self = PLT_EXPORT_DIALOG (dialog);

  if (!gtk_widget_get_realized (dialog))
    return;
  set_writing (self, false);
  if (error == NULL)
    {
      plt_announce_export (self->overlay, path);
      gtk_window_close (GTK_WINDOW (self));
      return;
    }

  g_autofree char *text = plt_message_with_labels (plt_split_message (error->message, NULL), NULL);
  plt_note_set (self->failure, PLT_TONE_ERROR, text);
  gtk_widget_grab_focus (self->export_button);
}

static void
on_path_chosen (GtkWidget *dialog, const char *const *paths)
{
  PltExportDialog *self = PLT_EXPORT_DIALOG (dialog);

  set_writing (self, true);
  plt_proofer_export (self->proofer, self->format, paths[0], dialog, on_written);
}

/* Moving the focus makes a field give up the number that is being typed. */
static void
choose_path (PltExportDialog *self)
{
  g_autofree char *name = g_strconcat (self->stem, ".", plt_export_extension (self->format), NULL);

  gtk_widget_grab_focus (self->export_button);
  plt_choose_save_path (GTK_WIDGET (self), _ ("Save Plot"), name, on_path_chosen);
}

static void
open_editor (PltExportDialog *self)
{
  gtk_widget_grab_focus (self->export_button);

  g_autoptr (PltRecipe) recipe = plt_recipe_ref (get_recipe (self));
  g_autoptr (GtkWidget) overlay = g_object_ref (self->overlay);
  gtk_window_close (GTK_WINDOW (self));
  plt_edit_new_figure (overlay, recipe);
}

static void
on_format_toggled (PltExportDialog *self, GtkToggleButton *button)
{
  if (!gtk_toggle_button_get_active (button))
    return;
  self->format = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (button), "format"));
  gtk_widget_set_sensitive (self->picture_options, self->format != PLT_EXPORT_CSV);
  update_size (self);
}

static GtkWidget *
formats_new (PltExportDialog *self)
{
  static const char *const labels[PLT_N_EXPORT_FORMATS] = { "_PDF", "_SVG", "P_NG", "CS_V" };
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (box, "linked");
  for (PltExportFormat format = 0; format < PLT_N_EXPORT_FORMATS; format++)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", labels[format], "use-underline", TRUE,
                        "group", gtk_widget_get_first_child (box), NULL);

      g_object_set_data (G_OBJECT (button), "format", GUINT_TO_POINTER (format));
      plt_connect (button, "toggled", on_format_toggled, self);
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), format == self->format);
      gtk_box_append (GTK_BOX (box), button);
    }
  return box;
}

static void
on_zoom_switched (PltExportDialog *self, GParamSpec *property, GtkSwitch *zoom)
{
  JsonNode *panel = plt_json_copy_deep (self->panels[gtk_switch_get_active (zoom)]);

  copy_titles (plt_recipe_get (get_recipe (self), PANEL), panel);
  plt_figure_entry_set (plt_proofer_get_entry (self->proofer), PANEL, panel, NULL);
}

static GtkWidget *
zoom_line_new (PltExportDialog *self)
{
  GtkBox *line = plt_field_line_new (_ ("Current Zoom"));
  GtkWidget *zoom =
      g_object_new (GTK_TYPE_SWITCH, "active", TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  plt_set_accessible_label (zoom, _ ("Current Zoom"));
  plt_connect (zoom, "notify::active", on_zoom_switched, self);
  gtk_widget_add_css_class (GTK_WIDGET (line), "without-button");
  gtk_box_append (line, zoom);
  return GTK_WIDGET (line);
}

static GtkWidget *
picture_options_new (PltExportDialog *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  PltProofer *proofer = self->proofer;

  gtk_box_append (box, plt_style_row_new (proofer, false));
  gtk_box_append (box, plt_width_field_new (proofer));
  if (!json_node_equal (self->panels[0], self->panels[1]))
    gtk_box_append (box, zoom_line_new (self));
  gtk_box_append (box, plt_key_field_new (proofer, PANEL, plt_panel_keys, "title", NULL));
  gtk_box_append (
      box, plt_key_field_new (proofer, PANEL ".x", plt_axis_keys, "label", _ ("X Axis Title")));
  gtk_box_append (
      box, plt_key_field_new (proofer, PANEL ".y", plt_axis_keys, "label", _ ("Y Axis Title")));
  return GTK_WIDGET (box);
}

static GtkWidget *
editor_button_new (PltExportDialog *self)
{
  GtkWidget *button = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Open in the E_ditor"), "use-underline", TRUE, "visible",
      self->fits_recipe, "tooltip-text", _ ("Set limits, colours and fonts, or add panels"), NULL);

  plt_connect (button, "clicked", open_editor, self);
  return button;
}

static GtkWidget *
body_new (PltExportDialog *self)
{
  GtkBox *body = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *options = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *foot = plt_field_line_new ("");

  self->stage = plt_stage_new (self->proofer, PLT_ZOOM_TO_FIT);
  gtk_widget_set_size_request (GTK_WIDGET (self->stage), -1, LEAST_PREVIEW_PX);
  gtk_widget_set_can_target (GTK_WIDGET (self->stage), FALSE);
  self->size_label = gtk_widget_get_first_child (GTK_WIDGET (foot));
  gtk_widget_add_css_class (self->size_label, "dim-label");
  self->picture_options = picture_options_new (self);

  gtk_widget_add_css_class (GTK_WIDGET (options), "fields-of-figure");
  gtk_widget_add_css_class (GTK_WIDGET (options), "of-export");
  gtk_box_append (foot, editor_button_new (self));
  gtk_box_append (options, formats_new (self));
  gtk_box_append (options, self->picture_options);
  gtk_box_append (options, GTK_WIDGET (foot));
  gtk_box_append (body, GTK_WIDGET (self->stage));
  gtk_box_append (body, plt_remark_new (self->proofer, false));
  gtk_box_append (body, GTK_WIDGET (options));
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                       TRUE, "child", body, NULL);
}

static GtkWidget *
header_new (PltExportDialog *self)
{
  GtkWidget *header = g_object_new (ADW_TYPE_HEADER_BAR, "show-start-title-buttons", FALSE,
                                    "show-end-title-buttons", FALSE, NULL);
  GtkWidget *cancel = gtk_button_new_with_mnemonic (_ ("_Cancel"));

  gtk_actionable_set_action_name (GTK_ACTIONABLE (cancel), "window.close");
  self->export_button = gtk_button_new_with_mnemonic (_ ("_Export…"));
  gtk_widget_add_css_class (self->export_button, "suggested-action");
  plt_connect (self->export_button, "clicked", choose_path, self);
  adw_header_bar_pack_start (ADW_HEADER_BAR (header), cancel);
  adw_header_bar_pack_end (ADW_HEADER_BAR (header), self->export_button);
  return header;
}

/* The plot is lent, so its runs need not be named. Too many for a recipe are cut down. */
static void
capture (PltExportDialog *self, const PltShownPlot *plot)
{
  g_autoptr (PltViewState) whole = plt_view_state_copy_for_paper (plot->state);
  g_autoptr (JsonNode) panel = plt_json_copy_deep (plot->panel);
  JsonNode *runs = plt_json_given (panel, "run");
  JsonArray *list = JSON_NODE_HOLDS_ARRAY (runs) ? json_node_get_array (runs) : NULL;

  self->fits_recipe = list == NULL || json_array_get_length (list) <= PLT_MAX_RECIPE_RUNS;
  while (list != NULL && json_array_get_length (list) > PLT_MAX_RECIPE_RUNS)
    json_array_remove_element (list, PLT_MAX_RECIPE_RUNS);
  plt_view_state_reset_zoom (whole);
  for (size_t is_zoomed = 0; is_zoomed < G_N_ELEMENTS (self->panels); is_zoomed++)
    {
      self->panels[is_zoomed] = plt_json_copy_deep (panel);
      plt_capture_view (self->panels[is_zoomed], plot->figure, is_zoomed ? plot->state : whole);
    }
}

/* Returns: (transfer full): the recipe to start from; or NULL, having said why. */
static PltRecipe *
recall (PltExportDialog *self, PltFigureStore *store)
{
  g_autoptr (GError) error = NULL;
  JsonObject *all = plt_json_object (self->memory, "titles");
  g_autoptr (JsonNode) titled = plt_json_copy_deep (self->panels[1]);

  copy_titles (all != NULL ? json_object_get_member (all, self->subject) : NULL, titled);

  g_autoptr (PltRecipe) plain =
      plt_recipe_new_of_panel (titled, NULL) ?: plt_recipe_new_of_panel (self->panels[1], &error);
  if (plain == NULL)
    {
      g_autofree char *text = plt_word_mistake (error->message);

      plt_show_error (self->overlay, text);
      return NULL;
    }

  g_autoptr (PltRecipe) styled = plt_apply_last_style (store, plain);
  return plt_apply_last_width (styled);
}

static void
fill (PltExportDialog *self)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->failure = g_object_new (PLT_TYPE_NOTE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->failure), "padded");
  gtk_box_append (GTK_BOX (content), header_new (self));
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->failure));
  gtk_box_append (GTK_BOX (content), body_new (self));
  adw_window_set_content (ADW_WINDOW (self), content);
  gtk_window_set_default_widget (GTK_WINDOW (self), self->export_button);
  gtk_window_set_focus (GTK_WINDOW (self), self->export_button);
  plt_connect (self->proofer, "drawn", update_size, self);
}

GtkWidget *
plt_export_dialog_new (GtkWidget *widget, const PltShownPlot *plot)
{
  GtkWidget *parent = GTK_WIDGET (gtk_widget_get_root (widget));
  PltFigureStore *store = plt_figure_store_of (widget);
  PltExportDialog *self = g_object_new (
      PLT_TYPE_EXPORT_DIALOG, "title", _ ("Export Plot"), "transient-for", parent, "modal", TRUE,
      "destroy-with-parent", TRUE, "default-width", CLAMP (gtk_widget_get_width (parent), 340, 640),
      "default-height", CLAMP (gtk_widget_get_height (parent), 400, 720), NULL);

  self->overlay = g_object_ref (gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));
  self->stem = g_strdup (plot->stem);
  self->memory = plot->memory != NULL ? json_object_ref (plot->memory) : NULL;
  self->subject = plt_figure_name_subject (plot->figure);
  self->format = plt_recall_format ();
  capture (self, plot);

  PltRecipe *recipe = recall (self, store);
  if (recipe == NULL)
    {
      gtk_window_destroy (GTK_WINDOW (self));
      return NULL;
    }

  g_autoptr (PltFigureEntry) entry = plt_figure_entry_new (recipe);
  self->proofer = plt_proofer_new (store, entry);
  plt_proofer_lend (self->proofer, self->panels[1], plot->figure);
  plt_proofer_protect (self->proofer, plot->records);
  fill (self);
  return GTK_WIDGET (self);
}

/* Closing during a write would leave a failure with nowhere to be shown. */
static gboolean
plt_export_dialog_close_request (GtkWindow *window)
{
  if (!gtk_window_get_deletable (window))
    return GDK_EVENT_STOP;
  gtk_window_set_focus (window, NULL);
  remember (PLT_EXPORT_DIALOG (window));
  return GDK_EVENT_PROPAGATE;
}

static void
plt_export_dialog_finalize (GObject *object)
{
  PltExportDialog *self = PLT_EXPORT_DIALOG (object);

  g_clear_object (&self->overlay);
  g_clear_object (&self->proofer);
  json_node_unref (self->panels[0]);
  json_node_unref (self->panels[1]);
  g_clear_pointer (&self->memory, json_object_unref);
  g_free (self->stem);
  g_free (self->subject);
  G_OBJECT_CLASS (plt_export_dialog_parent_class)->finalize (object);
}

static void
plt_export_dialog_class_init (PltExportDialogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_export_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = plt_export_dialog_close_request;
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, "window.close",
                                       NULL);
  remembered_signal = plt_signal_new (klass, "remembered");
}

static void
plt_export_dialog_init (PltExportDialog *self)
{
}
