/* What samplers call the columns that they write about themselves, and about the density. */
#pragma once

#include "io/chains/chains.h"

/* Besides a PltSamplerColumn, a column may be one of these. */
enum
{
  PLT_SAMPLER_STEP_SIZE = PLT_N_SAMPLER_COLUMNS,
  PLT_SAMPLER_UNUSED, /* A statistic that no check looks at. */
  PLT_NOT_OF_SAMPLER,
};

/* How far the names of a file's columns can be trusted. */
typedef enum
{
  PLT_NAMES_OF_STAN, /* Only those that end in two underscores are the sampler's. */
  PLT_NAMES_OF_ANY,  /* And those that no model would give to a variable. */
  PLT_NAMES_OF_NUTS, /* The file marks divergences, so "energy" and "depth" are the sampler's too.
                      */
} PltSamplerNaming;

/* Returns: a PltSamplerColumn, or one of the values above. */
uint32_t plt_sampler_column_named (const char *name, PltSamplerNaming naming);

/* @own are a format's further names for log densities, in lower case and ending with NULL; or NULL.
 */
PltRole plt_variable_role_named (const char *name, const char *const *own);

/* Whether the name of a column or an axis of chains says that they are an ensemble's. */
bool plt_names_walkers (const char *name);
