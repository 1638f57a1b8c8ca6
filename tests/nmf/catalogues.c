/* Refitting to a catalogue and matching with one, on cohorts whose signatures are known. */
#include "nmf/jobs.h"
#include "nmf/labels.h"
#include "nmf/nnls.h"
#include "nmf/poisson.h"
#include "queue/queue.h"

#define N_CLASSES 96
#define N_SIGNATURES 80
#define N_IN_COHORT 10 /* The first of the catalogue. */

#define SELECT(w) "init-w", (w), "fix-w", "true", "select", "true"

static double
uniform (uint64_t seed, uint64_t index)
{
  return plt_random_uniform ((PltRandom){ seed, PLT_RANDOM_TEST }, index);
}

static PltMatrix *
make_table (const char *noun, size_t n_columns)
{
  g_auto (GStrv) names = plt_nmf_make_up_labels (noun, n_columns);
  g_auto (GStrv) labels = plt_nmf_make_up_labels ("class", N_CLASSES);
  PltMatrix *table = plt_matrix_new (n_columns, (const char *const *) names, "class");

  for (size_t i = 0; i < N_CLASSES; i++)
    memset (plt_matrix_add_row (table, labels[i]), 0, n_columns * sizeof (double));
  return table;
}

/* Most are peaked. Every tenth is flat, and so like the other flat ones. */
static PltMatrix *
plant_catalogue (void)
{
  PltMatrix *w = make_table ("signature", N_SIGNATURES);

  for (size_t k = 0; k < N_SIGNATURES; k++)
    {
      double sum = 0;

      for (size_t i = k; i < N_CLASSES * N_SIGNATURES; i += N_SIGNATURES)
        sum += w->values[i] = k % 10 == 0 ? 0.3 + uniform (1, i) : pow (uniform (1, i), 10);
      for (size_t i = k; i < N_CLASSES * N_SIGNATURES; i += N_SIGNATURES)
        w->values[i] /= sum;
    }
  return w;
}

/* Of signature @k in sample @j. The samples' sizes span a factor of 30. */
static double
true_amount (size_t k, size_t j)
{
  const bool is_present = k == 0 || (k < N_IN_COHORT && uniform (2, j * N_SIGNATURES + k) < 0.35);

  return is_present ? 200 * pow (30, uniform (3, j)) * (0.1 + uniform (4, j * N_SIGNATURES + k))
                    : 0;
}

typedef struct
{
  const char *x, *w;
} Cohort;

static Cohort
plant_cohort (size_t n_samples)
{
  g_autoptr (PltMatrix) w = plant_catalogue (), x = make_table ("tumour", n_samples);
  uint64_t index = 0;

  for (size_t j = 0; j < n_samples; j++)
    for (size_t i = 0; i < N_CLASSES; i++)
      {
        double mean = 0;

        for (size_t k = 0; k < N_IN_COHORT; k++)
          mean += plt_matrix_row (w, i)[k] * true_amount (k, j);
        x->values[i * n_samples + j] =
            plt_draw_poisson ((PltRandom){ 5, PLT_RANDOM_TEST }, &index, mean);
      }
  return (Cohort){ write_table ("x.csv", x), write_table ("w.csv", w) };
}

static const double poisson_means[] = { 0.4, 9.9, 10, 47.5, 3000 };

/* The distribution function is within Kolmogorov's bound for a chance of 0.1 %. */
START_TEST (resampled_counts_are_poisson)
{
  const double mean = poisson_means[_i], n = 50000;
  g_autofree double *tally = g_new0 (double, 4000);
  uint64_t index = 0;
  double gap = 0;

  for (int32_t i = 0; i < n; i++)
    tally[(size_t) plt_draw_poisson ((PltRandom){ 1, PLT_RANDOM_TEST }, &index, mean)]++;
  for (int32_t count = 0; count < 4000; count++)
    {
      gap += tally[count] / n - exp (count * log (mean) - mean - lgamma (count + 1));
      ck_assert_double_lt (fabs (gap), 1.95 / sqrt (n));
    }
}
END_TEST

