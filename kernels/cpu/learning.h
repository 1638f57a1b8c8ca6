/* The activations and the update rules as vector loops over @n values. */
#pragma once

#include "shared/learning/activation.h"
#include "shared/learning/optimizer.h"

#define plt_activate_all PLT_VARIANT (plt_activate_all)
#define plt_scale_by_slopes PLT_VARIANT (plt_scale_by_slopes)
#define plt_update_parameters PLT_VARIANT (plt_update_parameters)

void plt_activate_all (PltActivator f, const real *potentials, real *activities, size_t n);

/* Turns derivatives by the activities into derivatives by the potentials. */
void plt_scale_by_slopes (PltActivator f, const real *potentials, const real *activities,
                          real *derivatives, size_t n);

void plt_update_parameters (PltUpdateRule rule, const real *gradient, real *values, real *means,
                            real *squares, size_t n);
