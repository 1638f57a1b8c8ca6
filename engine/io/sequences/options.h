/* The parameters that steer the readers of sequences. */
#pragma once

#include "io/containers/chosen-array.h"
#include "io/roles/options.h"

typedef struct
{
  bool keeps_outliers;
  double interval; /* To resample at; NaN to take the steps as they are. */
} PltSequenceOptions;

/* The rows of a kind's table of parameters that say how sequences are read. */
#define PLT_SEQUENCES_PARAMS                                                                       \
  PLT_COLUMN_PARAM ("sequence-column", groups, N_ ("Sequence column"),                             \
                    N_ ("The columns that say which sequence a row belongs to, or none"),          \
                    N_ ("“sequence” or the like; without one, a file is one sequence")),           \
      PLT_COLUMN_PARAM (                                                                           \
          "time-column", order, N_ ("Time column"),                                                \
          N_ ("The column that gives the order and the spacing of the steps, or none"),            \
          N_ ("“time”, or one that counts")),                                                      \
      { .key = "resample",                                                                         \
        .field = PLT_FIELD (PltSequenceOptions, interval),                                         \
        .label = N_ ("Resample"),                                                                  \
        .help = N_ ("Interpolates to even steps of this length, in the units of the time column"), \
        .type = PLT_PARAM_REAL,                                                                    \
        .group = PLT_GROUP_READING,                                                                \
        .automatic = N_ ("the rows are the steps"),                                                \
        .max = G_MAXFLOAT,                                                                         \
        .above_min = true },                                                                       \
      { .key = "keep-outliers",                                                                    \
        .field = PLT_FIELD (PltSequenceOptions, keeps_outliers),                                   \
        .label = N_ ("Keep outliers"),                                                             \
        .help = N_ ("Takes a glitch, a leap far beyond its channel’s range, for data, not "      \
                    "for missing"),                                                                \
        .type = PLT_PARAM_SWITCH,                                                                  \
        .group = PLT_GROUP_READING,                                                                \
        .initial = "false" },                                                                      \
  {                                                                                                \
    .key = "keep-time", .field = PLT_FIELD (PltColumnOptions, keeps_order),                        \
    .label = N_ ("Keep the time column"),                                                          \
    .help = N_ ("Takes a column of times or step numbers for a channel like any other"),           \
    .type = PLT_PARAM_SWITCH, .group = PLT_GROUP_READING, .initial = "false"                       \
  }
