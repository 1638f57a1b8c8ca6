/* S [non-zeros x rank] on the CPU, and the one pass over it, which steps each fibre (a row of S)
 * and sums the fibres by row and by column of X.
 *
 * The rows are cut into bands of about equal work, a task each. A row belongs to one band, but
 * every band has its own sums for the columns, which the solver adds in order. */
#pragma once

#include "cpu/bld/block.h"
#include "cpu/device.h"

typedef struct
{
  size_t first_row, end_row;
  size_t first_fibre, n_fibres;
  size_t first_block; /* A band's last block is padded with fibres of zeros. */
  double terms;       /* Out, from a pass that asks for them. */
} PltBldBand;

typedef struct
{
  PltDevice *device;
  PltCpuFlags flags;
  size_t n_rows, n_columns, rank, n_bands;
  size_t stride; /* The rank in whole vectors. */
  PltBldBand *bands;

  PltBldCounts x;
  BlockRow *s;       /* n_blocks x rank */
  BlockRow *scratch; /* n_threads x 2 x stride */

  /* In, for a pass that steps. Each has a vector of slack at its end. */
  real *minus; /* n_rows x rank */
  real *psi_b; /* n_columns x rank */

  /* Out, from every pass. */
  double *row_sums;    /* n_rows x stride */
  double *column_sums; /* n_bands x n_columns x stride */
} PltBldAllocation;

/* What a pass does to each fibre before it sums it. */
typedef struct
{
  bool steps;
  PltBldMethod method;
  bool rescales; /* A copy of it, so that S is not changed. */
  bool sums_terms;
} PltBldPass;

#define plt_bld_allocation_take PLT_VARIANT (plt_bld_allocation_take)
#define plt_bld_allocation_fill PLT_VARIANT (plt_bld_allocation_fill)
#define plt_bld_allocation_pass PLT_VARIANT (plt_bld_allocation_pass)
#define plt_bld_allocation_read PLT_VARIANT (plt_bld_allocation_read)

/* Takes the arrays from @arena, which must pass its check before they are filled. */
void plt_bld_allocation_take (PltBldAllocation *allocation, PltDevice *device,
                              const PltBldProblem *problem, PltCpuArena *arena);
void plt_bld_allocation_fill (PltBldAllocation *allocation, const PltBldProblem *problem);

void plt_bld_allocation_pass (PltBldAllocation *allocation, PltBldPass pass);

/* @s is non-zeros x rank. */
void plt_bld_allocation_read (const PltBldAllocation *allocation, double *s);
