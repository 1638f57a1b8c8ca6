/* Where the weights stay in the cache, each thread takes a squad from the first step to the last
 * and waits for no other. Where they do not, every squad would fetch them from memory at every
 * step. The squads then keep in step as one company, and the threads share out the panels, each of
 * which is fetched once for all. Every sum has the same order either way, so the bits agree. */
#include "cpu/mtrnn/time-loop.h"

/* From here on a step is long beside the two waits that sharing it costs. */
#define MIN_SHARED_WEIGHT_BYTES ((size_t) 4 << 20)

typedef struct
{
  const PltDevice *device; /* Whose threads share each step; NULL for a squad on its own. */
  const PltSequenceGroup *squads;
  size_t n_squads;
  const PltPass *pass;
  size_t t;
} Company;

typedef struct
{
  Company company; /* The first, and the pattern of the others. */
  bool goes_back;
  double *losses;
} March;

static void
multiply_panel (void *data, size_t panel, int32_t thread)
{
  const Company *company = data;
  const PltUnitRange share = { panel * PANEL_UNITS, (panel + 1) * PANEL_UNITS };

  for (size_t i = 0; i < company->n_squads; i++)
    if (company->t < company->squads[i].n_steps)
      company->pass->multiply (&company->squads[i], company->t, share);
}

static void
finish_squad (void *data, size_t squad, int32_t thread)
{
  const Company *company = data;

  company->pass->finish (&company->squads[squad], company->t);
}

static void
take_step (Company *company, size_t t)
{
  const size_t stride = company->squads->net->stride;

  if (company->device == NULL)
    {
      company->pass->multiply (company->squads, t, (PltUnitRange){ 0, stride });
      company->pass->finish (company->squads, t);
      return;
    }
  company->t = t;
  plt_cpu_run (company->device, stride / PANEL_UNITS, PLT_CPU_FLUSH_DENORMALS, multiply_panel,
               company);
  plt_cpu_run (company->device, company->n_squads, PLT_CPU_FLUSH_DENORMALS, finish_squad, company);
}

static void
begin_pass (Company *company, const PltPass *pass)
{
  company->pass = pass;
  for (size_t i = 0; i < company->n_squads; i++)
    pass->begin (&company->squads[i]);
}

static void
march_company (void *data, size_t index, int32_t thread)
{
  const March *march = data;
  Company company = march->company;
  size_t n_steps = 0;

  company.squads += index;
  for (size_t i = 0; i < company.n_squads; i++)
    n_steps = MAX (n_steps, company.squads[i].n_steps);

  begin_pass (&company, &plt_forward_pass);
  for (size_t t = 1; t < n_steps; t++)
    take_step (&company, t);
  for (size_t i = 0; i < company.n_squads; i++)
    march->losses[index + i] = plt_sequence_group_loss (&company.squads[i]);
  if (!march->goes_back)
    return;

  begin_pass (&company, &plt_backward_pass);
  for (size_t t = n_steps; t-- > 0;)
    take_step (&company, t);
}

void
plt_time_loop (const PltDevice *device, const PltSequenceGroup *squads, size_t n_squads,
               bool goes_back, double *losses)
{
  const size_t n_units = squads->net->n_units;
  const bool keeps_step = n_units * n_units * sizeof (real) >= MIN_SHARED_WEIGHT_BYTES;
  March march = { .company = { keeps_step ? device : NULL, squads, keeps_step ? n_squads : 1 },
                  .goes_back = goes_back,
                  .losses = losses };

  plt_cpu_run (device, keeps_step ? 1 : n_squads, PLT_CPU_FLUSH_DENORMALS, march_company, &march);
}
