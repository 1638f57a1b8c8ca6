/* What TeX's commands and characters stand for. */
#pragma once

#include "base/tex.h"

typedef struct
{
  const char *name, *text;
  PltAtomKind kind;
  double width; /* Of a space, in ems. */
} PltTexSymbol;

/* @name is a command without its backslash. Returns: NULL unless it is a sign, a Greek letter, a
 * function, a space or an accent. */
const PltTexSymbol *plt_tex_find_symbol (const char *name);

/* Returns: the first command that stands for @text, or NULL. */
const PltTexSymbol *plt_tex_find_command (const char *text);

/* The class of a character that was typed as itself. */
PltAtomKind plt_tex_classify (const char *character);

/* Return: the calligraphic or the double-struck form of a Latin capital; else @letter. */
gunichar plt_tex_calligraphic (gunichar letter);
gunichar plt_tex_double_struck (gunichar letter);
