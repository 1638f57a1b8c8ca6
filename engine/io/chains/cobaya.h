/* The settings that Cobaya saves beside its chains, as root.updated.yaml. */
#pragma once

#include "io/chains/companions.h"

/* Adds to @companions what the YAML @text says. An error does not name the file. */
bool plt_cobaya_parse (PltCompanions *companions, char *text, GError **error);
