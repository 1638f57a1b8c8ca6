/* --figures all|none|KEY,...: which figures --out writes. */
#pragma once

#include "cli/options.h"
#include "figures/figure-files.h"

/* Returns: (transfer full): the flag's help, with the keys that the command can take. */
char *plt_describe_figure_flag (const PltSyntax *syntax);

/* Refuses a key that names no figure of @kind or, if that is NULL, of any kind. */
bool plt_check_figure_flag (const PltOptions *options, const PltKind *kind, bool of_comparison,
                            GError **error);

/* Whether the command will draw anything, in --out or in a report. */
bool plt_asks_for_figures (const PltOptions *options);

/* The choice borrows from @options. */
PltFigureChoice plt_choose_figures (const PltOptions *options);

/* Says how to get the figures of the items that were left out by default, if any were. */
void plt_tell_of_other_figures (const PltOptions *options, const PltRun *run, bool of_comparison);
