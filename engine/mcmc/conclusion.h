/* What a run reports once its variables are judged: metrics, notices and the verdict. */
#pragma once

#include "mcmc/study.h"

void plt_study_conclude (const PltStudy *study);
