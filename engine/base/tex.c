#include "base/tex-symbols.h"

#include "error.h"

#include <glib/gi18n.h>

#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z
#define BLANKS " \t\r\n"

typedef struct
{
  bool upright; /* Latin letters are. */
  bool bold;
  bool is_text; /* Blanks count, and signs are as typed. */
  gunichar (*vary) (gunichar letter);
} Font;

/* A font's command takes an argument, and its declaration lasts to the end of the group. */
static const struct
{
  const char *command, *declaration;
  Font font;
} fonts[] = {
  { "mathrm", "rm", { .upright = true } },
  { "mathsf", "sf", { .upright = true } },
  { "mathtt", "tt", { .upright = true } },
  { "operatorname", NULL, { .upright = true } },
  { "mathit", "it", { 0 } },
  { "mathbf", "bf", { .upright = true, .bold = true } },
  { "boldsymbol", NULL, { .bold = true } },
  { "bm", NULL, { .bold = true } },
  { "mathcal", "cal", { .upright = true, .vary = plt_tex_calligraphic } },
  { "mathscr", NULL, { .upright = true, .vary = plt_tex_calligraphic } },
  { "mathbb", NULL, { .upright = true, .vary = plt_tex_double_struck } },
  { "text", NULL, { .upright = true, .is_text = true } },
  { "textrm", NULL, { .upright = true, .is_text = true } },
  { "mbox", NULL, { .upright = true, .is_text = true } },
  { "textit", NULL, { .is_text = true } },
  { "textbf", NULL, { .upright = true, .bold = true, .is_text = true } },
};

/* A label has one line, so its brackets have one size. */
static const char *const sizes[] = { "left", "right", "big",  "Big",          "bigl",      "bigr",
                                     "Bigl", "Bigr",  "bigg", "displaystyle", "textstyle", NULL };

typedef struct
{
  const char *at;
  int depth;
  bool is_too_deep;
  GError *fault; /* The first. */
} Parser;

static void read_item (Parser *parser, GPtrArray *list, Font *font, bool is_argument);

G_GNUC_PRINTF (2, 3)
static void
note_fault (Parser *parser, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (parser->fault == NULL)
    parser->fault = g_error_new_valist (PLT_ERROR, PLT_ERROR_USAGE, format, arguments);
  va_end (arguments);
}

static void
free_atom (void *data)
{
  PltAtom *atom = data;

  g_clear_pointer (&atom->body, g_ptr_array_unref);
  g_clear_pointer (&atom->subscript, g_ptr_array_unref);
  g_clear_pointer (&atom->superscript, g_ptr_array_unref);
  g_free (atom->text);
  g_free (atom);
}

static GPtrArray *
new_list (void)
{
  return g_ptr_array_new_with_free_func (free_atom);
}

static PltAtom *
add_atom (GPtrArray *list, PltAtomKind kind, const char *text)
{
  PltAtom *atom = g_new0 (PltAtom, 1);

  atom->kind = kind;
  atom->text = g_strdup (text);
  g_ptr_array_add (list, atom);
  return atom;
}

/* As in TeX, small Greek letters are italic in every font, and capital ones are upright. */
static void
add_characters (GPtrArray *list, PltAtomKind kind, const char *text, Font font)
{
  const gunichar first = g_utf8_get_char (text);
  const bool is_greek = g_unichar_get_script (first) == G_UNICODE_SCRIPT_GREEK;
  g_autoptr (GString) varied = g_string_new (NULL);

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    g_string_append_unichar (varied, font.vary != NULL ? font.vary (g_utf8_get_char (at))
                                                       : g_utf8_get_char (at));

  PltAtom *atom = add_atom (list, kind, varied->str);
  atom->bold = font.bold;
  atom->italic = is_greek && !font.is_text
                     ? g_unichar_islower (first)
                     : kind == PLT_ATOM_ORDINARY && !font.upright && g_unichar_isalpha (first);
}

