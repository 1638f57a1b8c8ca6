/* What --reweight and --probability ask of the draws. */
#pragma once

#include "mcmc/study.h"

/* Evaluates both on the selected chains: gives those their new weights, and sets draws->pareto_k
 * and draws->truths. Collective among the reading's processes. */
bool plt_draws_take_questions (PltDraws *draws, const PltReading *reading, GError **error);

/* Reports PLT_MCMC_PROBABILITIES, and judges the new weights. */
bool plt_study_answer_questions (PltStudy *study, GError **error);
