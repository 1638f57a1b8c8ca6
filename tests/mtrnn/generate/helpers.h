#pragma once

#include "mtrnn/generate/kind.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/network/activity.h"
#include "mtrnn/train/kind.h"
#include "mtrnn/train/results.h"
#include "support/test.h"

/* As plt_test_run(), and fails unless the run finishes. */
PltRun *run_well (const PltKind *kind, const char *path, const char *const *settings);

/* Fails unless the run is refused with @message in its verdict. */
void assert_refused (const PltKind *kind, const char *path, const char *const *settings,
                     const char *message);

/* Within @tolerance of the largest value. */
void assert_matrices_close (const PltMatrix *got, const PltMatrix *want, double tolerance);
void assert_notice (const PltRun *run, const char *part);
