/* The passes over the listed entries of a sparse X, for beta 1 and 2. Each entry fetches a whole
 * row of the other side, so here a vector holds neighbouring components of one row. Entries are
 * taken a vector's worth at a time, which lets their dot products be added up, and divided,
 * together. */
#include "cpu/nmf/sparse.h"

#include "cpu/nmf/update.h"

#define MAX_VECTORS (PLT_NMF_MAX_RANK / LANES)
#define RUN_VECTORS ((size_t) 8)

/* Against the divergence from zeros: below this, floats keep too few digits of a sum of squares. */
#define CLOSE_FIT 2e-3

#if VECTOR_BYTES == 32 && LANES == 8
/* AVX2 is slow to shuffle across the halves of a vector, so that is left to the last round. */
PLT_FORMULA vector
add_pairs (vector a, vector b)
{
  return __builtin_shufflevector (a, b, 0, 2, 8, 10, 4, 6, 12, 14)
         + __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

PLT_FORMULA vector
sum_each (vector terms[LANES])
{
  const vector low = add_pairs (add_pairs (terms[0], terms[1]), add_pairs (terms[2], terms[3]));
  const vector high = add_pairs (add_pairs (terms[4], terms[5]), add_pairs (terms[6], terms[7]));

  return __builtin_shufflevector (low, high, 0, 1, 2, 3, 12, 13, 14, 15)
         + __builtin_shufflevector (low, high, 4, 5, 6, 7, 8, 9, 10, 11);
}
#else
/* Returns: in lane i, the sum of the lanes of terms[i]. */
PLT_FORMULA vector
sum_each (vector terms[LANES])
{
#pragma GCC unroll 4
  for (size_t n = LANES / 2; n > 0; n /= 2)
#pragma GCC unroll 8
    for (size_t i = 0; i < n; i++)
      terms[i] = EVERY_OTHER (terms[2 * i], terms[2 * i + 1], LANES, 1, 0)
                 + EVERY_OTHER (terms[2 * i], terms[2 * i + 1], LANES, 1, 1);
  return terms[0];
}
#endif

/* A vector's worth of a line's entries. Beyond the line's end, x is 0. */
typedef struct
{
  real x[LANES], y[LANES];
  const vector *others[LANES];
} Entries;

PLT_FORMULA void
fetch_entries (Entries *entries, const Side *side, size_t n_vectors, size_t first, size_t end)
{
  const uint32_t n = (uint32_t) MIN (end - first, LANES);
  const Tail *tail = side->tail;
  const real *values =
      first < tail->first ? side->lines.values + first : tail->values + (first - tail->first);
  const uint32_t *places =
      first < tail->first ? side->lines.places + first : tail->places + (first - tail->first);

#pragma omp simd
  for (uint32_t lane = 0; lane < LANES; lane++)
    {
      const real value = values[lane];

      entries->x[lane] = lane < n ? value : 0;
    }
#pragma GCC unroll 16
  for (size_t lane = 0; lane < LANES; lane++)
    entries->others[lane] = (const vector *) side->other->rows + places[lane] * n_vectors;
}

PLT_FORMULA void
fit_entries (Entries *entries, const vector *own, size_t n_vectors)
{
  vector terms[LANES];

#pragma GCC unroll 16
  for (size_t lane = 0; lane < LANES; lane++)
    {
      terms[lane] = own[0] * entries->others[lane][0];
      for (size_t v = 1; v < n_vectors; v++)
        terms[lane] += own[v] * entries->others[lane][v];
    }
  *(vector *) entries->y = sum_each (terms);
}

/* Two running sums halve the wait for each multiply-add's result. */
PLT_FORMULA vector
weigh_others (const Entries *entries, size_t v)
{
  vector even = { 0 }, odd = { 0 };

#pragma GCC unroll 8
  for (size_t lane = 0; lane < LANES; lane += 2)
    {
      even += entries->x[lane] * entries->others[lane][v];
      odd += entries->x[lane + 1] * entries->others[lane + 1][v];
    }
  return even + odd;
}

/* Under KL an entry is fitted, divided and summed, each of which waits long for the one before. So
 * each is done for a run of entries before the next begins, and the waits overlap. */
PLT_FORMULA void
add_quotients (const Side *side, size_t n_vectors, size_t line, vector *sums)
{
  const size_t end = side->lines.starts[line + 1];
  const vector *own = (const vector *) side->rows + line * n_vectors;
  Entries run[RUN_VECTORS];

  for (size_t first = side->lines.starts[line]; first < end; first += RUN_VECTORS * LANES)
    {
      const size_t n = MIN (divide_up (end - first, LANES), RUN_VECTORS);

      for (size_t i = 0; i < n; i++)
        {
          fetch_entries (&run[i], side, n_vectors, first + i * LANES, end);
          fit_entries (&run[i], own, n_vectors);
        }
      for (size_t i = 0; i < n; i++)
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++)
          run[i].x[lane] =
              nmf_numerator_weight (NMF_KULLBACK_LEIBLER, 1, run[i].x[lane], run[i].y[lane]);
      for (size_t i = 0; i < n; i++)
        for (size_t v = 0; v < n_vectors; v++)
          sums[v] += weigh_others (&run[i], v);
    }
}