static void
read_characters (Parser *parser, GPtrArray *list, Font font, bool only_one)
{
  const char *at = parser->at;
  const size_t n_in_row = font.is_text            ? strcspn (at, "\\{}$")
                          : g_ascii_isdigit (*at) ? strspn (at, G_CSET_DIGITS ".")
                                                  : strspn (at, LETTERS);

  parser->at = only_one || n_in_row == 0 ? g_utf8_next_char (at) : at + n_in_row;

  g_autofree char *typed = g_strndup (at, (size_t) (parser->at - at));
  const char *text = *at == '-' ? "−" : *at == '\'' ? "′" : typed;
  if (font.is_text)
    add_characters (list, PLT_ATOM_ORDINARY, typed, font);
  else if (*at == '~')
    add_atom (list, PLT_ATOM_SPACE, "")->width = plt_tex_find_symbol (" ")->width;
  else if (*at != '$')
    add_characters (list, plt_tex_classify (text), text, font);
}

static bool
skip_blanks (Parser *parser)
{
  const size_t n_blanks = strspn (parser->at, BLANKS);

  parser->at += n_blanks;
  return n_blanks > 0;
}

/* Reads up to a closing brace or the end. */
static void
read_items (Parser *parser, GPtrArray *list, Font font)
{
  for (;;)
    {
      const bool follows_blank = !font.is_text && skip_blanks (parser);
      const guint n_before = list->len;

      if (*parser->at == '\0' || *parser->at == '}')
        return;
      read_item (parser, list, &font, false);
      if (list->len > n_before)
        ((PltAtom *) list->pdata[n_before])->follows_blank = follows_blank;
    }
}

/* Returns: (transfer full): what the next braces hold, or else the next character or command. */
static GPtrArray *
read_argument (Parser *parser, Font font, const char *owner)
{
  GPtrArray *list = new_list ();

  skip_blanks (parser);
  if (++parser->depth > PLT_TEX_MAX_DEPTH)
    {
      parser->is_too_deep = true;
      parser->at += strlen (parser->at);
    }
  else if (*parser->at == '{')
    {
      parser->at++;
      read_items (parser, list, font);
      if (*parser->at == '}')
        parser->at++;
      else
        note_fault (parser, _ ("A brace is not closed. Add }, or write \\{ for the brace itself."));
    }
  else
    {
      /* A declaration, as in x_\rm{b}, is not yet the argument. */
      while (list->len == 0 && strchr ("}^_", *parser->at) == NULL)
        read_item (parser, list, &font, true);
      if (list->len == 0)
        note_fault (parser, _ ("Nothing follows %s. Add what it applies to, in braces."), owner);
    }
  parser->depth--;
  return list;
}

static void
read_script (Parser *parser, GPtrArray *list, Font font)
{
  const bool is_above = *parser->at++ == '^';
  PltAtom *base = list->len > 0 ? list->pdata[list->len - 1] : NULL;

  if (base == NULL || base->kind == PLT_ATOM_SPACE
      || (is_above ? base->superscript : base->subscript) != NULL)
    base = add_atom (list, PLT_ATOM_ORDINARY, "");
  base->superscript_first |= is_above && base->subscript == NULL;
  *(is_above ? &base->superscript : &base->subscript) =
      read_argument (parser, font, is_above ? "^" : "_");
}

static bool
has_operator (const GPtrArray *list)
{
  for (guint i = 1; i < list->len; i++)
    {
      const PltAtomKind kind = ((PltAtom *) list->pdata[i])->kind;

      if (kind == PLT_ATOM_BINARY || kind == PLT_ATOM_RELATION)
        return true;
    }
  return false;
}

