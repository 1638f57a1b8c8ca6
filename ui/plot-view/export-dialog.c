#include "plot-view/export-dialog.h"

#include "base/message.h"
#include "plot-view/plot-view-private.h"
#include "plot/export-private.h"
#include "plot/math-text.h"
#include "run/sources.h"
#include "widgets/background.h"
#include "widgets/file-chooser.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define NARROWEST_MM 50
#define WIDEST_MM 500
#define PREVIEW_WIDTH 1400 /* Pixels. */
#define PREVIEW_HEIGHT 250

struct _PltExportDialog
{
  AdwWindow parent_instance;

  PltFigure *figure;
  PltViewState *state;
  char *stem;
  GPtrArray *records; /* Of the runs that the figure shows. */
  PltExportFormat format;
  bool is_previewing, preview_is_stale;

  GtkWidget *preview, *size_label, *error_label, *export_button, *picture_options;
  GtkWidget *width_row, *width, *title, *axis_titles[PLT_N_AXES], *zoom_row, *zoom;
};

G_DEFINE_FINAL_TYPE (PltExportDialog, plt_export_dialog, ADW_TYPE_WINDOW)

static guint exported_signal;

/* The choices at one moment, for another thread. */
typedef struct
{
  const PltFigure *figure;
  PltViewState *state;
  PltExportFormat format;
  double width_mm;
  char *path;
  const GPtrArray *records;
} Request;

/* Returns: (transfer full): the text of @row, or NULL if that is still @original. */
static char *
read_title (GtkWidget *row, const char *original)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (row));
  g_autofree char *typed = plt_math_to_typed (original != NULL ? original : "");

  return g_str_equal (text, typed) ? NULL : plt_math_from_typed (text);
}

static Request *
new_request (PltExportDialog *self)
{
  const Request request = { self->figure, plt_view_state_copy_for_paper (self->state),
                            self->format, gtk_spin_button_get_value (GTK_SPIN_BUTTON (self->width)),
                            NULL,         self->records };

  request.state->title = read_title (self->title, self->figure->title);
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    request.state->axis_titles[axis] =
        read_title (self->axis_titles[axis], plt_figure_axis_title (self->figure, axis));
  if (!gtk_switch_get_active (GTK_SWITCH (self->zoom)))
    plt_view_state_reset_zoom (request.state);
  return g_memdup2 (&request, sizeof request);
}

static void
free_request (void *data)
{
  Request *request = data;

  plt_view_state_free (request->state);
  g_free (request->path);
  g_free (request);
}

static void *
paint_preview (void *data, GError **error)
{
  const Request *request = data;

  return plt_figure_paint (request->figure, request->state, request->width_mm,
                           PREVIEW_WIDTH / (request->width_mm * PLT_POINTS_PER_MM));
}

static void update_preview (PltExportDialog *self);

static void
show_preview (void *dialog, void *data, void *image, const GError *error)
{
  PltExportDialog *self = dialog;
  const double width_mm = ((const Request *) data)->width_mm;
  const double height_mm = width_mm * cairo_image_surface_get_height (image) / PREVIEW_WIDTH;
  g_autofree char *size = g_strdup_printf (_ ("%.0f × %.0f mm"), width_mm, height_mm);
  g_autoptr (GdkTexture) texture = plt_texture_new_for_image (image);

  self->is_previewing = false;
  gtk_picture_set_paintable (GTK_PICTURE (self->preview), GDK_PAINTABLE (texture));
  gtk_label_set_text (GTK_LABEL (self->size_label),
                      self->format == PLT_EXPORT_CSV ? _ ("Every value, at full precision") : size);
  if (self->preview_is_stale)
    update_preview (self);
}

