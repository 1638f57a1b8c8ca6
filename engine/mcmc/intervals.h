/* Each variable's credible intervals, from all its draws, and its limits where it meets a bound. */
#pragma once

#include "mcmc/masses.h"
#include "mcmc/study.h"

/* Collective. Needs the summary, and reports PLT_MCMC_INTERVALS. */
bool plt_study_intervals (PltStudy *study, GError **error);

typedef struct
{
  double mass;
  PltIntervalKind kind;
  PltInterval ends; /* NaN if the variable has none. */
} PltCredibleInterval;

PltMasses plt_mcmc_masses (const PltRun *run);

/* Of the run's mass number @index. The ends are NaN in a run that has no intervals. */
PltCredibleInterval plt_mcmc_interval (const PltRun *run, size_t variable, size_t index);

/* As intervals.csv has it. */
const char *plt_interval_kind_key (PltIntervalKind kind);
