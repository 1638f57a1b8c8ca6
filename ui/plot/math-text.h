/* Mathematics in the text of figures. Any title, label or name is plain unless part of it was
 * marked by one of these functions. A mark holds a secret that is new in each process, so no text
 * from a file can pass for one.
 *
 * Marked text is valid UTF-8, and can be joined to other text. Give it only to figures and
 * documents: keep what was typed, and show plt_math_to_plain() anywhere else. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* For a title or label that the user typed: what lies between dollar signs is a formula. "\$" is a
 * dollar sign, and so is one that has no partner. Returns: (transfer full): NULL for NULL. */
char *plt_math_from_typed (const char *typed);

/* For a sampler's label, all of which is a formula unless it has dollar signs of its own.
 * Returns: (transfer full): NULL for NULL. */
char *plt_math_from_tex (const char *tex);

/* Fails for an unknown command, an unclosed brace, or a formula that is too long or too deep. Such
 * text can still be drawn. The message names the fault and not the place. @typed may be NULL. */
bool plt_math_check (const char *typed, GError **error);

/* Returns: (transfer full): @text with each formula as ordinary characters, such as σ² and Ω_m;
 * NULL for NULL. */
char *plt_math_to_plain (const char *text);

/* Returns: (transfer full): what the user would type to get @text; NULL for NULL. */
char *plt_math_to_typed (const char *text);

/* Returns: (transfer full): the parts of @text, which are plain text and TeX by turns. The first
 * and the last are plain, and may be empty. */
GStrv plt_math_split (const char *text);

bool plt_math_is_marked (const char *text);
