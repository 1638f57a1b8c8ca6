/* Tells runs apart, in words and colours, by what the user varied. @records are of one kind, and
 * @params is an array of their PltParam. Any thread. */
#pragma once

#include "run/run.h"

/* Returns: (transfer full): "Slow timescale 70, fast units 20", or briefly "slow 70, fast 20"; NULL
 * if the run has none of @params. */
char *plt_word_settings (const PltRecord *record, const GPtrArray *params, bool is_brief);

/* Returns: (transfer full): "Slow timescale × fast units". */
char *plt_word_varied (const GPtrArray *params);

bool plt_records_have_one_name (const GPtrArray *records);

/* Returns: (transfer full): for each record, a text that no other has. It gives the varied
 * settings, the name where those do not tell the runs apart, and as a last resort the id. */
GStrv plt_word_differences (const GPtrArray *records, bool is_brief);

/* The distinct values of a parameter: rising if they are numbers, else in the order of the runs. */
typedef struct
{
  GPtrArray *words;  /* Then NULL. */
  ptrdiff_t *places; /* Among the words, for each record; -1 if it has no value. */
  bool are_numbers;  /* A seed's are only names. */
} PltLevels;

PltLevels plt_levels_of (const GPtrArray *records, const PltParam *param);
void plt_levels_clear (PltLevels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltLevels, plt_levels_clear)

bool plt_param_is_seed (const PltParam *param);

/* Returns: the one of @params with the most values, and the seed only if no other has two; or NULL.
 */
const PltParam *plt_find_main_param (const GPtrArray *records, const GPtrArray *params);

/* How a run is drawn among others. */
typedef struct
{
  char *name, *subject; /* As in PltLineSpec. */
  int32_t colour;
  ptrdiff_t order; /* In the legend. */
} PltRunLook;

/* These return (transfer full) a PltRunLook for each record. */

/* Record i has colour i. A legend of @n_shown of them is briefer the longer it is, and is left out
 * where it would crowd out the plot. */
GArray *plt_looks_by_run (const GPtrArray *records, size_t n_shown);

/* Runs with one value of @param share a colour and a name; the rest of @params is their subject. */
GArray *plt_looks_by_param (const GPtrArray *records, const GPtrArray *params,
                            const PltParam *param);

/* Where @param has too many values to name, spreads its colours and names over the runs that are
 * shown. @looks are from plt_looks_by_param(), and @shown is an array of indices, as guint. */
void plt_looks_fit_to_shown (GArray *looks, const GPtrArray *records, const GPtrArray *params,
                             const PltParam *param, const GArray *shown);

/* Returns: what colour follows unless the user says otherwise, or NULL for a colour for each run.
 */
const PltParam *plt_choose_colour_param (const GPtrArray *records, const GPtrArray *varied);
