/* The lists of variables and of chains that parameters take. A @text may be NULL, for none. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns: (transfer full): the items on lines or between commas, but not those in brackets, as in
 * eta[1,2]. */
GStrv plt_split_name_list (const char *text);

/* Returns: (transfer full): a pattern for @name that is one item of a list. */
char *plt_name_list_item (const char *name);

/* Takes "2" and "1,3-5". */
bool plt_accepts_chain_numbers (const char *text, GError **error);

/* Returns: the greatest number in @text, or 0. */
size_t plt_chain_numbers_last (const char *text);

/* Returns: (transfer full): for each of @n_chains, whether @text has its number. None of its
 * numbers may be greater. */
bool *plt_chain_numbers_mark (const char *text, size_t n_chains);

/* Takes "tau=0:,p=0:1". */
bool plt_accepts_bounds (const char *text, GError **error);

/* Reads one item of such a list. Returns: (transfer full): its name, or NULL if it is malformed. */
char *plt_parse_bounds (const char *item, double *lower, double *upper);

/* Takes "500" and "500,2000,0". */
bool plt_accepts_counts (const char *text, GError **error);
