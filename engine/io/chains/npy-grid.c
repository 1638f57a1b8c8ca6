#include "io/chains/npy-grid.h"

#include "io/bytes/reading.h"
#include "io/containers/array-sample.h"

/* A thread's piece stays in the cache from its reading to its transposing, unless it would then
 * have too few draws to fill the cache lines of a column. */
#define CACHED_VALUES ((size_t) 1 << 15)
#define MIN_CACHED_DRAWS ((size_t) 64)

#define MIN_SHARED_VALUES ((size_t) 1 << 18) /* Fewer do not repay opening the file again. */

/* The target's grid has its draws first, so any run of them lies side by side in the file. */
typedef struct
{
  const PltGridTarget *target;
  const PltNpy *npy;
  size_t width;       /* The values of a draw. */
  size_t piece_draws; /* How many to read at once. */
} Reader;

/* Reads the draws from @first up to @end, which come next in @stream. */
static bool
read_draws (const Reader *self, PltStream *stream, size_t first, size_t end, bool is_one_of_many,
            GError **error)
{
  g_autofree double *piece =
      plt_input_realloc (NULL, self->piece_draws * self->width, sizeof (double), error);
  bool ok = piece != NULL;

  for (; ok && first < end; first += self->piece_draws)
    {
      const size_t n_draws = MIN (self->piece_draws, end - first);

      ok = plt_npy_read (self->npy, stream, piece, n_draws * self->width, error);
      if (ok && is_one_of_many)
        plt_grid_store_in_block (self->target, first, n_draws, piece);
      else
        ok = ok && plt_grid_store (self->target, first, n_draws, piece, error);
    }
  return ok;
}

/* Returns: where @stream is in the file, or SIZE_MAX if that is compressed or is not the array
 * itself. */
static size_t
find_offset (const PltChainFile *file, const PltStream *stream)
{
  g_autoptr (PltStream) whole = plt_stream_open (file->path, 0, NULL, NULL);
  const size_t n_bytes = whole != NULL ? plt_stream_count_rest (whole) : SIZE_MAX;
  g_autoptr (PltNpy) npy = n_bytes != SIZE_MAX ? plt_npy_open (whole, NULL) : NULL;

  return npy != NULL ? n_bytes - plt_stream_count_rest (stream) : SIZE_MAX;
}

/* Each thread opens the file for itself, and reads a share of the draws that start at @offset. */
static bool
read_shares (const Reader *self, size_t offset, int32_t n_threads, GError **error)
{
  const PltChainFile *file = self->target->file;
  const size_t n_draws = self->target->grid.n_draws, n_shares = (size_t) n_threads;
  GError *first_failure = NULL;

#pragma omp parallel for num_threads(n_threads)
  for (size_t share = 0; share < n_shares; share++)
    {
      const size_t first = n_draws * share / n_shares, end = n_draws * (share + 1) / n_shares;
      GError *failure = NULL;
      g_autoptr (PltStream) stream =
          plt_stream_open (file->path, 0, file->reading->cancellable, &failure);
      const bool ok = stream != NULL
                      && plt_stream_skip (
                          stream, offset + first * self->width * self->npy->item_bytes, &failure)
                      && read_draws (self, stream, first, end, true, &failure);

      if (!ok && !g_atomic_pointer_compare_and_exchange (&first_failure, NULL, failure))
        g_error_free (failure);
    }
  if (first_failure != NULL)
    g_propagate_error (error, first_failure);
  return first_failure == NULL;
}

/* Reads the next values of @stream, which are an array of @grid in C order. */
static bool
read_grid (PltChainFile *file, PltGrid grid, PltElements elements, const PltNpy *npy,
           PltStream *stream, GError **error)
{
  /* Chains that follow one another may as well be one. */
  if (!grid.has_draws_first)
    grid = (PltGrid){ 1, grid.n_chains * grid.n_draws, true };

  const size_t width = grid.n_chains * elements.n_elements, n_values = width * grid.n_draws;
  const size_t n_allowed = plt_grid_piece_values (file, grid, elements.n_elements) / width;
  g_auto (PltGridTarget) target = plt_grid_target_new (file, grid, elements);
  Reader self = { &target, npy, width, CLAMP (n_allowed, 1, grid.n_draws) };
  const size_t offset =
      target.block != NULL && n_values > MIN_SHARED_VALUES ? find_offset (file, stream) : SIZE_MAX;

  if (offset == SIZE_MAX)
    return read_draws (&self, stream, 0, grid.n_draws, false, error);

  const size_t n_threads = MIN (
      (size_t) plt_reading_threads (file->reading, n_values * sizeof (double)), self.piece_draws);
  self.piece_draws =
      MIN (self.piece_draws / n_threads, MAX (CACHED_VALUES / width, MIN_CACHED_DRAWS));
  return read_shares (&self, offset, (int32_t) n_threads, error)
         && plt_stream_skip (stream, n_values * npy->item_bytes, error);
}

