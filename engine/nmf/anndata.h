/* The factors as an AnnData file, which has no X. */
#pragma once

#include "run/run.h"

/* Writes result.h5ad, if the run's input was AnnData. The run has factors at @rank. */
bool plt_nmf_write_anndata (const PltRun *run, size_t rank, const char *folder, GError **error);
