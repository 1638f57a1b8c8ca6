/* A kind of job that only counts, and that is the one kind of the programs linked with it. Its file
 * holds a number; it adds a row (i, i * number * scale) to "curve" for each step i. */
#pragma once

#include "run/kind.h"

extern const PltKind counting_kind;

/* The steps of a run that ends only when it is stopped. */
#define ENDLESS "1000000000"
