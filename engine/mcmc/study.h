/* A study is the state of one computation of a run's results, which the steps in run.c fill in
 * turn. A step that is stopped fails with G_IO_ERROR_CANCELLED.
 *
 * Every shard of a team takes every step. Each reads the draws of its own variables and shares what
 * it finds, so that all have the same state and decide alike. */
#pragma once

#include "job/job.h"
#include "mcmc/draws.h"
#include "mcmc/results.h"

/* The history keeps at most this many numbers of traces, of autocorrelations and of details. */
#define PLT_MAX_STORED_VALUES ((size_t) 4 * 1000 * 1000)

typedef struct PltInspection PltInspection;
typedef struct PltResidence PltResidence;

/* What shows that the sampler of a chain never moved. */
typedef enum
{
  PLT_STANDSTILL_NONE,
  PLT_STANDSTILL_NO_ACCEPTANCE,
  PLT_STANDSTILL_NO_CHANGE,    /* In the log density or in any parameter. */
  PLT_STANDSTILL_FLAT_DENSITY, /* Some variables change, as generated quantities do in any case. */
} PltStandstillSign;

typedef struct
{
  size_t n_chains, first_chain; /* How many show it, and the number of the first. */
  PltStandstillSign sign;       /* Of that one. */
} PltStandstill;

typedef struct
{
  PltJob *job;
  PltTeam *team;
  PltDevice *device;
  const PltDraws *draws;
  PltMcmcOptions options;
  size_t n_variables, n_chains;
  GArray *every_variable;

  PltDrawRange *kept; /* What the burn-in leaves of each chain. */
  size_t n_kept, shortest, longest;
  double *weights;      /* Of those draws, as PltMcmcShape has them; or NULL. */
  double weighted_size; /* Kish's. */
  size_t max_lag;

  /* Set by plt_study_budget(). */
  double work_bytes;
  size_t max_fetched; /* Values that a block should not exceed. */
  bool keeps_every_lag;

  double *fetched; /* For draws that are not side by side in memory; kept from pass to pass. */
  size_t fetched_size;
  PltResidence *residence; /* NULL unless the draws stay on a GPU. */

  PltProgress progress;
  PltMatrix *chains, *summary, *findings; /* As results.h says, and as far as they are known. */
  size_t n_judged; /* Variables that the limits allow for; at least 1. All, until it is known. */

  /* What the verdict rests on besides the summary. Each is NULL, NaN or 0 until it is known. */
  double
      *every_row; /* With weights or unequal lengths, a second summary of all rows, unweighted. */
  PltInspection *inspections; /* Of each variable. */
  PltMatrix *by_chain;        /* As results.h says; of the rows unweighted. */
  PltRankEdges *rank_edges;   /* Of each variable. */
  PltStandstill standstill;
  double suggested_burn_in;
  char *doubt_of_cut;     /* A clause on what --where would otherwise hide. */
  char *doubt_of_answers; /* A sentence on why a reweighting or LOO cannot be trusted. */
} PltStudy;

/* Takes @sentence. It is a notice, and the verdict too unless that has graver things to say. */
void plt_study_doubt_answers (PltStudy *study, char *sentence);

/* Reports progress, and fails if the user asked to stop. */
bool plt_study_check_stop (const PltStudy *study, GError **error);

/* Of one variable, with the burn-in. */
size_t plt_study_count_all_draws (const PltStudy *study);

/* Of the longest chain, with the burn-in. */
size_t plt_study_count_longest (const PltStudy *study);

/* How many numbers the history keeps of one trace, or of one chain's autocorrelations. */
static inline size_t
plt_study_row_room (const PltStudy *study)
{
  return MAX (PLT_MAX_STORED_VALUES / (study->n_variables * study->n_chains), 2);
}

static inline bool
plt_study_has_whole_traces (const PltStudy *study)
{
  return plt_study_count_longest (study) <= plt_study_row_room (study);
}

/* Whether this process has only the draws of its own variables. */
static inline bool
plt_study_is_among_processes (const PltStudy *study)
{
  return study->team != NULL && !study->team->is_one_process;
}

static inline bool
plt_study_is_nested (const PltStudy *study)
{
  return study->draws->all->is_nested;
}

/* Whether study->weights is, or will be, set. */
static inline bool
plt_study_is_weighted (const PltStudy *study)
{
  return plt_draws_chain (study->draws, 0)->weights != NULL || plt_study_is_nested (study);
}

/* Returns: (transfer none): study->fetched with room for @n_values, or NULL. */
double *plt_study_reserve_buffer (PltStudy *study, size_t n_values, GError **error);

typedef bool (*PltStudyTask) (void *data, size_t task, int32_t thread, GError **error);

/* Runs @n_tasks on the CPU's threads. If any fails, @error is that of the first to do so. */
bool plt_study_run (const PltStudy *study, size_t n_tasks, PltStudyTask task, void *data,
                    GError **error);

/* Returns: (transfer full): what @fraction of burn-in leaves of each chain. */
PltDrawRange *plt_study_burn (const PltStudy *study, double fraction);

/* Returns: (transfer full): what the run's own burn-in leaves of each chain. */
PltDrawRange *plt_study_list_kept (const PltStudy *study);

/* Returns: (transfer full): PLT_N_BATCHES for each chain. A chain too short for that many repeats
 * its first draw. */
PltDrawRange *plt_study_batches (const PltStudy *study);

/* Reports a copy of the rows of @matrix from @first on. From 0, they replace those reported. */
void plt_study_report (const PltStudy *study, const char *name, const PltMatrix *matrix,
                       size_t first);

static inline double *
plt_study_finding (const PltStudy *study, size_t variable)
{
  return study->findings->values + variable * PLT_N_FINDING_COLUMNS;
}

/* Whether the variable's draws are finite and not all the same. */
static inline bool
plt_study_varies (const PltStudy *study, size_t variable)
{
  return plt_matrix_row (study->summary, variable)[PLT_SUMMARY_SD] > 0
         && isfinite (plt_matrix_row (study->summary, variable)[PLT_SUMMARY_SD]);
}

/* Whether the verdict covers the variable: it is neither a constant nor of proposals. */
static inline bool
plt_study_is_judged (const PltStudy *study, size_t variable)
{
  const double *summary = plt_matrix_row (study->summary, variable);

  return plt_draws_variable (study->draws, variable)->role != PLT_ROLE_PROPOSAL
         && (summary[PLT_SUMMARY_LOWEST] != summary[PLT_SUMMARY_HIGHEST] || study->n_kept == 1);
}

/* The higher, the sooner a variable is picked; NaN if it must not be. */
typedef double (*PltPriority) (const PltStudy *study, size_t variable, const void *data);

/* Returns: (transfer full): up to @limit variables, those of highest priority first. */
GArray *plt_study_prioritise (const PltStudy *study, size_t limit, PltPriority priority,
                              const void *data);

/* Returns: (transfer full): the @limit or fewer variables of highest priority, in the order of the
 * files. */
GArray *plt_study_pick (const PltStudy *study, size_t limit, PltPriority priority,
                        const void *data);

/* The concern of a variable that varies. */
double plt_concern_if_varying (const PltStudy *study, size_t variable, const void *data);
