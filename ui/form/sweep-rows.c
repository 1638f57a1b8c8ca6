#include "form/sweep-rows.h"

#include "form/sweep-axis.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define N_AXES 3

struct _PltSweepRows
{
  AdwExpanderRow parent_instance;

  PltDataSource *source;
  size_t n_axes; /* That have their rows. */
  PltSweepAxis *axes[N_AXES];
};

G_DEFINE_FINAL_TYPE (PltSweepRows, plt_sweep_rows, ADW_TYPE_EXPANDER_ROW)

static guint changed_signal;

GStrv
plt_sweep_rows_dup_axes (PltSweepRows *self)
{
  g_autoptr (GStrvBuilder) axes = g_strv_builder_new ();

  for (size_t i = 0; i < self->n_axes; i++)
    {
      g_autofree char *axis = plt_sweep_axis_dup_text (self->axes[i]);

      if (axis != NULL)
        g_strv_builder_add (axes, axis);
    }
  return g_strv_builder_end (axes);
}

const char *
plt_sweep_rows_get_problem (PltSweepRows *self)
{
  for (size_t i = 0; i < self->n_axes; i++)
    if (plt_sweep_axis_get_problem (self->axes[i]) != NULL)
      return plt_sweep_axis_get_problem (self->axes[i]);
  return NULL;
}

bool
plt_sweep_rows_are_checking (PltSweepRows *self)
{
  for (size_t i = 0; i < self->n_axes; i++)
    if (plt_sweep_axis_is_checking (self->axes[i]))
      return true;
  return false;
}

static void
emit_changed (PltSweepRows *self)
{
  g_signal_emit (self, changed_signal, 0);
}

/* A menu makes a widget for each of its items, so the rows wait until they are wanted. */
static gboolean
add_next_axis (GtkWidget *rows, GdkFrameClock *clock, void *data)
{
  PltSweepRows *self = PLT_SWEEP_ROWS (rows);

  if (self->n_axes == N_AXES)
    return G_SOURCE_REMOVE;

  PltSweepAxis *axis = plt_sweep_axis_new (self->source);
  self->axes[self->n_axes++] = axis;
  plt_connect (axis, "changed", emit_changed, self);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (self), GTK_WIDGET (axis));
  return G_SOURCE_CONTINUE;
}

static void
on_expanded (GtkWidget *rows)
{
  gtk_widget_add_tick_callback (rows, add_next_axis, NULL, NULL);
}

PltSweepRows *
plt_sweep_rows_new (PltDataSource *source)
{
  PltSweepRows *self = g_object_new (PLT_TYPE_SWEEP_ROWS, "title", _ ("Sweep"), "subtitle",
                                     _ ("Make a run for each combination of some values"), NULL);

  self->source = source;
  g_signal_connect (self, "notify::expanded", G_CALLBACK (on_expanded), NULL);
  return self;
}

static void
plt_sweep_rows_class_init (PltSweepRowsClass *klass)
{
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_sweep_rows_init (PltSweepRows *self)
{
}
