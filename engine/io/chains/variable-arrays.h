/* An .npz or .mat file with an array for each variable, as NumPyro's get_samples() and a MATLAB
 * struct of draws are saved. The axes that all the arrays have are those of the draws and the
 * chains. */
#pragma once

#include "io/chains/reader.h"
#include "io/containers/chosen-array.h"

typedef struct
{
  GPtrArray *arrays; /* A set, as in array-set.h. */
  size_t n_draws;
  bool is_listed; /* By the user. */
} PltVariableArrays;

/* Keeps in variables->arrays those that run over the draws, and sets their number.
 * Returns: whether they are an array for each variable. */
bool plt_variable_arrays_find (const PltChainFile *file, const PltChosenArray *all,
                               PltVariableArrays *variables);

/* Adds their chains to the file's. An error names the file. */
bool plt_variable_arrays_read (PltChainFile *file, const PltChosenArray *all,
                               const PltVariableArrays *variables, GError **error);
