/* The names of a network's options, as used in parameters and in its file. Each list is in the
 * order of its enum. */
#pragma once

#include "base/params.h"

extern const PltChoice plt_activation_choices[];
extern const PltChoice plt_optimizer_choices[];
extern const PltChoice plt_elementwise_optimizer_choices[]; /* Without SOAP. */
extern const PltChoice plt_schedule_choices[];
extern const PltChoice plt_output_choices[];
extern const PltChoice plt_mtrnn_loss_choices[];
extern const PltChoice plt_init_mode_choices[];
extern const PltChoice plt_after_end_choices[];
