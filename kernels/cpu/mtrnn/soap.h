/* The stages of shared/mtrnn/soap.h on the CPU. */
#pragma once

#include "shared/mtrnn/formulas.h"

#define plt_soap_start PLT_VARIANT (plt_soap_start)
#define plt_soap_update PLT_VARIANT (plt_soap_update)

/* Sets both bases to the identity. */
void plt_soap_start (const PltNetwork *net);

/* Moves the weights and biases by the gradient, after plt_descent_step(). */
void plt_soap_update (const PltDevice *device, const PltNetwork *net, const PltDescent *descent);