PLT_FORMULA void
add_products (const Side *side, size_t n_vectors, size_t line, vector *sums)
{
  const size_t end = side->lines.starts[line + 1];
  Entries entries;

  for (size_t first = side->lines.starts[line]; first < end; first += LANES)
    {
      fetch_entries (&entries, side, n_vectors, first, end);
      for (size_t v = 0; v < n_vectors; v++)
        sums[v] += weigh_others (&entries, v);
    }
}

PLT_FORMULA void
contract_line (const Solver *solver, const Side *side, size_t n_vectors, size_t line, vector *sums)
{
  for (size_t v = 0; v < n_vectors; v++)
    sums[v] = (vector){ 0 };
  if (solver->route.loss == NMF_KULLBACK_LEIBLER)
    add_quotients (side, n_vectors, line, sums);
  else
    add_products (side, n_vectors, line, sums);
}

/* The usual widths are given as constants, so that their loops unroll. */
static void
contract_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const size_t n_vectors = padded (solver->rank) / LANES;
  real *numerators = side->numerators + band * solver->rank * BAND;
  vector sums[MAX_VECTORS] = { 0 };

  for (size_t row = 0; row < rows_in_band (side, band); row++)
    {
      if (n_vectors == 1)
        contract_line (solver, side, 1, band * BAND + row, sums);
      else if (n_vectors == 2)
        contract_line (solver, side, 2, band * BAND + row, sums);
      else if (n_vectors == 3)
        contract_line (solver, side, 3, band * BAND + row, sums);
      else if (n_vectors == 4)
        contract_line (solver, side, 4, band * BAND + row, sums);
      else
        contract_line (solver, side, n_vectors, band * BAND + row, sums);
      for (size_t k = 0; k < solver->rank; k++)
        numerators[k * BAND + row] = ((const real *) sums)[k];
    }
}

PLT_FORMULA void
add_divergences (NmfLoss loss, const Entries *entries, double *by_lane)
{
#pragma omp simd
  for (size_t lane = 0; lane < LANES; lane++)
    by_lane[lane] += nmf_divergence_above_zero (loss, entries->x[lane], entries->y[lane]);
}

PLT_FORMULA double
score_lines (const Solver *solver, const Side *side, size_t n_vectors, size_t band)
{
  double by_lane[LANES] = { 0 };
  Entries entries;

  for (size_t line = band * BAND; line < band * BAND + rows_in_band (side, band); line++)
    for (size_t first = side->lines.starts[line]; first < side->lines.starts[line + 1];
         first += LANES)
      {
        fetch_entries (&entries, side, n_vectors, first, side->lines.starts[line + 1]);
        fit_entries (&entries, (const vector *) side->rows + line * n_vectors, n_vectors);
        if (solver->route.loss == NMF_FROBENIUS)
          add_divergences (NMF_FROBENIUS, &entries, by_lane);
        else
          add_divergences (NMF_KULLBACK_LEIBLER, &entries, by_lane);
      }
  return plt_sum_in_order (by_lane, LANES);
}

static void
score_band (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const size_t n_vectors = padded (solver->rank) / LANES;

  side->sums[band] = n_vectors == 1   ? score_lines (solver, side, 1, band)
                     : n_vectors == 2 ? score_lines (solver, side, 2, band)
                                      : score_lines (solver, side, n_vectors, band);
}

