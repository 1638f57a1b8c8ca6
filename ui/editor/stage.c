#include "editor/stage.h"

#include "base/format.h"
#include "io/bytes/json.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MARGIN_PX 14
#define USUAL_PIXELS_PER_MM (96 / 25.4)
#define PLAUSIBLE_PIXELS_PER_MM ((PltRange){ 2.5, 10 })
#define LEAST_ZOOM 0.05
#define LEAST_ZOOM_FOR_HEIGHT 0.6 /* Below it, a tall figure is better scrolled. */
#define FIT_SLACK 0.98

struct _PltStage
{
  AdwBin parent_instance;

  PltProofer *proofer;
  PltPaper *paper;
  GtkWidget *spinner;
  double zoom;
  double pixels_per_mm; /* As last asked for, in the widget's pixels. */
  bool is_exact;        /* The next fit must not keep that for being near enough. */
  PltXY room;
};

G_DEFINE_FINAL_TYPE (PltStage, plt_stage, ADW_TYPE_BIN)

/* Projectors and virtual screens give sizes that are not theirs. */
static double
find_true_scale (GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native (widget);
  GdkSurface *surface = native != NULL ? gtk_native_get_surface (native) : NULL;
  GdkMonitor *monitor =
      surface != NULL
          ? gdk_display_get_monitor_at_surface (gtk_widget_get_display (widget), surface)
          : NULL;
  GdkRectangle area;

  if (monitor == NULL || gdk_monitor_get_width_mm (monitor) <= 0)
    return USUAL_PIXELS_PER_MM;
  gdk_monitor_get_geometry (monitor, &area);

  const double scale = (double) area.width / gdk_monitor_get_width_mm (monitor);
  return plt_range_holds (PLAUSIBLE_PIXELS_PER_MM, scale) ? scale : USUAL_PIXELS_PER_MM;
}

/* Before the first proof, only the width can be guessed. */
static PltXY
find_size (PltStage *self)
{
  const PltProof *proof = plt_proofer_get_proof (self->proofer);
  JsonNode *width = plt_recipe_get (plt_proofer_get_recipe (self->proofer), "width");

  return proof != NULL && proof->size.x > 0
             ? proof->size
             : (PltXY){ plt_json_number (width, PLT_TWO_COLUMNS_MM), 1 };
}

static void
fit (PltStage *self)
{
  const double true_scale = find_true_scale (GTK_WIDGET (self));
  const PltXY size = find_size (self);
  const double across = self->room.x / size.x, down = self->room.y / size.y;
  const double least_down = across >= true_scale ? LEAST_ZOOM_FOR_HEIGHT * true_scale : 0;
  double wanted = self->zoom * true_scale;

  if (self->room.x <= 0)
    return;
  if (self->zoom == PLT_ZOOM_TO_FIT)
    wanted = fmin (across, down);
  else if (self->zoom == PLT_ZOOM_AUTOMATIC)
    wanted = fmin (fmin (across, true_scale), fmax (down, least_down));
  wanted = fmax (wanted, LEAST_ZOOM * true_scale);

  /* A proof's height depends a little on its resolution, so an exact fit might never settle. */
  if (self->is_exact || wanted == true_scale || self->pixels_per_mm > wanted
      || self->pixels_per_mm < FIT_SLACK * wanted)
    self->pixels_per_mm = wanted;
  self->is_exact = false;
  plt_proofer_set_resolution (self->proofer, self->pixels_per_mm
                                                 * gtk_widget_get_scale_factor (GTK_WIDGET (self)));
}

static void
on_drawn (PltStage *self)
{
  gtk_widget_hide (self->spinner);
  fit (self);
}

static void
plt_stage_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PltStage *self = PLT_STAGE (widget);

  gtk_widget_allocate (adw_bin_get_child (ADW_BIN (self)), width, height, baseline, NULL);
  self->room = (PltXY){ MAX (width - 2 * MARGIN_PX - 1, 1), MAX (height - 2 * MARGIN_PX - 1, 1) };
  fit (self);
}

static void
plt_stage_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation, for_size, minimum, natural,
                      NULL, NULL);
}

void
plt_stage_set_zoom (PltStage *self, double zoom)
{
  self->zoom = zoom;
  self->is_exact = true;
  fit (self);
}

double
plt_stage_get_magnification (PltStage *self)
{
  return plt_proofer_get_proof (self->proofer)->pixels_per_mm
         / gtk_widget_get_scale_factor (GTK_WIDGET (self)) / find_true_scale (GTK_WIDGET (self));
}

char *
plt_stage_describe_size (PltStage *self)
{
  const PltXY size = plt_proofer_get_proof (self->proofer)->size;

  return g_strdup_printf (_ ("%s × %s mm"), plt_format_fixed (size.x, 0).text,
                          plt_format_fixed (size.y, 0).text);
}

PltPaper *
plt_stage_get_paper (PltStage *self)
{
  return self->paper;
}

static void
on_backdrop_clicked (PltStage *self)
{
  g_signal_emit_by_name (self->paper, "clicked", "");
}

PltStage *
plt_stage_new (PltProofer *proofer, double zoom)
{
  PltStage *self = g_object_new (PLT_TYPE_STAGE, "hexpand", TRUE, "vexpand", TRUE, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  self->proofer = g_object_ref (proofer);
  self->zoom = zoom;
  self->paper = plt_paper_new (proofer);
  g_object_set (self->paper, "margin-start", MARGIN_PX, "margin-end", MARGIN_PX, "margin-top",
                MARGIN_PX, "margin-bottom", MARGIN_PX, NULL);
  self->spinner =
      g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "halign", GTK_ALIGN_CENTER, "valign",
                    GTK_ALIGN_CENTER, "width-request", 32, "height-request", 32, NULL);

  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", self->paper, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, NULL);
  GtkWidget *overlay = g_object_new (GTK_TYPE_OVERLAY, "child", scroller, NULL);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->spinner);
  adw_bin_set_child (ADW_BIN (self), overlay);
  plt_connect (click, "released", on_backdrop_clicked, self);
  gtk_widget_add_controller (viewport, GTK_EVENT_CONTROLLER (click));
  plt_connect (proofer, "drawn", on_drawn, self);
  return self;
}

static void
plt_stage_dispose (GObject *object)
{
  G_OBJECT_CLASS (plt_stage_parent_class)->dispose (object);
  g_clear_object (&PLT_STAGE (object)->proofer);
}

static void
plt_stage_class_init (PltStageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_stage_dispose;
  widget_class->measure = plt_stage_measure;
  widget_class->size_allocate = plt_stage_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "stage");
}

static void
plt_stage_init (PltStage *self)
{
  /* A layout manager would keep the size from this widget. */
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
}
