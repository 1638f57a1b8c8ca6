/* Only the rows of a sparse X cross to the card, which sorts them into columns: X is cut into bands
 * of rows, each of which counts its entries in every column, and then fills the places that the
 * bands before it leave. */
#include "cuda/nmf/resident.cuh"

#include "cuda/nmf/transfer.cuh"

#include <algorithm>

namespace variant_nmf
{
namespace
{

constexpr uint32_t THREADS = 256;

/* One block counts a band of X [n_rows x n_columns] into its line of @counts [bands x n_columns].
 */
__global__ void
count_columns (const NmfLines rows, size_t n_rows, size_t n_columns, uint32_t *counts)
{
  const size_t first = rows.starts[n_rows * blockIdx.x / gridDim.x];
  const size_t end = rows.starts[n_rows * (blockIdx.x + 1) / gridDim.x];

  for (size_t index = first + threadIdx.x; index < end; index += blockDim.x)
    atomicAdd (&counts[blockIdx.x * n_columns + rows.places[index]], 1u);
}

/* A thread for each column replaces its @counts by the sum of those above, and gives its total. */
__global__ void
accumulate_counts (uint32_t *counts, uint32_t n_bands, size_t n_columns, size_t *totals)
{
  const size_t column = size_t{ blockIdx.x } * blockDim.x + threadIdx.x;
  uint32_t sum = 0;

  if (column >= n_columns)
    return;
  for (uint32_t band = 0; band < n_bands; band++)
    {
      const uint32_t count = counts[band * n_columns + column];

      counts[band * n_columns + column] = sum;
      sum += count;
    }
  totals[column] = sum;
}

/* One block puts a band's entries into @columns, a row at a time. A row has a column only once, so
 * no two threads meet at one of the @cursors [bands x n_columns]. */
__global__ void
fill_columns (const NmfLines rows, size_t n_rows, size_t n_columns, uint32_t *cursors,
              const NmfLines columns)
{
  const size_t end = n_rows * (blockIdx.x + 1) / gridDim.x;

  for (size_t row = n_rows * blockIdx.x / gridDim.x; row < end; row++)
    {
      for (size_t index = rows.starts[row] + threadIdx.x; index < rows.starts[row + 1];
           index += blockDim.x)
        {
          const uint32_t column = rows.places[index];
          const size_t place = columns.starts[column] + cursors[blockIdx.x * n_columns + column]++;

          const_cast<uint32_t *> (columns.places)[place] = static_cast<uint32_t> (row);
          const_cast<real *> (columns.values)[place] = rows.values[index];
        }
      __syncthreads ();
    }
}

/* A thread for each of @n_items adds up its chunks of @sums [n_chunks x n_items]. */
__global__ void
add_product_chunks (const real *sums, uint32_t n_chunks, size_t n_items, real *totals)
{
  const size_t item = size_t{ blockIdx.x } * blockDim.x + threadIdx.x;
  double total = 0;

  if (item >= n_items)
    return;
  for (uint32_t chunk = 0; chunk < n_chunks; chunk++)
    total += sums[chunk * n_items + item];
  totals[item] = static_cast<real> (total);
}

/* Memory for one call, which counts on top of the resident X. */
struct Scratch : PltCudaArena
{
  explicit Scratch (const Resident &resident)
      : PltCudaArena{ resident.arena.device, nullptr, resident.arena.n_bytes, cudaSuccess }
  {
  }