/* Karush, Kuhn and Tucker's conditions. There are more unknowns than equations, two are the same,
 * and the second case starts with all of them in use. */
START_TEST (least_squares_are_optimal)
{
  enum
  {
    M = 12,
    N = 20
  };
  double gram[N * N] = { 0 }, b[N] = { 0 }, x[N];
  PltNnls *nnls = plt_nnls_new (N);

  for (size_t k = 0; k < N; k++)
    {
      x[k] = _i;
      for (size_t i = 0; i < M; i++)
        {
          b[k] += uniform (1, k % (N - 1) * M + i) * uniform (2, i);
          for (size_t c = 0; c < N; c++)
            gram[k * N + c] += uniform (1, k % (N - 1) * M + i) * uniform (1, c % (N - 1) * M + i);
        }
    }
  plt_nnls_solve (nnls, gram, b, N, x);
  plt_nnls_free (nnls);
  for (size_t k = 0; k < N; k++)
    {
      double gradient = b[k];

      for (size_t c = 0; c < N; c++)
        gradient -= gram[k * N + c] * x[c];
      ck_assert_double_ge (x[k], 0);
      ck_assert_double_lt (x[k] > 0 ? fabs (gradient) : gradient, 1e-7);
    }
}
END_TEST

START_TEST (a_planted_cohort_gets_its_own_signatures)
{
  const size_t n = 60;
  const Cohort cohort = plant_cohort (n);
  g_autoptr (PltRun) run = finish_nmf (cohort.x, PLT_LIST (SELECT (cohort.w)));
  const double *h = chosen (run, PLT_NMF_FACTOR_H)->values;
  const double *low = chosen (run, "H_low")->values, *high = chosen (run, "H_high")->values;
  double false_share = 0, n_large = 0, n_recalled = 0, n_used = 0, n_right = 0, n_true = 0;
  double n_covered = 0, widths = 0;

  for (size_t j = 0; j < n; j++)
    {
      double total = 0;

      for (size_t k = 0; k < N_SIGNATURES; k++)
        total += true_amount (k, j);
      for (size_t k = 0, i = j; k < N_SIGNATURES; k++, i += n)
        {
          const double truth = true_amount (k, j);

          false_share += truth == 0 ? h[i] / total / (double) n : 0;
          n_large += truth > 0.05 * total;
          n_recalled += truth > 0.05 * total && h[i] > 0;
          n_used += h[i] > 0;
          n_right += h[i] > 0 && truth > 0;
          n_true += truth > 0;
          n_covered += truth > 0 && low[i] <= truth && truth <= high[i];
          widths += truth > 0 ? (high[i] - low[i]) / total : 0;
        }

      /* That of a flat sample with its own mean is about the root of N / (N + 96). */
      ck_assert_double_gt (chosen (run, PLT_NMF_COSINES)->values[j],
                           sqrt (total / (total + 2 * N_CLASSES)));
    }
  ck_assert_double_lt (false_share, 0.03);
  ck_assert_double_gt (n_recalled / n_large, 0.92);
  ck_assert_double_gt (n_right / n_used, 0.88);
  ck_assert_double_gt (n_covered / n_true, 0.85);
  ck_assert_double_lt (widths / n_true, 0.15);
  plt_test_export (run, "all");
}
END_TEST

