/* What a run keeps so that any variable or pair can be plotted without the files. Whole traces need
 * only the weights and the places of the divergences. Otherwise there is a sample: the same evenly
 * spaced kept draws of every variable. Weighted draws are spaced by weight, so that those of the
 * sample all count alike.
 *
 * PLT_MCMC_SAMPLE has a record for each variable: the range of its histograms, as a PltInterval,
 * and for each row of PLT_MCMC_SAMPLED the place in that range, as a uint16_t. That keeps four
 * times the draws that doubles would, and leaves each in its bin. */
#pragma once

#include "mcmc/study.h"

/* Collective. Needs the summary. */
bool plt_study_sample (PltStudy *study, GError **error);

/* The most that plt_study_sample() reports, but for the divergences. */
size_t plt_study_count_sample_bytes (const PltStudy *study);

/* Returns: how far apart the values that the variable's sample can hold are. */
double plt_sample_step (const PltRun *run, size_t variable);

/* Fills @values, one for each row of PLT_MCMC_SAMPLED, and @range. A draw outside the range reads
 * as an infinity. Returns: false if the run has no sample. */
bool plt_sample_read (const PltRun *run, size_t variable, double *values, PltInterval *range);
