#include "figures/differences.h"

#include "figures/run-words.h"
#include "plot/figure.h"
#include "plot/theme.h"
#include "run/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_WORDED_PARAMS 3
#define MOST_FULL_NAMES 4
#define MOST_NAMES 24
#define MOST_OWN_COLOURS 8
#define MOST_NAMED_LEVELS 8
#define LEAST_GRADED_LEVELS 4
#define BRIGHTEST_SHADE 0.88 /* The scale's last yellow is lost on white. */

/* "Rank" becomes "rank", but "L1 penalty" stays. */
static void
append_label (GString *text, const char *label, size_t length, bool is_lower)
{
  const char *rest = g_utf8_next_char (label);
  const gunichar first = g_utf8_get_char (label);

  g_string_append_unichar (text, is_lower && g_unichar_islower (g_utf8_get_char (rest))
                                     ? g_unichar_tolower (first)
                                     : first);
  g_string_append_len (text, rest, label + length - rest);
}

/* Its first word, if that tells it from the others. */
static size_t
measure_brief_label (const PltParam *param, const GPtrArray *params)
{
  const char *label = _ (param->label);
  const size_t length = strcspn (label, " ");

  for (size_t i = 0; i < params->len; i++)
    if (params->pdata[i] != param
        && strncmp (_ (((const PltParam *) params->pdata[i])->label), label, length) == 0)
      return strlen (label);
  return params->len > 1 ? length : strlen (label);
}

static char *
word_value (const PltRecord *record, const PltParam *param)
{
  g_autofree char *value = plt_word_param (record->params, param);

  return value != NULL && param->type == PLT_PARAM_FILE ? g_filename_display_basename (value)
                                                        : g_steal_pointer (&value);
}

char *
plt_word_settings (const PltRecord *record, const GPtrArray *params, bool is_brief)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < params->len; i++)
    {
      const PltParam *param = params->pdata[i];
      const char *label = _ (param->label);
      g_autofree char *value = word_value (record, param);

      if (value == NULL)
        continue;
      g_string_append (text, text->len > 0 ? ", " : "");
      append_label (text, label, is_brief ? measure_brief_label (param, params) : strlen (label),
                    is_brief || text->len > 0);
      g_string_append_printf (text, " %s", value);
    }
  return g_string_free (text, text->len == 0);
}

char *
plt_word_varied (const GPtrArray *params)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < params->len; i++)
    {
      const char *label = _ (((const PltParam *) params->pdata[i])->label);

      g_string_append (text, i > 0 ? " × " : "");
      append_label (text, label, strlen (label), i > 0);
    }
  return g_string_free (text, false);
}

bool
plt_records_have_one_name (const GPtrArray *records)
{
  for (size_t i = 1; i < records->len; i++)
    if (!g_str_equal (((const PltRecord *) records->pdata[i])->name,
                      ((const PltRecord *) records->pdata[0])->name))
      return false;
  return true;
}

/* Adds the id to each text that is missing or repeated. */
static void
make_distinct (GStrv texts, const GPtrArray *records)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) repeated = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t i = 0; i < records->len; i++)
    if (texts[i] != NULL && !g_hash_table_add (seen, g_strdup (texts[i])))
      g_hash_table_add (repeated, g_strdup (texts[i]));
  for (size_t i = 0; i < records->len; i++)
    {
      const intmax_t id = ((const PltRecord *) records->pdata[i])->id;

      if (texts[i] != NULL && !g_hash_table_contains (repeated, texts[i]))
        continue;

      g_autofree char *text = texts[i];
      texts[i] = text != NULL ? g_strdup_printf (_ ("%s (run %jd)"), text, id)
                              : g_strdup_printf (_ ("Run %jd"), id);
    }
}

GStrv
plt_word_differences (const GPtrArray *records, bool is_brief)
{
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  const bool uses_settings = varied->len > 0 && varied->len <= MOST_WORDED_PARAMS;
  const bool uses_names = !plt_records_have_one_name (records)
                          && (!uses_settings || plt_comparison_data_differ (records));
  GStrv texts = g_new0 (char *, records->len + 1);

  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = records->pdata[i];

      if (uses_names)
        texts[i] = g_strdup (record->name);
      else if (uses_settings)
        texts[i] = plt_word_settings (record, varied, is_brief);
    }
  make_distinct (texts, records);
  return texts;
}

bool
plt_param_is_seed (const PltParam *param)
{
  return g_str_equal (param->key, "seed");
}

typedef struct
{
  size_t record;
  double number;
  char *word;
} Value;

static int
compare_values (const void *a, const void *b)
{
  const double first = ((const Value *) a)->number, second = ((const Value *) b)->number;

  return (first > second) - (first < second);
}

PltLevels
plt_levels_of (const GPtrArray *records, const PltParam *param)
{
  PltLevels levels = { g_ptr_array_new_null_terminated (1, g_free, true),
                       g_new (ptrdiff_t, records->len), true };
  g_autoptr (GArray) values = g_array_new (false, false, sizeof (Value));

  for (size_t i = 0; i < records->len; i++)
    {
      const Value value = { i, plt_comparison_number (records->pdata[i], param),
                            word_value (records->pdata[i], param) };

      levels.places[i] = -1;
      levels.are_numbers &= value.word == NULL || isfinite (value.number);
      if (value.word != NULL)
        g_array_append_val (values, value);
    }
  if (levels.are_numbers)
    g_array_sort (values, compare_values);
  for (size_t i = 0; i < values->len; i++)
    {
      const Value *value = &g_array_index (values, Value, i);
      guint place = levels.words->len;

      if (g_ptr_array_find_with_equal_func (levels.words, value->word, g_str_equal, &place))
        g_free (value->word);
      else
        g_ptr_array_add (levels.words, value->word);
      levels.places[value->record] = place;
    }
  levels.are_numbers &= !plt_param_is_seed (param);
  return levels;
}

