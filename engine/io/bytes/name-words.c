#include "io/bytes/name-words.h"

#include <string.h>

/* Bytes beyond ASCII are parts of letters. */
static bool
is_in_word (char c)
{
  return g_ascii_isalnum (c) || (unsigned char) c >= 0x80;
}

/* @c[-1] is in a word too. */
static bool
starts_word (const char *c)
{
  if (g_ascii_isdigit (c[0]) != g_ascii_isdigit (c[-1]))
    return true;
  return g_ascii_isupper (c[0])
         && (g_ascii_islower (c[-1]) || (g_ascii_islower (c[1]) && g_ascii_islower (c[2])));
}

static const char *
find_end_before_unit (const char *name)
{
  const char *end = name + strlen (name), *bracket = strpbrk (name, "([");

  return bracket != NULL && bracket != name && strchr (")]", end[-1]) != NULL
                 && strpbrk (bracket, G_CSET_DIGITS) == NULL
             ? bracket
             : end;
}

PltNameWords
plt_name_words (const char *name)
{
  PltNameWords words = { "" };
  const char *end = find_end_before_unit (name);
  size_t length = 0;

  for (const char *c = name; c < end; c++)
    {
      if (!is_in_word (*c))
        continue;
      if (length + 3 > sizeof words.text)
        return (PltNameWords){ "" };
      if (length > 0 && (!is_in_word (c[-1]) || starts_word (c)))
        words.text[length++] = ' ';
      words.text[length++] = g_ascii_tolower (*c);
    }
  return words;
}

/* Returns: where the first phrase that is found begins in @text, or NULL. */
static const char *
find_phrase (const char *text, const char *phrases, bool at_start, bool at_end)
{
  for (const char *word = text; *word != '\0';)
    {
      for (const char *phrase = phrases; *phrase != '\0';)
        {
          size_t n = 0;

          while (phrase[n] == word[n] && phrase[n] != '|' && phrase[n] != '\0')
            n++;
          if ((phrase[n] == '|' || phrase[n] == '\0')
              && (word[n] == '\0' || (word[n] == ' ' && !at_end)))
            return word;
          phrase = strchrnul (phrase + n, '|');
          phrase += *phrase == '|';
        }
      if (at_start)
        break;
      word = strchrnul (word, ' ');
      word += *word == ' ';
    }
  return NULL;
}

bool
plt_words_are (const PltNameWords *words, const char *phrases)
{
  return find_phrase (words->text, phrases, true, true) != NULL;
}

bool
plt_words_start_with (const PltNameWords *words, const char *phrases)
{
  return find_phrase (words->text, phrases, true, false) != NULL;
}

bool
plt_words_end_with (const PltNameWords *words, const char *phrases)
{
  return find_phrase (words->text, phrases, false, true) != NULL;
}

bool
plt_words_include (const PltNameWords *words, const char *phrases)
{
  return find_phrase (words->text, phrases, false, false) != NULL;
}

bool
plt_words_drop_end (PltNameWords *words, const char *phrases)
{
  const char *end = find_phrase (words->text, phrases, false, true);

  if (end == NULL || end == words->text)
    return false;
  words->text[end - words->text - 1] = '\0';
  return true;
}

bool
plt_name_is (const char *name, const char *phrases)
{
  const PltNameWords words = plt_name_words (name);

  return plt_words_are (&words, phrases);
}