  ~Scratch () { plt_cuda_arena_clear (this); }
};

uint32_t
count_sorting_bands (const Resident &resident)
{
  constexpr size_t MAX_BANDS = 1024, MIN_BAND_VALUES = 1024, AFFORDABLE_COUNTS = 16 << 20;
  const size_t by_memory =
      std::max (resident.n_values, AFFORDABLE_COUNTS) / resident.lengths[PLT_NMF_H];

  return std::max<size_t> (std::min ({ MAX_BANDS, resident.n_values / MIN_BAND_VALUES, by_memory }),
                           1);
}

bool
sort_into_columns (Resident *resident, GError **error)
{
  PltCudaDevice *device = resident->arena.device;
  const size_t n_rows = resident->lengths[PLT_NMF_W], n_columns = resident->lengths[PLT_NMF_H];
  const NmfLines rows = resident->passes[PLT_NMF_W].lines;
  const NmfLines columns = resident->passes[PLT_NMF_H].lines;
  const uint32_t n_bands = count_sorting_bands (*resident);
  size_t *card_starts = const_cast<size_t *> (columns.starts);
  g_autofree size_t *starts = g_new0 (size_t, n_columns + 1);
  Scratch scratch (*resident);
  uint32_t *counts = plt_cuda_take<uint32_t> (&scratch, n_bands, n_columns);

  if (!plt_cuda_arena_check (&scratch, error))
    return false;
  count_columns<<<n_bands, THREADS, 0, device->stream>>> (rows, n_rows, n_columns, counts);
  accumulate_counts<<<plt_divide_up (n_columns, THREADS), THREADS, 0, device->stream>>> (
      counts, n_bands, n_columns, card_starts + 1);
  if (!plt_cuda_copy (device, starts + 1, card_starts + 1, n_columns, error))
    return false;

  resident->longest_lines[PLT_NMF_H] = *std::max_element (starts, starts + n_columns + 1);
  for (size_t j = 0; j < n_columns; j++)
    starts[j + 1] += starts[j];
  if (!plt_cuda_copy (device, card_starts, starts, n_columns + 1, error))
    return false;
  fill_columns<<<n_bands, THREADS, 0, device->stream>>> (rows, n_rows, n_columns, counts, columns);
  return plt_cuda_finish (device, error);
}

/* Rows start on a sector of memory, and so those of the codes on a pack. Long ones can spare the
 * padding to start on a rounder address, from which they stream a few percent faster. */
size_t
choose_row_stride (size_t n_columns)
{
  constexpr size_t SECTOR = 32 / sizeof (real), MAX_ALIGNMENT = 128, ENTRIES_PER_PADDING = 32;
  size_t alignment = SECTOR;

  while (alignment < MAX_ALIGNMENT && 2 * alignment * ENTRIES_PER_PADDING <= n_columns)
    alignment *= 2;
  return plt_divide_up (n_columns, alignment) * alignment;
}

/* Copies the host's @x into the room of @pass, whose own side is the rows of @x. */
bool
upload_x (PltCudaDevice *device, const PltNmfMatrix &x, const Pass &pass, GError **error)
{
  const size_t n_values = plt_nmf_n_values (&x);

  if (x.row_starts == nullptr)
    return upload_rows (device, pass.x, pass.own_stride * sizeof (real), x.values,
                        x.n_columns * sizeof (real), x.n_rows, error);
  return upload_bytes (device, pass.lines.starts, x.row_starts, (x.n_rows + 1) * sizeof (size_t),
                       error)
         && upload_bytes (device, pass.lines.places, x.columns, n_values * sizeof (uint32_t), error)
         && upload_bytes (device, pass.lines.values, x.values, n_values * sizeof (real), error);
}

} // namespace

void
take_x (PltCudaArena *arena, const PltNmfMatrix &x, size_t n_rows, size_t n_values, Pass *passes)
{
  const size_t n_lines[] = { n_rows, x.n_columns };
  Pass &w = passes[PLT_NMF_W], &h = passes[PLT_NMF_H];

  if (x.row_starts == nullptr)
    {
      w.own_stride = h.other_stride = choose_row_stride (x.n_columns);
      w.other_stride = h.own_stride = 1;
      w.x = h.x = plt_cuda_take<real> (arena, n_rows, w.own_stride);
      return;
    }
  for (const PltNmfSide which : { PLT_NMF_W, PLT_NMF_H })
    passes[which].lines = { plt_cuda_take<size_t> (arena, n_lines[which] + 1),
                            plt_cuda_take<uint32_t> (arena, n_values),
                            plt_cuda_take<real> (arena, n_values), static_cast<real> (x.unlisted) };
}

size_t
find_longest_line (const PltNmfMatrix &x, PltNmfSide which)
{
  g_autofree size_t *by_column = g_new0 (size_t, x.n_columns);
  size_t longest = 0;

  if (which == PLT_NMF_W)
    for (size_t i = 0; i < x.n_rows; i++)
      longest = std::max (longest, x.row_starts[i + 1] - x.row_starts[i]);
  else
    for (const uint32_t *j = x.columns; j < x.columns + plt_nmf_n_values (&x); j++)
      longest = std::max (longest, ++by_column[*j]);
  return longest;
}

void
free_resident (void *resident)
{
  plt_cuda_arena_clear (&static_cast<Resident *> (resident)->arena);
  g_free (resident);
}

void *
place (PltDevice *device, const PltNmfMatrix *x, GError **error)
{
  g_return_val_if_fail (plt_nmf_value_bytes (x) == sizeof (real), nullptr);

  PltCudaDevice *card = plt_cuda_device (device);
  Resident *resident = g_new0 (Resident, 1);
  const bool is_sparse = x->row_starts != nullptr;

  resident->arena.device = card;
  resident->lengths[PLT_NMF_W] = x->n_rows;
  resident->lengths[PLT_NMF_H] = x->n_columns;
  resident->n_values = plt_nmf_n_values (x);
  resident->longest_lines[PLT_NMF_W] = is_sparse ? find_longest_line (*x, PLT_NMF_W) : 0;
  take_x (&resident->arena, *x, x->n_rows, resident->n_values, resident->passes);
  if (plt_cuda_arena_check (&resident->arena, error)
      && upload_x (card, *x, resident->passes[PLT_NMF_W], error)
      && (!is_sparse || sort_into_columns (resident, error)))
    return resident;
  free_resident (resident);
  return nullptr;
}

/* X B is the numerators of a least-squares step against the factor B. */
bool
multiply (const void *data, PltNmfSide which, const double *b, size_t width, double *product,
          GError **error)
{
  const Resident &resident = *static_cast<const Resident *> (data);
  PltCudaDevice *device = resident.arena.device;
  Scratch scratch (resident);
  const auto take_factor = [&] (PltNmfSide side) {
    const size_t length = resident.lengths[side];
    const int32_t padded = pad_width (width, MIN_WIDTH);

    return Factor{ plt_cuda_take<real> (&scratch, length, padded), length, length * padded,
                   static_cast<int32_t> (width), padded };
  };
  Pass pass = resident.passes[which];

  pass.sum = Sum::PRODUCTS;
  pass.loss = NMF_FROBENIUS;
  pass.beta = 2;
  pass.n_starts = 1;
  pass.own = take_factor (which);
  pass.other = take_factor (nmf_other_side (which));
  if (pass.x == nullptr)
    plan_listed (device, &pass, resident.n_values, resident.longest_lines[which]);
  else if (!plan_exact (device, &pass, error))
    return false;

  const size_t n_items = pass.own.start_stride;

  pass.numerators = plt_cuda_take<real> (&scratch, pass.n_chunks, n_items);
  if (!plt_cuda_arena_check (&scratch, error)
      || !upload_factor (device, pass.other, 0, b, Order::BY_ROW, error))
    return false;
  pass.kernel<<<pass.grid, pass.n_threads, pass.shared_bytes, device->stream>>> (pass, nullptr);
  add_product_chunks<<<plt_divide_up (n_items, THREADS), THREADS, 0, device->stream>>> (
      pass.numerators, pass.n_chunks, n_items, pass.own.entries);
  return download_factor (device, pass.own, 0, product, Order::BY_ROW, error);
}

} // namespace variant_nmf
