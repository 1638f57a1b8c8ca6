/* What --where means for the analysis. The draws that meet a condition are a Markov chain of their
 * own, so they are judged as any chain is. But the burn-in is a fraction of the whole chain, and
 * the whole chains must agree too, or a cut could hide one that is astray. */
#pragma once

#include "mcmc/study.h"

/* Of the selected chains, leaves out those with no draw after the burn-in, and gives the notices.
 */
bool plt_draws_settle_cut (PltDraws *draws, const PltReading *reading, GError **error);

/* Returns: the fraction of the whole chains that holds @fraction of each cut one. */
double plt_draws_uncut_fraction (const PltDraws *draws, double fraction);

/* Sets study->doubt_of_cut, if there is a cut and a reason. */
bool plt_study_judge_cut (PltStudy *study, GError **error);
