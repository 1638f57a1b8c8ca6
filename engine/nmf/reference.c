#include "nmf/reference.h"

#include "cpu/device.h"

#include "nmf/nnls.h"
#include "nmf/results.h"
#include "nmf/text-tables.h"

#include <cblas.h>

/* A decomposition grows while it has too few parts, is not good enough, and the next part gains. */
#define MAX_PARTS 4
#define GOOD_COSINE 0.95
#define LEAST_GAIN 0.01

/* The reference's components at length 1, over the rows that it shares with X. */
typedef struct
{
  size_t n;
  double *gram; /* Their cosines with each other. */
  double *sums;
  PltNnls *nnls;
} Basis;

typedef struct
{
  size_t n_parts, parts[MAX_PARTS];
  double amounts[MAX_PARTS];
  double cosine;
} Decomposition;

/* Gives @from, with one more part, its least squares. */
static Decomposition
extend (const Basis *basis, const double *cosines, Decomposition from, size_t part)
{
  double gram[MAX_PARTS * MAX_PARTS], b[MAX_PARTS], explained = 0;
  const size_t n = ++from.n_parts;

  from.parts[n - 1] = part;
  for (size_t a = 0; a < n; a++)
    {
      b[a] = cosines[from.parts[a]];
      for (size_t c = 0; c < n; c++)
        gram[a * n + c] = basis->gram[from.parts[a] * basis->n + from.parts[c]];
    }
  plt_nnls_solve (basis->nnls, gram, b, n, from.amounts);
  for (size_t a = 0; a < n; a++)
    explained += from.amounts[a] * b[a];
  from.cosine = sqrt (explained);
  return from;
}

/* Gives the @shares of the reference's components in one that has these @cosines with them. */
static void
decompose (const Basis *basis, const double *cosines, double *shares)
{
  Decomposition found = { 0 };
  double total = 0;

  while (found.n_parts < MAX_PARTS && found.cosine < GOOD_COSINE)
    {
      Decomposition best = found;

      for (size_t part = 0; part < basis->n; part++)
        {
          const Decomposition tried = extend (basis, cosines, found, part);

          if (tried.cosine > best.cosine)
            best = tried;
        }
      if (best.cosine < found.cosine + LEAST_GAIN)
        break;
      found = best;
    }
  memset (shares, 0, basis->n * sizeof (double));
  for (size_t a = 0; a < found.n_parts; a++)
    total += found.amounts[a] * basis->sums[found.parts[a]];
  for (size_t a = 0; a < found.n_parts; a++)
    shares[found.parts[a]] += found.amounts[a] * basis->sums[found.parts[a]] / total;
}

/* Returns: (transfer full): a row of length 1, or of zeros, for each of the @n columns of @factor,
 * with its entries at @rows, or at all if that is NULL. */
static double *
take_unit_columns (const double *factor, size_t n, const size_t *rows, size_t n_rows)
{
  double *units = g_new (double, n *n_rows);

  for (size_t k = 0; k < n; k++)
    {
      double *unit = units + k * n_rows;

      for (size_t i = 0; i < n_rows; i++)
        unit[i] = factor[(rows != NULL ? rows[i] : i) * n + k];

      const double length = cblas_dnrm2 ((blasint) n_rows, unit, 1);
      for (size_t i = 0; length > 0 && i < n_rows; i++)
        unit[i] /= length;
    }
  return units;
}

/* Gives the @cosines of @unit with each of the @n @units, all @n_rows long. */
static void
find_cosines (const double *unit, const double *units, size_t n, size_t n_rows, double *cosines)
{
  for (size_t r = 0; r < n; r++)
    cosines[r] = fmin (cblas_ddot ((blasint) n_rows, unit, 1, units + r * n_rows, 1), 1);
}

