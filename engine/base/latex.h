/* Labels for a LaTeX document. What comes out needs no package, and can run no command. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends @text, which is UTF-8, as text. A character that LaTeX lacks becomes its code. */
void plt_latex_append_text (GString *latex, const char *text);

/* Appends the formula @tex between dollar signs, written anew from what tex.h makes of it.
 * Returns: false, with nothing appended, if that cannot read all of it. */
bool plt_latex_append_formula (GString *latex, const char *tex);
