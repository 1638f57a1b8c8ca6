/* The arrays of an MTRNN solver, for both back ends: their shapes, how batches are cut into
 * parts, and which rows each sequence has. N is the number of units. A slot is a sequence's
 * place in the part that is being computed. */
#pragma once

#include "shared/learning/activation.h"
#include "shared/mtrnn/ops.h"

/* u, x, y, z, q and h are as in docs/mtrnn-model.md. Rows of units lie @stride apart. */
typedef struct
{
  PltMtrnnShape shape;
  PltMtrnnModel model;
  PltActivator context;
  uint32_t learned;
  size_t n_units, stride;
  size_t n_batches;
  size_t n_parts; /* Into which shards and groups cut the batches. Part i is of batch i mod
                     n_batches. */
  size_t n_data_rows;
  size_t n_step_rows, n_slots; /* The most steps and sequences that a part has. */
  bool has_gaps;               /* Some of the data is missing. */

  /* n_io wide, with the rows of the data. */
  real *data;    /* z */
  real *outputs; /* y, each beside the row that it predicts. */

  /* A row for each step of the part at hand. */
  real *potentials; /* u */
  real *inputs;     /* x. On the fast and slow units this is y too. */
  real *errors;     /* q of the next step, so that dW = errors' inputs. */
  real *returns;    /* h of the input/output units, n_io wide, while it waits out the delay. */

  /* A row for each slot of that part. */
  real *bias_gradients, *tau_gradients;

  real *parameters, *gradient, *means, *squares;
  real *sums; /* Of the parts' gradients, and then of their losses. NULL if batches are whole. */
  size_t *data_starts, *step_starts;    /* Of each sequence. */
  PltUnitRange *groups;                 /* For each softmax unit, its group. */
  real *feedback, *evaluation_feedback; /* Of training, and of an evaluation. */

  real *soap;                    /* Each PltSoapMatrix below the last. */
  size_t soap_side, soap_stride; /* 0 unless SOAP moves the weights. */
} PltNetwork;

/* Sequences that go through the network together: a batch, or a part of one. Its slot k holds
 * sequence first + k n_parts. */
typedef struct
{
  size_t first, n_sequences;
  size_t n_rows, max_steps;
  double loss_scale; /* Turns the sum of the units' losses into the whole batch's loss. */
  const real *feedback;
} PltBatch;

/* Where one sequence lies in the arrays. Its steps count from 0, the initial state. */
typedef struct
{
  size_t n_steps;
  size_t row, data_row; /* Of step 0. */
  size_t state;         /* The offset of its initial state in the parameters. */
} PltSequenceRows;

PLT_FORMULA PltSequenceRows
plt_network_sequence_rows (const PltNetwork *net, const PltBatch *batch, size_t slot)
{
  const size_t s = batch->first + slot * net->n_parts, start = net->data_starts[s];
  const PltSequenceRows sequence = { net->data_starts[s + 1] - start + 1 - net->model.delay,
                                     net->step_starts[s], start,
                                     plt_mtrnn_state_row (net->shape, s) * net->stride };

  return sequence;
}

/* The offset, in the data and the outputs, of the row that step @t predicts. */
PLT_FORMULA size_t
plt_network_predicted (const PltNetwork *net, PltSequenceRows sequence, size_t t)
{
  return (sequence.data_row + t + net->model.delay - 1) * net->shape.n_io;
}

PLT_FORMULA const real *
plt_network_biases (const PltNetwork *net)
{
  return net->parameters + plt_mtrnn_bias_row (net->shape) * net->stride;
}

PLT_FORMULA const real *
plt_network_time_constants (const PltNetwork *net)
{
  return net->parameters + plt_mtrnn_tau_row (net->shape) * net->stride;
}

/* For a loss of @n_terms, which may be none. */
static inline double
plt_network_loss_scale (const PltNetwork *net, size_t n_terms)
{
  return net->model.loss == PLT_MTRNN_HALF_SSE ? 0.5 : 1 / (double) MAX (n_terms, 1);
}

/* What the host works out from a problem before any array exists. */
typedef struct
{
  PltBatch *batches; /* One for each part, without its feedback. */
  PltTeam *team;
  bool is_cut, has_groups;
  size_t *step_starts;
  PltUnitRange *groups;
  size_t max_steps;
  double whole_loss_scale; /* Of all the sequences at once. */
} PltNetworkPlan;

static inline void
plt_network_plan_clear (PltNetworkPlan *plan)
{
  g_free (plan->batches);
  g_free (plan->step_starts);
  g_free (plan->groups);
}

