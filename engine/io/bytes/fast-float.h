/* The fast_float library, for C: correctly rounded, and blind to the locale. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Returns: the end of the number at @start, or NULL if there is none. */
const char *plt_scan_double (const char *start, const char *end, char decimal_mark, double *value);

G_END_DECLS
