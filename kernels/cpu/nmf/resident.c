#include "cpu/nmf/resident.h"

#include "cpu/nmf/contract.h"
#include "cpu/nmf/sparse.h"
#include "cpu/nmf/tiles.h"
#include "cpu/nmf/transpose.h"
#include "cpu/nmf/update.h"

/* A side is cut into about this many pieces, if that leaves its chunks long enough. */
#define WANTED_PIECES 64
#define MIN_CHUNK_LENGTH 512

/* Up to this, a dense X is worth two copies laid out for the passes. */
#define MAX_PACKED_BYTES ((size_t) 1 << 26)

typedef struct
{
  const PltDevice *device;
  PltCpuArena arena;
  Side sides[PLT_NMF_N_SIDES];
  Tail tails[PLT_NMF_N_SIDES];
} Resident;

static Side
size_side (size_t length, const Side *other)
{
  const size_t n_bands = divide_up (length, BAND);

  return (Side){
    .other = other, .length = length, .n_bands = n_bands, .stride = (n_bands | 1) * BAND
  }; /* Odd, or components could share a cache set. */
}

Side
plt_nmf_shape_side (const void *resident, PltNmfSide which, bool skips_zeros)
{
  Side side = ((const Resident *) resident)->sides[which];
  const size_t other_length = side.other->length;
  const size_t most_chunks = skips_zeros ? 1 : divide_up (WANTED_PIECES, side.n_bands);
  const size_t n_wanted = CLAMP (other_length / MIN_CHUNK_LENGTH, 1, most_chunks);

  side.chunk_length = divide_up (other_length, n_wanted * TILE) * TILE;
  side.n_chunks = divide_up (other_length, side.chunk_length);
  return side;
}

static void
share_dense (Resident *resident, const PltNmfMatrix *x)
{
  const Solver packer = { .device = resident->device, .thread = ALL_THREADS };
  Side *w = &resident->sides[PLT_NMF_W], *h = &resident->sides[PLT_NMF_H];
  const size_t x_bytes = plt_nmf_n_values (x) * sizeof (real);

  w->x = h->x = x->values;
  w->own_stride = h->other_stride = x->n_columns;
  w->other_stride = h->own_stride = 1;
  if (x_bytes > MIN (MAX_PACKED_BYTES, resident->device->memory_bytes / 8))
    return;
  for (Side *side = w; side <= h; side++)
    {
      side->packed = plt_cpu_arena_take (&resident->arena, side->n_bands * BAND,
                                         side->other->length, sizeof (real));
      if (side->packed != NULL)
        plt_nmf_pack_tiles (&packer, side);
    }
}

/* The rows of @x are the side's lines. */
static void
share_lines (Side *side, const PltNmfMatrix *x, Tail *tail)
{
  const size_t n_values = plt_nmf_n_values (x);

  side->lines = (NmfLines){ x->row_starts, x->columns, x->values, (real) x->unlisted };
  side->tail = tail;
  tail->first = n_values - MIN (n_values, LANES);
  for (size_t i = tail->first; i < n_values; i++)
    {
      tail->values[i - tail->first] = side->lines.values[i];
      tail->places[i - tail->first] = side->lines.places[i];
    }
}

static void
share_sparse (Resident *resident, const PltNmfMatrix *x)
{
  PltCpuArena *arena = &resident->arena;
  size_t *starts = plt_cpu_arena_take (arena, x->n_columns + 1, 1, sizeof *starts);
  uint32_t *places = plt_cpu_arena_take (arena, plt_nmf_n_values (x), 1, sizeof *places);
  real *values = plt_cpu_arena_take (arena, plt_nmf_n_values (x), 1, sizeof *values);

  if (arena->failed)
    return;

  const PltNmfMatrix transposed =
      plt_nmf_transpose_on_threads (resident->device, x, values, starts, places);
  share_lines (&resident->sides[PLT_NMF_W], x, &resident->tails[PLT_NMF_W]);
  share_lines (&resident->sides[PLT_NMF_H], &transposed, &resident->tails[PLT_NMF_H]);
}

void
plt_nmf_free_resident (void *resident)
{
  plt_cpu_arena_clear (&((Resident *) resident)->arena);
  g_free (resident);
}

void *
plt_nmf_place (PltDevice *device, const PltNmfMatrix *x, GError **error)
{
  g_return_val_if_fail (plt_nmf_value_bytes (x) == sizeof (real), NULL);

  Resident *resident = g_new0 (Resident, 1);

  resident->device = device;
  resident->sides[PLT_NMF_W] = size_side (x->n_rows, &resident->sides[PLT_NMF_H]);
  resident->sides[PLT_NMF_H] = size_side (x->n_columns, &resident->sides[PLT_NMF_W]);
  (x->row_starts == NULL ? share_dense : share_sparse) (resident, x);
  if (!plt_cpu_arena_check (&resident->arena, error))
    g_clear_pointer (&resident, plt_nmf_free_resident);
  return resident;
}

/* X B is the numerators of a least-squares step against the factor B. */
bool
plt_nmf_multiply_resident (const void *data, PltNmfSide which, const double *b, size_t width,
                           double *product, GError **error)
{
  const Resident *resident = data;
  const bool is_sparse = resident->sides[which].x == NULL;
  const Solver solver = { .device = resident->device,
                          .thread = ALL_THREADS,
                          .route = { .loss = NMF_FROBENIUS, .skips_zeros = is_sparse },
                          .rank = width };
  Side own = plt_nmf_shape_side (resident, which, is_sparse), other = *own.other;
  g_auto (PltCpuArena) arena = { 0 };

  own.other = &other;
  own.numerators =
      plt_cpu_arena_take (&arena, own.n_chunks * own.n_bands, width * BAND, sizeof (real));
  other.factor = plt_cpu_arena_take (&arena, width, other.stride, sizeof (real));
  if (is_sparse)
    other.rows = plt_cpu_arena_take (&arena, other.stride, padded (width), sizeof (real));
  if (!plt_cpu_arena_check (&arena, error))
    return false;

  for (size_t i = 0; i < other.length; i++)
    for (size_t k = 0; k < width; k++)
      other.factor[k * other.stride + i] = (real) b[i * width + k];
  (is_sparse ? plt_nmf_contract_listed : plt_nmf_contract_tiles) (&solver, &own);
  for (size_t band = 0; band < own.n_bands; band++)
    plt_nmf_read_numerators (&solver, &own, band, product + band * BAND * width);
  return true;
}
