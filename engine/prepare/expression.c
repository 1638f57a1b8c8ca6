/* The line is rewritten token by token as a formula in which every name and number is v0, v1 and so
 * on. So muparser sees neither a user's names nor a decimal mark. */
#include "prepare/expression.h"

#include "base/nearest-name.h"
#include "error.h"
#include "io/bytes/reading.h"
#include "prepare/calculator.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LINE_BYTES 4000
#define MAX_DEPTH 64

typedef struct
{
  char *name;      /* NULL for a number. */
  size_t offset;   /* In the line. */
  ptrdiff_t place; /* In a row; -1 for a constant. */
} Operand;

struct PltExpression
{
  char *line, *name;
  GArray *operands, *values; /* Of Operand, and a double for each. */
  PltCalculator *calculator;
};

/* A pair of brackets, or the whole expression. */
typedef struct
{
  const char *start;
  PltFunctionName function; /* Its name is NULL for plain brackets. */
  int32_t n_arguments;
  bool has_comparison, has_negation; /* Since the last &&, || or comma. */
} Level;

typedef struct
{
  PltExpression *expression;
  const char *at;
  GString *formula;
  bool wants_operand;
  Level levels[MAX_DEPTH];
  size_t depth;
} Parser;

G_GNUC_PRINTF (4, 5)
static bool
refuse_at (const PltExpression *expression, const char *place, GError **error, const char *format,
           ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *rest = plt_excerpt (place);
  if (*place == '\0')
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("At the end: %s"), reason);
  else
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("At character %ld, “%s”: %s"),
                 g_utf8_pointer_to_offset (expression->line, place) + 1, rest, reason);
  return false;
}

static const char *
skip_spaces (const char *at)
{
  return at + strspn (at, " \t");
}

static bool
starts_number (const char *at)
{
  return g_ascii_isdigit (at[at[0] == '.']);
}

static bool
is_in_name (const char *at)
{
  return *at == '_' || *at == '.' || g_unichar_isalnum (g_utf8_get_char (at));
}

static bool
starts_name (const char *at)
{
  return *at == '`' || (is_in_name (at) && !starts_number (at));
}

/* A plain name may end in subscripts, as in eta[1,2]. Returns: NULL if a bracket stays open. */
static const char *
skip_plain_name (const char *at)
{
  while (at != NULL && (is_in_name (at) || *at == '['))
    if (*at != '[')
      at = g_utf8_next_char (at);
    else if ((at = strchr (at, ']')) != NULL)
      at++;
  return at;
}

char *
plt_expression_spell_name (const char *name)
{
  const bool is_plain = starts_name (name) && skip_plain_name (name) == name + strlen (name);

  return is_plain ? g_strdup (name) : g_strdup_printf ("`%s`", name);
}

/* Returns: (transfer full): the name, or NULL. */
static char *
take_name (Parser *parser, GError **error)
{
  const char *start = parser->at;
  const char *end = *start == '`' ? strchr (start + 1, '`') : skip_plain_name (start);

  if (end == NULL || (*start == '`' && end == start + 1))
    {
      refuse_at (parser->expression, start, error, _ ("this name lacks its letters or its end."));
      return NULL;
    }

  const bool is_quoted = *start == '`';
  parser->at = end + is_quoted;
  return g_strndup (start + is_quoted, end - start - is_quoted);
}

static void
add_operand (Parser *parser, Operand operand, double value)
{
  g_string_append_printf (parser->formula, "v%u ", parser->expression->operands->len);
  g_array_append_val (parser->expression->operands, operand);
  g_array_append_val (parser->expression->values, value);
  parser->wants_operand = false;
}

static bool
open_level (Parser *parser, const char *start, PltFunctionName function, GError **error)
{
  if (++parser->depth == MAX_DEPTH)
    return refuse_at (parser->expression, start, error,
                      _ ("the brackets are too deep. Derive a part of this first."));
  parser->levels[parser->depth] = (Level){ .start = start, .function = function, .n_arguments = 1 };
  g_string_append_printf (parser->formula, "%s(", function.name ?: "");
  parser->at = skip_spaces (parser->at) + 1;
  return true;
}

static bool
take_call (Parser *parser, const char *start, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, true);
  PltFunctionName function;

  while ((function = plt_calculator_function (names->len)).name != NULL)
    {
      if (g_str_equal (function.name, name))
        return open_level (parser, start, function, error);
      g_ptr_array_add (names, (void *) function.name);
    }

  const char *nearest = plt_nearest_name (name, (const char *const *) names->pdata);
  if (nearest != NULL)
    return refuse_at (parser->expression, start, error,
                      _ ("there is no function “%s”. The nearest is “%s”."), name, nearest);
  return refuse_at (parser->expression, start, error,
                    _ ("there is no function “%s”. If the brackets are part of a column’s name, "
                       "put the name between backquotes."),
                    name);
}

