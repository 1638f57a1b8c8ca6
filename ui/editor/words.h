/* The places of a recipe as the window names them. The text is plain, and a `char *` is (transfer
 * full). */
#pragma once

#include "recipe/proof.h"

/* Splits a mistake or a notice. @path, which may be NULL, gets its path, owned; that is empty if it
 * has none. Returns: (transfer none): the rest of @message. */
const char *plt_split_message (const char *message, char **path);

/* Returns: the index of the panel in which @path lies, or -1. */
ptrdiff_t plt_find_panel (const char *path);

/* "Panel b, From: A logarithmic axis needs a limit above 0." */
char *plt_word_mistake (const char *message);

/* "b", by its place even if it shows another letter. */
char *plt_word_panel_letter (size_t panel);

/* "Panel b: Loss", "X Axis: Iteration" or "Series: Chain 1". */
char *plt_word_part (const PltPart *part);

/* "4 panels" */
char *plt_word_panel_count (const PltRecipe *recipe);

/* Returns: (transfer none): the name of the figure, or a word in place of one. */
const char *plt_word_figure_name (const PltRecipe *recipe);