void
plt_nmf_report_matches (PltJob *job, const PltNmfReference *reference, const double *w, size_t rank,
                        const size_t *order)
{
  const size_t n = reference->n_components, m = reference->n_rows;
  g_autofree double *known = take_unit_columns (reference->w, n, NULL, m);
  g_autofree double *found = take_unit_columns (w, rank, reference->rows, m);
  g_autofree double *gram = g_new (double, n *n), *sums = g_new (double, n);
  const Basis basis = { n, gram, sums, plt_nnls_new (MAX_PARTS) };
  PltMatrix *cosines = plt_matrix_new (n, (const char *const *) reference->names, NULL);
  PltMatrix *shares = plt_matrix_new_like (cosines);

  for (size_t r = 0; r < n; r++)
    {
      find_cosines (known + r * m, known, n, m, gram + r * n);
      sums[r] = plt_sum_in_order (known + r * m, m);
    }
  for (size_t k = 0; k < rank; k++)
    {
      double *row = plt_matrix_add_row (cosines, NULL);

      find_cosines (found + order[k] * m, known, n, m, row);
      decompose (&basis, row, plt_matrix_add_row (shares, NULL));
    }
  plt_nnls_free (basis.nnls);
  plt_nmf_add_result (job, PLT_NMF_MATCH_COSINES, rank, cosines, PLT_ROWS_REPLACE);
  plt_nmf_add_result (job, PLT_NMF_MATCH_SHARES, rank, shares, PLT_ROWS_REPLACE);
}

static size_t
find_largest (const double *values, size_t n)
{
  size_t largest = 0;

  for (size_t i = 1; i < n; i++)
    if (values[i] > values[largest])
      largest = i;
  return largest;
}

PltNmfMatch
plt_nmf_find_match (const PltRun *run, size_t rank, size_t k)
{
  const PltMatrix *cosines = plt_nmf_result (run, PLT_NMF_MATCH_COSINES, rank);
  if (cosines == NULL)
    return (PltNmfMatch){ NULL, NAN };

  const double *row = plt_matrix_row (cosines, k);
  const size_t best = find_largest (row, cosines->n_columns);
  return row[best] > 0 ? (PltNmfMatch){ cosines->column_names[best], row[best] }
                       : (PltNmfMatch){ NULL, NAN };
}

char *
plt_nmf_describe_decomposition (const PltRun *run, size_t rank, size_t k)
{
  const PltMatrix *shares = plt_nmf_result (run, PLT_NMF_MATCH_SHARES, rank);
  const size_t n = shares->n_columns;
  g_autofree double *left = g_memdup2 (plt_matrix_row (shares, k), n * sizeof (double));
  GString *text = g_string_new (NULL);

  for (size_t part = find_largest (left, n); left[part] > 0; part = find_largest (left, n))
    {
      g_string_append_printf (text, "%s%s (%.0f %%)", text->len > 0 ? " + " : "",
                              shares->column_names[part], 100 * left[part]);
      left[part] = 0;
    }
  return g_string_free (text, false);
}

bool
plt_nmf_write_matches (const PltRun *run, size_t rank, const char *folder, const char *suffix,
                       GError **error)
{
  if (plt_nmf_result (run, PLT_NMF_MATCH_SHARES, rank) == NULL)
    return true;

  g_autoptr (PltCsvWriter) writer = plt_nmf_begin_table (
      folder, "matches", suffix, "component,match,cosine,decomposition", error);
  if (writer == NULL)
    return false;
  for (size_t k = 0; k < rank; k++)
    {
      const PltNmfMatch match = plt_nmf_find_match (run, rank, k);
      g_autofree char *decomposition = plt_nmf_describe_decomposition (run, rank, k);

      plt_csv_writer_text (writer, plt_nmf_shown_name (run, rank, k));
      plt_csv_writer_text (writer, match.name != NULL ? match.name : "");
      plt_csv_writer_number (writer, match.cosine);
      plt_csv_writer_text (writer, decomposition);
      plt_csv_writer_end_row (writer);
    }
  return plt_csv_writer_finish (writer, error);
}
