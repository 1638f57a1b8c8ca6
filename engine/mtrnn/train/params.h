/* The parameters of a training run. */
#pragma once

#include "base/params.h"
#include "shared/mtrnn/ops.h"

extern const PltParam plt_mtrnn_params[];

bool plt_mtrnn_check_params (const PltParams *params, const char **blamed_key, GError **error);

/* Returns: (transfer full): @params with a value for each one that follows from the others. The
 * functions below take such settled parameters. */
PltParams *plt_mtrnn_settle (const PltParams *params);

/* Without the number of groups, which depends on the data. */
PltMtrnnModel plt_mtrnn_read_model (const PltParams *settled);

/* Returns: a problem with only its training and what is learned. */
PltMtrnnProblem plt_mtrnn_read_learning (const PltParams *settled);

/* Lists in parameters. Names in them may hold the wildcards * and ?. */

/* Sets the entries of @feedback for the channels that a list such as "x=1,code*=0" names. */
bool plt_feedback_parse (const char *text, const char *const *channel_names, double *feedback,
                         GError **error);
bool plt_feedback_accepts (const char *text, GError **error);

/* Sets the flags of the @names that a list such as "h_8,*_7" matches. Each item must match one. */
bool plt_names_match (const char *text, const char *const *names, bool *flags, GError **error);

/* Returns: (transfer full): the sizes in a list such as "5,9,7", as size_t; or NULL. */
GArray *plt_sizes_parse (const char *text, GError **error);