/* The elements that the file has before, between and after the two axes of the grid. */
typedef struct
{
  PltGrid grid;
  size_t n_before, n_between, n_after;
} Storage;

/* As read_grid(), where elements lie between the chains and the draws. */
static bool
read_split_grid (PltChainFile *file, Storage storage, PltElements elements, const PltNpy *npy,
                 PltStream *stream, GError **error)
{
  const PltGrid grid = storage.grid;
  const size_t n_outer = grid.has_draws_first ? grid.n_draws : grid.n_chains;
  const size_t n_inner = grid.n_chains * grid.n_draws / n_outer;
  const size_t width = n_inner * elements.n_elements;
  const size_t n_allowed = plt_grid_piece_values (file, grid, elements.n_elements) / width;
  const size_t length = CLAMP (n_allowed, 1, n_outer);
  const size_t draws_per_line = grid.has_draws_first ? 1 : grid.n_draws;
  g_auto (PltGridTarget) target = plt_grid_target_new (
      file, grid.has_draws_first ? grid : (PltGrid){ 1, n_outer * n_inner, true }, elements);
  g_autofree double *piece = plt_input_realloc (NULL, 2 * length * width, sizeof (double), error);
  bool ok = piece != NULL;

  for (size_t first = 0; ok && first < n_outer; first += length)
    {
      const size_t n_lines = MIN (length, n_outer - first);
      double *ordered = piece + length * width;
      const double *from = piece;

      if (!plt_npy_read (npy, stream, piece, n_lines * width, error))
        return false;
      for (size_t line = 0; line < n_lines; line++)
        for (size_t between = 0; between < storage.n_between; between++)
          for (size_t inner = 0; inner < n_inner; inner++)
            for (size_t after = 0; after < storage.n_after; after++)
              ordered[line * width + inner * elements.n_elements + between * storage.n_after
                      + after] = *from++;
      ok = plt_grid_store (&target, first * draws_per_line, n_lines * draws_per_line, ordered,
                           error);
    }
  return ok;
}

PltGrid
plt_grid_of_array (const PltNpy *npy, PltGridAxes axes)
{
  return (PltGrid){ axes.chain != PLT_NO_AXIS ? npy->shape[axes.chain] : 1,
                    npy->n_dimensions > 0 ? npy->shape[axes.draw] : 1, true };
}

static Storage
find_storage (const PltNpy *npy, PltGridAxes axes)
{
  Storage storage = { plt_grid_of_array (npy, axes), 1, 1, 1 };
  const bool has_chains = storage.grid.n_chains > 1;
  size_t *count = &storage.n_before;

  for (size_t i = 0; i < npy->n_dimensions; i++)
    {
      const size_t axis = npy->is_fortran_order ? npy->n_dimensions - 1 - i : i;

      if (axis == axes.draw)
        storage.grid.has_draws_first = count == &storage.n_before;
      if (axis == axes.draw || (axis == axes.chain && has_chains))
        count = has_chains && count == &storage.n_before ? &storage.n_between : &storage.n_after;
      else
        *count *= npy->shape[axis];
    }
  return storage;
}

/* In Fortran's order the first index of an element runs fastest. */
static size_t
nth_stored_element (const PltNpy *npy, PltGridAxes axes, size_t n)
{
  size_t element = 0;

  if (!npy->is_fortran_order)
    return n;
  for (size_t axis = 0; axis < npy->n_dimensions; axis++)
    if (axis != axes.chain && axis != axes.draw)
      {
        element = element * npy->shape[axis] + n % npy->shape[axis];
        n /= npy->shape[axis];
      }
  return element;
}

bool
plt_grid_read_array (PltChainFile *file, PltGridAxes axes, PltElements elements, const PltNpy *npy,
                     PltStream *stream, GError **error)
{
  const Storage storage = find_storage (npy, axes);
  const size_t n_together = storage.n_between * storage.n_after;
  g_autofree PltStoredColumn **stored = g_new (PltStoredColumn *, elements.n_elements);
  bool ok = true;

  for (size_t i = 0; i < elements.n_elements; i++)
    stored[i] = elements.stored_columns[nth_stored_element (npy, axes, i)];
  for (size_t i = 0; ok && i < storage.n_before; i++)
    {
      const PltElements part = { stored + i * n_together, n_together };

      ok = storage.n_between > 1 ? read_split_grid (file, storage, part, npy, stream, error)
                                 : read_grid (file, storage.grid, part, npy, stream, error);
    }
  return ok;
}