/* A number, a letter, a word or a differential, which needs no brackets after a slash. */
static bool
is_one_factor (const GPtrArray *list)
{
  if (list->len == 0)
    return true;

  const PltAtom *first = list->pdata[0];
  const bool is_differential = g_str_equal (first->text, "d") || g_str_equal (first->text, "∂");
  if (list->len > 1)
    return list->len == 2 && is_differential;
  if (first->kind == PLT_ATOM_GROUP)
    return is_one_factor (first->body);
  return !first->italic || g_utf8_strlen (first->text, -1) <= 1 + (first->text[0] == 'd');
}

/* Takes @part. */
static void
add_part (GPtrArray *list, GPtrArray *part, bool in_brackets)
{
  if (in_brackets)
    add_atom (list, PLT_ATOM_OPEN, "(");
  g_ptr_array_extend_and_steal (list, part);
  if (in_brackets)
    add_atom (list, PLT_ATOM_CLOSE, ")");
}

/* Whether a factor or a script comes next, which would seem to belong to a denominator. */
static bool
factor_follows (const Parser *parser)
{
  const char *at = parser->at + strspn (parser->at, BLANKS);

  if (*at != '\\')
    return g_ascii_isalnum (*at) || (*at != '\0' && strchr ("({^_", *at) != NULL);

  g_autofree char *name = g_strndup (at + 1, MAX (strspn (at + 1, LETTERS), 1));
  const PltTexSymbol *symbol = plt_tex_find_symbol (name);
  if (symbol == NULL)
    return !g_str_equal (name, "right");
  return symbol->kind != PLT_ATOM_RELATION && symbol->kind != PLT_ATOM_BINARY
         && symbol->kind != PLT_ATOM_CLOSE && symbol->kind != PLT_ATOM_SPACE;
}

static void
read_fraction (Parser *parser, GPtrArray *list, Font font)
{
  GPtrArray *numerator = read_argument (parser, font, "\\frac");
  GPtrArray *denominator = read_argument (parser, font, "\\frac");
  GPtrArray *fraction = new_list (), *whole = new_list ();

  add_part (fraction, numerator, has_operator (numerator));
  add_atom (fraction, PLT_ATOM_ORDINARY, "/");
  add_part (fraction, denominator, !is_one_factor (denominator));
  add_part (whole, fraction, factor_follows (parser));
  add_atom (list, PLT_ATOM_GROUP, "")->body = whole;
}

static void
read_root (Parser *parser, GPtrArray *list, Font font)
{
  const size_t index_length = *parser->at == '[' ? strcspn (parser->at, "]") : 0;

  if (index_length > 0 && parser->at[index_length] == ']')
    {
      g_autofree char *index = g_strndup (parser->at + 1, index_length - 1);
      PltAtom *before = add_atom (list, PLT_ATOM_ORDINARY, "");

      before->superscript = new_list ();
      add_characters (before->superscript, PLT_ATOM_ORDINARY, index, font);
      parser->at += index_length + 1;
    }
  add_atom (list, PLT_ATOM_ROOT, "√")->body = read_argument (parser, font, "\\sqrt");
}

/* Returns: false if @command, with its backslash, names no font. */
static bool
read_font (Parser *parser, GPtrArray *list, Font *font, const char *command)
{
  for (size_t i = 0; i < G_N_ELEMENTS (fonts); i++)
    {
      if (g_strcmp0 (fonts[i].declaration, command + 1) == 0)
        *font = fonts[i].font;
      else if (g_str_equal (fonts[i].command, command + 1))
        add_atom (list,
                  g_str_equal (command, "\\operatorname") ? PLT_ATOM_FUNCTION : PLT_ATOM_GROUP, "")
            ->body = read_argument (parser, fonts[i].font, command);
      else
        continue;
      return true;
    }
  return false;
}

