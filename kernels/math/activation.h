/* What a unit makes of its potential. */
#pragma once

#include "backend-mtrnn.h"

PLT_FORMULA real
plt_activate (PltActivation activation, real potential)
{
  return activation == PLT_ACTIVATION_TANH ? real_tanh (potential)
                                           : 1 / (1 + real_exp (-potential));
}

/* The derivative of plt_activate() where its value is @activity. */
PLT_FORMULA real
plt_activation_slope (PltActivation activation, real activity)
{
  return activation == PLT_ACTIVATION_TANH ? 1 - activity * activity : activity * (1 - activity);
}