/* The samples are 1,000 P; 400 P + 600 Q, less a missing entry; and nothing. R is a copy of Q. */
START_TEST (exact_mixtures_come_back_exactly)
{
  const char *w = plt_test_write ("w.csv", "id,P,Q,R,S,Z\na,6,0,0,1,0\nb,3,1,1,1,0\nc,1,2,2,1,0\n"
                                           "d,0,7,7,1,0\ne,0,0,0,1,0\n");
  const char *x = plt_test_write ("x.csv", "id,s,t,u\na,600,240,0\nb,300,NA,0\nc,100,160,0\n"
                                           "d,0,420,0\ne,0,0,0\n");
  g_autoptr (PltRun) run = finish_nmf (x, PLT_LIST (SELECT (w)));
  const double *h = chosen (run, PLT_NMF_FACTOR_H)->values;
  g_autofree char *fit = read_result (run, "fit.csv");

  plt_assert_close ("P", h, (double[]){ 1000, 400, 0 }, 3, 1e-6);
  ck_assert_double_eq_tol (h[4] + h[7], 600, 1e-3);
  ck_assert (h[4] == 0 || h[7] == 0);
  ck_assert (h[3] == 0 && h[6] == 0 && h[9] == 0 && h[10] == 0);
  ck_assert_double_eq_tol (chosen (run, PLT_NMF_COSINES)->values[1], 1, 1e-9);
  ck_assert (g_str_has_prefix (fit, "sample,cosine\ns,"));

  /* A Poisson total of 1,000 has limits of 938 and 1,062. */
  ck_assert_double_eq_tol (chosen (run, "H_low")->values[0], 938, 20);
  ck_assert_double_eq_tol (chosen (run, "H_high")->values[0], 1062, 20);
}
END_TEST

typedef struct
{
  PltQueue *queue;
  PltRun *run;
  bool stops;
} Watch;

static void
watch_update (const PltUpdate *update, void *data)
{
  const Watch *watch = data;

  plt_run_apply (watch->run, update);
  if (watch->stops && update->record->device != NULL)
    plt_queue_stop (watch->queue, update->record->id);
}

START_TEST (a_stopped_refit_resumes_to_the_bits_of_other_threads)
{
  const Cohort cohort = plant_cohort (64);
  g_autoptr (PltRun) whole = finish_nmf (cohort.x, PLT_LIST (SELECT (cohort.w), "threads", "3"));
  g_autoptr (PltParams) params = plt_params_copy_given (whole->record->params);
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("resumed.db"), NULL);
  Watch watch = { .stops = true };
  g_autoptr (PltQueue) queue = watch.queue = plt_queue_new (history, watch_update, &watch);

  plt_params_set (params, "threads", "1", NULL);

  g_autoptr (PltRun) run = watch.run = plt_queue_add (queue, params, PLT_LIST (cohort.x), NULL);
  while (!plt_status_is_over (run->record->status))
    g_main_context_iteration (NULL, true);
  ck_assert_int_eq (run->record->status, PLT_STATUS_STOPPED);
  ck_assert_ptr_null (plt_nmf_result (run, "H_low", N_SIGNATURES));

  watch.stops = false;
  ck_assert (plt_queue_resume (queue, run->record, run->record->params, NULL));
  while (run->record->status != PLT_STATUS_FINISHED && run->record->status != PLT_STATUS_FAILED)
    g_main_context_iteration (NULL, true);
  for (const char *const *name = PLT_LIST ("H", "H_low", "H_high"); *name != NULL; name++)
    assert_same_matrix (chosen (run, *name), chosen (whole, *name), 0);
}
END_TEST

/* On rows b, c and d, the samples are 40 P and 20 P + 30 Q. A sparse X has the same numbers. */
START_TEST (a_fixed_w_is_fitted_on_the_shared_rows)
{
  g_autoptr (GString) text = g_string_new ("gene,s,t\nb,30,15\na,999,5\nc,10,15\nd,0,20\n");

  for (int32_t i = 0; i < (_i ? 10000 : 0); i++)
    g_string_append_printf (text, "more%d,0,0\n", i);

  g_autoptr (PltRun) run = finish_nmf (
      plt_test_write ("x.csv", text->str),
      PLT_LIST ("init-w", plt_test_write ("w.csv", "gene,P,Q\nd,0,2\nz,50,50\nb,3,0\nc,1,1\n"),
                "fix-w", "true", "precision", "float64"));
  g_autofree char *notices = join_notices (run);

  plt_assert_close ("H", chosen (run, PLT_NMF_FACTOR_H)->values, (double[]){ 40, 20, 0, 30 }, 4,
                    1e-4);
  ck_assert_str_eq (plt_matrix_label (chosen (run, PLT_NMF_FACTOR_W), 1), "c");
  plt_assert_contains (notices, "on the 3 rows that both have. Only the data has “a”");
  plt_assert_contains (notices, "Only w.csv has “z”.");
}
END_TEST

