/* The state of classical NMF on the CPU, for one start.
 *
 * W [m x rank] and H' [n x rank] are both "sides", [length x rank], and the same code updates
 * either from the other. A side is stored transposed, [rank x stride], and is worked on in bands
 * of BAND consecutive rows. A vector holds one component of neighbouring rows, so vectors are
 * full at any rank and even HALS, which is serial within a row, is vector code. */
#pragma once

#include "cpu/device.h"
#include "cpu/vector.h"
#include "shared/nmf/layout.h"
#include "shared/nmf/progress.h"

/* A band is the BAND consecutive rows of a side that are worked on together. */
#define BAND_VECTORS 2
#define BAND ((size_t) BAND_VECTORS * LANES)

/* Rows of the other side in a tile. */
#define TILE ((size_t) 32)

/* In multiply-adds: what repays waking the threads, and what repays handing out a task. */
#define THREADED_WORK ((size_t) 1 << 22)
#define TASK_WORK ((size_t) 1 << 18)

/* The last entries of a sparse X again, followed by zeros, so that whole vectors can be read. */
typedef struct
{
  size_t first;
  real values[2 * LANES];
  uint32_t places[2 * LANES];
} Tail;

typedef struct Side Side;
struct Side
{
  const Side *other;
  NmfRule *rules; /* rank */
  size_t length, n_bands;
  size_t stride;
  real *factor;    /* rank x stride; zero beyond the length. */
  real *earlier;   /* If nmf_keeps_factors(), the factor at the end of the last period. */
  real *stepped;   /* If it extrapolates, the factor as the last iteration but one left it. */
  real *rows;      /* Where zeros are skipped, the factor again: stride x padded (rank). */
  double *summary; /* Of this side B: B'B for beta 2, or its column sums for beta 1. */

  /* X, which all starts share. It is dense, or else given by its lines. */
  const real *x;
  size_t own_stride, other_stride; /* One of them is 1. */
  real *packed;                    /* NULL, or all its tiles: n_bands x other->length x BAND. */
  NmfLines lines;
  const Tail *tail;

  /* A short side has too few bands to share out, so the other side is cut into chunks as well.
   * A piece is one band in one chunk. */
  size_t n_chunks, chunk_length;
  real *numerators;   /* n_chunks x n_bands x rank x BAND */
  real *denominators; /* Shaped as the numerators, if they are summed. */
  double *sums;       /* A divergence for each piece. */
};

#define ALL_THREADS (-1)

typedef struct
{
  const PltDevice *device;
  PltTeam *team;
  int32_t thread; /* The one that it runs on while starts are shared out; else ALL_THREADS. */
  PltNmfSettings settings;
  NmfRoute route;
  size_t rank;
  Side sides[PLT_NMF_N_SIDES];
  real *summary;        /* The other side's, rounded. */
  real *residuals;      /* For masked HALS, and shared: threads x the longer length x BAND. */
  real *totals;         /* In a team: H's numerators, any denominators, and W's summary. */
  NmfMeasure *measures; /* PLT_NMF_N_SIDES x rank */
  NmfProgress progress;
} Solver;

#define plt_nmf_for_each PLT_VARIANT (plt_nmf_for_each)

typedef void (*SideStep) (const Solver *solver, const Side *side, size_t item, int32_t thread);

/* Calls @step on items 0 to @n_items - 1, each of about @item_work multiply-adds. */
void plt_nmf_for_each (const Solver *solver, const Side *side, SideStep step, size_t n_items,
                       size_t item_work);

static inline size_t
divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}

static inline size_t
rows_in_band (const Side *side, size_t band)
{
  return MIN (BAND, side->length - band * BAND);
}
