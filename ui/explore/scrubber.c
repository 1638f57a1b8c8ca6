#include "explore/scrubber.h"

#include "base/format.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define STEPS_PER_SECOND 25.0
#define LONGEST_PLAY_SECONDS 15.0
#define STEPS_PER_PAGE 10

struct _PltScrubber
{
  GtkBox parent_instance;

  PltExploration *exploration;
  GtkWidget *button;
  GtkRange *slider;
  GtkLabel *label;

  guint tick; /* 0 unless it is playing. */
  int64_t played_us;
  double owed_steps;
};

G_DEFINE_FINAL_TYPE (PltScrubber, plt_scrubber, GTK_TYPE_BOX)

static size_t
get_step (PltScrubber *self)
{
  return plt_exploration_get_selection (self->exploration)->step;
}

static void
show_button (PltScrubber *self)
{
  gtk_button_set_icon_name (GTK_BUTTON (self->button), self->tick != 0
                                                           ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
  plt_label_icon_button (self->button, self->tick != 0 ? _ ("Pause") : _ ("Play"));
}

static void
pause_playing (PltScrubber *self)
{
  if (self->tick != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->tick);
  self->tick = 0;
  show_button (self);
}

static gboolean
advance (GtkWidget *scrubber, GdkFrameClock *clock, void *data)
{
  PltScrubber *self = PLT_SCRUBBER (scrubber);
  const size_t n_steps = plt_exploration_count_steps (self->exploration);
  const int64_t now_us = g_get_monotonic_time ();

  if (n_steps == 0 || get_step (self) + 1 >= n_steps)
    {
      pause_playing (self);
      return G_SOURCE_CONTINUE;
    }
  self->owed_steps += (double) (now_us - self->played_us) / G_USEC_PER_SEC
                      * MAX (STEPS_PER_SECOND, (double) n_steps / LONGEST_PLAY_SECONDS);
  self->played_us = now_us;
  plt_exploration_set_step (self->exploration, get_step (self) + (size_t) self->owed_steps);
  self->owed_steps -= floor (self->owed_steps);
  return G_SOURCE_CONTINUE;
}

static void
on_clicked (PltScrubber *self)
{
  if (self->tick != 0)
    {
      pause_playing (self);
      return;
    }
  if (get_step (self) + 1 >= plt_exploration_count_steps (self->exploration))
    plt_exploration_set_step (self->exploration, 0);
  self->played_us = g_get_monotonic_time ();
  self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), advance, NULL, NULL);
  show_button (self);
}

static void
on_slid (PltScrubber *self)
{
  plt_exploration_set_step (self->exploration,
                            (size_t) lround (gtk_range_get_value (self->slider)));
}

/* Steps count from 0, as on the axes. */
static char *
word_step (size_t step, size_t n_steps)
{
  return g_strdup_printf (_ ("Step %s of %s"), plt_format_count (step).text,
                          plt_format_count (n_steps - 1).text);
}

static void
follow_exploration (PltScrubber *self)
{
  const size_t n_steps = plt_exploration_count_steps (self->exploration);

  gtk_widget_set_visible (GTK_WIDGET (self), n_steps > 1);
  if (n_steps <= 1)
    return;

  g_autofree char *text = word_step (get_step (self), n_steps);
  g_autofree char *longest = word_step (n_steps - 1, n_steps);
  gtk_label_set_text (self->label, text);
  gtk_label_set_width_chars (self->label, (int) g_utf8_strlen (longest, -1));
  g_signal_handlers_block_by_func (self->slider, on_slid, self);
  gtk_range_set_range (self->slider, 0, (double) n_steps - 1);
  gtk_range_set_value (self->slider, (double) get_step (self));
  g_signal_handlers_unblock_by_func (self->slider, on_slid, self);
}

GtkWidget *
plt_scrubber_new (PltExploration *exploration)
{
  PltScrubber *self = g_object_new (PLT_TYPE_SCRUBBER, NULL);

  self->exploration = g_object_ref (exploration);
  plt_connect (exploration, "changed", follow_exploration, self);
  plt_connect (exploration, "played", follow_exploration, self);
  follow_exploration (self);
  return GTK_WIDGET (self);
}

static void
plt_scrubber_finalize (GObject *object)
{
  g_object_unref (PLT_SCRUBBER (object)->exploration);
  G_OBJECT_CLASS (plt_scrubber_parent_class)->finalize (object);
}

static void
plt_scrubber_class_init (PltScrubberClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_scrubber_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "scrubber");
}

static void
plt_scrubber_init (PltScrubber *self)
{
  self->button = plt_icon_button_new ("media-playback-start-symbolic", _ ("Play"));
  self->slider = g_object_new (GTK_TYPE_SCALE, "adjustment",
                               gtk_adjustment_new (0, 0, 0, 1, STEPS_PER_PAGE, 0), "round-digits",
                               0, "hexpand", TRUE, NULL);
  self->label = plt_label_new (NULL, "numeric");
  gtk_label_set_xalign (self->label, 1);
  plt_set_accessible_label (self->slider, _ ("Playhead"));
  gtk_box_append (GTK_BOX (self), self->button);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->slider));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  plt_connect (self->button, "clicked", on_clicked, self);
  plt_connect (self->slider, "value-changed", on_slid, self);
  g_signal_connect (self, "unmap", G_CALLBACK (pause_playing), NULL);
}