static inline PltUnitRange *
plt_network_find_groups (const PltMtrnnProblem *problem)
{
  PltUnitRange *groups = g_new0 (PltUnitRange, problem->shape.n_io), group = { 0, 0 };

  for (size_t g = 0; problem->model.output == PLT_OUTPUT_SOFTMAX && g < problem->model.n_groups;
       g++)
    {
      group.first = group.end;
      group.end += problem->group_sizes[g];
      for (size_t i = group.first; i < group.end; i++)
        groups[i] = group;
    }
  return groups;
}

/* Returns: how many targets of sequence @s are not missing. For KL, a softmax group is one. */
static inline size_t
plt_network_count_terms (const PltMtrnnProblem *problem, const PltUnitRange *groups, size_t s)
{
  const size_t n_io = problem->shape.n_io;
  const bool counts_groups = problem->model.loss == PLT_MTRNN_KL;
  size_t n_terms = 0;

  for (size_t row = problem->starts[s] + problem->model.delay; row < problem->starts[s + 1]; row++)
    for (size_t i = 0; i < n_io; i = counts_groups ? groups[i].end : i + 1)
      n_terms += !isnan (problem->data[row * n_io + i]);
  return n_terms;
}

/* Fills in the sizes of @net, which starts zeroed. Its stride is a multiple of @alignment. */
static inline PltNetworkPlan
plt_network_plan (PltNetwork *net, const PltMtrnnProblem *problem, size_t alignment)
{
  const size_t n_groups = MAX (problem->n_groups, 1);
  const size_t n_parts = MIN (problem->n_batches * plt_team_size (problem->team) * n_groups,
                              problem->shape.n_sequences);
  g_autofree size_t *n_batch_terms = g_new0 (size_t, problem->n_batches);
  size_t n_all_terms = 0;
  PltNetworkPlan plan = { g_new0 (PltBatch, n_parts),
                          problem->team,
                          problem->team != NULL || n_groups > 1,
                          n_groups > 1,
                          g_new (size_t, problem->shape.n_sequences),
                          plt_network_find_groups (problem),
                          0,
                          0 };

  net->shape = problem->shape;
  net->model = problem->model;
  net->context = plt_activator (problem->model.context);
  net->learned = problem->learned;
  net->n_units = plt_mtrnn_n_units (net->shape);
  net->stride = (net->n_units + alignment - 1) / alignment * alignment;
  if (problem->training.optimizer == PLT_OPTIMIZER_SOAP && (problem->learned & PLT_LEARN_WEIGHTS))
    net->soap_side = net->n_units + 1;
  net->soap_stride = (net->soap_side + alignment - 1) / alignment * alignment;
  net->n_batches = problem->n_batches;
  net->n_parts = n_parts;
  net->n_data_rows = problem->starts[net->shape.n_sequences];
  for (size_t s = 0; s < net->shape.n_sequences; s++)
    {
      const size_t n_steps = problem->starts[s + 1] - problem->starts[s] + 1 - net->model.delay;
      const size_t n_terms = plt_network_count_terms (problem, plan.groups, s);
      PltBatch *batch = &plan.batches[s % n_parts];

      plan.step_starts[s] = batch->n_rows;
      batch->first = s % n_parts;
      batch->n_sequences++;
      batch->n_rows += n_steps;
      batch->max_steps = MAX (batch->max_steps, n_steps);
      n_batch_terms[s % net->n_batches] += n_terms;
      n_all_terms += n_terms;
      plan.max_steps = MAX (plan.max_steps, n_steps);
      net->n_step_rows = MAX (net->n_step_rows, batch->n_rows);
    }
  for (size_t i = 0; i < n_parts; i++)
    plan.batches[i].loss_scale = plt_network_loss_scale (net, n_batch_terms[i % net->n_batches]);
  for (size_t i = 0; i < net->n_data_rows * net->shape.n_io && !net->has_gaps; i++)
    net->has_gaps = isnan (problem->data[i]);
  plan.whole_loss_scale = plt_network_loss_scale (net, n_all_terms);
  net->n_slots = plan.batches[0].n_sequences;
  return plan;
}

/* The parts of one batch that fall to this shard: first, first + step, ... below n_parts. */
typedef struct
{
  size_t first, step;
} PltOwnParts;

static inline PltOwnParts
plt_network_own_parts (const PltNetwork *net, const PltNetworkPlan *plan, size_t batch)
{
  const PltOwnParts parts = { batch + net->n_batches * plt_team_shard (plan->team),
                              net->n_batches * plt_team_size (plan->team) };

  return parts;
}

