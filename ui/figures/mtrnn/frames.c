#include "figures/mtrnn/frames.h"

#include "mtrnn/camera/predicted-frames.h"
#include "mtrnn/train/train-autoencoder.h"

#include <glib/gi18n.h>

#define STRIP_SHOTS 6

PltFigure *
plt_frame_loss_figure (const PltRun *run, size_t item)
{
  const PltMatrix *losses = plt_run_matrix (run, PLT_FRAME_LOSS_MATRIX);

  if (losses == NULL)
    return NULL;

  const bool is_mse = plt_params_is (run->record->params, "frame-loss", "mse");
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
add_strip (PltFigure *figure, const PltPredictedFrames *film, size_t n_columns, bool of_real,
           bool titled)
{
  for (size_t column = 0; column < n_columns; column++)
    {
      const PltShot shot =
          plt_predicted_frames_shot (film, column * (film->n_shots - 1) / MAX (n_columns - 1, 1));
      g_autofree char *title = g_strdup_printf (_ ("Step %jd"), (intmax_t) shot.step);

      add_picture (figure, titled ? title : NULL, of_real ? _ ("Real") : _ ("Predicted"),
                   film->shape, of_real ? shot.real : shot.predicted);
    }
}

PltFigure *
plt_predicted_frames_row_figure (const PltRun *run, size_t sequence)
{
  const PltPredictedFrames film = plt_predicted_frames_of (run, sequence);

  if (film.n_shots == 0)
    return NULL;

  const size_t n_columns = MIN (film.n_shots, STRIP_SHOTS);
  g_autofree char *title = g_strdup_printf (_ ("Frames: “%s”"), plt_predicted_frames_name (&film));
  PltFigure *figure = plt_figure_new (title, n_columns);

  add_strip (figure, &film, n_columns, false, true);
  if (plt_predicted_frames_shot (&film, 0).real != NULL)
    add_strip (figure, &film, n_columns, true, false);
  return figure;
}

size_t
plt_predicted_frames_count_shots (const PltRun *run, size_t sequence)
{
  return plt_predicted_frames_of (run, sequence).n_shots;
}

PltFigure *
plt_predicted_frames_shot_figure (const PltRun *run, size_t sequence, size_t shot)
{
  const PltPredictedFrames film = plt_predicted_frames_of (run, sequence);

  if (shot >= film.n_shots)
    return NULL;

  const PltShot frames = plt_predicted_frames_shot (&film, shot);
  const bool has_real = plt_predicted_frames_shot (&film, 0).real != NULL;
  g_autofree char *title = g_strdup_printf (_ ("Step %jd of “%s”"), (intmax_t) frames.step,
                                            plt_predicted_frames_name (&film));
  PltFigure *figure = plt_figure_new (title, has_real ? 2 : 1);

  if (has_real)
    add_picture (figure, _ ("Real"), NULL, film.shape, frames.real);
  add_picture (figure, _ ("Predicted"), NULL, film.shape, frames.predicted);
  return figure;
}
