/* Subspace iteration from a Gaussian sketch: X is only ever multiplied, so a sparse one stays so. A
 * sketch as wide as X's shorter side spans all of X, which makes the result exact. */
#include "nmf/svd.h"

#include "math/random.h"
#include "nmf/basis.h"
#include "nmf/blocks.h"

#include <glib/gi18n.h>
#include <lapacke.h>

#define MAX_EXACT_SIDE 128
#define OVERSAMPLING 16
#define POWER_ITERATIONS 5

/* Below this many values the host multiplies in no time, and more precisely than a device. */
#define MIN_DEVICE_VALUES ((size_t) 1 << 16)

#define DRAWS_PER_TASK ((size_t) 1 << 13)

static bool
check_lapack (lapack_int status, GError **error)
{
  if (status != 0)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_DIVERGED,
                         _ ("The decomposition for the NNDSVD start failed. Use ⟦--init random⟧."));
  return status == 0;
}

static bool
orthonormalise (const PltNmfOperand *operand, double *columns, size_t length, size_t width,
                GError **error)
{
  return check_lapack (plt_nmf_orthonormalise (operand->cpu, columns, length, width), error);
}

static void
draw_normals (void *entries, size_t block, PltShare share)
{
  for (size_t i = share.first; i < share.end; i++)
    ((double *) entries)[i] = plt_random_normal ((PltRandom){ 0, PLT_RANDOM_NMF_SKETCH }, i);
}

/* An exact decomposition takes only two products, and no power iteration mends their rounding. */
static PltNmfOperand
choose_multiplier (const PltNmfOperand *operand)
{
  PltNmfOperand chosen = *operand;

  if (MIN (operand->split.n_rows, operand->x.n_columns) <= MAX_EXACT_SIDE
      || plt_nmf_n_values (&operand->x) < MIN_DEVICE_VALUES)
    chosen.resident = NULL;
  return chosen;
}

/* Leaves an orthonormal basis Q for X's columns in @basis, and X' Q in @sketch. */
static bool
find_basis (const PltNmfOperand *operand, int32_t n_refinements, double *basis, PltNmfSketch sketch,
            GError **error)
{
  const size_t n_draws = operand->x.n_columns * sketch.width;

  plt_nmf_for_blocks (operand->cpu, n_draws, 1 + n_draws / DRAWS_PER_TASK, draw_normals,
                      sketch.columns);
  for (int32_t pass = 0; pass <= n_refinements; pass++)
    if (!orthonormalise (operand, sketch.columns, operand->x.n_columns, sketch.width, error)
        || !plt_nmf_multiply (operand, sketch.columns, sketch.width, basis, error)
        || !orthonormalise (operand, basis, operand->split.n_rows, sketch.width, error)
        || !plt_nmf_multiply_transposed (operand, basis, sketch.width, sketch.columns, error))
      return false;
  return true;
}

bool
plt_nmf_sketch (const PltNmfOperand *operand, size_t rank, PltNmfSketch *sketch, GError **error)
{
  const size_t m = operand->split.n_rows, n = operand->x.n_columns;
  const size_t width = MIN (MIN (m, n), rank + OVERSAMPLING);
  g_autofree double *basis = g_new (double, m *width);
  PltNmfOperand unfilled = choose_multiplier (operand);

  unfilled.mean = 0;
  *sketch = (PltNmfSketch){ width, g_new (double, n *width) };
  return find_basis (&unfilled, 0, basis, *sketch, error);
}

/* X is near Q Z', for Q in @basis and Z in @sketch. With P a basis for Z, and Z' P = A diag(s) C',
 * U is Q A and V is P C. */
static bool
rotate_bases (const PltNmfOperand *operand, const double *basis, const double *sketch,
              const PltNmfSvd *svd, GError **error)
{
  const size_t n = operand->x.n_columns, width = svd->width;
  const lapack_int side = (lapack_int) width;
  g_autofree double *other_basis = g_memdup2 (sketch, n * width * sizeof (double));
  g_autofree double *a = g_new (double, width *width), *c = g_new (double, width *width);
  g_autofree double *a_by_column = g_new (double, width *width), *unused = g_new (double, width);
  const PltNmfOperand q = plt_nmf_dense_operand (operand->cpu, basis, operand->split.n_rows, width);
  const PltNmfOperand p = plt_nmf_dense_operand (operand->cpu, other_basis, n, width);

  /* LAPACK sees P' Z as its transpose, and writes C' over it, which we see as C. */
  if (!orthonormalise (operand, other_basis, n, width, error)
      || !plt_nmf_multiply_transposed (&p, sketch, width, c, error)
      || !check_lapack (LAPACKE_dgesvd (LAPACK_COL_MAJOR, 'A', 'O', side, side, c, side, svd->s,
                                        a_by_column, side, NULL, side, unused),
                        error))
    return false;
  plt_nmf_transpose_dense (a, a_by_column, width, width);
  return plt_nmf_multiply (&q, a, width, svd->u, error)
         && plt_nmf_multiply (&p, c, width, svd->v, error);
}

bool
plt_nmf_svd (const PltNmfOperand *operand, size_t rank, PltNmfSvd *svd, GError **error)
{
  const size_t m = operand->split.n_rows, n = operand->x.n_columns, shorter_side = MIN (m, n);
  const bool is_exact = shorter_side <= MAX (MAX_EXACT_SIDE, rank + OVERSAMPLING);
  const size_t width = is_exact ? shorter_side : rank + OVERSAMPLING;
  const PltNmfOperand chosen = choose_multiplier (operand);
  g_autofree double *basis = g_new (double, m *width), *sketch = g_new (double, n *width);

  *svd = (PltNmfSvd){ width, g_new (double, m *width), g_new (double, width),
                      g_new (double, n *width) };
  return find_basis (&chosen, is_exact ? 0 : POWER_ITERATIONS, basis,
                     (PltNmfSketch){ width, sketch }, error)
         && rotate_bases (operand, basis, sketch, svd, error);
}

void
plt_nmf_svd_clear (PltNmfSvd *svd)
{
  g_free (svd->u);
  g_free (svd->s);
  g_free (svd->v);
}
