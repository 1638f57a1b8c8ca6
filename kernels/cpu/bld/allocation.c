#include "cpu/bld/allocation.h"

#include "cpu/vector.h"
#include "shared/bld/formulas.h"

#define MAX_BANDS 128
#define MIN_BAND_ENTRIES 8192

/* A band has at least this many fibres for each column, so its sums are small beside its S. */
#define MIN_BAND_DEPTH 16

typedef struct
{
  PltBldAllocation *allocation;
  const PltBldProblem *problem;
} Filling;

typedef struct
{
  PltBldAllocation *allocation;
  PltBldPass pass;
} PassWork;

static size_t
count_blocks (size_t n_fibres)
{
  return (n_fibres + BLOCK_FIBRES - 1) / BLOCK_FIBRES;
}

static size_t
count_bands (const PltBldProblem *problem)
{
  const size_t by_work = MIN_BAND_ENTRIES / problem->rank;
  const size_t by_memory = MIN_BAND_DEPTH * problem->x.n_columns;
  const size_t n_bands = plt_bld_n_fibres (&problem->x) / MAX (by_work, by_memory);

  /* A power of two divides evenly among the usual numbers of threads. */
  return (size_t) 1 << (g_bit_storage (CLAMP (n_bands, 1, MAX_BANDS)) - 1);
}

static void
cut_bands (PltBldAllocation *allocation, const PltBldCounts *x)
{
  size_t row = 0, n_blocks = 0;

  for (size_t i = 0; i < allocation->n_bands; i++)
    {
      PltBldBand *band = &allocation->bands[i];
      const size_t target = plt_bld_n_fibres (x) * (i + 1) / allocation->n_bands;

      band->first_row = row;
      while (row < x->n_rows && x->row_starts[row + 1] <= target)
        row++;
      band->end_row = row;
      band->first_fibre = x->row_starts[band->first_row];
      band->n_fibres = x->row_starts[row] - band->first_fibre;
      band->first_block = n_blocks;
      n_blocks += count_blocks (band->n_fibres);
    }
}

void
plt_bld_allocation_take (PltBldAllocation *allocation, PltDevice *device,
                         const PltBldProblem *problem, PltCpuArena *arena)
{
  const size_t n_rows = problem->x.n_rows, n_columns = problem->x.n_columns, rank = problem->rank;
  const size_t n_bands = count_bands (problem), stride = padded (rank);
  const size_t n_blocks = count_blocks (plt_bld_n_fibres (&problem->x)) + n_bands;
  const size_t n_threads = (size_t) plt_cpu_n_threads (device);

  *allocation = (PltBldAllocation){
    .device = device,
    .flags = PLT_CPU_FLUSH_DENORMALS | (n_bands == 1 ? PLT_CPU_SERIAL : 0),
    .n_rows = n_rows,
    .n_columns = n_columns,
    .rank = rank,
    .n_bands = n_bands,
    .stride = stride,
    .x = problem->x,
  };
  allocation->s = plt_cpu_arena_take (arena, n_blocks, rank, sizeof (BlockRow));
  allocation->bands = plt_cpu_arena_take (arena, n_bands, 1, sizeof (PltBldBand));
  allocation->scratch = plt_cpu_arena_take (arena, 2 * n_threads, stride, sizeof (BlockRow));
  allocation->minus = plt_cpu_arena_take (arena, n_rows * rank + LANES, 1, sizeof (real));
  allocation->psi_b = plt_cpu_arena_take (arena, n_columns * rank + LANES, 1, sizeof (real));
  allocation->row_sums = plt_cpu_arena_take (arena, n_rows, stride, sizeof (double));
  allocation->column_sums =
      plt_cpu_arena_take (arena, n_bands * n_columns, stride, sizeof (double));
}

/* A slot is a fibre's place among the padded blocks. Its entries lie BLOCK_FIBRES apart. */
static real *
first_entry (const PltBldAllocation *allocation, size_t slot)
{
  return (real *) (allocation->s + slot / BLOCK_FIBRES * allocation->rank) + slot % BLOCK_FIBRES;
}

