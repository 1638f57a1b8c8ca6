/* The first pass: each variable's row of the table, its traces and its autocorrelations, reported
 * as they are computed. */
#pragma once

#include "mcmc/study.h"

/* Fills study->summary, and study->findings as far as the summary decides them. */
bool plt_study_summary (PltStudy *study, GError **error);

/* Takes R-hat over all the kept draws, unweighted, with each chain halved at its own middle.
 * Returns: (transfer full): a summary for every variable, or NULL. */
double *plt_study_summarise_every_draw (PltStudy *study, GError **error);

/* Fills study->every_row, if the chains have weights or differ in length. */
bool plt_study_every_row (PltStudy *study, GError **error);