/* P is twice U, and Q is three parts of V to two of W. The reference has no row x. */
START_TEST (components_are_matched_and_decomposed)
{
  const char *w = plt_test_write ("w.csv", "id,P,Q\na,6,0\nb,2,0\nx,1,0\nc,0,3\nd,0,2\n");
  const char *known = plt_test_write ("known.csv", "id,W,=U,V,Z\nd,1,0,0,0\nc,0,0,5,0\nb,0,1,0,0\n"
                                                   "a,0,3,0,0\n");
  g_autoptr (PltRun) run =
      finish_nmf (w, PLT_LIST ("init-w", w, "fix-w", "true", "reference", known));
  g_autofree char *matches = read_result (run, "matches.csv");

  plt_assert_close ("cosines", chosen (run, PLT_NMF_MATCH_COSINES)->values,
                    (double[]){ 0, 1, 0, 0, 2 / sqrt (13), 0, 3 / sqrt (13), 0 }, 8, 1e-6);
  ck_assert (g_str_has_prefix (matches, "component,match,cosine,decomposition\nP,'=U,"));
  plt_assert_contains (matches, "\nQ,V,0.83205");
  plt_assert_contains (matches, ",V (60 %) + W (40 %)\n");
}
END_TEST

#define CLASSES "id,s,t\nA[C>A]A,1,2\nA[C>A]C,3,4\nA[C>A]G,5,1\n"

static const struct
{
  const char *x, *key, *file, *selects, *reason;
} misfits[] = {
  { CLASSES, "reference", "id,U\nAC>TG,1\n", "false", "Only f.csv has “AC>TG”." },
  { CLASSES, "init-w", "id,U\nACA>AAA,1\nACC>AAC,1\nACG>ATG,1\n", "true",
    "Only the data has “A[C>A]G”. Only f.csv has “ACG>ATG”." },
  { "id,s\na,1\nb,2\nc,3\n", "reference", "id,U\na,1\ny,1\nz,1\n", "false", "“b”, “c”" },
  { "id,s\na,1\nb,2\nc,3\n", "reference", "id,U\na,1\nb,1\na,2\n", "false",
    "several are called “a”" },
  { "id,s\na,0.5\nb,0.5\n", "init-w", "id,U\na,1\nb,1\n", "true", "Give the raw counts." },
};

START_TEST (files_that_do_not_fit_are_refused)
{
  g_autoptr (PltRun) run =
      run_nmf (plt_test_write ("x.csv", misfits[_i].x),
               PLT_LIST (misfits[_i].key, plt_test_write ("f.csv", misfits[_i].file), "rank", "1",
                         "fix-w", misfits[_i].selects, "select", misfits[_i].selects));

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, misfits[_i].reason);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (resampled_counts_are_poisson, N_CASES (poisson_means));
  plt_test_add (least_squares_are_optimal, 2);
  plt_test_add (a_planted_cohort_gets_its_own_signatures, 1);
  plt_test_add (exact_mixtures_come_back_exactly, 1);
  plt_test_add (a_stopped_refit_resumes_to_the_bits_of_other_threads, 1);
  plt_test_add (a_fixed_w_is_fitted_on_the_shared_rows, 2);
  plt_test_add (components_are_matched_and_decomposed, 1);
  plt_test_add (files_that_do_not_fit_are_refused, N_CASES (misfits));
}
