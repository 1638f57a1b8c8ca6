/* An expression over the named values of one row, in the language of docs/expressions.md. It is
 * checked here, so that a mistake can be shown at its place, and evaluated by calculator.h. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PltExpression PltExpression;

/* Parses @line, which is UTF-8. With @is_named it must have the form "name = expression".
 * Returns: (transfer full): the expression; or NULL, with PLT_ERROR_USAGE. */
PltExpression *plt_expression_parse (const char *line, bool is_named, GError **error);
void plt_expression_free (PltExpression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltExpression, plt_expression_free)

/* Returns: (transfer full): @name, which is UTF-8, as an expression must spell it. */
char *plt_expression_spell_name (const char *name);

const char *plt_expression_line (const PltExpression *expression);
const char *plt_expression_name (const PltExpression *expression); /* NULL unless it is named. */

/* Returns: the place that the value called @name will have in a row, or -1 if there is none. */
typedef ptrdiff_t (*PltNameFinder) (const char *name, void *data);

/* Finds each name that it uses. An unknown one is refused, with the nearest of the @known. */
bool plt_expression_bind (PltExpression *expression, PltNameFinder find, void *data,
                          const char *const *known, GError **error);

/* Once it is bound. One thread at a time. */
double plt_expression_evaluate (PltExpression *expression, const double *row);