static void
copy_to_rows (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const size_t width = padded (solver->rank);

  for (size_t i = band * BAND; i < (band + 1) * BAND; i += LANES)
    for (size_t first = 0; first < width; first += LANES)
      {
        vector square[LANES];

#pragma GCC unroll 16
        for (size_t k = 0; k < LANES; k++)
          square[k] = first + k < solver->rank
                          ? *(const vector *) (side->factor + (first + k) * side->stride + i)
                          : (vector){ 0 };
        transpose_vectors (square);
#pragma GCC unroll 16
        for (size_t row = 0; row < LANES; row++)
          *(vector *) (side->rows + (i + row) * width + first) = square[row];
      }
}

static void
for_each_band (const Solver *solver, const Side *side, SideStep step, bool reads_own_rows)
{
  const size_t band_entries = divide_up (side->lines.starts[side->length] + 1, side->n_bands);

  plt_nmf_for_each (solver, side->other, copy_to_rows, side->other->n_bands,
                    8 * BAND * solver->rank);
  if (reads_own_rows)
    plt_nmf_for_each (solver, side, copy_to_rows, side->n_bands, 8 * BAND * solver->rank);
  plt_nmf_for_each (solver, side, step, side->n_bands,
                    band_entries * (4 * padded (solver->rank) + 16));
}

void
plt_nmf_contract_listed (const Solver *solver, const Side *side)
{
  for_each_band (solver, side, contract_band, solver->route.loss == NMF_KULLBACK_LEIBLER);
}

PLT_FORMULA double
dot_in_doubles (const real *a, const real *b, size_t n)
{
  double sum = 0;

#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += (double) a[i] * b[i];
  return sum;
}

static void
score_band_in_doubles (const Solver *solver, const Side *side, size_t band, int32_t thread)
{
  const size_t width = padded (solver->rank);
  const NmfLines lines = side->lines;
  double sum = 0;

  for (size_t line = band * BAND; line < band * BAND + rows_in_band (side, band); line++)
    for (size_t index = lines.starts[line]; index < lines.starts[line + 1]; index++)
      sum += nmf_squares_above_zero (
          lines.values[index],
          dot_in_doubles (side->rows + line * width,
                          side->other->rows + lines.places[index] * width, width));
  side->sums[band] = sum;
}

static void
summarise_in_doubles (const Solver *solver, const Side *side, size_t k, int32_t thread)
{
  const size_t rank = solver->rank;

  for (size_t r = 0; r <= k; r++)
    side->summary[k * rank + r] = side->summary[r * rank + k] = dot_in_doubles (
        side->factor + k * side->stride, side->factor + r * side->stride, side->length);
}

/* The divergence from a matrix of zeros needs only the two sides' summaries. */
static double
sum_from_zeros (const Solver *solver, size_t n_summarised)
{
  double sum = 0;

  for (size_t i = 0; i < n_summarised; i++)
    sum += solver->sides[PLT_NMF_W].summary[i] * solver->sides[PLT_NMF_H].summary[i];
  return sum / solver->settings.beta;
}

double
plt_nmf_divergence_of_listed (const Solver *solver)
{
  const Side *w = &solver->sides[PLT_NMF_W], *h = w->other;
  const size_t n = plt_nmf_summarise (solver, w);

  plt_nmf_summarise (solver, h);
  for_each_band (solver, w, score_band, true);

  const double from_zeros = sum_from_zeros (solver, n);
  const double divergence = from_zeros + plt_sum_in_order (w->sums, w->n_bands);
  if (PLT_REAL_BITS == 64 || solver->route.loss != NMF_FROBENIUS
      || !(divergence < CLOSE_FIT * from_zeros))
    return divergence;

  plt_nmf_for_each (solver, w, summarise_in_doubles, solver->rank, solver->rank * w->length);
  plt_nmf_for_each (solver, h, summarise_in_doubles, solver->rank, solver->rank * h->length);
  for_each_band (solver, w, score_band_in_doubles, true);
  return sum_from_zeros (solver, n) + plt_sum_in_order (w->sums, w->n_bands);
}
