/* What every Check suite shares. A suite defines plt_test_register(); the runner supplies main(),
 * runs everything in one process (CUDA does not survive a fork) and reports in TAP. */
#pragma once

#include "backend.h"
#include "run/run.h"

#include <check.h>
#include <json-glib/json-glib.h>

void plt_test_register (void);

/* Each runs @test with _i from 0 to @n_cases - 1. */
void plt_test_add (const TTest *test, int32_t n_cases);

/* On each instruction set of the CPU and on the GPU; skipped on those that are absent. Setting
 * PLATEAU_TEST_DEVICE to "cuda" leaves out the rest and makes a missing GPU a failure. */
void plt_test_add_on_devices (const TTest *test, int32_t n_cases);
void plt_test_add_on_gpu (const TTest *test, int32_t n_cases);

/* Skipped if there is a @reason. */
void plt_test_add_unless (const TTest *test, int32_t n_cases, const char *reason);

/* Skipped unless the folder of real files is there. */
void plt_test_add_with_real_data (const TTest *test, int32_t n_cases);

/* For whole jobs, which pick their own instruction set: once on the CPU and once on the GPU. */
void plt_test_add_for_jobs (const TTest *test, int32_t n_cases, bool needs_real_data);

/* The device of the running test, and the value of --device that names it. */
PltDevice *plt_test_device (void);
const char *plt_test_device_key (void);

/* Paths, which last until the program ends: under tests/, under the folder of real files
 * ($PLATEAU_SHARED, or else ../shared), and in an empty folder of the running test's own. */
const char *plt_test_path (const char *format, ...) G_GNUC_PRINTF (1, 2);
const char *plt_test_shared_path (const char *format, ...) G_GNUC_PRINTF (1, 2);
const char *plt_test_scratch_path (const char *name);

/* Writes a scratch file and returns its path. */
const char *plt_test_write (const char *name, const char *contents);

/* An .npy file of little-endian float64 in C order. */
typedef struct
{
  size_t n_dimensions, shape[4], n_values;
  double *values;
} PltTestArray;

/* Each reads from the reference case in tests/reference/@folder. The result lasts until the program
 * ends. */
const PltTestArray *plt_test_array (const char *folder, const char *name);
JsonObject *plt_test_case (const char *folder);

/* Fails unless every entry is within both of these bounds. NaN and infinity fail on either side.
 *
 *   tolerance * max|want|
 *   sqrt (tolerance) * max (|want|, the lower quartile of the |want| that are not 0)
 *
 * The second holds small entries to half as many digits. Its floor allows for sums that cancel. */
void plt_assert_close (const char *what, const double *got, const double *want, size_t n,
                       double tolerance);

/* As plt_assert_close(), but the second bound is at least @noise, below which the entries are known
 * to be rounding or underflow. */
void plt_assert_close_above (const char *what, const double *got, const double *want, size_t n,
                             double tolerance, double noise);

/* Returns: how many leading entries plt_assert_close_above() accepts. */
size_t plt_count_close (const double *got, const double *want, size_t n, double tolerance,
                        double noise);

/* Fails with the error's message, if there is one. */
void plt_assert_no_error (const GError *error);

/* Fails unless @message, with its parameters written as flags, has @part in it. */
void plt_assert_contains (const char *message, const char *part);

/* Takes a run through the queue and a scratch history, as the programs do. @settings is key, value,
 * ..., NULL. A refused file gives a failed run, whose verdict is the message. */
PltRun *plt_test_run (const PltKind *kind, const char *const *paths, const char *const *settings);

/* Writes the run's results, and its figures as SVG, into a scratch folder. Fails if a result has a
 * name that its kind has not declared. */
void plt_test_export (const PltRun *run, const char *folder);

#define PLT_LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })
