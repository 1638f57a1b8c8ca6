/* The parameters that steer the readers of sequences. */
#pragma once

#include "base/params.h"

typedef struct
{
  const char *sequence_column; /* NULL to look for one with a usual heading. */
  bool keeps_outliers;
  bool keeps_time;
} PltSequenceOptions;

/* The rows of a kind's table of parameters that say how sequences are read. */
#define PLT_SEQUENCES_PARAMS                                                                       \
  { .key = "sequence-column",                                                                      \
    .field = PLT_FIELD (PltSequenceOptions, sequence_column),                                      \
    .label = N_ ("Sequence column"),                                                               \
    .help = N_ ("The column that says which sequence a row belongs to"),                           \
    .type = PLT_PARAM_TEXT,                                                                        \
    .group = PLT_GROUP_READING,                                                                    \
    .automatic = N_ ("“sequence” or the like; without one, a file is one sequence") },             \
      { .key = "keep-outliers",                                                                    \
        .field = PLT_FIELD (PltSequenceOptions, keeps_outliers),                                   \
        .label = N_ ("Keep outliers"),                                                             \
        .help = N_ ("Takes a glitch, a leap far beyond its channel’s range, for data, not "      \
                    "for missing"),                                                                \
        .type = PLT_PARAM_SWITCH,                                                                  \
        .group = PLT_GROUP_READING,                                                                \
        .initial = "false" },                                                                      \
  {                                                                                                \
    .key = "keep-time", .field = PLT_FIELD (PltSequenceOptions, keeps_time),                       \
    .label = N_ ("Keep the time column"),                                                          \
    .help = N_ ("Takes a column of times or step numbers for a channel like any other"),           \
    .type = PLT_PARAM_SWITCH, .group = PLT_GROUP_READING, .initial = "false"                       \
  }
