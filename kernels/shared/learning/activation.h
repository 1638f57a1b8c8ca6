/* Activation functions and their derivatives, for both the CPU and the GPU. Every one passes NaN
 * on, so that divergence is seen. */
#pragma once

#include "math/real.h"
#include "shared/learning/settings.h"

/* A PltNonlinearity in the solver's precision. */
typedef struct
{
  PltActivation activation;
  real alpha, beta;
} PltActivator;

static inline PltActivator
plt_activator (PltNonlinearity f)
{
  const PltActivator activator = { f.activation, (real) f.alpha, (real) f.beta };

  return activator;
}

PLT_FORMULA real
plt_sigmoid (real u)
{
  return 1 / (1 + real_exp (-u));
}

PLT_FORMULA real
plt_hard_sigmoid (PltActivator f, real u)
{
  const real line = f.alpha * u + f.beta, below_one = line > 1 ? 1 : line;

  return below_one < 0 ? 0 : below_one;
}

/* The derivative of plt_hard_sigmoid() where its value is @h. */
PLT_FORMULA real
plt_hard_sigmoid_slope (PltActivator f, real h)
{
  return h * (1 - h) > 0 ? f.alpha : 0;
}

/* Both sides are computed, since a vector loop cannot call exp() for some lanes only. */
PLT_FORMULA real
plt_elu (PltActivator f, real u)
{
  const real below = f.alpha * (real_exp (-real_abs (u)) - 1);

  return u > 0 ? u : below;
}

PLT_FORMULA real
plt_activate (PltActivator f, real u)
{
  switch (f.activation)
    {
    case PLT_ACTIVATION_TANH:
      return real_tanh (u);
    case PLT_ACTIVATION_SIGMOID:
      return plt_sigmoid (u);
    case PLT_ACTIVATION_RELU:
      return u < 0 ? 0 : u;
    case PLT_ACTIVATION_LEAKY_RELU:
      return u > 0 ? u : f.alpha * u;
    case PLT_ACTIVATION_ELU:
      return plt_elu (f, u);
    case PLT_ACTIVATION_SWISH:
      return u * plt_sigmoid (u);
    case PLT_ACTIVATION_HARD_SIGMOID:
      return plt_hard_sigmoid (f, u);
    case PLT_ACTIVATION_HARD_SWISH:
      return u * plt_hard_sigmoid (f, u);
    }
  return u;
}

/* The derivative of plt_activate() at @u, where its value is @y. Tanh and the two sigmoids do not
 * look at @u. */
PLT_FORMULA real
plt_activation_slope (PltActivator f, real u, real y)
{
  switch (f.activation)
    {
    case PLT_ACTIVATION_TANH:
      return 1 - y * y;
    case PLT_ACTIVATION_SIGMOID:
      return y * (1 - y);
    case PLT_ACTIVATION_RELU:
      return u > 0 ? 1 : 0;
    case PLT_ACTIVATION_LEAKY_RELU:
      return u > 0 ? 1 : f.alpha;
    case PLT_ACTIVATION_ELU:
      return u > 0 ? 1 : y + f.alpha;
    case PLT_ACTIVATION_SWISH:
      return y + plt_sigmoid (u) * (1 - y);
    case PLT_ACTIVATION_HARD_SIGMOID:
      return plt_hard_sigmoid_slope (f, y);
    case PLT_ACTIVATION_HARD_SWISH:
      return plt_hard_sigmoid (f, u) + u * plt_hard_sigmoid_slope (f, plt_hard_sigmoid (f, u));
    }
  return 1;
}

/* The binary cross-entropy of the sigmoid of @u, found from @u so that it is finite where the
 * sigmoid rounds to 0 or 1. Its derivative by @u is the sigmoid less the target. */
PLT_FORMULA real
plt_sigmoid_cross_entropy (real u, real target)
{
  return (u < 0 ? 0 : u) - target * u + real_log (1 + real_exp (-real_abs (u)));
}