/* Keeps the command that begins at @start, and the braces that follow it, as they were typed. */
static void
keep_unknown (Parser *parser, GPtrArray *list, const char *start, const char *command)
{
  const char *end = start + strlen (command);

  for (int n_open = 0; *end == '{' || (n_open > 0 && *end != '\0'); end++)
    n_open += (*end == '{') - (*end == '}');
  parser->at = end;

  g_autofree char *typed = g_strndup (start, (size_t) (end - start));
  add_atom (list, PLT_ATOM_FUNCTION, typed);
  note_fault (parser,
              _ ("%s is not a known command. Check its spelling, or type the character itself."),
              command);
}

static void
read_command (Parser *parser, GPtrArray *list, Font *font)
{
  const char *start = parser->at++;
  const size_t n_letters = strspn (parser->at, LETTERS);

  if (*parser->at == '\0')
    {
      note_fault (parser,
                  _ ("Nothing follows a backslash. Write \\backslash for the sign itself."));
      return;
    }
  parser->at = n_letters > 0 ? parser->at + n_letters : g_utf8_next_char (parser->at);

  g_autofree char *command = g_strndup (start, (size_t) (parser->at - start));
  const char *name = command + 1;
  const PltTexSymbol *symbol = plt_tex_find_symbol (name);
  if (n_letters > 0)
    skip_blanks (parser);
  if (symbol != NULL && symbol->kind == PLT_ATOM_ACCENT)
    add_atom (list, symbol->kind, symbol->text)->body = read_argument (parser, *font, command);
  else if (symbol != NULL && symbol->kind == PLT_ATOM_SPACE)
    add_atom (list, symbol->kind, "")->width = symbol->width;
  else if (symbol != NULL)
    add_characters (list, symbol->kind, symbol->text,
                    (Font){ .upright = true, .bold = font->bold });
  else if (g_strv_contains ((const char *const[]){ "frac", "tfrac", "dfrac", NULL }, name))
    read_fraction (parser, list, *font);
  else if (g_str_equal (name, "sqrt"))
    read_root (parser, list, *font);
  else if (g_strv_contains (sizes, name))
    parser->at += *parser->at == '.'; /* No bracket on this side. */
  else if (!read_font (parser, list, font, command))
    keep_unknown (parser, list, start, command);
}

/* Reads at least one byte, which is neither a closing brace nor the end. A declaration changes
 * @font. */
static void
read_item (Parser *parser, GPtrArray *list, Font *font, bool is_argument)
{
  if (*parser->at == '\\')
    read_command (parser, list, font);
  else if (*parser->at == '{')
    add_atom (list, PLT_ATOM_GROUP, "")->body = read_argument (parser, *font, "{");
  else if (strchr ("^_", *parser->at) != NULL && !font->is_text)
    read_script (parser, list, *font);
  else
    read_characters (parser, list, *font, is_argument);
}

static void
read_formula (Parser *parser, GPtrArray *list)
{
  for (read_items (parser, list, (Font){ 0 }); *parser->at == '}';
       read_items (parser, list, (Font){ 0 }))
    {
      note_fault (parser,
                  _ ("A brace closes nothing. Remove it, or write \\} for the brace itself."));
      add_atom (list, PLT_ATOM_CLOSE, "}");
      parser->at++;
    }
}

GPtrArray *
plt_tex_parse (const char *tex, GError **fault)
{
  g_autofree char *valid = g_utf8_make_valid (tex, -1);
  const bool is_too_long = strlen (valid) > PLT_TEX_MAX_BYTES;
  Parser parser = { .at = valid };
  GPtrArray *list = new_list ();

  if (!is_too_long)
    read_formula (&parser, list);
  if (is_too_long || parser.is_too_deep)
    {
      g_clear_error (&parser.fault);
      note_fault (&parser, _ ("A formula may have %d bytes, nested %d deep. Make it simpler."),
                  PLT_TEX_MAX_BYTES, PLT_TEX_MAX_DEPTH);
      g_ptr_array_set_size (list, 0);
      add_atom (list, PLT_ATOM_ORDINARY, valid);
    }
  if (parser.fault != NULL)
    g_propagate_error (fault, parser.fault);
  return list;
}
