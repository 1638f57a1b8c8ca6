/* Loads the parts of Plateau that need libraries which a machine may lack. Any thread. */
#pragma once

#include <glib.h>

/* Returns: the address of @symbol in the module, which stays loaded. */
const void *plt_module_load (const char *file, const char *symbol, GError **error);

/* Sets @error for a module whose version is not this program's. */
void plt_module_refuse (const char *file, GError **error);