/* One preview is painted at a time, and the last choices always get theirs. */
static void
update_preview (PltExportDialog *self)
{
  self->preview_is_stale = true;
  if (self->is_previewing || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  self->preview_is_stale = false;
  self->is_previewing = true;
  plt_in_background (self, paint_preview, show_preview, new_request (self), free_request);
}

static void *
write_file (void *data, GError **error)
{
  const Request *request = data;
  g_autoptr (PltSources) sources = plt_sources_new (NULL);

  for (size_t i = 0; i < request->records->len; i++)
    plt_sources_add_run (sources, request->records->pdata[i]);
  if (plt_sources_check_output (sources, request->path, error))
    plt_figure_export_view (request->figure, request->state, request->format, request->width_mm,
                            request->path, error);
  return NULL;
}

static void
on_written (void *dialog, void *data, void *result, const GError *error)
{
  PltExportDialog *self = dialog;

  if (error == NULL)
    g_signal_emit (self, exported_signal, 0, ((const Request *) data)->path);
  gtk_window_set_deletable (GTK_WINDOW (self), TRUE);
  gtk_widget_set_sensitive (adw_window_get_content (ADW_WINDOW (self)), TRUE);
  if (error == NULL)
    {
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }

  g_autofree char *text = plt_message_with_labels (error->message, NULL);
  gtk_label_set_text (GTK_LABEL (self->error_label), text);
  gtk_widget_set_visible (self->error_label, TRUE);
  gtk_widget_grab_focus (self->export_button);
}

static void
on_path_chosen (GtkWidget *dialog, const char *const *paths)
{
  PltExportDialog *self = PLT_EXPORT_DIALOG (dialog);
  Request *request = new_request (self);
  const char *dot = strrchr (paths[0], '.');

  /* A name that promises another format gets it. */
  for (PltExportFormat format = 0; dot != NULL && format < PLT_N_EXPORT_FORMATS; format++)
    if (g_ascii_strcasecmp (dot + 1, plt_export_extension (format)) == 0)
      request->format = format;
  request->path = g_strdup (paths[0]);
  gtk_window_set_deletable (GTK_WINDOW (self), FALSE);
  gtk_widget_set_sensitive (adw_window_get_content (ADW_WINDOW (self)), FALSE);
  plt_in_background (self, write_file, on_written, request, free_request);
}

static void
choose_path (PltExportDialog *self)
{
  g_autofree char *name = g_strconcat (self->stem, ".", plt_export_extension (self->format), NULL);

  gtk_spin_button_update (GTK_SPIN_BUTTON (self->width));
  plt_choose_save_path (GTK_WIDGET (self), _ ("Save Plot"), name, on_path_chosen);
}

static size_t
index_among_siblings (GtkWidget *widget)
{
  size_t index = 0;

  while ((widget = gtk_widget_get_prev_sibling (widget)) != NULL)
    index++;
  return index;
}

static void
on_format_chosen (PltExportDialog *self, GtkWidget *button)
{
  self->format = (PltExportFormat) index_among_siblings (button);
  gtk_widget_set_sensitive (self->picture_options, self->format != PLT_EXPORT_CSV);
  update_preview (self);
}

static void
on_width_chosen (PltExportDialog *self, GtkWidget *button)
{
  static const double widths_mm[] = { PLT_ONE_COLUMN_MM, PLT_TWO_COLUMNS_MM };
  const size_t choice = index_among_siblings (button);

  gtk_widget_set_visible (self->width_row, choice == G_N_ELEMENTS (widths_mm));
  if (choice < G_N_ELEMENTS (widths_mm))
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->width), widths_mm[choice]);
}

/* Makes a row of buttons of which one is down. */
static GtkWidget *
new_choice (PltExportDialog *self, const char *const *labels, size_t initial,
            void (*on_chosen) (PltExportDialog *, GtkWidget *))
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (box, "linked");
  for (size_t i = 0; labels[i] != NULL; i++)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", labels[i], "use-underline", TRUE, "group",
                        gtk_widget_get_first_child (box), "active", i == initial, NULL);

      plt_connect (button, "clicked", on_chosen, self);
      gtk_box_append (GTK_BOX (box), button);
    }
  return box;
}

static GtkWidget *
add_row (GtkWidget *list, const char *title, GtkWidget *control)
{
  AdwActionRow *row = plt_plain_row_new (title, NULL);

  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, control);
  adw_action_row_set_activatable_widget (row, control);
  gtk_list_box_append (GTK_LIST_BOX (list), GTK_WIDGET (row));
  return GTK_WIDGET (row);
}

static GtkWidget *
add_title_row (PltExportDialog *self, GtkWidget *list, const char *title, const char *text)
{
  g_autofree char *typed = plt_math_to_typed (text != NULL ? text : "");
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "text", typed, NULL);

  plt_connect (row, "changed", update_preview, self);
  gtk_list_box_append (GTK_LIST_BOX (list), row);
  return row;
}

static GtkWidget *
new_picture_options (PltExportDialog *self)
{
  const char *const widths[] = { _ ("85 mm"), _ ("180 mm"), _ ("C_ustom"), NULL };
  const char *const axis_titles[] = { _ ("X Axis Title"), _ ("Y Axis Title") };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  self->width = gtk_spin_button_new_with_range (NARROWEST_MM, WIDEST_MM, 1);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->width), PLT_TWO_COLUMNS_MM);
  plt_connect (self->width, "value-changed", update_preview, self);
  self->width_row = add_row (list, _ ("Width in mm"), self->width);
  gtk_widget_set_visible (self->width_row, FALSE);

  self->zoom = g_object_new (GTK_TYPE_SWITCH, "active", TRUE, NULL);
  plt_connect (self->zoom, "notify::active", update_preview, self);
  self->zoom_row = add_row (list, _ ("Current Zoom"), self->zoom);
  gtk_widget_set_visible (self->zoom_row, FALSE);

  self->title = add_title_row (self, list, _ ("Title"), self->figure->title);
  for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
    self->axis_titles[axis] =
        add_title_row (self, list, axis_titles[axis], plt_figure_axis_title (self->figure, axis));

  gtk_box_append (GTK_BOX (box), new_choice (self, widths, 1, on_width_chosen));
  gtk_box_append (GTK_BOX (box), list);
  return box;
}

