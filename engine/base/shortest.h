/* C++'s std::to_chars for C: the fewest digits that read back as a double, in any locale. */
#pragma once

#include "base/format.h"

#include <stdbool.h>

G_BEGIN_DECLS

/* Gives "1.5e-07" if @with_exponent, and else "0.00000015", which must fit a PltNumberText. */
PltNumberText plt_format_shortest (double value, bool with_exponent);

/* The same for a float, always with an exponent. */
PltNumberText plt_format_shortest_float (float value);

G_END_DECLS
