#include "base/message.h"

#include "base/params-private.h"

#include <glib/gi18n.h>

#define OPENING "⟦--"
#define CLOSING "⟧"
#define KEY_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-"

/* The flags that are no parameters, and the controls that do their work in the window. */
static const PltChoice controls[] = {
  { "history", N_ ("New History") },
  { "out", N_ ("Export All Results") },
};

typedef struct
{
  const char *start, *end; /* Of the brackets and what is between them. */
  char *key, *value;       /* The value may be NULL. */
} Mention;

static void
clear_mention (Mention *mention)
{
  g_clear_pointer (&mention->key, g_free);
  g_clear_pointer (&mention->value, g_free);
}

/* A message may quote a user's text, in which a bracket must not swallow what follows. */
static const char *
find_opening (const char *text)
{
  for (; (text = strstr (text, OPENING)) != NULL; text += strlen (OPENING))
    {
      const char *key = text + strlen (OPENING), *end = key + strspn (key, KEY_CHARACTERS);

      if (end > key && (*end == ' ' || g_str_has_prefix (end, CLOSING)))
        return text;
    }
  return NULL;
}

/* Replaces @mention by the first in @text. Returns: false, leaving it clear, if there is none. */
static bool
find_mention (const char *text, Mention *mention)
{
  const char *start = find_opening (text);
  const char *closing = start != NULL ? strstr (start, CLOSING) : NULL;

  clear_mention (mention);
  if (closing == NULL)
    return false;

  const char *key = start + strlen (OPENING);
  const char *space = memchr (key, ' ', (size_t) (closing - key));

  mention->start = start;
  mention->end = closing + strlen (CLOSING);
  mention->key = g_strndup (key, (size_t) ((space != NULL ? space : closing) - key));
  mention->value = space != NULL ? g_strndup (space + 1, (size_t) (closing - space - 1)) : NULL;
  return true;
}

static void
append_flag (GString *text, const Mention *mention, const PltParams *unused)
{
  const bool is_switched_off = g_strcmp0 (mention->value, "false") == 0;

  g_string_append_printf (text, is_switched_off ? "--no-%s" : "--%s", mention->key);
  if (mention->value != NULL && !is_switched_off)
    g_string_append_printf (text, " %s", mention->value);
}

/* Returns: (transfer full): the window's name for a flag that is not one of the parameters. */
static char *
name_other_flag (const char *key)
{
  for (size_t i = 0; i < G_N_ELEMENTS (controls); i++)
    if (g_str_equal (controls[i].key, key))
      return g_strdup (_ (controls[i].label));

  char *words = g_strdelimit (g_strdup (key), "-", ' ');
  words[0] = g_ascii_toupper (words[0]);
  return words;
}

static void
append_label (GString *text, const Mention *mention, const PltParams *params)
{
  const PltParam *param = params != NULL ? plt_params_find (params, mention->key) : NULL;
  g_autofree char *label =
      param != NULL ? g_strdup (_ (param->label)) : name_other_flag (mention->key);
  const int32_t choice =
      param != NULL && param->choices != NULL ? plt_param_find_choice (param, mention->value) : -1;

  if (mention->value == NULL)
    g_string_append_printf (text, _ ("“%s”"), label);
  else
    g_string_append_printf (text, _ ("“%s: %s”"), label,
                            choice >= 0 ? _ (param->choices[choice].label) : mention->value);
}

static char *
word (const char *message, void (*append) (GString *, const Mention *, const PltParams *),
      const PltParams *params)
{
  if (message == NULL)
    return NULL;

  GString *text = g_string_new (NULL);
  Mention mention = { 0 };

  for (; find_mention (message, &mention); message = mention.end)
    {
      g_string_append_len (text, message, mention.start - message);
      append (text, &mention, params);
    }
  return g_string_free (g_string_append (text, message), false);
}

char *
plt_message_with_flags (const char *message)
{
  return word (message, append_flag, NULL);
}

char *
plt_message_with_labels (const char *message, const PltParams *params)
{
  return word (message, append_label, params);
}

const PltParam *
plt_message_find_param (const char *message, const PltParams *params)
{
  const PltParam *param = NULL;
  Mention mention = { 0 };

  for (; param == NULL && find_mention (message, &mention); message = mention.end)
    param = plt_params_find (params, mention.key);
  clear_mention (&mention);
  return param;
}

char *
plt_message_at_field (const char *message, const PltParams *params, const PltParam *param)
{
  g_autofree char *opening = g_strconcat (OPENING, param->key, CLOSING ": ", NULL);

  if (!g_str_has_prefix (message, opening))
    return plt_message_with_labels (message, params);

  char *text = plt_message_with_labels (message + strlen (opening), params);
  text[0] = g_ascii_toupper (text[0]);
  return text;
}

GPtrArray *
plt_message_list_remedies (const char *message, const PltParams *params)
{
  GPtrArray *remedies = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_params_free);
  const char *end_of_last = NULL;
  Mention mention = { 0 };

  for (; find_mention (message, &mention); message = mention.end)
    {
      const PltParam *param = plt_params_find (params, mention.key);

      if (param == NULL || mention.value == NULL || param->type == PLT_PARAM_FILE
          || !plt_param_accepts (param, mention.value, NULL)
          || g_strcmp0 (mention.value, plt_params_text (params, mention.key)) == 0)
        continue;
      if (end_of_last == NULL || mention.start != end_of_last + 1)
        g_ptr_array_add (remedies, plt_params_copy (params));
      plt_params_set (remedies->pdata[remedies->len - 1], mention.key, mention.value, NULL);
      end_of_last = mention.end;
    }
  return remedies;
}
