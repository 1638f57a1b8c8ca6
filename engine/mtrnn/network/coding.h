/* Converts between channels, in the data's own units, and the activities of input/output units:
 * one scaled unit for each channel, or a population of units that share a softmax. */
#pragma once

#include <glib.h>

/* A population has a spare centre beyond either end of the range. */
#define PLT_MIN_CENTRES 4

typedef struct
{
  size_t n_channels;
  GStrv names;
  double *minima, *maxima; /* Of each channel. They are mapped to: */
  double low, high;        /* 0 and 1 for a population. */
  size_t n_centres;        /* Units for each channel: 1 if it is coded directly. */
} PltCoding;

/* Makes @copy own what @coding points to. */
void plt_coding_copy (PltCoding *copy, const PltCoding *coding);
void plt_coding_clear (PltCoding *coding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltCoding, plt_coding_clear)

static inline size_t
plt_coding_n_units (const PltCoding *coding)
{
  return coding->n_channels * coding->n_centres;
}

/* Returns: (transfer full): each channel's maximum less its minimum. */
double *plt_coding_ranges (const PltCoding *coding);

/* Between @n_rows of channels and as many of activities. NaN is encoded as NaN. */
void plt_coding_encode (const PltCoding *coding, const double *values, size_t n_rows,
                        double *activities);
void plt_coding_decode (const PltCoding *coding, const double *activities, size_t n_rows,
                        double *values);

/* The scaling as a line through the middle of each channel's range, which suits float32:
 * scaled = scaled_middle + (value - middle) gain, and value = middle + (scaled - scaled_middle)
 * span. A constant channel's gain and span are 0. */
typedef struct
{
  double scaled_middle;
  double *middles, *gains, *spans;
} PltScaling;

PltScaling plt_coding_scaling (const PltCoding *coding);
void plt_scaling_clear (PltScaling *scaling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltScaling, plt_scaling_clear)

/* Returns: (transfer full): for each unit, its channel's entry in @by_channel. */
double *plt_coding_spread (const PltCoding *coding, const double *by_channel);
