/* What a run stores of its network's units, for the figures: their activities at each step, the
 * principal components of those, and the weights. */
#pragma once

#include "job/job.h"
#include "mtrnn/network/network.h"

/* Labelled with their sequences, from step 0 on: the scaled channels with the activities of the
 * fast and slow units, and two principal components of each of those two groups. A long run keeps
 * only its first steps. */
#define PLT_ACTIVITY_BY_STEP "activity"
#define PLT_ACTIVITY_COMPONENTS "components"

/* One row, with the components' columns: the share of its group's variance that each has. */
#define PLT_ACTIVITY_VARIANCE "explained_variance"

/* Row i has the weights to unit i. */
#define PLT_ACTIVITY_WEIGHTS "weights"

/* One row, with the columns of PltUnitColumn. */
#define PLT_ACTIVITY_UNITS "units"

typedef enum
{
  PLT_UNITS_IO,
  PLT_UNITS_FAST,
  PLT_UNITS_SLOW,
  PLT_UNITS_PER_CELL, /* A cell of the weights has the strongest of a square of this side. */
  PLT_N_UNIT_COLUMNS
} PltUnitColumn;

/* The most activities that a run keeps, of 8 bytes each. */
#define PLT_MAX_ACTIVITY_VALUES (4 << 20)

/* Gives the job every PLT_ACTIVITY_ matrix. @outputs and @context are from plt_mtrnn_roll_out(). */
void plt_report_activity (PltJob *job, const PltMtrnn *network, const PltSequences *outputs,
                          const PltMatrix *context);