/* Where the loss lies in the sums. */
PLT_FORMULA size_t
plt_network_summed_loss (const PltNetwork *net)
{
  return plt_mtrnn_n_parameter_rows (net->shape) * net->stride;
}

/* Takes the arrays of @net from @arena with @take, which is a back end's arena function. */
#define PLT_NETWORK_TAKE_ARRAYS(net, plan, take, arena)                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const size_t n_rows = plt_mtrnn_n_parameter_rows ((net)->shape), n_io = (net)->shape.n_io;     \
    const size_t n_sequences = (net)->shape.n_sequences, stride = (net)->stride;                   \
    const size_t learning_stride = (net)->learned != PLT_LEARN_NOTHING ? stride : 0;               \
    const size_t n_delayed_rows = (net)->model.delay > 1 ? (net)->n_step_rows : 0;                 \
                                                                                                   \
    (net)->data = (real *) take (arena, (net)->n_data_rows, n_io, sizeof (real));                  \
    (net)->outputs = (real *) take (arena, (net)->n_data_rows, n_io, sizeof (real));               \
    (net)->potentials = (real *) take (arena, (net)->n_step_rows, stride, sizeof (real));          \
    (net)->inputs = (real *) take (arena, (net)->n_step_rows, stride, sizeof (real));              \
    (net)->errors = (real *) take (arena, (net)->n_step_rows, learning_stride, sizeof (real));     \
    (net)->returns = (real *) take (arena, n_delayed_rows, n_io, sizeof (real));                   \
    (net)->bias_gradients = (real *) take (arena, (net)->n_slots, stride, sizeof (real));          \
    (net)->tau_gradients = (real *) take (arena, (net)->n_slots, stride, sizeof (real));           \
    (net)->parameters = (real *) take (arena, n_rows, stride, sizeof (real));                      \
    (net)->gradient = (real *) take (arena, n_rows + 1, learning_stride, sizeof (real));           \
    if ((plan)->is_cut)                                                                            \
      (net)->sums = (plan)->has_groups                                                             \
                        ? (real *) take (arena, n_rows + 1, learning_stride, sizeof (real))        \
                        : (net)->gradient;                                                         \
    (net)->means = (real *) take (arena, n_rows, learning_stride, sizeof (real));                  \
    (net)->squares = (real *) take (arena, n_rows, learning_stride, sizeof (real));                \
    (net)->soap = (real *) take (arena, PLT_SOAP_N_MATRICES * (net)->soap_side,                    \
                                 (net)->soap_stride, sizeof (real));                               \
    (net)->data_starts = (size_t *) take (arena, 1, n_sequences + 1, sizeof (size_t));             \
    (net)->step_starts = (size_t *) take (arena, 1, n_sequences, sizeof (size_t));                 \
    (net)->groups = (PltUnitRange *) take (arena, 1, n_io, sizeof (PltUnitRange));                 \
    (net)->feedback = (real *) take (arena, 1, n_io, sizeof (real));                               \
    (net)->evaluation_feedback = (real *) take (arena, 1, n_io, sizeof (real));                    \
  }                                                                                                \
  G_STMT_END

typedef struct
{
  real *values;
  size_t stride, n_rows, n_columns;
} PltNetworkView;

static inline PltNetworkView
plt_network_view (const PltNetwork *net, PltMtrnnArray array)
{
  const size_t n_io = net->shape.n_io, n_rows = plt_mtrnn_n_parameter_rows (net->shape);
  const size_t stride = net->stride, n = net->n_units;
  const size_t first_state = plt_mtrnn_state_row (net->shape, 0) * stride;
  real *state_gradient = net->learned != PLT_LEARN_NOTHING ? net->gradient + first_state : NULL;
  const PltNetworkView views[] = {
    /* In the order of PltMtrnnArray. */
    { net->parameters, stride, n_rows, n },
    { net->parameters + first_state, stride, net->shape.n_sequences, n },
    { net->means, stride, n_rows, n },
    { net->squares, stride, n_rows, n },
    { net->gradient, stride, n_rows, n },
    { state_gradient, stride, net->shape.n_sequences, n },
    { net->outputs, n_io, net->n_data_rows, n_io },
    { net->inputs + n_io, stride, net->n_step_rows, n - n_io },
    { net->potentials, stride, net->n_step_rows, n },
    { net->soap, net->soap_stride, PLT_SOAP_N_KEPT_MATRICES * net->soap_side, net->soap_side },
  };

  return views[array];
}
