#include "cli/figure-flag.h"

#include "cli/print.h"
#include "error.h"
#include "figures/presenter.h"

#include <glib/gi18n.h>

static bool
is_only (const PltOptions *options, const char *word)
{
  return g_strv_equal ((const char *const *) options->figures, (const char *const[]){ word, NULL });
}

/* Returns: (transfer container): the keys of @kind or, if that is NULL, of every kind; then NULL.
 */
static const char **
list_keys (const PltKind *kind, bool of_comparison)
{
  GPtrArray *keys = g_ptr_array_new ();

  for (const PltKind *const *each = plt_kinds (); *each != NULL; each++)
    if (kind == NULL || kind == *each)
      plt_add_figure_keys (keys, *each, of_comparison);
  g_ptr_array_add (keys, NULL);
  return (const char **) g_ptr_array_free (keys, false);
}

char *
plt_describe_figure_flag (const PltSyntax *syntax)
{
  g_autofree const char **keys = list_keys (syntax->kind, syntax->takes & PLT_TAKES_COMPARISONS);
  g_autofree char *list = g_strjoinv (", ", (char **) keys);

  return g_strdup_printf (_ ("The figures to write, for every item: all, none, %s [all, for the %d "
                             "items of most concern]"),
                          list, PLT_FIGURED_ITEMS);
}

bool
plt_check_figure_flag (const PltOptions *options, const PltKind *kind, bool of_comparison,
                       GError **error)
{
  if (options->figures == NULL || is_only (options, "none"))
    return true;
  if (options->out == NULL)
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                           _ ("--figures chooses what --out writes. Add --out DIR."));
      return false;
    }
  if (is_only (options, "all"))
    return true;

  g_autofree const char **keys = list_keys (kind, of_comparison);
  char *const *unknown = options->figures;

  while (*unknown != NULL && g_strv_contains (keys, *unknown))
    unknown++;
  if (*unknown == NULL && unknown > options->figures)
    return true;

  const char *word = *unknown ?: "";
  g_autofree char *list = g_strjoinv (", ", (char **) keys);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               g_str_equal (word, "all") || g_str_equal (word, "none")
                   ? _ ("--figures: “%s” must stand alone. Give only that, or some of %s.")
                   : _ ("--figures: There is no figure “%s”. Give all, or none, or some of %s."),
               word, list);
  return false;
}

bool
plt_asks_for_figures (const PltOptions *options)
{
  return options->report != NULL
         || (options->out != NULL && (options->figures == NULL || !is_only (options, "none")));
}

PltFigureChoice
plt_choose_figures (const PltOptions *options)
{
  if (options->figures == NULL)
    return (PltFigureChoice){ .max_items = PLT_FIGURED_ITEMS };

  /* "none" is the key of no figure. */
  return (PltFigureChoice){ .keys = is_only (options, "all")
                                        ? NULL
                                        : (const char *const *) options->figures };
}

void
plt_tell_of_other_figures (const PltOptions *options, const PltRun *run, bool of_comparison)
{
  g_autofree char *chosen = plt_presenter_name_chosen (run, PLT_FIGURED_ITEMS);

  if (options->out == NULL || options->figures != NULL || chosen == NULL
      || !plt_has_item_figures (run->record->kind, of_comparison))
    return;

  g_autofree char *remedy =
      of_comparison ? g_strdup (_ ("add --figures all"))
                    : g_strdup_printf (_ ("use “plateau-cli export %jd --out DIR --figures all”"),
                                       (intmax_t) run->record->id);
  g_autofree char *sentence =
      g_strdup_printf (_ ("Figures were written for %s. For the rest, %s."), chosen, remedy);
  plt_print_notice (sentence);
}
