/* The work is divided in one of two ways, by the size of W[N x N].
 *
 * If W stays in the cache, a task is one sequence group, from its first step to its last, and
 * waits for no other.
 *
 * If it does not, every group would fetch W from memory at every step. So all groups advance in
 * lockstep, and a task is one slab of one step, which is fetched once for all groups.
 *
 * Every sum has the same order either way, so the bits agree. */
#include "cpu/mtrnn/time-loop.h"

/* From here on a step is long beside the two waits that sharing it costs. */
#define MIN_SHARED_WEIGHT_BYTES ((size_t) 4 << 20)

/* Sequence groups that take each step together. */
typedef struct
{
  const PltDevice *device; /* Whose threads share each step; NULL for a group on its own. */
  const PltSequenceGroup *groups;
  size_t n_groups;
  const PltTimePass *pass;
  size_t t;
} Lockstep;

typedef struct
{
  Lockstep lockstep; /* That of task 0; task i starts i groups later. */
  bool goes_back;
  double *losses;
} TimeLoop;

static void
multiply_slab (void *data, size_t slab, int32_t thread)
{
  const Lockstep *lockstep = data;
  const PltUnitRange share = { slab * SLAB_UNITS, (slab + 1) * SLAB_UNITS };

  for (size_t i = 0; i < lockstep->n_groups; i++)
    if (lockstep->t < lockstep->groups[i].n_steps)
      lockstep->pass->multiply (&lockstep->groups[i], lockstep->t, share);
}

static void
finish_group (void *data, size_t group, int32_t thread)
{
  const Lockstep *lockstep = data;

  lockstep->pass->finish (&lockstep->groups[group], lockstep->t);
}

static void
take_step (Lockstep *lockstep, size_t t)
{
  const size_t stride = lockstep->groups->net->stride;

  if (lockstep->device == NULL)
    {
      lockstep->pass->multiply (lockstep->groups, t, (PltUnitRange){ 0, stride });
      lockstep->pass->finish (lockstep->groups, t);
      return;
    }
  lockstep->t = t;
  plt_cpu_run (lockstep->device, stride / SLAB_UNITS, PLT_CPU_FLUSH_DENORMALS, multiply_slab,
               lockstep);
  plt_cpu_run (lockstep->device, lockstep->n_groups, PLT_CPU_FLUSH_DENORMALS, finish_group,
               lockstep);
}

static void
begin_pass (Lockstep *lockstep, const PltTimePass *pass)
{
  lockstep->pass = pass;
  for (size_t i = 0; i < lockstep->n_groups; i++)
    pass->begin (&lockstep->groups[i]);
}

static void
run_time_loop (void *data, size_t index, int32_t thread)
{
  const TimeLoop *loop = data;
  Lockstep lockstep = loop->lockstep;
  size_t n_steps = 0;

  lockstep.groups += index;
  for (size_t i = 0; i < lockstep.n_groups; i++)
    n_steps = MAX (n_steps, lockstep.groups[i].n_steps);

  begin_pass (&lockstep, &plt_forward_pass);
  for (size_t t = 1; t < n_steps; t++)
    take_step (&lockstep, t);
  for (size_t i = 0; i < lockstep.n_groups; i++)
    loop->losses[index + i] = plt_sequence_group_loss (&lockstep.groups[i]);
  if (!loop->goes_back)
    return;

  begin_pass (&lockstep, &plt_backward_pass);
  for (size_t t = n_steps; t-- > 0;)
    take_step (&lockstep, t);
}

void
plt_time_loop (const PltDevice *device, const PltSequenceGroup *groups, size_t n_groups,
               bool goes_back, double *losses)
{
  const size_t n_units = groups->net->n_units;
  const bool keeps_step = n_units * n_units * sizeof (real) >= MIN_SHARED_WEIGHT_BYTES;
  TimeLoop loop = { .lockstep = { keeps_step ? device : NULL, groups, keeps_step ? n_groups : 1 },
                    .goes_back = goes_back,
                    .losses = losses };

  plt_cpu_run (device, keeps_step ? 1 : n_groups, PLT_CPU_FLUSH_DENORMALS, run_time_loop, &loop);
}
