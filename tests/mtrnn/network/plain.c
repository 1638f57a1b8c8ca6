#include "mtrnn/network/plain.h"

typedef struct
{
  const PltMtrnnProblem *problem;
  size_t n, n_io, d, n_steps;
  double scale;
  const double *w, *b, *tau, *z;
  double *u, *x, *y, *g; /* n_steps x n */
} Sequence;

typedef struct
{
  double value, slope;
} Response;

static Response
respond (PltNonlinearity f, double u)
{
  const double sigmoid = 1 / (1 + exp (-u)), line = f.alpha * u + f.beta;
  const Response hard = { CLAMP (line, 0, 1), line > 0 && line < 1 ? f.alpha : 0 };
  const Response identity = { u, 1 };

  switch (f.activation)
    {
    case PLT_ACTIVATION_TANH:
      return (Response){ tanh (u), pow (cosh (u), -2) };
    case PLT_ACTIVATION_SIGMOID:
      return (Response){ sigmoid, sigmoid * (1 - sigmoid) };
    case PLT_ACTIVATION_RELU:
      return u > 0 ? identity : (Response){ 0, 0 };
    case PLT_ACTIVATION_LEAKY_RELU:
      return u > 0 ? identity : (Response){ f.alpha * u, f.alpha };
    case PLT_ACTIVATION_ELU:
      return u > 0 ? identity : (Response){ f.alpha * expm1 (u), f.alpha * exp (u) };
    case PLT_ACTIVATION_SWISH:
      return (Response){ u * sigmoid, sigmoid + u * sigmoid * (1 - sigmoid) };
    case PLT_ACTIVATION_HARD_SIGMOID:
      return hard;
    default:
      return (Response){ u * hard.value, hard.value + u * hard.slope };
    }
}

static bool
is_softmax (const Sequence *s, size_t i)
{
  return i < s->n_io && s->problem->model.output == PLT_OUTPUT_SOFTMAX;
}

static PltUnitRange
group_of (const Sequence *s, size_t i)
{
  PltUnitRange group = { 0, 0 };

  for (const size_t *size = s->problem->group_sizes; group.end <= i; size++)
    group = (PltUnitRange){ group.end, group.end + *size };
  return group;
}

static Response
unit_response (const Sequence *s, const double *u, size_t i)
{
  const PltMtrnnModel *model = &s->problem->model;
  const PltNonlinearity output = { .activation = model->output == PLT_OUTPUT_TANH
                                                     ? PLT_ACTIVATION_TANH
                                                     : PLT_ACTIVATION_SIGMOID };
  double sum = 0;

  if (!is_softmax (s, i))
    return respond (i < s->n_io ? output : model->context, u[i]);
  for (size_t j = group_of (s, i).first; j < group_of (s, i).end; j++)
    sum += exp (u[j] - u[i]);
  return (Response){ 1 / sum, NAN };
}

static void
go_forwards (const Sequence *s, const double *init)
{
  const size_t n = s->n;
  const bool is_potential = s->problem->model.init_mode == PLT_INIT_POTENTIAL;

  for (size_t t = 0; t < s->n_steps; t++)
    {
      double *u = s->u + t * n, *x = s->x + t * n, *y = s->y + t * n;

      for (size_t i = 0; i < n && t == 0; i++)
        u[i] = is_potential ? init[i] : 0;
      for (size_t i = 0; i < n && t > 0; i++)
        {
          double drive = s->b[i];

          for (size_t j = 0; j < n; j++)
            drive += s->w[i * n + j] * s->x[(t - 1) * n + j];
          u[i] = (1 - 1 / s->tau[i]) * s->u[(t - 1) * n + i] + drive / s->tau[i];
        }
      for (size_t i = 0; i < n; i++)
        x[i] = y[i] = t > 0 || is_potential ? unit_response (s, u, i).value : init[i];
      for (size_t i = 0; i < s->n_io; i++)
        {
          x[i] = s->z[t * s->n_io + i];
          if (isnan (x[i]))
            x[i] = s->y[(t + 1 - s->d) * n + i];
          else if (t >= s->d)
            x[i] += s->problem->feedback[i] * (s->y[(t + 1 - s->d) * n + i] - x[i]);
        }
    }
}

