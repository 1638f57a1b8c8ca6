/* Gathers the curves of several figures into one. */
#include "plot/figure-private.h"

#include <glib/gi18n.h>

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

bool
plt_panel_can_be_overlaid (const PltPanel *panel)
{
  for (size_t i = 0; i < panel->series->len; i++)
    if (is_overlaid (plt_panel_series (panel, i)))
      return true;
  return panel->regions->len > 0;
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

/* All levels take the overlay's name, so the note says what they are. */
static void
overlay_regions (PltPanel *into, const PltRegions *regions, const PltOverlay *overlay)
{
  g_autofree const char **names = g_new (const char *, regions->n_levels);

  for (size_t i = 0; i < regions->n_levels; i++)
    names[i] = overlay->name;
  plt_panel_add_regions (
      into,
      &(PltRegionsSpec){ .n_rows = regions->grid.n_rows,
                         .n_columns = regions->grid.n_columns,
                         .density = regions->grid.values,
                         .x = { regions->extent[PLT_AXIS_X].low, regions->extent[PLT_AXIS_X].high },
                         .y = { regions->extent[PLT_AXIS_Y].low, regions->extent[PLT_AXIS_Y].high },
                         .n_levels = regions->n_levels,
                         .levels = regions->levels,
                         .names = names,
                         .colour = overlay->colour });
}

static void
note_levels (PltFigure *into, const PltRegions *regions)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (size_t i = 0; i < regions->n_levels; i++)
    if (regions->names[i] != NULL)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", regions->names[i]);
  if (into->note == NULL && list->len > 0)
    into->note = g_strdup_printf (_ ("Regions: %s."), list->str);
}

static void
overlay_panel (PltPanel *into, const PltPanel *from, const PltOverlay *overlay)
{
  const PltSeries *first = NULL;

  for (size_t i = 0; i < from->regions->len; i++)
    overlay_regions (into, plt_panel_regions (from, i), overlay);
  for (size_t i = 0; i < from->series->len; i++)
    {
      const PltSeries *series = plt_panel_series (from, i);

      if (!is_overlaid (series))
        continue;
      if (first == NULL)
        first = series;

      const bool is_main = series->name == NULL || g_strcmp0 (series->name, first->name) == 0;
      g_autofree char *owner = overlay->name != NULL
                                   ? g_strjoin (", ", overlay->name, overlay->subject, NULL)
                                   : g_strdup (overlay->subject);
      PltSeries model = *series;

      model.name = is_main ? (char *) overlay->name : series->name;
      model.subject = is_main ? (char *) overlay->subject : owner;
      model.look.colour = overlay->colour;
      model.look.dashed = !is_main;
      if (overlay->x_title == NULL)
        plt_panel_add_series (into, &model);
      else
        add_stretched (into, model,
                       overlay->x_end / fmax (first->extent[PLT_AXIS_X].finite.high, 1));
    }
}

void
plt_figure_overlay (PltFigure *into, const PltFigure *from, const PltOverlay *overlay)
{
  /* Empty cells mean that the grid itself matters, as a corner plot's does. */
  const bool takes_grid = into->panels->len == 0 && from->n_cells > from->panels->len;

  for (size_t i = 0; i < from->panels->len; i++)
    {
      const PltPanel *source = plt_figure_panel (from, i);

      if (takes_grid)
        into->n_cells = source->cell;
      if (i == into->panels->len)
        plt_figure_add_panel_like (into, source);
      if (source->regions->len > 0)
        note_levels (into, plt_panel_regions (source, 0));

      PltPanel *panel = plt_figure_panel (into, i);
      PltAxis *x = &panel->axes[PLT_AXIS_X], *y = &panel->axes[PLT_AXIS_Y];

      /* One run's measure must not pass for another's, nor its axis hide another's values. */
      if (!y->shared && g_strcmp0 (y->title, source->axes[PLT_AXIS_Y].title) != 0)
        retitle (y, NULL);
      x->logarithmic &= source->axes[PLT_AXIS_X].logarithmic;
      y->logarithmic &= source->axes[PLT_AXIS_Y].logarithmic;
      if (overlay->x_title != NULL)
        {
          retitle (x, overlay->x_title);
          x->whole_numbers = false;
        }
      for (PltAxisId axis = 0; axis < PLT_N_AXES && overlay->x_title == NULL; axis++)
        {
          PltAxis *own = &panel->axes[axis];
          const PltRange limits = source->axes[axis].limits;
          const bool are_limited =
              plt_range_length (own->limits) > 0 && plt_range_length (limits) > 0;

          own->must_show = plt_range_join (own->must_show, source->axes[axis].must_show);
          own->limits = are_limited ? plt_range_join (own->limits, limits) : (PltRange){ 0, 0 };
        }
      overlay_panel (panel, source, overlay);
    }
  if (takes_grid)
    {
      into->n_columns = from->n_columns;
      into->n_cells = from->n_cells;
    }
}
