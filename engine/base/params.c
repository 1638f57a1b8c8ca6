#include "base/params-private.h"
#include "base/paths.h"
#include "io/table/table.h"
#include "run/kind.h"

typedef struct
{
  const PltParam *param;
  char *text; /* NULL for the default. */
  bool given;
} Value;

struct PltParams
{
  const PltKind *kind;
  GArray *values;
};

static void
clear_value (void *value)
{
  g_free (((Value *) value)->text);
}

static Value *
nth_value (const PltParams *params, size_t index)
{
  return &g_array_index (params->values, Value, index);
}

static Value *
find_value (const PltParams *params, const char *key)
{
  for (size_t i = 0; i < params->values->len; i++)
    if (g_str_equal (nth_value (params, i)->param->key, key))
      return nth_value (params, i);
  return NULL;
}

static Value *
value_of (const PltParams *params, const char *key)
{
  Value *value = find_value (params, key);

  if (value == NULL)
    g_error ("%s has no parameter %s", params->kind->key, key);
  return value;
}

static void
assign (Value *value, const char *text, bool given)
{
  char *copy = g_strdup (text);

  g_free (value->text);
  value->text = copy;
  value->given = given;
}

PltParams *
plt_params_new (const PltKind *kind)
{
  const PltParam *const tables[] = { kind->params, kind->more_params,
                                     kind->refresh != NULL ? plt_follow_params : NULL,
                                     plt_table_params, plt_common_params };
  PltParams *params = g_new0 (PltParams, 1);

  params->kind = kind;
  params->values = g_array_new (false, false, sizeof (Value));
  g_array_set_clear_func (params->values, clear_value);
  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const PltParam *param = tables[i]; param != NULL && param->key != NULL; param++)
      g_array_append_val (params->values, (Value){ .param = param });
  return params;
}

static PltParams *
copy_values (const PltParams *params, bool chosen_too)
{
  PltParams *copy = plt_params_new (params->kind);

  for (size_t i = 0; i < params->values->len; i++)
    {
      const Value *value = nth_value (params, i);

      if (value->given || chosen_too)
        assign (nth_value (copy, i), value->text, value->given);
    }
  return copy;
}

PltParams *
plt_params_copy (const PltParams *params)
{
  return copy_values (params, true);
}

PltParams *
plt_params_copy_given (const PltParams *params)
{
  return copy_values (params, false);
}

void
plt_params_free (PltParams *params)
{
  if (params == NULL)
    return;
  g_array_unref (params->values);
  g_free (params);
}

const PltKind *
plt_params_kind (const PltParams *params)
{
  return params->kind;
}

size_t
plt_params_count (const PltParams *params)
{
  return params->values->len;
}

const PltParam *
plt_params_nth (const PltParams *params, size_t index)
{
  return nth_value (params, index)->param;
}

const PltParam *
plt_params_find (const PltParams *params, const char *key)
{
  const Value *value = find_value (params, key);

  return value != NULL ? value->param : NULL;
}

bool
plt_params_applies (const PltParams *params, const PltParam *param)
{
  return param->applies == NULL || param->applies (params);
}

/* Returns: (transfer full): @text as it is kept; NULL stands for the default. */
static char *
tidy_typed_text (const PltParam *param, const char *text)
{
  if (text == NULL || param->type == PLT_PARAM_TEXT)
    return g_strdup (text);
  if (param->type == PLT_PARAM_FILE)
    return *text != '\0' ? plt_absolute_path (text) : NULL;
  return g_strstrip (g_strdup (text));
}

bool
plt_params_set (PltParams *params, const char *key, const char *text, GError **error)
{
  Value *value = value_of (params, key);
  g_autofree char *typed = tidy_typed_text (value->param, text);

  if (typed != NULL && !plt_param_accepts (value->param, typed, error))
    return false;
  assign (value, typed, typed != NULL);
  return true;
}

void
plt_params_choose (PltParams *params, const char *key, const char *text)
{
  Value *value = value_of (params, key);

  if (!value->given)
    assign (value, text, false);
}

void
plt_params_restore (PltParams *params, const char *key, const char *text, bool given)
{
  Value *value = find_value (params, key);

  if (value != NULL)
    assign (value, text, given);
}

bool
plt_params_check (const PltParams *params, const char **blamed_key, GError **error)
{
  const char *unused = NULL;

  if (blamed_key == NULL)
    blamed_key = &unused;
  return plt_check_common_params (params, blamed_key, error)
         && (params->kind->check_params == NULL
             || params->kind->check_params (params, blamed_key, error));
}

bool
plt_params_agree (const PltParams *a, const PltParams *b, const PltParam *param)
{
  const char *first = plt_params_text (a, param->key), *second = plt_params_text (b, param->key);

  if (first != NULL && second != NULL
      && (param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL))
    return plt_params_real (a, param->key) == plt_params_real (b, param->key);
  return g_strcmp0 (first, second) == 0;
}

bool
plt_params_is_given (const PltParams *params, const char *key)
{
  return value_of (params, key)->given;
}

const char *
plt_params_own_text (const PltParams *params, const char *key)
{
  return value_of (params, key)->text;
}

const char *
plt_params_text (const PltParams *params, const char *key)
{
  const Value *value = value_of (params, key);

  if (value->text != NULL)
    return value->text;

  const char *preset =
      params->kind->preset_default != NULL ? params->kind->preset_default (params, key) : NULL;
  return preset != NULL ? preset : value->param->initial;
}

bool
plt_params_is (const PltParams *params, const char *key, const char *text)
{
  return g_strcmp0 (plt_params_text (params, key), text) == 0;
}

int64_t
plt_params_int (const PltParams *params, const char *key)
{
  return (int64_t) plt_params_real (params, key);
}

double
plt_params_real (const PltParams *params, const char *key)
{
  const char *text = plt_params_text (params, key);

  g_assert (text != NULL);
  return g_ascii_strtod (text, NULL);
}

bool
plt_params_switch (const PltParams *params, const char *key)
{
  return plt_params_is (params, key, "true");
}

int32_t
plt_params_choice (const PltParams *params, const char *key)
{
  return plt_param_find_choice (value_of (params, key)->param, plt_params_text (params, key));
}
