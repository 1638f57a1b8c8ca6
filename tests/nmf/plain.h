/* NMF in plain loops, straight from docs/nmf.md. It shares no code with the kernels. */
#pragma once

#include "backend-nmf.h"

/* Each works on the factors in @problem. */
PltNmfScore plain_nmf_score (const PltNmfProblem *problem);

/* Gives the next values of row @index of W, or of column @index of H. */
void plain_nmf_step (const PltNmfProblem *problem, PltNmfSide side, size_t index, double *next);

/* @w and @h are the problem's own arrays, which are overwritten. */
void plain_nmf_iterate (const PltNmfProblem *problem, double *w, double *h);
