/* What the name of a chain's file says about the files beside it. Each returns (transfer full). */
#pragma once

#define PLT_PARAMNAMES_SUFFIX ".paramnames"

/* Returns: the path of the .paramnames file of a GetDist chain, or NULL if it is not there. */
char *plt_find_paramnames (const char *path);

/* Returns: the path of the index of a CODA chain, or NULL if it is not there. */
char *plt_find_coda_index (const char *path);
