#include "plot/montage.h"

#include "plot/draw-looks.h"
#include "plot/legend.h"

static void
free_plot (void *data)
{
  PltMontagePlot *plot = data;

  plt_view_state_free (plot->state);
  plt_figure_free (plot->figure);
  g_free (plot);
}

PltMontage *
plt_montage_new (const PltFigureStyle *style, size_t n_columns)
{
  PltMontage *montage = g_new0 (PltMontage, 1);

  montage->style = plt_figure_style_complete (style);
  montage->n_cells[PLT_AXIS_X] = MAX (n_columns, 1);
  montage->plots = g_ptr_array_new_with_free_func (free_plot);
  return montage;
}

void
plt_montage_free (PltMontage *montage)
{
  g_ptr_array_unref (montage->plots);
  g_free (montage->name);
  g_free (montage);
}

PltMontage *
plt_montage_new_of_plot (const PltFigure *figure, const PltViewState *state,
                         const PltFigureStyle *style)
{
  PltMontage *montage = plt_montage_new (style, 1);
  PltMontagePlot *plot = plt_montage_add (montage, figure, 1, 1);

  if (state != NULL)
    {
      plt_view_state_free (plot->state);
      plot->state = plt_view_state_copy_for_paper (state);
      plot->state->style = montage->style.plots;
    }
  montage->name = g_strdup (plot->state->title != NULL ? plot->state->title : figure->title);
  return montage;
}

static bool
is_free (const PltMontage *montage, const PltMontagePlot *wanted)
{
  for (size_t i = 0; i < montage->plots->len; i++)
    {
      const PltMontagePlot *other = plt_montage_plot (montage, i);
      bool overlaps = true;

      for (PltAxisId axis = 0; axis < PLT_N_AXES; axis++)
        overlaps &= wanted->first[axis] <= plt_montage_plot_last (other, axis)
                    && other->first[axis] <= plt_montage_plot_last (wanted, axis);
      if (overlaps)
        return false;
    }
  return plt_montage_plot_last (wanted, PLT_AXIS_X) < montage->n_cells[PLT_AXIS_X];
}

PltMontagePlot *
plt_montage_add (PltMontage *montage, const PltFigure *figure, size_t n_columns, size_t n_rows)
{
  const size_t width = montage->n_cells[PLT_AXIS_X];
  PltMontagePlot *plot = g_new (PltMontagePlot, 1);

  *plot = (PltMontagePlot){ .figure = plt_figure_ref ((PltFigure *) figure),
                            .state = plt_view_state_new (),
                            .n_cells = { CLAMP (n_columns, 1, width), MAX (n_rows, 1) } };
  plot->state->style = montage->style.plots;
  for (size_t cell = 1; !is_free (montage, plot); cell++)
    {
      plot->first[PLT_AXIS_X] = cell % width;
      plot->first[PLT_AXIS_Y] = cell / width;
    }
  montage->n_cells[PLT_AXIS_Y] =
      MAX (montage->n_cells[PLT_AXIS_Y], plt_montage_plot_last (plot, PLT_AXIS_Y) + 1);
  g_ptr_array_add (montage->plots, plot);
  for (size_t i = 0; montage->plots->len > 1 && i < montage->plots->len; i++)
    plt_montage_plot (montage, i)->state->is_one_of_several = true;
  return plot;
}

static bool
are_alike (const GArray *entries, const GArray *others)
{
  if (entries->len != others->len)
    return false;
  for (size_t i = 0; i < entries->len; i++)
    {
      const PltLegendEntry *a = &g_array_index (entries, PltLegendEntry, i);
      const PltLegendEntry *b = &g_array_index (others, PltLegendEntry, i);

      if (!g_str_equal (a->name, b->name) || a->look.colour != b->look.colour
          || plt_look_dash (a->look) != plt_look_dash (b->look))
        return false;
    }
  return true;
}

void
plt_montage_drop_repeated_legends (PltMontage *montage)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (size_t i = 0; i < montage->plots->len; i++)
    {
      const PltMontagePlot *plot = plt_montage_plot (montage, i);
      PltLegendPlace *place = &plot->state->style.legend;
      g_autoptr (GArray) entries = plt_legend_collect (plot->figure);

      /* A lone entry may itself have been left out, as needless. */
      for (size_t k = 0; k < shown->len && *place == PLT_LEGEND_AUTO; k++)
        if (entries->len > 1 && are_alike (entries, shown->pdata[k]))
          *place = PLT_LEGEND_NONE;
      if (*place != PLT_LEGEND_NONE)
        g_ptr_array_add (shown, g_steal_pointer (&entries));
    }
}
