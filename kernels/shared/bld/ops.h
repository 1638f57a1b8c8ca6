/* Bayesian NMF: each count X_ij is shared out among the components as a fibre S_ij:, so as to
 * raise the objective: log p(S), or for variational Bayes the ELBO. docs/bayesian-nmf.md has the
 * model and the symbols. */
#pragma once

#include "backend.h"
#include "team.h"

G_BEGIN_DECLS

typedef enum
{
  PLT_BLD_MULT,
  PLT_BLD_MIRROR,
  PLT_BLD_VB,
} PltBldMethod;

/* X as compressed sparse rows. */
typedef struct
{
  size_t n_rows, n_columns;
  const size_t *row_starts; /* n_rows + 1; the last is the number of non-zeros. */
  const uint32_t *columns;  /* Rising within each row. */
  const double *values;     /* Positive. */
  const float *singles;     /* In place of @values, for a solver in float32. */
} PltBldCounts;

/* All positive. */
typedef struct
{
  const double *alpha; /* n_rows: the Dirichlet prior on each column of W. */
  const double *beta;  /* rank: the Dirichlet prior on each column of H. */
  double shape, rate;  /* The gamma prior on each column's intensity. */
} PltBldPrior;

typedef struct
{
  int64_t interval;       /* The objective is evaluated at each multiple of this, from 0... */
  int64_t last_iteration; /* ...and here, where the caller means to end. */
  double tolerance; /* On the gain in one interval, relative to the objective; 0 never stops. */
} PltBldStopping;

/* X must outlast a solver. Nothing else need outlast the call that creates it. */
typedef struct
{
  PltBldMethod method;
  PltBldCounts x;
  size_t rank;
  PltBldPrior prior;
  PltBldStopping stopping;
  const double *start; /* S, non-zeros x rank; or NULL to draw it from the seed. */
  uint64_t seed;

  /* NULL, or W itself, n_rows x rank with columns that sum to 1. It is then known, and alpha has no
   * say in S or the objective. */
  const double *fixed_w;

  /* With a team, X, alpha, W, S and A are this shard's rows, from @first_row on. Creating,
   * advancing and reading the posterior are then collectives. */
  PltTeam *team;
  size_t first_row;
} PltBldProblem;

/* What S implies once each fibre is scaled to its count. The caller provides the arrays. */
typedef struct
{
  double *a; /* n_rows x rank: A_ik = alpha_i + S_i+k */
  double *b; /* n_columns x rank: B_jk = beta_k + S_+jk */
  double objective;
} PltBldPosterior;

typedef struct PltBldSolver PltBldSolver;

struct PltBldOps
{
  PltBldSolver *(*create) (PltDevice *device, const PltBldProblem *problem, GError **error);
  bool (*advance) (PltBldSolver *solver, PltAdvance *advance, GError **error);

  /* Reading changes nothing. @allocation is S as it stands, non-zeros x rank. */
  bool (*read_posterior) (PltBldSolver *solver, PltBldPosterior *posterior, GError **error);
  bool (*read_allocation) (PltBldSolver *solver, double *allocation, GError **error);
  void (*free) (PltBldSolver *solver);

  /* Gives psi and ln Gamma of @n positive values as the solvers compute them. A device's own
   * logarithm and reciprocal decide their accuracy, which can be checked only there. */
  bool (*evaluate_gamma) (PltDevice *device, const double *x, size_t n, double *digamma,
                          double *log_gamma, GError **error);
};

static inline size_t
plt_bld_n_fibres (const PltBldCounts *x)
{
  return x->row_starts[x->n_rows];
}

static inline double
plt_bld_count (const PltBldCounts *x, size_t fibre)
{
  return x->singles != NULL ? x->singles[fibre] : x->values[fibre];
}

G_END_DECLS