static bool
take_operand (Parser *parser, GError **error)
{
  const char *start = parser->at;

  if (*start == '(')
    return open_level (parser, start, (PltFunctionName){ 0 }, error);
  if (*start == '-' || *start == '+' || *start == '!')
    {
      parser->levels[parser->depth].has_negation |= *start == '!';
      g_string_append_printf (parser->formula, "%c ", *parser->at++);
      return true;
    }
  if (starts_number (start))
    {
      add_operand (parser, (Operand){ .place = -1 }, g_ascii_strtod (start, (char **) &parser->at));
      return true;
    }
  if (!starts_name (start))
    return refuse_at (parser->expression, start, error,
                      *start == '"' || *start == '\''
                          ? _ ("an expression takes numbers, not text. A column’s name goes "
                               "between backquotes.")
                          : _ ("a number or a name should come here."));

  g_autofree char *name = take_name (parser, error);
  if (name == NULL)
    return false;
  if (*start != '`' && *skip_spaces (parser->at) == '(')
    return take_call (parser, start, name, error);
  add_operand (parser, (Operand){ g_steal_pointer (&name), start - parser->expression->line, -1 },
               0);
  return true;
}

static bool
take_comma_or_bracket (Parser *parser, GError **error)
{
  Level *level = &parser->levels[parser->depth];
  const bool is_comma = *parser->at == ',';

  if (is_comma && level->function.name == NULL)
    return refuse_at (parser->expression, parser->at, error,
                      _ ("a comma only parts a function’s arguments. Write a fraction as 1.5, and "
                         "join conditions with &&."));
  if (parser->depth == 0)
    return refuse_at (parser->expression, parser->at, error, _ ("this bracket was never opened."));
  if (!is_comma && level->function.name != NULL
      && level->n_arguments != level->function.n_arguments)
    return refuse_at (
        parser->expression, level->start, error,
        ngettext ("%s takes %d argument.", "%s takes %d arguments.", level->function.n_arguments),
        level->function.name, level->function.n_arguments);
  level->n_arguments++;
  level->has_comparison = level->has_negation = false;
  parser->depth -= !is_comma;
  parser->wants_operand = is_comma;
  g_string_append_c (parser->formula, *parser->at++);
  return true;
}

/* 0<x<1 and !x>0 mean one thing in C and another in Python or R, so they are refused. */
static bool
note_operator (Parser *parser, const char *symbol, GError **error)
{
  Level *level = &parser->levels[parser->depth];

  if (strchr ("&|", *symbol) != NULL)
    level->has_comparison = level->has_negation = false;
  if (strchr ("<>=!", *symbol) == NULL)
    return true;
  if (level->has_comparison)
    return refuse_at (parser->expression, parser->at, error,
                      _ ("comparisons cannot be chained. Join them with &&, as in 0<x && x<1."));
  if (level->has_negation)
    return refuse_at (parser->expression, parser->at, error,
                      _ ("it is not clear what ! applies to. Use brackets, as in !(x>0)."));
  level->has_comparison = true;
  return true;
}

static bool
take_operator (Parser *parser, GError **error)
{
  /* As typed, and as meant. The longer come first. */
  static const char *const symbols[][2] = {
    { "&&", "&&" }, { "||", "||" }, { "==", "==" }, { "!=", "!=" }, { "<=", "<=" }, { ">=", ">=" },
    { "**", "^" },  { "&", "&&" },  { "|", "||" },  { "<", "<" },   { ">", ">" },   { "+", "+" },
    { "-", "-" },   { "*", "*" },   { "/", "/" },   { "%", "%" },   { "^", "^" },
  };

  if (*parser->at == ',' || *parser->at == ')')
    return take_comma_or_bracket (parser, error);
  for (size_t i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_has_prefix (parser->at, symbols[i][0]))
      {
        if (!note_operator (parser, symbols[i][1], error))
          return false;
        g_string_append_printf (parser->formula, " %s ", symbols[i][1]);
        parser->at += strlen (symbols[i][0]);
        parser->wants_operand = true;
        return true;
      }
  return refuse_at (parser->expression, parser->at, error,
                    *parser->at == '='
                        ? _ ("to compare, write ==, <= or >=.")
                        : _ ("an operator, such as *, && or ||, should come here. A name with "
                             "spaces or signs in it goes between backquotes."));
}