static void
fill_fibre (const Filling *filling, size_t slot, size_t row, size_t fibre)
{
  PltBldAllocation *allocation = filling->allocation;
  const PltBldProblem *problem = filling->problem;
  const size_t rank = problem->rank;
  const uint32_t column = problem->x.columns[fibre];
  real *entries = first_entry (allocation, slot);

  if (problem->start == NULL)
    plt_bld_draw_fibre (problem->seed, (problem->first_row + row) * problem->x.n_columns + column,
                        rank, (real) plt_bld_count (&problem->x, fibre), entries, BLOCK_FIBRES);
  else
    for (size_t k = 0; k < rank; k++)
      entries[k * BLOCK_FIBRES] = (real) problem->start[fibre * rank + k];
}

static void
fill_band (void *data, size_t task, int32_t thread)
{
  const Filling *filling = data;
  const PltBldBand *band = &filling->allocation->bands[task];
  const size_t *row_starts = filling->problem->x.row_starts;
  size_t slot = band->first_block * BLOCK_FIBRES;

  for (size_t row = band->first_row; row < band->end_row; row++)
    for (size_t fibre = row_starts[row]; fibre < row_starts[row + 1]; fibre++)
      fill_fibre (filling, slot++, row, fibre);
}

void
plt_bld_allocation_fill (PltBldAllocation *allocation, const PltBldProblem *problem)
{
  cut_bands (allocation, &problem->x);
  plt_cpu_run (allocation->device, allocation->n_bands, allocation->flags, fill_band,
               &(Filling){ allocation, problem });
}

/* Where the fibres of a block lie in X. Those that pad it have no count, and repeat the last place.
 */
typedef struct
{
  BlockRow counts;
  uint32_t rows[BLOCK_FIBRES], columns[BLOCK_FIBRES];
} Places;

/* Moves @places on to the @n fibres from @first. */
static void
find_places (Places *places, const PltBldCounts *x, size_t first, size_t n)
{
  uint32_t row = places->rows[BLOCK_FIBRES - 1];

  if (n == BLOCK_FIBRES && first + n <= x->row_starts[row + 1])
    {
      memcpy (places->columns, x->columns + first, sizeof places->columns);
      for (size_t f = 0; f < BLOCK_FIBRES; f++)
        {
          places->rows[f] = row;
          places->counts[f] = (real) plt_bld_count (x, first + f);
        }
      return;
    }
  for (size_t f = 0; f < BLOCK_FIBRES; f++)
    {
      const size_t fibre = first + MIN (f, n - 1);

      while (x->row_starts[row + 1] <= fibre)
        row++;
      places->rows[f] = row;
      places->columns[f] = x->columns[fibre];
      places->counts[f] = f < n ? (real) plt_bld_count (x, fibre) : 0;
    }
}

/* Copies each fibre's row of @table into its lane, a square of vectors at a time. */
static void
gather (BlockRow *restrict lanes, const real *restrict table, const uint32_t *indices, size_t rank)
{
  for (size_t first = 0; first < BLOCK_FIBRES; first += LANES)
    for (size_t k = 0; k < rank; k += LANES)
      {
        vector square[LANES];

#pragma GCC unroll 16
        for (size_t f = 0; f < LANES; f++)
          square[f] = *(const vector *) (table + indices[first + f] * rank + k);
        transpose_vectors (square);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
          *(vector *) &lanes[k + i][first] = square[i];
      }
}

/* The same for rows, which are mostly all one. */
static void
gather_rows (BlockRow *restrict lanes, const real *restrict table, const uint32_t *rows,
             size_t rank)
{
  if (rows[0] != rows[BLOCK_FIBRES - 1])
    {
      gather (lanes, table, rows, rank);
      return;
    }
  for (size_t k = 0; k < rank; k++)
#pragma omp simd
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      lanes[k][f] = table[rows[0] * rank + k];
}

