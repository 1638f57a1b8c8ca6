#include "cpu/learning.h"

/* A loop is vectorised only if the compiler knows which formula it holds. So each case repeats the
 * loop with @variable set to a constant. */
#define SPECIALISE(variable, constant, statement)                                                  \
  case constant:                                                                                   \
    (variable) = constant;                                                                         \
    _Pragma ("omp simd") for (size_t i = 0; i < n; i++) statement;                                 \
    break;

#define FOR_EACH_VALUE(f, statement)                                                               \
  switch ((f).activation)                                                                          \
    {                                                                                              \
      SPECIALISE ((f).activation, PLT_ACTIVATION_TANH, statement)                                  \
      SPECIALISE ((f).activation, PLT_ACTIVATION_SIGMOID, statement)                               \
      SPECIALISE ((f).activation, PLT_ACTIVATION_RELU, statement)                                  \
      SPECIALISE ((f).activation, PLT_ACTIVATION_LEAKY_RELU, statement)                            \
      SPECIALISE ((f).activation, PLT_ACTIVATION_ELU, statement)                                   \
      SPECIALISE ((f).activation, PLT_ACTIVATION_SWISH, statement)                                 \
      SPECIALISE ((f).activation, PLT_ACTIVATION_HARD_SIGMOID, statement)                          \
      SPECIALISE ((f).activation, PLT_ACTIVATION_HARD_SWISH, statement)                            \
    }

#define FOR_EACH_PARAMETER(rule, statement)                                                        \
  switch ((rule).optimizer)                                                                        \
    {                                                                                              \
    case PLT_OPTIMIZER_SOAP:                                                                       \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_ADAM, statement)                                 \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_MOMENTUM, statement)                             \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_SGD, statement)                                  \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_ADAGRAD, statement)                              \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_RMSPROP, statement)                              \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_NADAM, statement)                                \
      SPECIALISE ((rule).optimizer, PLT_OPTIMIZER_ADADELTA, statement)                             \
    }

void
plt_activate_all (PltActivator f, const real *potentials, real *activities, size_t n)
{
  FOR_EACH_VALUE (f, activities[i] = plt_activate (f, potentials[i]));
}

void
plt_scale_by_slopes (PltActivator f, const real *potentials, const real *activities,
                     real *derivatives, size_t n)
{
  FOR_EACH_VALUE (f, derivatives[i] *= plt_activation_slope (f, potentials[i], activities[i]));
}

void
plt_update_parameters (PltUpdateRule rule, const real *gradient, real *values, real *means,
                       real *squares, size_t n)
{
  FOR_EACH_PARAMETER (rule,
                      plt_update_parameter (rule, gradient[i], &values[i], &means[i], &squares[i]));
}
