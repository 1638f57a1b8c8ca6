#include "runner.h"

#include "cpu/device.h"
#include "device/devices.h"
#include "test.h"

#include <stdio.h>

#define N_TEST_THREADS 3 /* Odd, so that work does not divide evenly. */

static PltDevice *current_device;
static int32_t n_reported, n_failed;

static void
report (const TTest *test, const char *place, int32_t index, const char *failure, const char *skip)
{
  printf ("%s %d - %s[%d]%s%s", failure != NULL ? "not ok" : "ok", ++n_reported, test->name, index,
          place != NULL ? " on " : "", place != NULL ? place : "");
  if (skip != NULL)
    printf (" # SKIP %s", skip);
  printf ("\n");
  if (failure != NULL)
    {
      g_autofree char *line = g_strdelimit (g_strdup (failure), "\n", ' ');

      printf ("# %s\n", line);
      n_failed++;
    }
  fflush (stdout);
}

static void
run_case (const TTest *test, const char *place, int32_t index)
{
  Suite *suite = suite_create ("plateau");
  TCase *group = tcase_create (test->name);
  g_autofree char *failure = NULL;

  tcase_add_loop_test (group, test, index, index + 1);
  suite_add_tcase (suite, group);

  SRunner *runner = srunner_create (suite);
  srunner_set_fork_status (runner, CK_NOFORK);
  plt_test_forget_scratch ();
  srunner_run_all (runner, CK_SILENT);

  g_autofree TestResult **results = srunner_results (runner);
  if (tr_rtype (results[0]) != CK_PASS)
    failure = g_strdup_printf ("%s:%d: %s", tr_lfile (results[0]), tr_lno (results[0]),
                               tr_msg (results[0]));
  report (test, place, index, failure, NULL);
  srunner_free (runner);
}

/* PLATEAU_TEST_ONLY picks the cases whose names, such as "sizes_match[3]", contain it. */
static void
run_cases (const TTest *test, const char *place, int32_t n_cases, const char *skip)
{
  const char *only = g_getenv ("PLATEAU_TEST_ONLY");

  for (int32_t i = 0; i < n_cases; i++)
    {
      g_autofree char *name = g_strdup_printf ("%s[%d]", test->name, i);

      if (only != NULL && strstr (name, only) == NULL)
        continue;
      if (skip != NULL)
        report (test, place, i, NULL, skip);
      else
        run_case (test, place, i);
    }
}

static bool
wants_gpu_alone (void)
{
  return g_strcmp0 (g_getenv ("PLATEAU_TEST_DEVICE"), "cuda") == 0;
}

void
plt_test_add_unless (const TTest *test, int32_t n_cases, const char *reason)
{
  if (!wants_gpu_alone ())
    run_cases (test, NULL, n_cases, reason);
}

void
plt_test_add (const TTest *test, int32_t n_cases)
{
  plt_test_add_unless (test, n_cases, NULL);
}

static bool
has_real_data (void)
{
  return g_file_test (plt_test_shared_path ("data"), G_FILE_TEST_IS_DIR);
}

void
plt_test_add_with_real_data (const TTest *test, int32_t n_cases)
{
  plt_test_add_unless (test, n_cases, has_real_data () ? NULL : "the real data is absent");
}

/* Takes @device, which is NULL if it is absent. */
static void
run_on (PltDevice *device, const char *place, const TTest *test, int32_t n_cases,
        const char *why_absent)
{
  current_device = device;
  run_cases (test, place, n_cases, device != NULL ? NULL : why_absent);
  g_clear_pointer (&current_device, plt_device_close);
}

void
plt_test_add_on_devices (const TTest *test, int32_t n_cases)
{
  static const char *const isa_names[] = { "baseline", "avx2", "avx512" };

  for (PltIsa isa = PLT_ISA_BASELINE; isa <= PLT_ISA_AVX512 && !wants_gpu_alone (); isa++)
    run_on (isa <= plt_cpu_best_isa () ? plt_cpu_open (isa, N_TEST_THREADS) : NULL, isa_names[isa],
            test, n_cases, "this processor lacks the instructions");
  plt_test_add_on_gpu (test, n_cases);
}

void
plt_test_add_on_gpu (const TTest *test, int32_t n_cases)
{
  g_autoptr (GError) error = NULL;
  PltDevice *gpu = plt_cuda_open (0, &error);

  if (gpu == NULL && wants_gpu_alone ())
    report (test, "cuda", 0, error->message, NULL);
  else
    run_on (gpu, "cuda", test, n_cases, error != NULL ? error->message : NULL);
}

PltDevice *
plt_test_device (void)
{
  ck_assert_ptr_nonnull (current_device);
  return current_device;
}

const char *
plt_test_device_key (void)
{
  return plt_test_device ()->id;
}

void
plt_test_add_for_jobs (const TTest *test, int32_t n_cases, bool needs_real_data)
{
  if (needs_real_data && !has_real_data ())
    {
      run_cases (test, NULL, n_cases, "the real data is absent");
      return;
    }
  if (!wants_gpu_alone ())
    run_on (plt_cpu_open (plt_cpu_best_isa (), N_TEST_THREADS), "cpu", test, n_cases, NULL);
  plt_test_add_on_gpu (test, n_cases);
}

int
main (void)
{
  plt_test_files_begin ();
  plt_test_register ();
  plt_test_files_end ();
  printf ("1..%d\n", n_reported);
  return n_failed > 0;
}
