/* The part of TeX's mathematics that labels use, read into a list of atoms. Figures typeset that
 * list, and everything else shows it as plain text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PLT_TEX_MAX_BYTES 1000
#define PLT_TEX_MAX_DEPTH 12

/* TeX's classes, which decide the space between neighbours, and what holds other atoms. */
typedef enum
{
  PLT_ATOM_ORDINARY,
  PLT_ATOM_FUNCTION, /* log */
  PLT_ATOM_BINARY,
  PLT_ATOM_RELATION,
  PLT_ATOM_OPEN,
  PLT_ATOM_CLOSE,
  PLT_ATOM_PUNCTUATION,
  PLT_ATOM_SPACE,
  PLT_ATOM_GROUP,
  PLT_ATOM_ROOT,
  PLT_ATOM_ACCENT, /* Its text is a combining character. */
} PltAtomKind;

#define PLT_TEX_BAR "\u0304"
#define PLT_TEX_OVERLINE "\u0305"
#define PLT_TEX_HAT "\u0302"
#define PLT_TEX_TILDE "\u0303"
#define PLT_TEX_DOT "\u0307"
#define PLT_TEX_TWO_DOTS "\u0308"
#define PLT_TEX_ARROW "\u20d7"

typedef struct
{
  PltAtomKind kind;
  char *text; /* Never NULL. Letters or digits in a row are one atom. */
  bool italic, bold;
  bool follows_blank;     /* One was typed before it, which TeX would ignore. */
  bool superscript_first; /* As typed. */
  double width;           /* Of a space, in ems. */

  /* Lists of PltAtom, or NULL. A group, a root and an accent have a body. */
  GPtrArray *body, *subscript, *superscript;
} PltAtom;

/* Reads a formula without its dollar signs. A fraction becomes a/b, in brackets where they are
 * needed. What cannot be read is kept as it was typed, and @fault, which may be NULL, is set for
 * the first such place. Returns: (transfer full): a list of PltAtom; never NULL. */
GPtrArray *plt_tex_parse (const char *tex, GError **fault);

/* Returns: (transfer full): the formula as plain text: 10⁻²ω_b for 10^{-2}\omega_{b}. */
char *plt_tex_to_text (const char *tex);

/* Returns: (transfer full): the TeX for a label in ROOT's notation, such as "sin^{2}#theta_{23}";
 * or NULL if @label uses none of it. */
char *plt_tex_from_root (const char *label);
