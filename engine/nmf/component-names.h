/* The user's own names for components, which stand in for C1, C2... wherever a run is shown. */
#pragma once

#include "run/run.h"

/* Returns: (transfer full): the key of the name of component @k of @rank, for plt_record_alias().
 */
char *plt_nmf_alias_key (size_t rank, size_t k);

/* Returns: the user's name for component @k of @rank, or else @original. */
const char *plt_nmf_name_component (const PltRun *run, size_t rank, size_t k, const char *original);
