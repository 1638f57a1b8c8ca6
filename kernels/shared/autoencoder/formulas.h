/* The autoencoder's scalar formulas, compiled for both the CPU and the GPU: the indices of a
 * convolution window, pooling, the loss of a pixel, and the draw of a batch's frames. */
#pragma once

#include "math/random.h"
#include "shared/autoencoder/ops.h"
#include "shared/learning/activation.h"

/* How a window slides along one axis of the source. Each place is a pixel of the map. */
typedef struct
{
  int32_t n_cells, n_places;
  int32_t size, stride, padding;
} PltSlide;

typedef struct
{
  PltSlide down, across;
  int32_t channels; /* Of the source. */
} PltConvolutionWindow;

typedef struct
{
  int32_t first, end;
} PltWindowSpan;

/* One value of an image. */
typedef struct
{
  int32_t y, x, channel;
} PltSpot;

/* The first cell of the window at @place, which may lie in the padding. */
PLT_FORMULA int32_t
plt_slide_origin (PltSlide slide, int32_t place)
{
  return place * slide.stride - slide.padding;
}

/* The cells inside the source that the window covers at @place. */
PLT_FORMULA PltWindowSpan
plt_slide_cells (PltSlide slide, int32_t place)
{
  const int32_t origin = plt_slide_origin (slide, place);
  const PltWindowSpan cells = { MAX (origin, 0), MIN (origin + slide.size, slide.n_cells) };

  return cells;
}

/* The places at which the window covers @cell. */
PLT_FORMULA PltWindowSpan
plt_slide_places (PltSlide slide, int32_t cell)
{
  const int32_t reach = cell + slide.padding;
  const PltWindowSpan places = { MAX (reach - slide.size + slide.stride, 0) / slide.stride,
                                 MIN (reach / slide.stride + 1, slide.n_places) };

  return places;
}

/* Where a value lies in a source. */
PLT_FORMULA int32_t
plt_window_cell_index (PltConvolutionWindow window, int32_t y, int32_t x, int32_t channel)
{
  return (y * window.across.n_cells + x) * window.channels + channel;
}

PLT_FORMULA size_t
plt_window_source_size (PltConvolutionWindow window)
{
  return (size_t) plt_window_cell_index (window, window.down.n_cells, 0, 0);
}

PLT_FORMULA size_t
plt_window_n_places (PltConvolutionWindow window)
{
  return (size_t) window.down.n_places * (size_t) window.across.n_places;
}

PLT_FORMULA int32_t
plt_window_patch_size (PltConvolutionWindow window)
{
  return window.down.size * window.across.size * window.channels;
}

/* The cells inside the source at a place: padding is not counted. */
PLT_FORMULA real
plt_window_area (PltConvolutionWindow window, int32_t y, int32_t x)
{
  const PltWindowSpan rows = plt_slide_cells (window.down, y);
  const PltWindowSpan columns = plt_slide_cells (window.across, x);

  return (real) ((rows.end - rows.first) * (columns.end - columns.first));
}

/* The mean of the window at @place; or, given @winner, its largest cell, the first of equals, whose
 * index goes there. */
PLT_FORMULA real
plt_pool_value (PltConvolutionWindow window, const real *source, PltSpot place, int32_t *winner)
{
  const PltWindowSpan rows = plt_slide_cells (window.down, place.y);
  const PltWindowSpan columns = plt_slide_cells (window.across, place.x);
  int32_t best = plt_window_cell_index (window, rows.first, columns.first, place.channel);
  real sum = 0;

  for (int32_t y = rows.first; y < rows.end; y++)
    for (int32_t x = columns.first; x < columns.end; x++)
      {
        const int32_t cell = plt_window_cell_index (window, y, x, place.channel);

        sum += source[cell];
        best = source[cell] > source[best] ? cell : best;
      }
  if (winner == NULL)
    return sum / plt_window_area (window, place.y, place.x);
  *winner = best;
  return source[best];
}

/* What comes back to one @cell of a pool's source from the errors of its map. Each cell gathers its
 * own, so that no two threads add to one. */
PLT_FORMULA real
plt_pool_error (PltConvolutionWindow window, const real *errors, const int32_t *winners,
                PltSpot cell)
{
  const PltWindowSpan rows = plt_slide_places (window.down, cell.y);
  const PltWindowSpan columns = plt_slide_places (window.across, cell.x);
  real sum = 0;

  for (int32_t y = rows.first; y < rows.end; y++)
    for (int32_t x = columns.first; x < columns.end; x++)
      {
        const int32_t place = (y * window.across.n_places + x) * window.channels + cell.channel;

        if (winners == NULL)
          sum += errors[place] / plt_window_area (window, y, x);
        else if (winners[place] == plt_window_cell_index (window, cell.y, cell.x, cell.channel))
          sum += errors[place];
      }
  return sum;
}

PLT_FORMULA real
plt_pixel_value (uint8_t byte)
{
  return (real) byte / UINT8_MAX;
}

PLT_FORMULA real
plt_pixel_loss (PltPixelLoss loss, real potential, real output, real target)
{
  return loss == PLT_PIXEL_BCE ? plt_sigmoid_cross_entropy (potential, target)
                               : (output - target) * (output - target);
}

/* The derivative of plt_pixel_loss(): by the output for MSE, and by the potential for BCE. */
PLT_FORMULA real
plt_pixel_error (PltPixelLoss loss, real output, real target)
{
  return (loss == PLT_PIXEL_BCE ? 1 : 2) * (output - target);
}

/* How the batches are drawn. */
typedef struct
{
  size_t n_frames, batch_size;
  uint64_t seed;
} PltSampler;

/* Each slot of a batch is drawn from its own stretch of the frames, so every batch spans the
 * whole recording, and one of all the frames has each of them once. */
R123_CUDA_DEVICE static inline size_t
plt_sampler_frame (PltSampler sampler, int64_t iteration, size_t slot)
{
  const PltRandom random = { sampler.seed, PLT_RANDOM_AUTOENCODER_BATCHES };
  const double share =
      plt_random_uniform (random, (uint64_t) iteration * sampler.batch_size + slot);

  return (slot * sampler.n_frames + (size_t) (share * (double) sampler.n_frames))
         / sampler.batch_size;
}
