/* Gradient descent, with the update rules and the clipping of torch.optim. */
#pragma once

#include "backend-mtrnn.h"

#define PLT_ADAM_SQUARE_DECAY 0.999
#define PLT_ADAM_EPSILON 1e-8
#define PLT_CLIPPING_EPSILON 1e-6
#define PLT_FINAL_RATE_SHARE 0.01

/* What all the parameters share in one update. */
typedef struct
{
  PltOptimizer optimizer;
  real momentum;
  real gradient_scale; /* Below 1 if the gradient is clipped. */
  real rate;           /* With Adam's correction of the mean. */
  real root_scale;     /* Adam's correction of the root mean square. */
} PltUpdateRule;

/* How far a solver has come. It lives on the device. */
typedef struct
{
  int64_t iteration;
  PltHalt halt;
  PltUpdateRule rule; /* Of the iteration just counted. */
} PltDescent;

PLT_FORMULA double
plt_scheduled_rate (const PltTraining *training, int64_t iteration)
{
  if (training->schedule == PLT_SCHEDULE_CONSTANT)
    return training->rate;

  const double wave = (1 + cos (M_PI * (double) iteration / (double) training->n_iterations)) / 2;
  return training->rate * (PLT_FINAL_RATE_SHARE + (1 - PLT_FINAL_RATE_SHARE) * wave);
}

PLT_FORMULA PltUpdateRule
plt_update_rule (const PltTraining *training, int64_t iteration, double gradient_norm)
{
  const double limit = training->max_gradient_norm;
  const double scale = limit > 0 ? fmin (1.0, limit / (gradient_norm + PLT_CLIPPING_EPSILON)) : 1;
  double rate = plt_scheduled_rate (training, iteration), root_scale = 1;

  if (training->optimizer == PLT_OPTIMIZER_ADAM)
    {
      rate /= 1 - pow (training->momentum, (double) (iteration + 1));
      root_scale /= sqrt (1 - pow (PLT_ADAM_SQUARE_DECAY, (double) (iteration + 1)));
    }

  const PltUpdateRule rule = { training->optimizer, (real) training->momentum, (real) scale,
                               (real) rate, (real) root_scale };
  return rule;
}

/* Counts an iteration and prepares its update, or else halts. Returns: whether to update. */
PLT_FORMULA bool
plt_descent_step (PltDescent *descent, const PltTraining *training, double loss,
                  double gradient_squares)
{
  if (!isfinite (loss) || !isfinite (gradient_squares))
    descent->halt = PLT_HALT_NOT_FINITE;
  if (descent->halt != PLT_HALT_NONE)
    return false;
  descent->rule = plt_update_rule (training, descent->iteration++, sqrt (gradient_squares));
  return true;
}

/* Moves one parameter. Its two moments start at 0. */
PLT_FORMULA void
plt_update_parameter (PltUpdateRule rule, real gradient, real *value, real *mean, real *square)
{
  const real g = gradient * rule.gradient_scale;

  switch (rule.optimizer)
    {
    case PLT_OPTIMIZER_ADAM:
      *mean += (1 - rule.momentum) * (g - *mean);
      *square += (real) (1 - PLT_ADAM_SQUARE_DECAY) * (g * g - *square);
      *value -=
          rule.rate * *mean / (real_sqrt (*square) * rule.root_scale + (real) PLT_ADAM_EPSILON);
      break;
    case PLT_OPTIMIZER_MOMENTUM:
      *mean = rule.momentum * *mean + g;
      *value -= rule.rate * *mean;
      break;
    }
}