void
plt_levels_clear (PltLevels *levels)
{
  g_clear_pointer (&levels->words, g_ptr_array_unref);
  g_clear_pointer (&levels->places, g_free);
}

const PltParam *
plt_find_main_param (const GPtrArray *records, const GPtrArray *params)
{
  const PltParam *found = NULL;
  guint best = 0;

  for (size_t i = 0; i < params->len; i++)
    {
      g_auto (PltLevels) levels = plt_levels_of (records, params->pdata[i]);
      const guint n_values = levels.words->len;
      const guint merit = n_values < 2 ? 0 : plt_param_is_seed (params->pdata[i]) ? 1 : n_values;

      if (merit > best)
        {
          best = merit;
          found = params->pdata[i];
        }
    }
  return found;
}

static void
clear_look (void *look)
{
  g_free (((PltRunLook *) look)->name);
  g_free (((PltRunLook *) look)->subject);
}

static GArray *
new_looks (void)
{
  GArray *looks = g_array_new (false, false, sizeof (PltRunLook));

  g_array_set_clear_func (looks, clear_look);
  return looks;
}

GArray *
plt_looks_by_run (const GPtrArray *records, size_t n_shown)
{
  g_autofree char **texts = plt_word_differences (records, n_shown > MOST_FULL_NAMES);
  GArray *looks = new_looks ();

  for (size_t i = 0; i < records->len; i++)
    {
      PltRunLook look = { .colour = (int32_t) i, .order = (ptrdiff_t) i };

      *(n_shown <= MOST_NAMES ? &look.name : &look.subject) = texts[i];
      g_array_append_val (looks, look);
    }
  return looks;
}

static int32_t
colour_of_level (const PltLevels *levels, ptrdiff_t place)
{
  const guint n_levels = levels->words->len;

  if (place < 0)
    return PLT_COLOUR_NEUTRAL;
  if (!levels->are_numbers || n_levels < LEAST_GRADED_LEVELS)
    return (int32_t) place;
  return PLT_COLOUR_RGB (plt_heat_colour (PLT_COLOUR_MAP_VIRIDIS, (PltRange){ 0, 1 },
                                          BRIGHTEST_SHADE * (double) place / (n_levels - 1)));
}

/* A graded colour can be read between its neighbours, so both ends and a few between will do. */
static bool
is_named (const PltLevels *levels, ptrdiff_t place)
{
  const ptrdiff_t last = (ptrdiff_t) levels->words->len - 1;

  if (place < 0 || !levels->are_numbers)
    return place >= 0 && last < MOST_NAMES;
  return place == last || place % (last / MOST_NAMED_LEVELS + 1) == 0;
}

GArray *
plt_looks_by_param (const GPtrArray *records, const GPtrArray *params, const PltParam *param)
{
  g_auto (PltLevels) levels = plt_levels_of (records, param);
  g_autoptr (GPtrArray) rest = g_ptr_array_copy ((GPtrArray *) params, NULL, NULL);
  GArray *looks = new_looks ();

  g_ptr_array_remove (rest, (void *) param);
  for (size_t i = 0; i < records->len; i++)
    {
      const ptrdiff_t place = levels.places[i];
      const bool has_name = is_named (&levels, place);
      const PltRunLook look = {
        .name = has_name ? g_strdup_printf ("%s %s", _ (param->label),
                                            (char *) levels.words->pdata[place])
                         : NULL,
        .subject = plt_word_settings (records->pdata[i], has_name ? rest : params, false),
        .colour = colour_of_level (&levels, place),
        .order = place,
      };

      g_array_append_val (looks, look);
    }
  return looks;
}

void
plt_looks_fit_to_shown (GArray *looks, const GPtrArray *records, const GPtrArray *params,
                        const PltParam *param, const GArray *shown)
{
  g_auto (PltLevels) levels = plt_levels_of (records, param);
  g_autoptr (GPtrArray) few = g_ptr_array_new ();

  if (levels.words->len <= MOST_NAMED_LEVELS)
    return;
  for (guint i = 0; i < shown->len; i++)
    g_ptr_array_add (few, records->pdata[g_array_index (shown, guint, i)]);

  g_autoptr (GArray) fitted = plt_looks_by_param (few, params, param);
  for (guint i = 0; i < shown->len; i++)
    {
      PltRunLook *look = &g_array_index (looks, PltRunLook, g_array_index (shown, guint, i));
      const PltRunLook earlier = *look;

      *look = g_array_index (fitted, PltRunLook, i);
      g_array_index (fitted, PltRunLook, i) = earlier;
    }
}

/* The main parameter lies along the sweep's axis, and the next names its lines, so that the two
 * plots then agree. */
const PltParam *
plt_choose_colour_param (const GPtrArray *records, const GPtrArray *varied)
{
  if (records->len <= MOST_OWN_COLOURS || varied->len > MOST_WORDED_PARAMS
      || plt_comparison_data_differ (records))
    return NULL;

  g_autoptr (GPtrArray) rest = g_ptr_array_copy ((GPtrArray *) varied, NULL, NULL);
  const PltParam *first = plt_find_main_param (records, varied);
  g_ptr_array_remove (rest, (void *) first);

  const PltParam *second = plt_find_main_param (records, rest);
  return second != NULL && !plt_param_is_seed (second) ? second : first;
}
