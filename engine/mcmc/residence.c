#include "mcmc/residence.h"

#include "mcmc/upload.h"

/* The draws may take this share of the card, and so may the analysis of one variable. */
#define SHARE_OF_CARD (1.0 / 3)

#define VALUES_BETWEEN_STOPS ((size_t) 1 << 25)

struct PltResidence
{
  PltUpload *upload; /* Of the whole chains. */
  size_t *places;    /* Of each of the shard's own variables. */
};

void
plt_residence_free (PltResidence *residence)
{
  g_clear_pointer (&residence->upload, plt_upload_free);
  g_free (residence->places);
  g_free (residence);
}

const double *
plt_residence_find (const PltResidence *residence, size_t variable, PltDrawRange window)
{
  return plt_upload_find (residence->upload, residence->places[variable], window.chain)
         + window.first;
}

/* Ends early if the run is to stop. */
static bool
send_variables (PltStudy *study, const GArray *own, GError **error)
{
  const size_t *variables = (const void *) own->data;
  const size_t n_at_once = VALUES_BETWEEN_STOPS / plt_study_count_all_draws (study) + 1;
  g_autofree PltDrawRange *whole = plt_study_burn (study, 0);
  PltResidence *self = study->residence = g_new (PltResidence, 1);

  self->places = g_new (size_t, study->n_variables);
  for (size_t place = 0; place < own->len; place++)
    self->places[variables[place]] = place;
  self->upload = plt_upload_new (study, whole, study->n_chains, own->len, error);

  bool ok = self->upload != NULL;
  for (size_t first = 0; ok && first < own->len && !plt_job_should_stop (study->job);
       first += n_at_once)
    ok = plt_upload_send (self->upload, variables + first, MIN (n_at_once, own->len - first), first,
                          error);
  return ok;
}

bool
plt_study_upload (PltStudy *study, GError **error)
{
  const double room = SHARE_OF_CARD * (double) study->device->memory_bytes / sizeof (double);
  g_autoptr (GArray) own = plt_indices_new ();

  for (size_t variable = 0; variable < study->n_variables; variable++)
    if (plt_draws_owner (study->draws, variable, plt_team_size (study->team))
        == plt_team_shard (study->team))
      g_array_append_val (own, variable);

  const bool fits =
      (double) (MAX (own->len, PLT_WORKING_COPIES) * plt_study_count_all_draws (study)) <= room;
  if (plt_study_can_upload (study) && own->len > 0 && fits && !send_variables (study, own, error))
    return false;
  return plt_study_check_stop (study, error);
}
