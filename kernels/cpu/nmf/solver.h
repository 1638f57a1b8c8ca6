/* Classical NMF on the CPU.
 *
 * W and H' are both "sides": length x rank, updated by the same code from the other side. A vector
 * holds one component of neighbouring rows, so no lane is wasted at any rank and even HALS, which
 * is serial within a row, is vector code. That needs X with the side's own index running fastest,
 * so each side has a copy, cut into panels that are read straight through. */
#pragma once

#include "cpu/device.h"
#include "cpu/vector.h"
#include "math/nmf-progress.h"
#include "math/nmf.h"

/* The rows of a side that are worked on together. */
#define PANEL_VECTORS 2
#define PANEL ((size_t) PANEL_VECTORS * LANES)

/* In multiply-adds: what repays waking the threads, and what repays handing out a task. */
#define THREADED_WORK ((size_t) 1 << 22)
#define TASK_WORK ((size_t) 1 << 18)

typedef struct Side Side;
struct Side
{
  const Side *other;
  NmfRule rule;
  size_t length, n_panels;
  size_t stride;
  real *factor; /* rank x stride; zero beyond the length. */
  real *x;      /* n_panels x other->length x PANEL */

  /* A short side has too few panels to share out, so the other side is cut into chunks as well.
   * A piece is one panel in one chunk. */
  size_t n_chunks, chunk_length;
  real *numerators;   /* n_chunks x n_panels x rank x PANEL */
  real *denominators; /* The same, unless beta is 1 or 2. */
  double *sums;       /* A divergence for each piece, or a violation for each panel. */
};

typedef struct
{
  const PltDevice *device;
  PltCpuArena arena;
  PltNmfSettings settings;
  NmfLoss loss;
  size_t rank;
  Side sides[PLT_NMF_N_SIDES];
  real *summary; /* Of the other side B: B'B for beta 2, or its column sums for beta 1. */
  NmfProgress progress;
} Solver;

#define plt_nmf_contract PLT_VARIANT (plt_nmf_contract)
#define plt_nmf_update PLT_VARIANT (plt_nmf_update)
#define plt_nmf_divergence PLT_VARIANT (plt_nmf_divergence)
#define plt_nmf_for_each PLT_VARIANT (plt_nmf_for_each)

/* Sums over the other side into @side's numerators and denominators, chunk by chunk. */
void plt_nmf_contract (const Solver *solver, const Side *side);

/* Adds the chunks up and steps @side's factor.
 * Returns: the violation, or 0 for multiplicative updates. */
double plt_nmf_update (const Solver *solver, const Side *side);

double plt_nmf_divergence (const Solver *solver);

typedef void (*SideStep) (const Solver *solver, const Side *side, size_t item);

/* Calls @step on items 0 to @n_items - 1, each of about @item_work multiply-adds. */
void plt_nmf_for_each (const Solver *solver, const Side *side, SideStep step, size_t n_items,
                       size_t item_work);

static inline double
sum_in_order (const double *values, size_t n)
{
  double sum = 0;

  for (size_t i = 0; i < n; i++)
    sum += values[i];
  return sum;
}
