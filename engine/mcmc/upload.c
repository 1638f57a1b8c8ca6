#include "mcmc/upload.h"

#include "shared/mcmc/chain-layout.h"

/* Each thread fills a part of a stage. The two stages take a small share of the host's memory. */
#define MAX_STAGE_VALUES ((size_t) 1 << 21)
#define PART_VALUES ((size_t) 1 << 16)
#define STAGE_SHARE_OF_MEMORY (1.0 / 16)

struct PltUpload
{
  const PltStudy *study;
  const PltMcmcOps *ops;
  PltResidentDraws *draws;
  size_t stage_size;
  PltDrawRange *windows;
  PltRowSpan *spans; /* Of the windows among a variable's draws. */
  size_t n_windows, n_draws;
};

typedef struct
{
  const PltUpload *upload;
  const size_t *variables;
  size_t first, end; /* Among the draws of all those. */
} Stage;

PltUpload *
plt_upload_new (const PltStudy *study, const PltDrawRange *windows, size_t n_windows,
                size_t max_variables, GError **error)
{
  const size_t n_allowed = (size_t) (STAGE_SHARE_OF_MEMORY * study->work_bytes / sizeof (double));
  g_autoptr (PltUpload) self = g_new (PltUpload, 1);

  *self = (PltUpload){ .study = study,
                       .ops = study->device->solvers[PLT_FLOAT64]->mcmc,
                       .windows = g_memdup2 (windows, n_windows * sizeof *windows),
                       .spans = g_new (PltRowSpan, n_windows),
                       .n_windows = n_windows };
  for (size_t i = 0; i < n_windows; self->n_draws += windows[i++].length)
    self->spans[i] = (PltRowSpan){ self->n_draws, windows[i].length };

  const size_t n_values = max_variables * self->n_draws;
  self->stage_size = MIN (CLAMP (n_allowed, PART_VALUES, MAX_STAGE_VALUES), n_values);
  self->draws = self->ops->reserve_draws (study->device, n_values, self->stage_size, error);
  return self->draws != NULL ? g_steal_pointer (&self) : NULL;
}

void
plt_upload_free (PltUpload *upload)
{
  g_clear_pointer (&upload->draws, upload->ops->free_draws);
  g_free (upload->windows);
  g_free (upload->spans);
  g_free (upload);
}

static bool
fill_part (void *data, size_t part, int32_t thread, GError **error)
{
  const Stage *stage = data;
  const PltUpload *self = stage->upload;
  const size_t first = stage->first + part * PART_VALUES,
               end = MIN (first + PART_VALUES, stage->end);
  PltDrawRange rest;

  for (size_t at = first; at < end; at += rest.length)
    {
      const size_t i = plt_span_find (self->spans, self->n_windows, at % self->n_draws);
      const size_t n_done = at % self->n_draws - self->spans[i].start;
      const PltDrawRange window = self->windows[i];

      rest = (PltDrawRange){ window.chain, window.first + n_done,
                             MIN (window.length - n_done, end - at) };
      if (!plt_draws_read (self->study->draws, stage->variables[at / self->n_draws], rest,
                           self->draws->stage + (at - stage->first), error))
        return false;
    }
  return true;
}

bool
plt_upload_send (PltUpload *upload, const size_t *variables, size_t n_variables, size_t first_place,
                 GError **error)
{
  const size_t n_values = n_variables * upload->n_draws;
  bool ok = true;

  for (size_t first = 0; ok && first < n_values; first += upload->stage_size)
    {
      const size_t n = MIN (upload->stage_size, n_values - first);

      ok = plt_study_run (upload->study, (n - 1) / PART_VALUES + 1, fill_part,
                          &(Stage){ upload, variables, first, first + n }, error)
           && upload->ops->send_draws (upload->draws, first_place * upload->n_draws + first, n,
                                       error);
    }
  return ok;
}

const double *
plt_upload_find (const PltUpload *upload, size_t place, size_t window)
{
  return upload->draws->values + place * upload->n_draws + upload->spans[window].start;
}
