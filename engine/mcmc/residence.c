#include "mcmc/residence.h"

#include "shared/mcmc/chain-layout.h"

/* The draws may take this share of the card, and so may the analysis of one variable. */
#define SHARE_OF_CARD (1.0 / 3)

/* All threads fill a stage, a part each. The two stages take a small share of the host's memory. */
#define MAX_STAGE_VALUES ((size_t) 1 << 21)
#define PART_VALUES ((size_t) 1 << 16)
#define STAGE_SHARE_OF_MEMORY (1.0 / 16)

/* The device has the variables end to end, each with its chains end to end. */
struct PltResidence
{
  const PltMcmcOps *ops;
  PltResidentDraws *draws;
  size_t n_draws;     /* Of a variable, */
  PltRowSpan *chains; /* and where its chains lie among those. */
  GArray *own;        /* The shard's variables. */
  size_t *places;     /* Of each variable among those. */
};

typedef struct
{
  const PltStudy *study;
  size_t first, end; /* Among all that the device is to have. */
} Stage;

static PltResidence *
residence_new (const PltStudy *study, const PltMcmcOps *ops)
{
  PltResidence *self = g_new (PltResidence, 1);

  *self = (PltResidence){ .ops = ops,
                          .chains = g_new (PltRowSpan, study->n_chains),
                          .own = plt_indices_new (),
                          .places = g_new (size_t, study->n_variables) };
  for (size_t chain = 0; chain < study->n_chains; self->n_draws += self->chains[chain++].length)
    self->chains[chain] =
        (PltRowSpan){ self->n_draws, plt_draws_chain (study->draws, chain)->n_draws };
  for (size_t variable = 0; variable < study->n_variables; variable++)
    {
      self->places[variable] = self->own->len;
      if (plt_draws_owner (study->draws, variable, plt_team_size (study->team))
          == plt_team_shard (study->team))
        g_array_append_val (self->own, variable);
    }
  return self;
}

void
plt_residence_free (PltResidence *residence)
{
  g_clear_pointer (&residence->draws, residence->ops->free_draws);
  g_array_unref (residence->own);
  g_free (residence->chains);
  g_free (residence->places);
  g_free (residence);
}

const double *
plt_residence_find (const PltResidence *residence, size_t variable, PltDrawRange window)
{
  return residence->draws->values + residence->places[variable] * residence->n_draws
         + residence->chains[window.chain].start + window.first;
}

static bool
fill_part (void *data, size_t part, int32_t thread, GError **error)
{
  const Stage *stage = data;
  const PltStudy *study = stage->study;
  const PltResidence *self = study->residence;
  const size_t first = stage->first + part * PART_VALUES,
               end = MIN (first + PART_VALUES, stage->end);
  PltDrawRange window;

  for (size_t at = first; at < end; at += window.length)
    {
      const size_t position = at % self->n_draws;

      window.chain = plt_span_find (self->chains, study->n_chains, position);
      window.first = position - self->chains[window.chain].start;
      window.length = MIN (self->chains[window.chain].length - window.first, end - at);
      if (!plt_draws_read (study->draws, plt_index_at (self->own, at / self->n_draws), window,
                           self->draws->stage + (at - stage->first), error))
        return false;
    }
  return true;
}

/* Ends early if the run is to stop. */
static bool
send_draws (const PltStudy *study, size_t n_values, GError **error)
{
  PltResidence *self = study->residence;
  const size_t n_allowed = (size_t) (STAGE_SHARE_OF_MEMORY * study->work_bytes / sizeof (double));
  const size_t stage_size = MIN (CLAMP (n_allowed, PART_VALUES, MAX_STAGE_VALUES), n_values);

  self->draws = self->ops->reserve_draws (study->device, n_values, stage_size, error);

  bool ok = self->draws != NULL;
  for (size_t first = 0; ok && first < n_values && !plt_job_should_stop (study->job);
       first += stage_size)
    {
      const size_t n = MIN (stage_size, n_values - first);

      ok = plt_study_run (study, (n - 1) / PART_VALUES + 1, fill_part,
                          &(Stage){ study, first, first + n }, error)
           && self->ops->send_draws (self->draws, n, error);
    }
  return ok;
}

bool
plt_study_upload (PltStudy *study, GError **error)
{
  const PltMcmcOps *ops = study->device->solvers[PLT_FLOAT64]->mcmc;
  const double room = SHARE_OF_CARD * (double) study->device->memory_bytes / sizeof (double);
  const PltResidence *self = study->residence = residence_new (study, ops);
  const size_t n_values = self->own->len * self->n_draws;

  if (ops->reserve_draws == NULL || n_values == 0
      || (double) MAX (n_values, PLT_WORKING_COPIES * self->n_draws) > room)
    g_clear_pointer (&study->residence, plt_residence_free);
  else if (!send_draws (study, n_values, error))
    return false;
  return plt_study_check_stop (study, error);
}
