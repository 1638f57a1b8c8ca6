/* What the small files beside a chain say of it: GetDist's .ranges and .properties.ini, and
 * Cobaya's YAML. */
#pragma once

#include "io/chains/reader.h"

typedef struct
{
  GArray *variables; /* Of PltVariable, for plt_chain_columns_describe(). */
  bool is_nested, lacks_burn_in;
  double temperature; /* The draws are of the posterior to the power of 1 over this. */
} PltCompanions;

/* Reads those that lie beside the file's path. An error names the file that is at fault. Clear
 * @companions whatever the outcome. */
bool plt_companions_read (PltCompanions *companions, const PltChainFile *file, GError **error);
void plt_companions_clear (PltCompanions *companions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltCompanions, plt_companions_clear)
