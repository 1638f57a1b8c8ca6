/* A model may call a parameter "weight", so that name alone does not make a column the weights. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether values that are named like weights, and could be, are surely no variable's draws. */
bool plt_are_surely_weights (const char *name, const double *values, size_t n_values);