/* A vector's lanes as doubles. */
typedef double Sums
    __attribute__ ((vector_size (LANES * sizeof (double)), aligned (sizeof (double)), may_alias));

/* Adds the components from @k on of a vector's worth of fibres to the sums of their rows and
 * columns. */
PLT_FORMULA void
scatter_square (const PltBldAllocation *allocation, double *column_sums, BlockRow *s,
                const Places *places, size_t first, size_t k)
{
  const size_t stride = allocation->stride;
  const uint32_t *rows = places->rows + first;
  vector square[LANES];
  Sums of_row = { 0 };

#pragma GCC unroll 16
  for (size_t i = 0; i < LANES; i++)
    square[i] = k + i < allocation->rank ? *(const vector *) &s[k + i][first] : (vector){ 0 };
  transpose_vectors (square);
#pragma GCC unroll 16
  for (size_t f = 0; f < LANES; f++)
    {
      const Sums fibre = __builtin_convertvector(square[f], Sums);

      *(Sums *) (column_sums + places->columns[first + f] * stride + k) += fibre;
      of_row += fibre;
      if (f + 1 == LANES || rows[f + 1] != rows[f])
        {
          *(Sums *) (allocation->row_sums + rows[f] * stride + k) += of_row;
          of_row = (Sums){ 0 };
        }
    }
}

static void
pass_over_band (void *data, size_t task, int32_t thread)
{
  const PassWork *work = data;
  const PltBldAllocation *allocation = work->allocation;
  const size_t rank = allocation->rank, stride = allocation->stride;
  PltBldBand *band = &allocation->bands[task];
  BlockRow *scratch = allocation->scratch + (size_t) thread * 2 * stride;
  double *column_sums = allocation->column_sums + task * allocation->n_columns * stride;
  Places places = { .rows[BLOCK_FIBRES - 1] = (uint32_t) band->first_row };
  double terms = 0;

  memset (column_sums, 0, allocation->n_columns * stride * sizeof (double));
  memset (allocation->row_sums + band->first_row * stride, 0,
          (band->end_row - band->first_row) * stride * sizeof (double));

  for (size_t done = 0; done < band->n_fibres; done += BLOCK_FIBRES)
    {
      PltBldBlock block = { rank, places.counts,
                            allocation->s + (band->first_block + done / BLOCK_FIBRES) * rank,
                            scratch, scratch + stride };

      find_places (&places, &allocation->x, band->first_fibre + done,
                   MIN (band->n_fibres - done, BLOCK_FIBRES));
      if (work->pass.steps)
        {
          gather_rows (block.minus, allocation->minus, places.rows, rank);
          gather (block.psi_b, allocation->psi_b, places.columns, rank);
          plt_bld_block_step (&block, work->pass.method);
        }
      if (work->pass.rescales)
        {
          plt_bld_block_rescale (&block, scratch);
          block.s = scratch;
        }
      if (work->pass.sums_terms)
        terms += plt_bld_block_terms (&block, work->pass.method);
      for (size_t first = 0; first < BLOCK_FIBRES; first += LANES)
        for (size_t k = 0; k < rank; k += LANES)
          scatter_square (allocation, column_sums, block.s, &places, first, k);
    }
  band->terms = terms;
}

void
plt_bld_allocation_pass (PltBldAllocation *allocation, PltBldPass pass)
{
  plt_cpu_run (allocation->device, allocation->n_bands, allocation->flags, pass_over_band,
               &(PassWork){ allocation, pass });
}

void
plt_bld_allocation_read (const PltBldAllocation *allocation, double *s)
{
  const size_t rank = allocation->rank;

  for (const PltBldBand *band = allocation->bands; band < allocation->bands + allocation->n_bands;
       band++)
    for (size_t i = 0; i < band->n_fibres; i++)
      {
        const real *entries = first_entry (allocation, band->first_block * BLOCK_FIBRES + i);

        for (size_t k = 0; k < rank; k++)
          s[(band->first_fibre + i) * rank + k] = entries[k * BLOCK_FIBRES];
      }
}
