#include "figures/mtrnn/frames.h"

#include "figures/mtrnn/recall.h"
#include "mtrnn/camera/predicted-frames.h"
#include "mtrnn/train/train-autoencoder.h"

#include <glib/gi18n.h>

#define MAX_ROW_FRAMES 6

bool
plt_run_has_frame_loss (const PltRun *run)
{
  return plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX) != NULL;
}

PltFigure *
plt_frame_loss_figure (const PltRun *run, size_t item)
{
  const PltMatrix *losses = plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX);

  if (losses == NULL)
    return NULL;

  const bool is_mse =
      PLT_OPTIONS (PltMtrnnOptions, run->record->params).camera.loss == PLT_PIXEL_MSE;
  const PltAxisSpec x = { .title = _ ("Iteration"), .whole_numbers = true };
  const PltAxisSpec y = { .title = is_mse ? _ ("Mean squared error") : _ ("Cross-entropy"),
                          .logarithmic = is_mse };
  PltFigure *figure = plt_figure_new (_ ("Autoencoder loss"), 1);

  plt_panel_add_line (plt_figure_add_panel (figure, NULL, &x, &y),
                      &(PltLineSpec){ .name = _ ("Batch of frames"),
                                      .n_points = losses->n_rows,
                                      .x = { .values = losses->values, .stride = 2 },
                                      .y = { .values = losses->values + 1, .stride = 2 } });
  return figure;
}

static void
add_picture (PltFigure *figure, const char *title, const char *row_title, PltImageShape shape,
             const uint8_t *pixels)
{
  if (pixels == NULL)
    {
      plt_figure_skip_cell (figure);
      return;
    }

  const PltAxisSpec y = { .title = row_title, .no_ticks = true };
  PltPanel *panel = plt_figure_add_panel (figure, title, NULL, &y);
  g_autofree double *values = g_new (double, plt_image_n_values (shape));

  for (size_t i = 0; i < plt_image_n_values (shape); i++)
    values[i] = pixels[i];
  plt_panel_keep_aspect (panel);
  plt_panel_add_heat_map (panel, &(PltHeatMapSpec){
                                     .name = _ ("Brightness"),
                                     .n_rows = (size_t) shape.height,
                                     .n_columns = (size_t) shape.width,
                                     .values = values,
                                     .colours = shape.channels == 1 ? PLT_MAP_GREY : PLT_MAP_RGB,
                                     .range = { 0, UINT8_MAX },
                                 });
}

static void
add_row (PltFigure *figure, const PltPredictedFrames *stored, size_t n_columns, bool of_real,
         bool titled)
{
  for (size_t column = 0; column < n_columns; column++)
    {
      const PltFramePair pair = plt_predicted_frames_pair (stored, column * (stored->n_pairs - 1)
                                                                       / MAX (n_columns - 1, 1));
      g_autofree char *title = g_strdup_printf (_ ("Step %jd"), (intmax_t) pair.step);

      add_picture (figure, titled ? title : NULL, of_real ? _ ("Real") : _ ("Predicted"),
                   stored->shape, of_real ? pair.real : pair.predicted);
    }
}

PltFigure *
plt_predicted_frames_row_figure (const PltRun *run, size_t sequence)
{
  const PltPredictedFrames stored = plt_predicted_frames_of (run, sequence);

  if (stored.n_pairs == 0)
    return NULL;

  const size_t n_columns = MIN (stored.n_pairs, MAX_ROW_FRAMES);
  g_autofree char *title =
      g_strdup_printf (_ ("Frames: “%s”"), plt_predicted_frames_name (&stored));
  PltFigure *figure = plt_figure_new (title, n_columns);

  add_row (figure, &stored, n_columns, false, true);
  if (plt_predicted_frames_pair (&stored, 0).real != NULL)
    add_row (figure, &stored, n_columns, true, false);
  return figure;
}

size_t
plt_predicted_frames_count_pairs (const PltRun *run, size_t sequence)
{
  return plt_predicted_frames_of (run, sequence).n_pairs;
}

PltFigure *
plt_predicted_frames_pair_figure (const PltRun *run, size_t sequence, size_t pair)
{
  const PltPredictedFrames stored = plt_predicted_frames_of (run, sequence);

  if (pair >= stored.n_pairs)
    return NULL;

  const PltFramePair frames = plt_predicted_frames_pair (&stored, pair);
  const bool has_real = plt_predicted_frames_pair (&stored, 0).real != NULL;
  g_autofree char *title = g_strdup_printf (_ ("Step %jd of “%s”"), (intmax_t) frames.step,
                                            plt_predicted_frames_name (&stored));
  PltFigure *figure = plt_figure_new (title, has_real ? 2 : 1);

  if (has_real)
    add_picture (figure, _ ("Real"), NULL, stored.shape, frames.real);
  add_picture (figure, _ ("Predicted"), NULL, stored.shape, frames.predicted);
  return figure;
}

bool
plt_picked_has_frames (const PltSelection *selection)
{
  return plt_predicted_frames_count_pairs (selection->run,
                                           plt_selection_first (selection, PLT_SEQUENCE_LIST))
         > 0;
}

PltFigure *
plt_picked_frame_figure (const PltSelection *selection)
{
  const size_t sequence = plt_selection_first (selection, PLT_SEQUENCE_LIST);
  const PltPredictedFrames stored = plt_predicted_frames_of (selection->run, sequence);
  size_t pair = 0;

  while (pair + 1 < stored.n_pairs
         && (size_t) plt_predicted_frames_pair (&stored, pair + 1).step <= selection->step)
    pair++;
  return plt_predicted_frames_pair_figure (selection->run, sequence, pair);
}
