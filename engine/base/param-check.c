/* What one parameter accepts, and how a refusal is worded. */
#include "base/format.h"
#include "base/params-private.h"
#include "error.h"

#include <glib/gi18n.h>
#include <math.h>

int32_t
plt_param_find_choice (const PltParam *param, const char *text)
{
  for (int32_t i = 0; text != NULL && param->choices[i].key != NULL; i++)
    if (g_str_equal (param->choices[i].key, text))
      return i;
  return -1;
}

static bool
takes_number (const PltParam *param)
{
  return param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL
         || (param->type == PLT_PARAM_CHOICE && param->min < param->max);
}

static bool
is_number_in_range (const PltParam *param, const char *text)
{
  char *end = NULL;
  const double value = g_ascii_strtod (text, &end);

  return end != text && *end == '\0' && isfinite (value)
         && (param->type != PLT_PARAM_INT || value == rint (value))
         && (param->above_min ? value > param->min : value >= param->min)
         && (param->below_max ? value < param->max : value <= param->max);
}

static char *
describe_range (const PltParam *param)
{
  const char *noun = param->type == PLT_PARAM_INT ? _ ("a whole number") : _ ("a number");
  const PltNumberText min = plt_format_exact (param->min), max = plt_format_exact (param->max);

  if (param->max >= G_MAXFLOAT)
    return g_strdup_printf (param->above_min ? _ ("%s above %s") : _ ("%s of %s or more"), noun,
                            min.text);
  if (param->above_min)
    return g_strdup_printf (param->below_max ? _ ("%s above %s and below %s")
                                             : _ ("%s above %s and at most %s"),
                            noun, min.text, max.text);
  return g_strdup_printf (param->below_max ? _ ("%s from %s to below %s") : _ ("%s from %s to %s"),
                          noun, min.text, max.text);
}

/* "hals, mu or bld-mult" */
static char *
describe_allowed (const PltParam *param)
{
  g_autoptr (GPtrArray) options = g_ptr_array_new_with_free_func (g_free);
  GString *text = g_string_new (NULL);

  if (param->type == PLT_PARAM_SWITCH)
    g_string_append (text, _ ("true or false"));
  for (const PltChoice *choice = param->choices; choice != NULL && choice->key != NULL; choice++)
    g_ptr_array_add (options, g_strdup (choice->key));
  if (takes_number (param))
    g_ptr_array_add (options, describe_range (param));

  for (size_t i = 0; i < options->len; i++)
    {
      if (i > 0)
        g_string_append (text, i + 1 < options->len ? ", " : _ (" or "));
      g_string_append (text, g_ptr_array_index (options, i));
    }
  return g_string_free (text, false);
}

bool
plt_param_accepts (const PltParam *param, const char *text, GError **error)
{
  if (!g_utf8_validate (text, -1, NULL))
    {
      g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("The value must be UTF-8 text."));
      return false;
    }
  if ((param->type == PLT_PARAM_CHOICE && plt_param_find_choice (param, text) >= 0)
      || (param->type == PLT_PARAM_SWITCH
          && (g_str_equal (text, "true") || g_str_equal (text, "false")))
      || (takes_number (param) && is_number_in_range (param, text)))
    return true;
  if (param->accepts != NULL)
    return param->accepts (text, error);
  if (param->type == PLT_PARAM_TEXT || param->type == PLT_PARAM_FILE)
    return true;

  g_autofree char *allowed = describe_allowed (param);
  const bool has_comma = takes_number (param) && strchr (text, ',') != NULL;

  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               has_comma ? _ ("Give %s, written without a comma.") : _ ("Give %s."), allowed);
  return false;
}