static bool
take_own_name (Parser *parser, GError **error)
{
  const bool has_name = starts_name (parser->at);

  if (has_name && (parser->expression->name = take_name (parser, error)) == NULL)
    return false;
  parser->at = skip_spaces (parser->at);
  if (!has_name || parser->at[0] != '=' || parser->at[1] == '=')
    return refuse_at (parser->expression, parser->at, error,
                      _ ("give the new column’s name, then =, then the expression, as in "
                         "r=sqrt(a^2+b^2)."));
  parser->at++;
  return true;
}

static bool
take_tokens (Parser *parser, GError **error)
{
  while (*(parser->at = skip_spaces (parser->at)) != '\0' || parser->wants_operand)
    if (!(parser->wants_operand ? take_operand : take_operator) (parser, error))
      return false;
  return parser->depth == 0
         || refuse_at (parser->expression, parser->levels[parser->depth].start, error,
                       _ ("this bracket is never closed."));
}

static void
clear_operand (void *operand)
{
  g_free (((Operand *) operand)->name);
}

PltExpression *
plt_expression_parse (const char *line, bool is_named, GError **error)
{
  g_autoptr (PltExpression) expression = g_new0 (PltExpression, 1);
  g_autoptr (GString) formula = g_string_new (NULL);

  expression->line = g_strdup (line);
  expression->operands = g_array_new (false, false, sizeof (Operand));
  expression->values = g_array_new (false, false, sizeof (double));
  g_array_set_clear_func (expression->operands, clear_operand);

  Parser parser = { expression, skip_spaces (expression->line), formula, .wants_operand = true };
  const bool is_short = strlen (line) <= MAX_LINE_BYTES;
  if (is_short && ((is_named && !take_own_name (&parser, error)) || !take_tokens (&parser, error)))
    return NULL;
  if (is_short)
    expression->calculator = plt_calculator_new (
        formula->str, &g_array_index (expression->values, double, 0), expression->values->len);
  if (expression->calculator != NULL)
    return g_steal_pointer (&expression);
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("The expression is too long, or has several signs in a row. Derive a "
                          "part of it first, or add brackets."));
  return NULL;
}

void
plt_expression_free (PltExpression *expression)
{
  plt_calculator_free (expression->calculator);
  g_array_unref (expression->operands);
  g_array_unref (expression->values);
  g_free (expression->line);
  g_free (expression->name);
  g_free (expression);
}

const char *
plt_expression_line (const PltExpression *expression)
{
  return expression->line;
}

const char *
plt_expression_name (const PltExpression *expression)
{
  return expression->name;
}

/* Returns: NaN for a name that is no constant's. */
static double
constant_called (const char *name)
{
  if (g_str_equal (name, "pi"))
    return G_PI;
  return g_ascii_strcasecmp (name, "true") == 0    ? 1
         : g_ascii_strcasecmp (name, "false") == 0 ? 0
                                                   : NAN;
}

static bool
refuse_name (const PltExpression *expression, const Operand *operand, const char *const *known,
             GError **error)
{
  const char *place = expression->line + operand->offset;
  const char *nearest = plt_nearest_name (operand->name, known);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (nearest != NULL)
    return refuse_at (expression, place, error,
                      _ ("no column of numbers is called “%s”. The nearest name is `%s`."),
                      operand->name, nearest);
  for (; *known != NULL; known++)
    g_ptr_array_add (names, (void *) *known);

  g_autofree char *list = plt_list_names (names);
  return refuse_at (expression, place, error,
                    _ ("no column of numbers is called “%s”. Use one of %s."), operand->name, list);
}

bool
plt_expression_bind (PltExpression *expression, PltNameFinder find, void *data,
                     const char *const *known, GError **error)
{
  for (size_t i = 0; i < expression->operands->len; i++)
    {
      Operand *operand = &g_array_index (expression->operands, Operand, i);
      double *value = &g_array_index (expression->values, double, i);

      if (operand->name == NULL || (operand->place = find (operand->name, data)) >= 0)
        continue;
      *value = constant_called (operand->name);
      if (isnan (*value))
        return refuse_name (expression, operand, known, error);
    }
  return true;
}

double
plt_expression_evaluate (PltExpression *expression, const double *row)
{
  for (size_t i = 0; i < expression->operands->len; i++)
    {
      const ptrdiff_t place = g_array_index (expression->operands, Operand, i).place;

      if (place >= 0)
        g_array_index (expression->values, double, i) = row[place];
    }
  return plt_calculator_evaluate (expression->calculator);
}
