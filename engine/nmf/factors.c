#include "nmf/factors.h"

#include "cpu/device.h"
#include "nmf/reference.h"
#include "nmf/results.h"

/* A component that carries less of the fit than this is dead: multiplicative steps shrink an entry
 * for ever without reaching 0. */
#define LEAST_SHARE 1e-12

/* Multiplies each column of @w and each row of @h by its own scale. Either may be NULL. */
static void
scale_components (const PltNmfFit *fit, double *w, double *h, const double *w_scales,
                  const double *h_scales)
{
  for (size_t i = 0; w != NULL && i < fit->split.n_rows; i++)
    for (size_t k = 0; k < fit->rank; k++)
      w[i * fit->rank + k] *= w_scales[k];
  for (size_t k = 0; h != NULL && k < fit->rank; k++)
    for (size_t j = 0; j < fit->x.n_columns; j++)
      h[k * fit->x.n_columns + j] *= h_scales[k];
}

static double
weigh_component (const PltNmfFit *fit, size_t k)
{
  return plt_sum_in_order (fit->h + k * fit->x.n_columns, fit->x.n_columns);
}

size_t
plt_nmf_normalise (PltNmfFit *fit)
{
  const bool is_fixed = fit->options->fixes_w;
  g_autofree double *sums = g_new0 (double, fit->rank);
  g_autofree double *w_scales = g_new0 (double, fit->rank), *h_scales = g_new0 (double, fit->rank);
  size_t n_dead = 0;

  for (size_t i = 0; i < fit->split.n_rows; i++)
    for (size_t k = 0; k < fit->rank; k++)
      sums[k] += fit->w[i * fit->rank + k];
  for (size_t k = 0; k < fit->rank; k++)
    {
      const bool is_dead = sums[k] * weigh_component (fit, k) <= LEAST_SHARE * fit->census.sum;

      w_scales[k] = !is_dead || (is_fixed && sums[k] > 0) ? 1 / sums[k] : 0;
      h_scales[k] = is_dead ? 0 : sums[k];
      n_dead += is_dead;
    }
  scale_components (fit, fit->w, fit->h, w_scales, h_scales);
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS; bound++)
    scale_components (fit, fit->w_bounds[bound], fit->h_bounds[bound], w_scales, h_scales);
  return n_dead;
}

/* How components are presented. */
typedef struct
{
  const PltNmfFit *fit;
  const PltArray *labels;
  size_t *order;
  const char *const *names;
} Layout;

static PltMatrix *
label_w (const Layout *layout, const double *w)
{
  const PltNmfFit *fit = layout->fit;
  PltMatrix *matrix = plt_matrix_new (fit->rank, layout->names, layout->labels->row_heading);

  for (size_t i = 0; i < fit->split.n_rows; i++)
    {
      double *row = plt_matrix_add_row (matrix, layout->labels->row_labels[i]);

      for (size_t k = 0; k < fit->rank; k++)
        row[k] = w[i * fit->rank + layout->order[k]];
    }
  return matrix;
}

static void
report_w (const Layout *layout, const char *name, const double *w)
{
  plt_nmf_add_result (layout->fit->job, name, layout->fit->rank, label_w (layout, w),
                      PLT_ROWS_REPLACE);
}

static void
report_h (const Layout *layout, const char *name, const double *h)
{
  const PltNmfFit *fit = layout->fit;
  const size_t n = fit->x.n_columns;
  PltMatrix *matrix =
      plt_matrix_new (n, (const char *const *) layout->labels->column_labels, "component");

  for (size_t k = 0; k < fit->rank; k++)
    memcpy (plt_matrix_add_row (matrix, layout->names[k]), h + layout->order[k] * n,
            n * sizeof (double));
  plt_nmf_add_result (fit->job, name, fit->rank, matrix, PLT_ROWS_REPLACE);
}

static void
report_totals (const Layout *layout, const double *weights)
{
  const PltNmfFit *fit = layout->fit;
  PltMatrix *matrix = plt_matrix_new (1, (const char *const[]){ "total" }, NULL);

  for (size_t k = 0; k < fit->rank; k++)
    *plt_matrix_add_row (matrix, NULL) = weights[layout->order[k]];
  plt_nmf_add_result (fit->job, PLT_NMF_TOTALS, fit->rank, matrix, PLT_ROWS_REPLACE);
}

static int
compare_weights (const void *a, const void *b, void *data)
{
  const double *weights = data;
  const double first = weights[*(const size_t *) a], second = weights[*(const size_t *) b];

  return (first < second) - (first > second);
}

void
plt_nmf_report_factors (const PltNmfFit *fit, const PltNmfData *data, PltMatrix **w)
{
  const bool is_fixed = fit->options->fixes_w;
  g_autofree size_t *order = g_new (size_t, fit->rank);
  g_autofree double *weights = g_new (double, fit->rank);
  g_auto (GStrv) names = g_new0 (char *, fit->rank + 1);
  const Layout layout = { fit, data->array, order, (const char *const *) names };

  for (size_t k = 0; k < fit->rank; k++)
    {
      order[k] = k;
      weights[k] = weigh_component (fit, k);
      names[k] = is_fixed && data->given.names != NULL ? g_strdup (data->given.names[k])
                                                       : g_strdup_printf ("C%zu", k + 1);
    }
  if (!is_fixed)
    g_qsort_with_data (order, (int) fit->rank, sizeof *order, compare_weights, weights);

  if (w != NULL)
    *w = label_w (&layout, fit->w);
  report_w (&layout, PLT_NMF_FACTOR_W, fit->w);
  report_h (&layout, PLT_NMF_FACTOR_H, fit->h);
  report_totals (&layout, weights);
  if (data->given.reference.w != NULL)
    plt_nmf_report_matches (fit->job, &data->given.reference, fit->w, fit->rank, order);
  for (PltNmfBound bound = 0; bound < PLT_NMF_N_BOUNDS && fit->h_bounds[bound] != NULL; bound++)
    {
      if (fit->w_bounds[bound] != NULL)
        report_w (&layout, plt_nmf_w_bound_names[bound], fit->w_bounds[bound]);
      report_h (&layout, plt_nmf_h_bound_names[bound], fit->h_bounds[bound]);
    }
}
