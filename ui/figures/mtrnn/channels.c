#include "figures/mtrnn/channels.h"

#include "base/format.h"
#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/sequences.h"
#include "mtrnn/camera/coder.h"
#include "mtrnn/network/channel-scores.h"

#include <glib/gi18n.h>
#include <string.h>

#define MOST_FIRST_PICKS 3
#define MOST_SAMPLED_VALUES 200000 /* The first picks are made on the main loop. */
#define LEAST_SAMPLED_ROWS 50

static size_t
count_channels (const PltSelection *selection)
{
  const PltRecall recall = plt_recall_of (selection->run);
  const PltMatrix *data = plt_recall_data (&recall);

  return data != NULL ? data->n_columns : 0;
}

static const char *
channel_name (const PltSelection *selection, size_t item)
{
  const PltRecall recall = plt_recall_of (selection->run);

  return plt_recall_data (&recall)->column_names[item];
}

enum
{
  COLUMN_NAME,
  COLUMN_ERROR,
  COLUMN_RANGE,
};

static const PltItemColumn columns[] = {
  { .heading = N_ ("Channel") },
  { .heading = N_ ("Error (%)"), .is_number = true, .is_brief = true },
  { .heading = N_ ("Range"), .is_number = true },
  { NULL },
};

static bool
fills_column (const PltSelection *selection, size_t column)
{
  return column == COLUMN_NAME || plt_run_matrix (selection->run, PLT_CHANNEL_SCORES) != NULL;
}

static double
channel_value (const PltSelection *selection, size_t item, size_t column)
{
  const PltMatrix *scores = plt_run_matrix (selection->run, PLT_CHANNEL_SCORES);

  if (scores == NULL || column == COLUMN_NAME)
    return NAN;
  return plt_matrix_row (scores,
                         item)[column == COLUMN_ERROR ? PLT_CHANNEL_ERROR : PLT_CHANNEL_RANGE];
}

/* Enough for two digits of the narrowest range. */
static int32_t
count_range_decimals (const PltSelection *selection)
{
  const PltMatrix *scores = plt_run_matrix (selection->run, PLT_CHANNEL_SCORES);
  double least = INFINITY;

  for (size_t c = 0; scores != NULL && c < scores->n_rows; c++)
    if (plt_matrix_row (scores, c)[PLT_CHANNEL_RANGE] > 0)
      least = fmin (least, plt_matrix_row (scores, c)[PLT_CHANNEL_RANGE]);
  return (int32_t) CLAMP (1 - floor (log10 (least)), 1, 9);
}

static char *
channel_cell (const PltSelection *selection, size_t item, size_t column)
{
  const double value = channel_value (selection, item, column);

  if (column == COLUMN_NAME)
    return g_strdup (channel_name (selection, item));
  if (column == COLUMN_ERROR)
    return plt_format_error_cell (value);
  return g_strdup (plt_format_fixed (value, count_range_decimals (selection)).text);
}

bool
plt_channels_are_coordinates (const char *first, const char *second)
{
  size_t i = 0;

  while (first[i] != '\0' && first[i] == second[i])
    i++;
  return strspn (first + i, "xyzXYZ") > 0 && strspn (second + i, "xyzXYZ") > 0
         && g_str_equal (first + i + 1, second + i + 1);
}

/* Evenly spaced rows of the first channels, less their means. A channel's values are adjacent, and
 * a missing one is 0. */
typedef struct
{
  size_t n_rows, n_channels;
  double *values;
} Sample;

static Sample
take_sample (const PltMatrix *data, size_t n_channels)
{
  const size_t n_rows =
      MIN (data->n_rows, MAX (MOST_SAMPLED_VALUES / n_channels, LEAST_SAMPLED_ROWS));
  const Sample sample = { n_rows, n_channels, g_malloc_n (n_rows * n_channels, sizeof (double)) };

  for (size_t c = 0; c < n_channels; c++)
    {
      double *values = sample.values + c * n_rows, mean = 0, count = 0;

      for (size_t i = 0; i < n_rows; i++)
        {
          values[i] = plt_matrix_row (data, i * data->n_rows / n_rows)[c];
          if (isfinite (values[i]))
            mean += (values[i] - mean) / ++count;
        }
      for (size_t i = 0; i < n_rows; i++)
        values[i] = isfinite (values[i]) ? values[i] - mean : 0;
    }
  return sample;
}

static double
dot (const Sample *sample, size_t a, size_t b)
{
  double sum = 0;

  for (size_t i = 0; i < sample->n_rows; i++)
    sum += sample->values[a * sample->n_rows + i] * sample->values[b * sample->n_rows + i];
  return sum;
}

/* Picks the first neighbours that are coordinates and move. */
static void
pick_coordinates (const Sample *sample, char *const *names, PltPicks *picks)
{
  for (size_t c = 0; c + 1 < sample->n_channels; c++)
    if (plt_channels_are_coordinates (names[c], names[c + 1]) && dot (sample, c, c) > 0
        && dot (sample, c + 1, c + 1) > 0)
      {
        plt_picks_add (picks, c);
        plt_picks_add (picks, c + 1);
      }
    else if (picks->n_items > 0)
      return;
}

/* Returns: the channel with the most variance that no one of @picks explains; or -1 if none moves.
 */
static ptrdiff_t
find_most_telling (const Sample *sample, const PltPicks *picks)
{
  ptrdiff_t best = -1;
  double most = -INFINITY;

  for (size_t c = 0; c < sample->n_channels; c++)
    {
      const double variance = dot (sample, c, c);
      double left = variance;

      for (const size_t *pick = picks->items; pick < picks->items + picks->n_items; pick++)
        left = fmin (left, variance - pow (dot (sample, c, *pick), 2) / dot (sample, *pick, *pick));
      if (variance > 0 && left > most && plt_picks_find (picks, c) < 0)
        {
          most = left;
          best = (ptrdiff_t) c;
        }
    }
  return best;
}

/* The code of camera frames means little to a reader, so it is passed over if there is more. */
static void
pick_at_first (const PltSelection *selection, PltPicks *picks)
{
  const PltRecall recall = plt_recall_of (selection->run);
  const PltMatrix *data = plt_recall_data (&recall);
  const size_t n_codes = plt_count_code_channels ((const char *const *) data->column_names);
  const Sample sample =
      take_sample (data, data->n_columns - (n_codes < data->n_columns ? n_codes : 0));
  PltPicks telling = { 0 };

  pick_coordinates (&sample, data->column_names, picks);
  while (picks->n_items == 0 && telling.n_items < MOST_FIRST_PICKS)
    {
      const ptrdiff_t next = find_most_telling (&sample, &telling);

      if (next < 0)
        break;
      plt_picks_add (&telling, (size_t) next);
    }
  for (size_t c = 0; c < sample.n_channels; c++)
    if (plt_picks_find (&telling, c) >= 0)
      plt_picks_add (picks, c);
  g_free (sample.values);
}

const PltList plt_channel_list = {
  .key = "channels",
  .title = N_ ("Channels"),
  .label = N_ ("Channel"),
  .most_picks = PLT_MAX_PICKS,
  .count = count_channels,
  .name = channel_name,
  .columns = columns,
  .cell = channel_cell,
  .value = channel_value,
  .fills = fills_column,
  .pick_at_first = pick_at_first,
};
