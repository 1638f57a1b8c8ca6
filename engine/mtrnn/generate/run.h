/* The state of a run of `generate`. run.c computes it, and report.c scores and stores it. */
#pragma once

#include "mtrnn/generate/recognition.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/generate/setup.h"
#include "mtrnn/network/runner.h"

typedef struct
{
  const PltSetup *setup;
  PltRunner runner;
  PltGenerateOptions options;
  PltCoder *coder;             /* Or NULL. */
  PltSequences *encoded;       /* The targets with their frames' codes, or NULL. */
  const PltSequences *targets; /* With all the network's channels, or NULL. */

  PltSequences *inputs; /* As long as the results. A closed loop reads only their first steps. */
  PltMtrnn *network;    /* With the state of each result. */
  PltMatrix *distances; /* PLT_GENERATE_DISTANCES, or NULL. */
  PltMatrix *fits;      /* PLT_GENERATE_FITS, or NULL. */
  PltSequences *outputs;
  PltMatrix *context;
} PltGeneration;

bool plt_generate (PltJob *job, const PltSetup *setup, GError **error);

/* Gives the job what results.h lists. */
bool plt_generation_report (const PltGeneration *generation, GError **error);

bool plt_generate_write_results (const PltRun *run, const char *folder, GError **error);
