/* A classical solver under test, and made-up problems for it. */
#pragma once

#include "io/matrix/array.h"
#include "nmf/plain.h"
#include "support/test.h"

/* One start of a solver, and all that it has reported. */
typedef struct
{
  const PltNmfOps *ops;
  void *solver;
  float *singles; /* X, if the solver takes it so. */
  size_t n_w, n_h;
  double *w, *h;
  PltNmfScore score;
  GArray *points;
  int64_t iteration;
  PltHalt halt;
} Fixture;

/* The @problems differ only in their factors, and share one solver, which the first fixture owns.
 */
void start_fixtures (Fixture *fixtures, PltDevice *device, PltPrecision precision,
                     const PlainNmf *problems, size_t n);
void advance_fixtures (Fixture *fixtures, size_t n, int64_t n_iterations);

Fixture start_fixture (PltDevice *device, PltPrecision precision, const PlainNmf *problem);
void advance_fixture (Fixture *fixture, int64_t n_iterations);
void clear_fixture (Fixture *fixture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, clear_fixture)

PltPoint nth_point (const Fixture *fixture, size_t index);
void assert_same_bits (const Fixture *got, const Fixture *want);

typedef struct
{
  size_t n_rows, n_columns, rank;
} Shape;

typedef enum
{
  DENSE,
  SPARSE,
  DENSE_WITH_GAPS,
  SPARSE_WITH_GAPS,
  SPARSE_ALL_GAPS, /* What is not listed is missing. */
  N_STORAGES
} Storage;

/* Returns: (transfer full): the entries of dense @x that are not @unlisted. */
PltArray *list_entries (const PltNmfMatrix *x, double unlisted);

typedef struct
{
  PlainNmf problem;
  PltArray *x;
  double *w, *h;
} Sample;

/* The @seed changes the factors alone. */
Sample draw_sample (Shape shape, Storage storage, PltNmfSettings settings, uint64_t seed);
void clear_sample (Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, clear_sample)
