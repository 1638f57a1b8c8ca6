/* Gathers the curves of several figures into one. */
#include "plot/figure-private.h"

typedef struct
{
  const char *name;
  int32_t colour;
  const char *x_title; /* NULL if x stays as it is. */
  double x_end;
} Overlay;

static void
add_panel_like (PltFigure *figure, const PltPanel *model)
{
  PltPanel *panel = plt_figure_add_panel (figure, model->title, NULL, NULL);

  panel->keep_aspect = model->keep_aspect;
  for (size_t i = 0; i < PLT_N_AXES; i++)
    {
      const PltAxis *axis = &model->axes[i];

      panel->axes[i] = *axis;
      panel->axes[i].title = g_strdup (axis->title);
      panel->axes[i].labels = axis->labels != NULL ? g_ptr_array_ref (axis->labels) : NULL;
    }
}

static void
retitle (PltAxis *axis, const char *title)
{
  g_free (axis->title);
  axis->title = g_strdup (title);
}

static bool
is_overlaid (const PltSeries *series)
{
  return (series->look.shape == PLT_SHAPE_LINE || series->look.shape == PLT_SHAPE_HISTOGRAM)
         && !series->look.faint && series->n_points > 0;
}

static void
add_stretched (PltPanel *panel, PltSeries model, double factor)
{
  g_autofree double *x = g_new (double, model.n_points);

  for (size_t i = 0; i < model.n_points; i++)
    x[i] = factor * plt_sample (&model.at, i);
  model.at = (PltSamples){ .values = x };
  plt_panel_add_series (panel, &model);
}

static void
overlay_panel (PltPanel *into, const PltPanel *from, const Overlay *overlay)
{
  const PltSeries *first = NULL;

  for (size_t i = 0; i < from->series->len; i++)
    {
      const PltSeries *series = plt_panel_series (from, i);

      if (!is_overlaid (series))
        continue;
      if (first == NULL)
        first = series;

      const bool is_main = series->name == NULL || g_strcmp0 (series->name, first->name) == 0;
      g_autofree char *label = is_main ? g_strdup (overlay->name)
                                       : g_strdup_printf ("%s: %s", overlay->name, series->name);
      PltSeries model = *series;

      model.name = label;
      model.look.colour = overlay->colour;
      model.look.dashed = !is_main;
      if (overlay->x_title == NULL)
        plt_panel_add_series (into, &model);
      else
        add_stretched (into, model,
                       overlay->x_end / fmax (first->extent[PLT_AXIS_X].finite.high, 1));
    }
}

static void
overlay_figure (PltFigure *into, const PltFigure *from, const Overlay *overlay)
{
  for (size_t i = 0; i < from->panels->len; i++)
    {
      const PltPanel *source = plt_figure_panel (from, i);

      if (i == into->panels->len)
        add_panel_like (into, source);

      PltPanel *panel = plt_figure_panel (into, i);
      PltAxis *x = &panel->axes[PLT_AXIS_X], *y = &panel->axes[PLT_AXIS_Y];

      /* One run's measure must not pass for another's, nor its axis hide another's values. */
      if (g_strcmp0 (y->title, source->axes[PLT_AXIS_Y].title) != 0)
        retitle (y, NULL);
      x->logarithmic &= source->axes[PLT_AXIS_X].logarithmic;
      y->logarithmic &= source->axes[PLT_AXIS_Y].logarithmic;
      if (overlay->x_title != NULL)
        {
          retitle (x, overlay->x_title);
          x->whole_numbers = false;
        }
      overlay_panel (panel, source, overlay);
    }
}

void
plt_figure_overlay (PltFigure *into, const PltFigure *from, const char *name, int32_t colour)
{
  overlay_figure (into, from, &(Overlay){ .name = name, .colour = colour });
}

void
plt_figure_overlay_stretched (PltFigure *into, const PltFigure *from, const char *name,
                              int32_t colour, const char *x_title, double x_end)
{
  overlay_figure (into, from, &(Overlay){ name, colour, x_title, x_end });
}
