/* Finds the files that belong with a file of chains, by the samplers' naming conventions. Every
 * path that is returned is (transfer full). */
#pragma once

#include <stdbool.h>

/* Whether the file is read with the draws beside it, and not on its own. */
bool plt_names_companion (const char *path);

bool plt_names_dead_points (const char *path);
bool plt_names_live_points (const char *path);
bool plt_names_equal_weights (const char *path); /* Those that PolyChord resamples from its run. */

/* Returns: the path of the live points that go with the dead, or NULL if they are not there. */
char *plt_find_live_points (const char *path);

/* Returns: the path of the .paramnames file of a GetDist chain, or NULL if it is not there. */
char *plt_find_paramnames (const char *path);

/* Returns: the path of its .properties.ini, or NULL if it is not there. */
char *plt_find_properties (const char *path);

/* Returns: the path of a chain's .ranges, or NULL if it is not there. */
char *plt_find_ranges (const char *path);

/* Returns: the path of the YAML that Cobaya saved with a chain, or NULL if it is not there. */
char *plt_find_cobaya_settings (const char *path);

/* Returns: the path of the index of a CODA chain, or NULL if it is not there. */
char *plt_find_coda_index (const char *path);
