#include "base/params-private.h"
#include "base/paths.h"

typedef struct
{
  const PltParam *param;
  char *text; /* NULL for the default. */
  bool given;
} Value;

struct PltParams
{
  const PltKind *kind;
  PltPresetFunc preset_default;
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
    g_error ("There is no parameter %s", key);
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

static PltParams *
new_empty (const PltKind *kind, PltPresetFunc preset_default)
{
  PltParams *params = g_new (PltParams, 1);

  *params = (PltParams){ kind, preset_default, g_array_new (false, false, sizeof (Value)) };
  g_array_set_clear_func (params->values, clear_value);
  return params;
}

PltParams *
plt_params_new_from_tables (const PltKind *kind, const PltParam *const *tables,
                            PltPresetFunc preset_default)
{
  PltParams *params = new_empty (kind, preset_default);

  for (const PltParam *const *table = tables; *table != NULL; table++)
    for (const PltParam *param = *table; param->key != NULL; param++)
      g_array_append_val (params->values, (Value){ .param = param });
  return params;
}

static PltParams *
copy_values (const PltParams *params, bool chosen_too)
{
  PltParams *copy = new_empty (params->kind, params->preset_default);

  for (size_t i = 0; i < params->values->len; i++)
    {
      const Value *value = nth_value (params, i);
      const Value own = { value->param, value->given || chosen_too ? g_strdup (value->text) : NULL,
                          value->given };

      g_array_append_val (copy->values, own);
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

/* A semicolon ends an item as a line does, except in a name between backquotes. */
static char *
put_items_on_lines (const char *text)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  while (*text != '\0')
    {
      size_t length = 0;

      for (bool is_quoted = false; strchr (is_quoted ? "\n" : "\n;", text[length]) == NULL;
           length++)
        is_quoted ^= text[length] == '`';

      g_autofree char *item = g_strstrip (g_strndup (text, length));
      if (*item != '\0')
        g_string_append_printf (lines, lines->len > 0 ? "\n%s" : "%s", item);
      text += length + (text[length] != '\0');
    }
  return lines->len > 0 ? g_strdup (lines->str) : NULL;
}

char *
plt_param_on_one_line (const PltParam *param, const char *text)
{
  g_auto (GStrv) items = param->repeats && text != NULL ? g_strsplit (text, "\n", -1) : NULL;

  return items != NULL ? g_strjoinv ("; ", items) : g_strdup (text);
}

/* "auto" leaves a choice to the job, as giving none does. */
static bool
asks_for_automatic (const PltParam *param, const char *text)
{
  return param->type == PLT_PARAM_CHOICE && param->automatic != NULL
         && g_strcmp0 (text, "auto") == 0 && !plt_param_accepts (param, text, NULL);
}

/* Returns: (transfer full): @text as it is kept; NULL stands for the default. */
static char *
tidy_typed_text (const PltParam *param, const char *text)
{
  if (asks_for_automatic (param, text))
    return NULL;
  if (text != NULL && param->repeats)
    return put_items_on_lines (text);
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
plt_params_agree (const PltParams *a, const PltParams *b, const PltParam *param)
{
  const char *first = plt_params_text (a, param->key), *second = plt_params_text (b, param->key);

  if (first != NULL && second != NULL
      && (param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL))
    return g_ascii_strtod (first, NULL) == g_ascii_strtod (second, NULL);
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

static const char *
text_of (const PltParams *params, const Value *value)
{
  if (value->text != NULL)
    return value->text;

  const char *preset =
      params->preset_default != NULL ? params->preset_default (params, value->param->key) : NULL;
  return preset != NULL ? preset : value->param->initial;
}

const char *
plt_params_text (const PltParams *params, const char *key)
{
  return text_of (params, value_of (params, key));
}

void *
plt_params_fill (const PltParams *params, const char *type_name, void *options)
{
  for (size_t i = 0; i < params->values->len; i++)
    {
      const Value *value = nth_value (params, i);
      const PltParam *param = value->param;

      if (g_strcmp0 (param->field.options, type_name) == 0)
        plt_field_store (&param->field, param, text_of (params, value), options);
      if (g_strcmp0 (param->second_field.options, type_name) == 0)
        plt_field_store (&param->second_field, param, text_of (params, value), options);
      if (g_strcmp0 (param->given_field.options, type_name) == 0)
        G_STRUCT_MEMBER (bool, options, param->given_field.offset) = value->given;
    }
  return options;
}