static GtkWidget *
new_body (PltExportDialog *self)
{
  const char *const formats[] = { "_PDF", "_SVG", "P_NG", "CS_V", NULL };
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12,
                              "margin-start", 12, "margin-end", 12, "margin-top", 12,
                              "margin-bottom", 12, NULL);
  /* An overlay takes no size from the picture, so the controls stay where they are. */
  GtkWidget *stage =
      g_object_new (GTK_TYPE_OVERLAY, "height-request", PREVIEW_HEIGHT, "vexpand", TRUE, NULL);

  self->preview = gtk_picture_new ();
  gtk_picture_set_alternative_text (GTK_PICTURE (self->preview), _ ("Preview"));
  gtk_overlay_add_overlay (GTK_OVERLAY (stage), self->preview);
  self->size_label = gtk_label_new (NULL);
  gtk_widget_add_css_class (self->size_label, "dim-label");
  self->picture_options = new_picture_options (self);

  gtk_box_append (box, stage);
  gtk_box_append (box, self->size_label);
  gtk_box_append (box, new_choice (self, formats, self->format, on_format_chosen));
  gtk_box_append (box, self->picture_options);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                       TRUE, "child", box, NULL);
}

static GtkWidget *
new_header (PltExportDialog *self)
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

/* Closing during a write would leave a failure with nowhere to be shown. */
static gboolean
plt_export_dialog_close_request (GtkWindow *window)
{
  return !gtk_window_get_deletable (window);
}

static void
plt_export_dialog_finalize (GObject *object)
{
  PltExportDialog *self = PLT_EXPORT_DIALOG (object);

  plt_figure_free (self->figure);
  plt_view_state_free (self->state);
  g_free (self->stem);
  g_ptr_array_unref (self->records);
  G_OBJECT_CLASS (plt_export_dialog_parent_class)->finalize (object);
}

static void
plt_export_dialog_class_init (PltExportDialogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_export_dialog_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = plt_export_dialog_close_request;
  gtk_widget_class_add_binding_action (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, "window.close",
                                       NULL);
  exported_signal = g_signal_new ("exported", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
plt_export_dialog_init (PltExportDialog *self)
{
  self->state = plt_view_state_new ();
  g_signal_connect_after (self, "map", G_CALLBACK (update_preview), NULL);
}

GtkWidget *
plt_export_dialog_new (GtkWindow *parent, PltFigure *figure, const GPtrArray *records,
                       const char *stem)
{
  PltExportDialog *self =
      g_object_new (PLT_TYPE_EXPORT_DIALOG, "title", _ ("Export Plot"), "transient-for", parent,
                    "modal", TRUE, "destroy-with-parent", TRUE, "default-width",
                    CLAMP (gtk_widget_get_width (GTK_WIDGET (parent)), 340, 640), "default-height",
                    CLAMP (gtk_widget_get_height (GTK_WIDGET (parent)), 400, 720), NULL);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->figure = figure;
  self->stem = g_strdup (stem);
  self->records = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free);
  for (size_t i = 0; i < records->len; i++)
    g_ptr_array_add (self->records, plt_record_copy (records->pdata[i]));
  self->error_label =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "visible",
                    FALSE, "margin-start", 12, "margin-end", 12, "margin-top", 12, NULL);
  gtk_widget_add_css_class (self->error_label, "error");
  gtk_box_append (GTK_BOX (content), new_header (self));
  gtk_box_append (GTK_BOX (content), self->error_label);
  gtk_box_append (GTK_BOX (content), new_body (self));
  adw_window_set_content (ADW_WINDOW (self), content);
  gtk_window_set_default_widget (GTK_WINDOW (self), self->export_button);
  gtk_window_set_focus (GTK_WINDOW (self), self->export_button);
  return GTK_WIDGET (self);
}

void
plt_export_dialog_follow_view (PltExportDialog *self, PltPlotView *view)
{
  plt_view_state_free (self->state);
  self->state = plt_view_state_copy_for_paper (view->state);
  gtk_widget_set_visible (self->zoom_row, plt_view_state_is_zoomed (self->state));
  update_preview (self);
}
