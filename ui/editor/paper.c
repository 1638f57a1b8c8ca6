#include "editor/paper.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define OUTLINE_GAP_PX 2
#define OUTLINE_RADIUS_PX 3

struct _PltPaper
{
  GtkWidget parent_instance;

  PltProofer *proofer;
  GdkTexture *texture;
  double pixels_per_mm;     /* The widget's own, of which one may be several of the screen's. */
  char *selected, *pointed; /* Paths, or NULL. */
};

G_DEFINE_FINAL_TYPE (PltPaper, plt_paper, GTK_TYPE_WIDGET)

static guint clicked_signal;

static void
on_drawn (PltPaper *self)
{
  const PltProof *proof = plt_proofer_get_proof (self->proofer);
  const int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));

  g_clear_object (&self->texture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (proof->image == NULL)
    return;
  self->texture = plt_texture_new_for_image (cairo_surface_reference (proof->image));
  self->pixels_per_mm = proof->pixels_per_mm / scale;
  gtk_widget_set_size_request (GTK_WIDGET (self), gdk_texture_get_width (self->texture) / scale,
                               gdk_texture_get_height (self->texture) / scale);
}

/* The paper is white in every style, so the outline does not follow the accent colour. */
static void
outline (PltPaper *self, GtkSnapshot *snapshot, const char *path, float width, float alpha)
{
  const GArray *parts = plt_proofer_get_proof (self->proofer)->composition->parts;
  const GdkRGBA blue = { 0.11f, 0.44f, 0.85f, alpha };

  for (guint i = 0; path != NULL && i < parts->len; i++)
    {
      const PltPart *part = &g_array_index (parts, PltPart, i);
      const PltBox box = plt_box_grow (
          part->box, part->kind != PLT_PART_PANEL ? OUTLINE_GAP_PX / self->pixels_per_mm : 0);
      const double k = self->pixels_per_mm;
      GskRoundedRect edge;

      if (!g_str_equal (part->path, path) || part->box.right <= part->box.left)
        continue;
      gsk_rounded_rect_init_from_rect (
          &edge,
          &GRAPHENE_RECT_INIT ((float) round (k * box.left), (float) round (k * box.top),
                               (float) round (k * (box.right - box.left)),
                               (float) round (k * (box.bottom - box.top))),
          OUTLINE_RADIUS_PX);
      gtk_snapshot_append_border (snapshot, &edge, (float[]){ width, width, width, width },
                                  (GdkRGBA[]){ blue, blue, blue, blue });
    }
}

static void
plt_paper_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PltPaper *self = PLT_PAPER (widget);
  const float scale = (float) gtk_widget_get_scale_factor (widget);

  if (self->texture == NULL)
    return;
  gtk_snapshot_append_texture (
      snapshot, self->texture,
      &GRAPHENE_RECT_INIT (0, 0, (float) gdk_texture_get_width (self->texture) / scale,
                           (float) gdk_texture_get_height (self->texture) / scale));
  outline (self, snapshot, self->pointed, 1, 0.55f);
  outline (self, snapshot, self->selected, 2, 1);
}

static const char *
find_path (PltPaper *self, double x, double y)
{
  const PltXY point = { x / self->pixels_per_mm, y / self->pixels_per_mm };
  const PltPart *part = self->texture != NULL
                            ? plt_proof_find_part (plt_proofer_get_proof (self->proofer), point)
                            : NULL;

  return part != NULL ? part->path : "";
}

static void
mark (PltPaper *self, char **marked, const char *path)
{
  if (g_strcmp0 (*marked, path) == 0)
    return;
  g_free (*marked);
  *marked = g_strdup (path);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (PltPaper *self, double x, double y)
{
  mark (self, &self->pointed, find_path (self, x, y));
}

static void
on_leave (PltPaper *self)
{
  mark (self, &self->pointed, NULL);
}

static void
on_released (PltPaper *self, int n_presses, double x, double y, GtkGesture *click)
{
  g_autofree char *path = g_strdup (find_path (self, x, y));

  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  g_signal_emit (self, clicked_signal, 0, path);
}

void
plt_paper_select (PltPaper *self, const char *path)
{
  mark (self, &self->selected, path);
}

PltPaper *
plt_paper_new (PltProofer *proofer)
{
  PltPaper *self =
      g_object_new (PLT_TYPE_PAPER, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);

  self->proofer = g_object_ref (proofer);
  plt_connect (proofer, "drawn", on_drawn, self);
  return self;
}

static void
plt_paper_finalize (GObject *object)
{
  PltPaper *self = PLT_PAPER (object);

  g_clear_object (&self->texture);
  g_object_unref (self->proofer);
  g_free (self->selected);
  g_free (self->pointed);
  G_OBJECT_CLASS (plt_paper_parent_class)->finalize (object);
}

static void
plt_paper_class_init (PltPaperClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_paper_finalize;
  widget_class->snapshot = plt_paper_snapshot;
  gtk_widget_class_set_css_name (widget_class, "paper");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  clicked_signal = plt_signal_new_with (klass, "clicked", G_TYPE_STRING);
}

static void
plt_paper_init (PltPaper *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  plt_set_accessible_label (self, _ ("Preview"));
  plt_connect (motion, "motion", on_motion, self);
  plt_connect (motion, "leave", on_leave, self);
  plt_connect (click, "released", on_released, self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
