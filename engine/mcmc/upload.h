/* Brings windows of some variables to a GPU. All the CPU's threads fill one stage while the other
 * crosses. The card has the variables end to end, each with its windows end to end. */
#pragma once

#include "mcmc/study.h"

typedef struct PltUpload PltUpload;

/* Whether the study's device has a memory of its own to upload to. */
static inline bool
plt_study_can_upload (const PltStudy *study)
{
  return study->device->solvers[PLT_FLOAT64]->mcmc->reserve_draws != NULL;
}

/* Returns: (transfer full): room on the card for the @windows of @max_variables, or NULL. */
PltUpload *plt_upload_new (const PltStudy *study, const PltDrawRange *windows, size_t n_windows,
                           size_t max_variables, GError **error);
void plt_upload_free (PltUpload *upload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltUpload, plt_upload_free)

/* Sends @n_variables of the shard's own, to the places from @first_place on. */
bool plt_upload_send (PltUpload *upload, const size_t *variables, size_t n_variables,
                      size_t first_place, GError **error);

/* Returns: where the card has the first draw of a window of the variable at @place. */
const double *plt_upload_find (const PltUpload *upload, size_t place, size_t window);
