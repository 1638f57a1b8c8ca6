#include "cpu/bld/allocation.h"

#include "math/bld.h"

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
} Sweep;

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
  const size_t n_bands = count_bands (problem);
  const size_t n_blocks = count_blocks (plt_bld_n_fibres (&problem->x)) + n_bands;
  const size_t n_threads = (size_t) plt_cpu_n_threads (device);

  *allocation = (PltBldAllocation){
    .device = device,
    .flags = PLT_CPU_FLUSH_DENORMALS | (n_bands == 1 ? PLT_CPU_SERIAL : 0),
    .n_rows = n_rows,
    .n_columns = n_columns,
    .rank = rank,
    .n_bands = n_bands,
  };
  allocation->s = plt_cpu_arena_take (arena, n_blocks, rank, sizeof (Lanes));
  allocation->bands = plt_cpu_arena_take (arena, n_bands, 1, sizeof (PltBldBand));
  allocation->rows = plt_cpu_arena_take (arena, n_blocks, BLOCK_FIBRES, sizeof (uint32_t));
  allocation->columns = plt_cpu_arena_take (arena, n_blocks, BLOCK_FIBRES, sizeof (uint32_t));
  allocation->counts = plt_cpu_arena_take (arena, n_blocks, BLOCK_FIBRES, sizeof (real));
  allocation->scratch = plt_cpu_arena_take (arena, 2 * n_threads, rank, sizeof (Lanes));
  allocation->minus = plt_cpu_arena_take (arena, n_rows, rank, sizeof (real));
  allocation->psi_b = plt_cpu_arena_take (arena, n_columns, rank, sizeof (real));
  allocation->row_sums = plt_cpu_arena_take (arena, n_rows, rank, sizeof (double));
  allocation->column_sums = plt_cpu_arena_take (arena, n_bands * n_columns, rank, sizeof (double));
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

  allocation->rows[slot] = (uint32_t) row;
  allocation->columns[slot] = column;
  allocation->counts[slot] = (real) problem->x.values[fibre];

  if (problem->start == NULL)
    plt_bld_draw_fibre (problem->seed, row * problem->x.n_columns + column, rank,
                        allocation->counts[slot], entries, BLOCK_FIBRES);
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

/* Copies each fibre's row of @table into its lane. */
static void
gather (Lanes *restrict lanes, const real *restrict table, const uint32_t *indices, size_t rank)
{
  if (memcmp (indices, indices + 1, (BLOCK_FIBRES - 1) * sizeof *indices) == 0)
    {
      for (size_t k = 0; k < rank; k++)
#pragma omp simd
        for (size_t f = 0; f < BLOCK_FIBRES; f++)
          lanes[k][f] = table[indices[0] * rank + k];
      return;
    }

  for (size_t k = 0; k < rank; k++)
#pragma GCC unroll 16
    for (size_t f = 0; f < BLOCK_FIBRES; f++)
      lanes[k][f] = table[indices[f] * rank + k];
}

/* Adds each of the first @n_fibres lanes to its row of @sums. */
static void
scatter (double *restrict sums, Lanes *restrict lanes, const uint32_t *indices, size_t n_fibres,
         size_t rank)
{
  for (size_t f = 0; f < n_fibres; f++)
    for (size_t k = 0; k < rank; k++)
      sums[indices[f] * rank + k] += lanes[k][f];
}

static void
sweep_band (void *data, size_t task, int32_t thread)
{
  const Sweep *sweep = data;
  const PltBldAllocation *allocation = sweep->allocation;
  const size_t rank = allocation->rank;
  PltBldBand *band = &allocation->bands[task];
  Lanes *scratch = allocation->scratch + (size_t) thread * 2 * rank;
  double *column_sums = allocation->column_sums + task * allocation->n_columns * rank;
  double terms = 0;

  memset (column_sums, 0, allocation->n_columns * rank * sizeof (double));
  memset (allocation->row_sums + band->first_row * rank, 0,
          (band->end_row - band->first_row) * rank * sizeof (double));

  for (size_t done = 0; done < band->n_fibres; done += BLOCK_FIBRES)
    {
      const size_t slot = band->first_block * BLOCK_FIBRES + done;
      const size_t n_fibres = MIN (band->n_fibres - done, BLOCK_FIBRES);
      PltBldBlock block = { rank, allocation->counts + slot,
                            allocation->s + slot / BLOCK_FIBRES * rank, scratch, scratch + rank };

      if (sweep->pass.steps)
        {
          gather (block.minus, allocation->minus, allocation->rows + slot, rank);
          gather (block.psi_b, allocation->psi_b, allocation->columns + slot, rank);
          plt_bld_block_step (&block, sweep->pass.method);
        }
      if (sweep->pass.rescales)
        {
          plt_bld_block_rescale (&block, scratch);
          block.s = scratch;
        }
      if (sweep->pass.sums_terms)
        terms += plt_bld_block_terms (&block, sweep->pass.method);
      scatter (allocation->row_sums, block.s, allocation->rows + slot, n_fibres, rank);
      scatter (column_sums, block.s, allocation->columns + slot, n_fibres, rank);
    }
  band->terms = terms;
}

void
plt_bld_allocation_sweep (PltBldAllocation *allocation, PltBldPass pass)
{
  plt_cpu_run (allocation->device, allocation->n_bands, allocation->flags, sweep_band,
               &(Sweep){ allocation, pass });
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
