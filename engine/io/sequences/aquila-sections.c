#include "io/sequences/aquila-sections.h"

#include "io/bytes/parse-number.h"
#include "io/bytes/reading.h"
#include "io/bytes/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEAD_BYTES 4096
#define MAX_NEURONS 1e6

const char *const plt_aquila_modalities[] = { "control", "linguistic", "vision", "action" };

static void
clear_line (void *line)
{
  g_strfreev (((PltAquilaLine *) line)->words);
}

static void
clear_section (void *data)
{
  PltAquilaSection *section = data;

  g_free (section->name);
  g_array_unref (section->lines);
}

/* Returns: the next line at @cursor, trimmed and without its comment; or NULL at the end. */
static char *
next_line (char **cursor)
{
  char *line = strsep (cursor, "\n");

  if (line == NULL)
    return NULL;

  char *slashes = strstr (line, "//");
  if (slashes != NULL)
    *slashes = '\0';
  line[strcspn (line, "#")] = '\0';
  return g_strstrip (line);
}

bool
plt_aquila_has_section (const char *path, const char *encoding, const char *name)
{
  g_autofree char *text = plt_read_head (path, encoding, HEAD_BYTES);
  g_autofree char *pattern = g_strdup_printf ("^\\W*\\[\\h*%s\\h*\\]", name);

  return text != NULL
         && g_regex_match_simple (pattern, text, G_REGEX_CASELESS | G_REGEX_MULTILINE,
                                  G_REGEX_MATCH_DEFAULT);
}

bool
plt_aquila_recognises (const char *path, const PltReading *reading)
{
  return plt_aquila_has_section (path, plt_reading_encoding (reading), "ARCHITECTURE");
}

static bool
add_section (GArray *sections, char *heading, int64_t number, GError **error)
{
  heading[strcspn (heading, "]")] = '\0';

  PltAquilaSection section = { g_ascii_strup (g_strstrip (heading + 1), -1), number,
                               g_array_new (false, false, sizeof (PltAquilaLine)) };
  const bool is_new = plt_aquila_section_find (sections, section.name) == NULL;

  g_array_set_clear_func (section.lines, clear_line);
  g_array_append_val (sections, section);
  return is_new
         || plt_refuse_input (error, _ ("line %jd: there is a section [%s] already. Rename one."),
                              (intmax_t) number, section.name);
}

static void
add_line (PltAquilaSection *section, char *text, int64_t number)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  PltAquilaLine line = { .number = number };

  for (const char *word; (word = strsep (&text, " \t")) != NULL;)
    if (word[0] != '\0')
      g_strv_builder_add (words, word);
  line.words = g_strv_builder_end (words);
  line.n_words = g_strv_length (line.words);
  g_array_append_val (section->lines, line);
}

GArray *
plt_aquila_sections_load (const char *path, const PltReading *reading, GError **error)
{
  g_autoptr (GArray) sections = g_array_new (false, false, sizeof (PltAquilaSection));
  g_auto (PltText) text = { 0 };

  g_array_set_clear_func (sections, clear_section);
  if (!plt_text_load (&text, path, plt_reading_encoding (reading), reading->cancellable, error))
    return NULL;

  char *cursor = text.bytes, *line;
  for (int64_t number = 1; (line = next_line (&cursor)) != NULL; number++)
    if (line[0] == '[')
      {
        if (!add_section (sections, line, number, error))
          return NULL;
      }
    else if (line[0] != '\0' && sections->len > 0)
      add_line (&g_array_index (sections, PltAquilaSection, sections->len - 1), line, number);
  return g_steal_pointer (&sections);
}

const PltAquilaSection *
plt_aquila_section_find (const GArray *sections, const char *name)
{
  for (size_t i = 0; i < sections->len; i++)
    if (g_str_equal (g_array_index (sections, PltAquilaSection, i).name, name))
      return &g_array_index (sections, PltAquilaSection, i);
  return NULL;
}

/* Aquila writes numbers in the user's locale, never with marks for thousands. */
static bool
read_word (const PltAquilaLine *line, size_t index, double *value, GError **error)
{
  const char *word = line->words[index];
  const PltNotation notation = { .decimal_mark = strchr (word, ',') != NULL ? ',' : '.' };

  if (plt_parse_number (word, word + strlen (word), notation, value) && isfinite (*value))
    return true;

  g_autofree char *excerpt = plt_excerpt (word);
  return plt_refuse_input (error, _ ("line %jd: “%s” is not a finite number. Correct it."),
                           (intmax_t) line->number, excerpt);
}

bool
plt_aquila_line_numbers (const PltAquilaLine *line, double *values, GError **error)
{
  for (size_t i = 0; i < line->n_words; i++)
    if (!read_word (line, i, &values[i], error))
      return false;
  return true;
}

static bool
has_key (const PltAquilaLine *line, const char *key)
{
  for (size_t i = 0; i + 1 < line->n_words; i++)
    for (const char *letter = line->words[i]; *letter != '\0'; letter++, key++)
      {
        key += *key == ' ';
        if (g_ascii_tolower (*letter) != *key)
          return false;
      }
  return *key == '\0';
}

bool
plt_aquila_section_number (const PltAquilaSection *section, const char *key, double *value,
                           GError **error)
{
  *value = NAN;
  for (size_t i = 0; section != NULL && i < section->lines->len; i++)
    {
      const PltAquilaLine *line = &g_array_index (section->lines, PltAquilaLine, i);

      if (has_key (line, key))
        return read_word (line, line->n_words - 1, value, error);
    }
  return true;
}

bool
plt_aquila_count_neurons (const GArray *sections, const char *what, size_t *count, GError **error)
{
  g_autofree char *key = g_strconcat (what, " neurons", NULL);
  double value;

  if (!plt_aquila_section_number (plt_aquila_section_find (sections, "ARCHITECTURE"), key, &value,
                                  error))
    return false;
  if (!(value >= 0 && value <= MAX_NEURONS && value == floor (value)))
    return plt_refuse_input (
        error, _ ("[ARCHITECTURE] must give the %s as a whole number from 0 to a million."), key);
  *count = (size_t) value;
  return true;
}

size_t
plt_aquila_count_channels (const GArray *sections, size_t counts[PLT_AQUILA_N_MODALITIES],
                           GError **error)
{
  size_t sum = 0;

  for (size_t i = 0; i < PLT_AQUILA_N_MODALITIES; i++)
    {
      if (!plt_aquila_count_neurons (sections, plt_aquila_modalities[i], &counts[i], error))
        return 0;
      sum += counts[i];
    }
  if (sum == 0)
    plt_refuse_input (error, _ ("[ARCHITECTURE] counts no channels. Give each one a neuron."));
  return sum;
}

GStrv
plt_aquila_channel_names (const size_t counts[PLT_AQUILA_N_MODALITIES])
{
  GPtrArray *names = g_ptr_array_new_null_terminated (1, NULL, true);

  for (size_t modality = 0; modality < PLT_AQUILA_N_MODALITIES; modality++)
    for (size_t i = 1; i <= counts[modality]; i++)
      g_ptr_array_add (names, g_strdup_printf ("%s_%zu", plt_aquila_modalities[modality], i));
  return (GStrv) g_ptr_array_free (names, false);
}

char *
plt_aquila_sequence_name (size_t sequence)
{
  return g_strdup_printf ("SEQUENCE_%zu", sequence);
}
