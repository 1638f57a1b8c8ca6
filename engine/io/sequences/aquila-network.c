#include "io/sequences/aquila-network.h"

#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Aquila lines its values up with tabs. */
static const struct
{
  const char *key, *gap;
} setting_lines[PLT_AQUILA_N_SETTINGS] = {
  { "final error", "\t\t" },  { "learning rate", "\t\t" }, { "momentum", "\t\t" },
  { "weight range", "\t\t" }, { "threshold", "\t\t" },     { "iterations", "\t\t" },
  { "io delta-t", "\t\t" },   { "fast delta-t", "\t\t" },  { "slow delta-t", "\t\t" },
  { "original min", "\t\t" }, { "original max", "\t\t" },  { "seed", "\t\t\t" },
};

static bool
read_settings (double *settings, const GArray *sections, GError **error)
{
  const PltAquilaSection *section = plt_aquila_section_find (sections, "TRAINING");

  for (size_t i = 0; i < PLT_AQUILA_N_SETTINGS; i++)
    if (!plt_aquila_section_number (section, setting_lines[i].key, &settings[i], error))
      return false;
  for (size_t i = PLT_AQUILA_TAU_IO; i <= PLT_AQUILA_TAU_SLOW; i++)
    if (!(settings[i] >= 1))
      return plt_refuse_input (error, _ ("[TRAINING] must give “%s” as at least 1."),
                               setting_lines[i].key);
  return settings[PLT_AQUILA_MIN] < settings[PLT_AQUILA_MAX]
         || plt_refuse_input (error, _ ("[TRAINING] must give “original min” and a larger "
                                        "“original max”."));
}

/* Aquila puts commas between weights, even where the locale's decimal mark is a comma too. Spaces
 * may stand with them or in their place. Returns: (transfer full): the numbers, as text. */
static GStrv
split_weights (const PltAquilaLine *line, size_t n_wanted)
{
  g_autofree char *text = g_strjoinv (" ", line->words);
  g_auto (GStrv) fields = g_strsplit_set (text, ", ", -1);
  g_autoptr (GPtrArray) pieces = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) numbers = g_strv_builder_new ();

  for (char **field = fields; *field != NULL; field++)
    if (**field != '\0')
      g_ptr_array_add (pieces, *field);
  if (line->n_words == n_wanted && pieces->len != n_wanted)
    return g_strdupv (line->words);

  const bool has_decimal_commas = pieces->len == 2 * n_wanted && strchr (text, '.') == NULL;
  for (size_t i = 0; i < pieces->len; i += has_decimal_commas ? 2 : 1)
    {
      g_autofree char *number =
          g_strjoin (".", pieces->pdata[i], has_decimal_commas ? pieces->pdata[i + 1] : NULL, NULL);

      g_strv_builder_add (numbers, number);
    }
  return g_strv_builder_end (numbers);
}

static bool
read_weights (PltMatrix *weights, const PltAquilaSection *section, GError **error)
{
  const size_t n_units = weights->n_columns - 1;

  if (section->lines->len != n_units)
    return plt_refuse_input (error,
                             _ ("line %jd: [WEIGHTS] has %u lines, but [ARCHITECTURE] counts %zu "
                                "neurons. Check that the file is complete."),
                             (intmax_t) section->number, section->lines->len, n_units);
  for (size_t i = 0; i < n_units; i++)
    {
      const PltAquilaLine *written = &g_array_index (section->lines, PltAquilaLine, i);
      g_auto (GStrv) numbers = split_weights (written, n_units + 1);
      const PltAquilaLine line = { written->number, numbers, g_strv_length (numbers) };

      if (line.n_words != n_units + 1)
        return plt_refuse_input (error,
                                 _ ("line %jd has %s values, but a neuron has %s weights and a "
                                    "bias. Check that the file is complete."),
                                 (intmax_t) line.number, plt_format_count (line.n_words).text,
                                 plt_format_count (n_units).text);
      if (!plt_aquila_line_numbers (&line, plt_matrix_add_row (weights, NULL), error))
        return false;
    }
  return true;
}

bool
plt_aquila_network_load (PltAquilaNetwork *network, const char *path, const PltReading *reading,
                         GError **error)
{
  g_autoptr (GArray) sections = plt_aquila_sections_load (path, reading, error);

  if (sections == NULL)
    return false;

  const PltAquilaSection *weights = plt_aquila_section_find (sections, "WEIGHTS");
  if (weights == NULL)
    return plt_refuse_input (error, _ ("there is no [WEIGHTS], so this is not a network. If it "
                                       "holds sequences, train a network on it first."));

  const size_t n_io = plt_aquila_count_channels (sections, network->counts, error);
  if (n_io == 0 || !plt_aquila_count_neurons (sections, "fast", &network->n_fast, error)
      || !plt_aquila_count_neurons (sections, "slow", &network->n_slow, error)
      || !read_settings (network->settings, sections, error))
    return false;
  if (network->n_fast == 0)
    return plt_refuse_input (error, _ ("[ARCHITECTURE] must count at least one fast neuron."));
  network->weights = plt_matrix_new (n_io + network->n_fast + network->n_slow + 1, NULL, NULL);
  return read_weights (network->weights, weights, error);
}

static void
append_weights (GString *text, const PltMatrix *weights)
{
  char number[DBL_MAX_10_EXP + G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t i = 0; i < weights->n_rows * weights->n_columns; i++)
    {
      g_string_append (text, g_ascii_formatd (number, sizeof number, "%.6f", weights->values[i]));
      g_string_append_c (text, (i + 1) % weights->n_columns == 0 ? '\n' : ',');
    }
}

GBytes *
plt_aquila_network_format (const PltAquilaNetwork *network)
{
  GString *text = g_string_new (NULL);
  const size_t *counts = network->counts;

  g_string_append_printf (text, "[SETTINGS]\nexecution mode\t\t%s\n\n",
                          network->used_gpu ? "GPU" : "CPU ");
  g_string_append_printf (text,
                          "[ARCHITECTURE]\ncontrol neurons\t\t%zu\nlinguistic neurons\t%zu\n"
                          "vision neurons\t\t%zu\naction neurons\t\t%zu\n"
                          "fast neurons\t\t%zu\nslow neurons\t\t%zu\n\n[TRAINING]\n",
                          counts[0], counts[1], counts[2], counts[3], network->n_fast,
                          network->n_slow);
  for (size_t i = 0; i < PLT_AQUILA_N_SETTINGS; i++)
    g_string_append_printf (text, "%s%s%s\n", setting_lines[i].key, setting_lines[i].gap,
                            plt_format_exact (network->settings[i]).text);
  g_string_append (text, "\n[WEIGHTS]\n");
  append_weights (text, network->weights);
  return g_string_free_to_bytes (text);
}

void
plt_aquila_network_clear (PltAquilaNetwork *network)
{
  g_clear_pointer (&network->weights, plt_matrix_free);
}

static bool
has_settings (const char *path, const PltReading *reading)
{
  return plt_aquila_has_section (path, plt_reading_encoding (reading), "SETTINGS");
}

const PltFormat plt_aquila_network_file_format = {
  .name = N_ ("Aquila network"),
  .yields = PLT_YIELDS_NETWORK,
  .matches_file = has_settings,
};
