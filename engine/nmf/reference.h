/* Compares components with those of a reference file, such as a catalogue of signatures. */
#pragma once

#include "job/job.h"
#include "nmf/given.h"

/* Reports PLT_NMF_MATCH_COSINES and PLT_NMF_MATCH_SHARES. @w has a row for each of X and @rank
 * columns, which are reported in @order. */
void plt_nmf_report_matches (PltJob *job, const PltNmfReference *reference, const double *w,
                             size_t rank, const size_t *order);

typedef struct
{
  const char *name; /* NULL if the run has no reference, or nothing in it is like the component. */
  double cosine;
} PltNmfMatch;

PltNmfMatch plt_nmf_find_match (const PltRun *run, size_t rank, size_t k);

/* Returns: (transfer full): "SBS2 (55 %) + SBS13 (45 %)". The run has a reference. */
char *plt_nmf_describe_decomposition (const PltRun *run, size_t rank, size_t k);

/* Writes matches@suffix.csv, if the run has a reference. */
bool plt_nmf_write_matches (const PltRun *run, size_t rank, const char *folder, const char *suffix,
                            GError **error);
