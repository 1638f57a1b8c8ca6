/* A sparse X is cut into blocks of rows, each of which counts its entries in every column, and
 * then fills the places that the blocks before it leave. The result does not depend on the cuts. */
#include "cpu/nmf/transpose.h"

#define MIN_BLOCK_VALUES ((size_t) 1 << 16)

/* Of a dense X: a task's rows, which fill whole cache lines of the transpose. */
#define BAND_ROWS ((size_t) 32)

typedef struct
{
  const PltNmfMatrix *x;
  void *values;
  uint32_t *columns;
  size_t n_blocks;
  size_t *cursors; /* n_blocks x x->n_columns */
} Transposition;

static void
transpose_band (void *data, size_t band, int32_t thread)
{
  const Transposition *all = data;
  const PltNmfMatrix x = *all->x;
  const size_t first = band * BAND_ROWS, end = MIN (first + BAND_ROWS, x.n_rows);

  for (size_t j = 0; j < x.n_columns; j++)
    for (size_t i = first; i < end; i++)
      plt_nmf_set_value (&x, all->values, j * x.n_rows + i,
                         plt_nmf_value (&x, i * x.n_columns + j));
}

static size_t
first_row (const Transposition *all, size_t block)
{
  return all->x->n_rows * block / all->n_blocks;
}

static void
count_block (void *data, size_t block, int32_t thread)
{
  const Transposition *all = data;
  const PltNmfMatrix x = *all->x;
  const size_t end = x.row_starts[first_row (all, block + 1)];
  size_t *counts = all->cursors + block * x.n_columns;

  for (size_t index = x.row_starts[first_row (all, block)]; index < end; index++)
    counts[x.columns[index]]++;
}

static void
fill_block (void *data, size_t block, int32_t thread)
{
  const Transposition all = *(const Transposition *) data;
  const PltNmfMatrix x = *all.x;
  const size_t end_row = first_row (&all, block + 1);
  size_t *cursors = all.cursors + block * x.n_columns;

  for (size_t i = first_row (&all, block); i < end_row; i++)
    for (size_t index = x.row_starts[i], end = x.row_starts[i + 1]; index < end; index++)
      {
        const size_t place = cursors[x.columns[index]]++;

        plt_nmf_set_value (&x, all.values, place, plt_nmf_value (&x, index));
        all.columns[place] = (uint32_t) i;
      }
}

static void
transpose_sparse (const PltDevice *cpu, Transposition all, size_t *row_starts)
{
  const size_t n = all.x->n_columns;
  const size_t n_worthwhile = plt_nmf_n_values (all.x) / MAX (MIN_BLOCK_VALUES, 4 * n);
  size_t place = 0;

  all.n_blocks = CLAMP (n_worthwhile, 1, (size_t) plt_cpu_n_threads (cpu));
  all.cursors = g_new0 (size_t, all.n_blocks * n);
  plt_cpu_run (cpu, all.n_blocks, PLT_CPU_EXACT, count_block, &all);
  for (size_t j = 0; j < n; j++)
    {
      row_starts[j] = place;
      for (size_t block = 0; block < all.n_blocks; block++)
        {
          const size_t count = all.cursors[block * n + j];

          all.cursors[block * n + j] = place;
          place += count;
        }
    }
  row_starts[n] = place;
  plt_cpu_run (cpu, all.n_blocks, PLT_CPU_EXACT, fill_block, &all);
  g_free (all.cursors);
}

PltNmfMatrix
plt_nmf_transpose_on_threads (const PltDevice *cpu, const PltNmfMatrix *x, void *values,
                              size_t *row_starts, uint32_t *columns)
{
  Transposition all = { .x = x, .values = values, .columns = columns };

  if (x->row_starts != NULL)
    transpose_sparse (cpu, all, row_starts);
  else
    plt_cpu_run (cpu, (x->n_rows + BAND_ROWS - 1) / BAND_ROWS,
                 plt_nmf_n_values (x) < MIN_BLOCK_VALUES ? PLT_CPU_SERIAL : PLT_CPU_EXACT,
                 transpose_band, &all);
  return (PltNmfMatrix){ x->n_columns, x->n_rows,   values,      row_starts,
                         columns,      x->unlisted, x->is_single };
}
