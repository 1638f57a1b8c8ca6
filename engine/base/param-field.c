/* Turns a parameter's text into the value of a field, as the table in params.h says. */
#include "base/params-private.h"

#include <math.h>

static double
number_of (const char *text)
{
  char *end = NULL;
  const double number = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  return text != NULL && end != text && *end == '\0' ? number : NAN;
}

static int64_t
signed_of (const PltParam *param, const char *text)
{
  if (param->type == PLT_PARAM_CHOICE)
    return plt_param_find_choice (param, text);
  return isnan (number_of (text)) ? -1 : (int64_t) number_of (text);
}

static uint64_t
unsigned_of (const PltParam *param, const char *text)
{
  const int64_t value = signed_of (param, text);
  uint64_t n_choices = 0;

  if (value >= 0 || text == NULL || param->type != PLT_PARAM_CHOICE)
    return (uint64_t) MAX (value, 0);
  while (param->choices[n_choices].key != NULL)
    n_choices++;
  return n_choices;
}

void
plt_field_store (const PltField *field, const PltParam *param, const char *text, void *options)
{
  void *place = G_STRUCT_MEMBER_P (options, field->offset);

  switch (field->type)
    {
    case PLT_FIELD_BOOL:
      *(bool *) place = g_strcmp0 (text, "true") == 0;
      break;
    case PLT_FIELD_INT32:
      *(int32_t *) place = (int32_t) signed_of (param, text);
      break;
    case PLT_FIELD_UINT32:
      *(uint32_t *) place = (uint32_t) unsigned_of (param, text);
      break;
    case PLT_FIELD_INT64:
      *(int64_t *) place = signed_of (param, text);
      break;
    case PLT_FIELD_SIZE:
      *(size_t *) place = unsigned_of (param, text);
      break;
    case PLT_FIELD_DOUBLE:
      *(double *) place = number_of (text);
      break;
    case PLT_FIELD_TEXT:
      *(const char **) place = text;
      break;
    }
}