/* Every loss is taken as a function of y, and starts g. Returns: the sequence's part in it. */
static double
score (const Sequence *s, double *outputs)
{
  const PltMtrnnLoss kind = s->problem->model.loss;
  double loss = 0;

  memcpy (outputs, s->z, s->d * s->n_io * sizeof (double));
  for (size_t t = 1; t < s->n_steps; t++)
    for (size_t i = 0; i < s->n_io; i++)
      {
        const double y = s->y[t * s->n + i], z = s->z[(t - 1 + s->d) * s->n_io + i];
        const Response part =
            kind == PLT_MTRNN_KL ? (Response){ z * log (z / y), -z / y }
            : kind == PLT_MTRNN_BCE
                ? (Response){ -z * log (y) - (1 - z) * log1p (-y), (y - z) / (y * (1 - y)) }
                : (Response){ (y - z) * (y - z), 2 * (y - z) };

        outputs[(t - 1 + s->d) * s->n_io + i] = y;
        if (isnan (z))
          continue;
        s->g[t * s->n + i] = s->scale * part.slope;
        loss += s->scale * part.value;
      }
  return loss;
}

static double
jacobian_times_g (const Sequence *s, size_t t, size_t i)
{
  const double *y = s->y + t * s->n, *g = s->g + t * s->n;
  double sum = 0;

  if (!is_softmax (s, i))
    return unit_response (s, s->u + t * s->n, i).slope * g[i];
  for (size_t j = group_of (s, i).first; j < group_of (s, i).end; j++)
    sum += y[i] * ((i == j) - y[j]) * g[j];
  return sum;
}

static void
spread_error (const Sequence *s, size_t t, size_t i, double q, double *gradient)
{
  const size_t n = s->n, first_slow = s->n_io + s->problem->shape.n_fast;

  gradient[n * n + i] += q;
  gradient[(n + 1) * n + i] -= q * (s->u[t * n + i] - s->u[(t - 1) * n + i]);
  for (size_t j = 0; j < n; j++)
    {
      if (MIN (i, j) >= s->n_io || MAX (i, j) < first_slow)
        gradient[i * n + j] += q * s->x[(t - 1) * n + j];
      if (j >= s->n_io)
        s->g[(t - 1) * n + j] += s->w[i * n + j] * q;
      else if (t > s->d)
        s->g[(t - s->d) * n + j] +=
            (isnan (s->z[(t - 1) * s->n_io + j]) ? 1 : s->problem->feedback[j]) * s->w[i * n + j]
            * q;
    }
}

static void
go_backwards (const Sequence *s, double *gradient, double *delta)
{
  for (size_t t = s->n_steps; t-- > 0;)
    for (size_t i = 0; i < s->n; i++)
      {
        delta[i] = (1 - 1 / s->tau[i]) * delta[i] + jacobian_times_g (s, t, i);
        if (t > 0)
          spread_error (s, t, i, delta[i] / s->tau[i], gradient);
      }
  if (s->problem->model.init_mode == PLT_INIT_ACTIVITY)
    memcpy (delta, s->g, s->n * sizeof (double));
}

static double
find_scale (const PltMtrnnProblem *problem, size_t batch)
{
  const PltMtrnnModel *model = &problem->model;
  const size_t n_io = problem->shape.n_io;
  const bool is_kl = model->loss == PLT_MTRNN_KL;
  size_t n_scored = 0;

  for (size_t k = batch; k < problem->shape.n_sequences; k += problem->n_batches)
    for (size_t row = problem->starts[k] + model->delay; row < problem->starts[k + 1]; row++)
      for (size_t i = 0, term = 0; i < n_io; i += is_kl ? problem->group_sizes[term++] : 1)
        n_scored += !isnan (problem->data[row * n_io + i]);
  return model->loss == PLT_MTRNN_HALF_SSE ? 0.5 : 1 / (double) n_scored;
}

double
plt_plain_mtrnn (const PltMtrnnProblem *problem, size_t batch, double *outputs, double *gradient)
{
  const size_t n = plt_mtrnn_n_units (problem->shape), *starts = problem->starts;
  const double *parameters = problem->parameters;
  Sequence s = { .problem = problem,
                 .n = n,
                 .n_io = problem->shape.n_io,
                 .d = problem->model.delay,
                 .scale = find_scale (problem, batch),
                 .w = parameters,
                 .b = parameters + n * n,
                 .tau = parameters + (n + 1) * n };
  double loss = 0;

  if (gradient != NULL)
    memset (gradient, 0, (n + 2 + problem->shape.n_sequences) * n * sizeof (double));
  for (size_t k = batch; k < problem->shape.n_sequences; k += problem->n_batches)
    {
      const size_t n_steps = starts[k + 1] - starts[k] + 1 - s.d, size = n_steps * n;
      g_autofree double *arrays = g_new0 (double, 4 * size);

      s.n_steps = n_steps;
      s.z = problem->data + starts[k] * s.n_io;
      s.u = arrays;
      s.x = arrays + size;
      s.y = arrays + 2 * size;
      s.g = arrays + 3 * size;
      go_forwards (&s, parameters + (n + 2 + k) * n);
      loss += score (&s, outputs + starts[k] * s.n_io);
      if (gradient != NULL)
        go_backwards (&s, gradient, gradient + (n + 2 + k) * n);
    }
  return loss;
}
