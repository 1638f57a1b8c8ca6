/* The first pass: each variable's row of the table, its traces and its autocorrelations, reported
 * as they are computed. */
#pragma once

#include "mcmc/study.h"

/* Fills study->summary, and study->findings as far as the summary decides them. */
bool plt_study_summary (PltStudy *study, GError **error);

/* Fills study->every_row, if the chains have weights or differ in length. */
bool plt_study_every_row (PltStudy *study, GError **error);
