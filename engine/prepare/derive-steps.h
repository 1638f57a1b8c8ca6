/* Applies --derive and --where to sequences. An expression may also use columns that are not
 * channels, such as the time. Where steps are cut out of a sequence, a new one begins, so that the
 * two sides are never spliced into a jump that was not recorded. */
#pragma once

#include "io/formats/load.h"
#include "io/sequences/sequences.h"
#include "prepare/row-rules.h"

typedef struct
{
  const char *const *paths;
  const char *const *channels; /* That a trained network takes; or NULL. */
  size_t min_steps;
  bool has_frames;
  PltRowRuleOptions rules;
  PltBeforeResampling before_resampling;
} PltStepRequest;

/* As plt_sequences_load_channels(), with the derived channels after those of the files, and only
 * the steps that meet the conditions. */
PltSequences *plt_sequences_load_by_rules (const PltStepRequest *request, const PltReading *reading,
                                           GError **error);
