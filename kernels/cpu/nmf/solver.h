/* Classical NMF on the CPU, from one start.
 *
 * W and H' are both "sides": length x rank, updated by the same code from the other side. A vector
 * holds one component of neighbouring rows, so no lane is wasted at any rank and even HALS, which
 * is serial within a row, is vector code. That needs tiles of X with the side's own index
 * running fastest, which tiles.c provides. */
#pragma once

#include "cpu/device.h"
#include "cpu/vector.h"
#include "shared/nmf/layout.h"
#include "shared/nmf/progress.h"

/* The rows of a side that are worked on together. */
#define PANEL_VECTORS 2
#define PANEL ((size_t) PANEL_VECTORS * LANES)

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
  size_t length, n_panels;
  size_t stride;
  real *factor;    /* rank x stride; zero beyond the length. */
  real *earlier;   /* With a tolerance, the factor as the stopping rule last saw it. */
  real *rows;      /* Where zeros are skipped, the factor again: stride x padded (rank). */
  double *summary; /* Of this side B: B'B for beta 2, or its column sums for beta 1. */

  /* X, which all starts share. It is dense, or else given by its lines. */
  const real *x;
  size_t own_stride, other_stride; /* One of them is 1. */
  real *packed;                    /* NULL, or all its tiles: n_panels x other->length x PANEL. */
  NmfLines lines;
  const Tail *tail;

  /* A short side has too few panels to share out, so the other side is cut into chunks as well.
   * A piece is one panel in one chunk. */
  size_t n_chunks, chunk_length;
  real *numerators;   /* n_chunks x n_panels x rank x PANEL */
  real *denominators; /* The same, if they are summed. */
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
  real *residuals;      /* For masked HALS, and shared: threads x the longer length x PANEL. */
  real *totals;         /* In a team: H's numerators, any denominators, and W's summary. */
  NmfMeasure *measures; /* PLT_NMF_N_SIDES x rank */
  NmfProgress progress;
} Solver;

#define plt_nmf_advance PLT_VARIANT (plt_nmf_advance)
#define plt_nmf_score PLT_VARIANT (plt_nmf_score)
#define plt_nmf_for_each PLT_VARIANT (plt_nmf_for_each)
#define plt_nmf_contract_tiles PLT_VARIANT (plt_nmf_contract_tiles)
#define plt_nmf_contract_listed PLT_VARIANT (plt_nmf_contract_listed)
#define plt_nmf_divergence_of_tiles PLT_VARIANT (plt_nmf_divergence_of_tiles)
#define plt_nmf_divergence_of_listed PLT_VARIANT (plt_nmf_divergence_of_listed)
#define plt_nmf_tile_of_x PLT_VARIANT (plt_nmf_tile_of_x)
#define plt_nmf_next_tile PLT_VARIANT (plt_nmf_next_tile)
#define plt_nmf_pack_tiles PLT_VARIANT (plt_nmf_pack_tiles)
#define plt_nmf_form_tile PLT_VARIANT (plt_nmf_form_tile)
#define plt_nmf_summarise PLT_VARIANT (plt_nmf_summarise)
#define plt_nmf_measure PLT_VARIANT (plt_nmf_measure)
#define plt_nmf_update PLT_VARIANT (plt_nmf_update)
#define plt_nmf_update_masked PLT_VARIANT (plt_nmf_update_masked)

/* A team's failure lasts, so the caller learns of it at the next collective. */
void plt_nmf_advance (Solver *solver, PltAdvance *advance);
PltNmfScore plt_nmf_score (const Solver *solver);

typedef void (*SideStep) (const Solver *solver, const Side *side, size_t item, int32_t thread);

/* Calls @step on items 0 to @n_items - 1, each of about @item_work multiply-adds. */
void plt_nmf_for_each (const Solver *solver, const Side *side, SideStep step, size_t n_items,
                       size_t item_work);

/* These sum over the other side into @side's numerators and denominators, chunk by chunk. */
void plt_nmf_contract_tiles (const Solver *solver, const Side *side);
void plt_nmf_contract_listed (const Solver *solver, const Side *side);

double plt_nmf_divergence_of_tiles (const Solver *solver);
double plt_nmf_divergence_of_listed (const Solver *solver);

/* Memory that is wanted next. The products ask for it a little at a time as they go, since a burst
 * of requests would stall them. */
typedef struct
{
  const real *first;
  size_t n_runs, stride; /* A run is PANEL items long. */
} Lookahead;

/* A tile is @n x PANEL: a panel against the other side's rows from @first on. One of X may be put
 * together in @room. */
const real *plt_nmf_tile_of_x (const Side *side, size_t panel, size_t first, size_t n, real *room);
Lookahead plt_nmf_next_tile (const Side *side, size_t panel, size_t first);
void plt_nmf_pack_tiles (const Solver *solver, const Side *side);
void plt_nmf_form_tile (const Solver *solver, const Side *side, size_t panel, size_t first,
                        size_t n, real *y);

/* Fills in @side's summary. Returns: how many numbers it has. */
size_t plt_nmf_summarise (const Solver *solver, const Side *side);

/* Fills in the solver's measures, over all shards. @with_changes also takes each side's change from
 * its earlier copy, and renews that. */
void plt_nmf_measure (const Solver *solver, bool with_changes);

/* Adds the chunks up and steps @side's factor. */
void plt_nmf_update (const Solver *solver, const Side *side);

/* The whole of a HALS step where entries are missing. */
void plt_nmf_update_masked (const Solver *solver, const Side *side);

static inline size_t
divide_up (size_t n, size_t size)
{
  return (n + size - 1) / size;
}

static inline size_t
rows_in_panel (const Side *side, size_t panel)
{
  return MIN (PANEL, side->length - panel * PANEL);
}
