/* Evaluates a formula with muparser. Whatever depends on a NaN is NaN, comparisons included, so a
 * missing value never passes for true or for false. A calculator belongs to one thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef struct
{
  const char *name; /* NULL ends the list. */
  int32_t n_arguments;
} PltFunctionName;

PltFunctionName plt_calculator_function (size_t index);

typedef struct PltCalculator PltCalculator;

/* @formula calls its operands v0, v1 and so on, and reads them from @operands, which it borrows.
 * Returns: (transfer full): the calculator, or NULL if muparser refuses the formula. */
PltCalculator *plt_calculator_new (const char *formula, double *operands, size_t n_operands);
void plt_calculator_free (PltCalculator *calculator);

double plt_calculator_evaluate (const PltCalculator *calculator);

G_END_DECLS
