#include "mtrnn/generate/stream.h"

#include "base/format.h"
#include "io/bytes/apostrophe.h"
#include "io/bytes/csv-writer.h"
#include "io/bytes/parse-number.h"
#include "io/table/split.h"
#include "mtrnn/live/step.h"
#include "prepare/row-rules.h"

#include <glib/gi18n.h>
#include <math.h>

struct PltRowStream
{
  const PltMtrnn *network;
  const PltReading *reading;
  double *state, *row, *prediction;
  bool has_told_of_range, has_told_of_end;

  /* From the header. */
  GPtrArray *names;
  size_t n_columns;
  PltRowRules *rules; /* The network's derived channels that the header lacks. */
  bool *is_used;      /* Of each column. */
  size_t *sources;    /* Of each channel, its place in @values: */
  double *values;     /* the columns, and then a row as the rules take it. */
};

bool
plt_row_stream_takes (const char *key, GError **error)
{
  if (g_strv_contains ((const char *const[]){ "state", "blend-with", "blend", "after-end", NULL },
                       key))
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("⟦--%s⟧ does not apply to ⟦--stream⟧, which takes each row as it comes. Leave it "
                  "out."),
               key);
  return false;
}

static void
start (PltRowStream *stream, const PltSetup *setup)
{
  const size_t size = plt_live_state_size (stream->network);
  double *limit = stream->state + plt_mtrnn_n_units (stream->network->shape) + PLT_LIVE_LIMIT;
  g_autofree double *partner = g_new (double, size);

  plt_live_start (stream->network, g_array_index (setup->states, size_t, 0), stream->state);
  plt_live_start (stream->network, setup->partner, partner);
  plt_blend (stream->state, partner, setup->blend, size);
  if (stream->network->after_end == PLT_AFTER_END_HOLD)
    *limit = fmax (round (*limit), 1);
}

PltRowStream *
plt_row_stream_new (const PltSetup *setup, const PltReading *reading, GError **error)
{
  const PltMtrnn *network = setup->network;
  const size_t code_size = plt_count_code_channels ((const char *const *) network->coding.names);

  if (setup->states->len > 1)
    {
      g_autofree char *names = g_strjoinv (", ", network->sequence_names);
      g_autofree char *excerpt = plt_excerpt (names);

      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("The network has %s states (%s). Name the one to run with ⟦--state⟧."),
                   plt_format_count (setup->states->len).text, excerpt);
      return NULL;
    }
  if (code_size > 0)
    plt_reading_notice (reading,
                        _ ("A stream takes the code of a camera frame, code_1 to code_%zu, and not "
                           "the frame. network.onnx has the encoder."),
                        code_size);
  if (network->interval > 0)
    plt_reading_notice (reading, _ ("The network takes a row for each step of %s in time."),
                        plt_format_exact (network->interval).text);

  PltRowStream *stream = g_new0 (PltRowStream, 1);
  stream->network = network;
  stream->reading = reading;
  stream->state = g_new (double, plt_live_state_size (network));
  stream->row = g_new (double, network->coding.n_channels);
  stream->prediction = g_new (double, network->coding.n_channels);
  stream->sources = g_new (size_t, network->coding.n_channels);
  stream->names = g_ptr_array_new_null_terminated (1, g_free, true);
  start (stream, setup);
  return stream;
}

void
plt_row_stream_free (PltRowStream *stream)
{
  g_free (stream->state);
  g_free (stream->row);
  g_free (stream->prediction);
  g_ptr_array_unref (stream->names);
  g_clear_pointer (&stream->rules, plt_row_rules_free);
  g_free (stream->is_used);
  g_free (stream->sources);
  g_free (stream->values);
  g_free (stream);
}

static bool
find_source (PltRowStream *stream, size_t channel, GError **error)
{
  const char *name = stream->network->coding.names[channel];
  size_t n_found = 0;

  for (size_t i = 0; i < stream->n_columns + stream->rules->derivations->len; i++)
    if (g_str_equal (name, i < stream->n_columns
                               ? stream->names->pdata[i]
                               : plt_row_rules_name (stream->rules, i - stream->n_columns)))
      {
        stream->sources[channel] = i;
        stream->is_used[i] = true;
        n_found++;
      }
  if (n_found == 1)
    return true;

  g_autofree char *names = g_strjoinv (",", stream->network->coding.names);
  g_autofree char *excerpt = plt_excerpt (names);
  return plt_refuse_input (error,
                           n_found == 0 ? _ ("the header has no column “%s”. Start with a line "
                                             "that names the network’s channels: %s")
                                        : _ ("the header has “%s” twice. Name each of the "
                                             "network’s channels once: %s"),
                           name, excerpt);
}

bool
plt_row_stream_take_header (PltRowStream *stream, const char *line, GString *answer, GError **error)
{
  const PltCoding *coding = &stream->network->coding;
  g_autofree char *text =
      g_utf8_make_valid (line + (g_str_has_prefix (line, "\ufeff") ? strlen ("\ufeff") : 0), -1);
  PltCells cells = { text, ',', false };

  for (PltCell cell; plt_cells_next (&cells, &cell);)
    g_ptr_array_add (stream->names, plt_drop_apostrophe (plt_cell_text (cell)));
  stream->n_columns = stream->names->len;
  stream->rules = plt_row_rules_new (
      (PltRowRuleOptions){ .inherited = stream->network->derivations },
      (PltRowColumns){ (const char *const *) stream->names->pdata, NULL }, error);
  if (stream->rules == NULL)
    return false;

  const size_t width = stream->n_columns + plt_row_rules_width (stream->rules);
  stream->values = g_new0 (double, width + 1);
  stream->is_used = g_new0 (bool, width);
  for (size_t i = 0; i < stream->rules->inputs->len; i++)
    stream->is_used[g_array_index (stream->rules->inputs, size_t, i)] = true;
  for (size_t c = 0; c < coding->n_channels; c++)
    {
      g_autofree char *field = plt_csv_field (coding->names[c]);

      if (!find_source (stream, c, error))
        return false;
      g_string_append_printf (answer, "%s%c", field, c + 1 < coding->n_channels ? ',' : '\n');
    }
  return true;
}

static bool
read_cell (PltRowStream *stream, size_t column, PltCell cell, GError **error)
{
  double *value = &stream->values[column];

  *value = NAN;
  if (plt_means_missing (cell.start, cell.end)
      || plt_parse_number (cell.start, cell.end, (PltNotation){ .decimal_mark = '.' }, value))
    return true;

  g_autofree char *text = g_utf8_make_valid (cell.start, cell.end - cell.start);
  g_autofree char *excerpt = plt_excerpt (text);
  return plt_refuse_input (error, _ ("“%s” in column “%s” is not a number."), excerpt,
                           (const char *) stream->names->pdata[column]);
}

static bool
read_row (PltRowStream *stream, const char *line, GError **error)
{
  const PltRowRules *rules = stream->rules;
  double *derived = stream->values + stream->n_columns;
  PltCells cells = { line, ',', false };
  size_t n_cells = 0;

  for (PltCell cell; plt_cells_next (&cells, &cell); n_cells++)
    if (n_cells < stream->n_columns && stream->is_used[n_cells]
        && !read_cell (stream, n_cells, cell, error))
      return false;
  if (n_cells != stream->n_columns)
    return plt_refuse_input (error,
                             ngettext ("it has %zu value, but the header has %zu.",
                                       "it has %zu values, but the header has %zu.", n_cells),
                             n_cells, stream->n_columns);
  for (size_t i = 0; i < rules->inputs->len; i++)
    derived[rules->derivations->len + i] = stream->values[g_array_index (rules->inputs, size_t, i)];
  plt_row_rules_apply (rules, derived);
  for (size_t c = 0; c < stream->network->coding.n_channels; c++)
    {
      stream->row[c] = stream->values[stream->sources[c]];
      if (fabs (stream->row[c]) > FLT_MAX)
        return plt_refuse_input (error, _ ("“%s” is infinite, or too large."),
                                 stream->network->coding.names[c]);
    }
  return true;
}

/* Other units, such as radians for degrees, are the usual cause. One notice is enough. */
static void
check_ranges (PltRowStream *stream)
{
  const PltMtrnn *network = stream->network;
  const PltCoding *coding = &network->coding;

  plt_rotations_align (network->rotations, network->n_rotations, stream->prediction, stream->row);
  for (size_t c = 0; c < coding->n_channels && !stream->has_told_of_range; c++)
    if (plt_setup_is_out_of_range (coding, c, stream->row[c]))
      {
        plt_reading_notice (stream->reading,
                            _ ("“%s” is %s, but the network knows it only from %s to %s. Check its "
                               "units."),
                            coding->names[c], plt_format_rounded (stream->row[c], 3).text,
                            plt_format_rounded (coding->minima[c], 3).text,
                            plt_format_rounded (coding->maxima[c], 3).text);
        stream->has_told_of_range = true;
      }
}

bool
plt_row_stream_take_row (PltRowStream *stream, const char *line, GString *answer, GError **error)
{
  const size_t n_channels = stream->network->coding.n_channels;

  if (!read_row (stream, line, error))
    return false;
  if (!plt_live_step (stream->network, stream->row, stream->state, stream->prediction)
      && !stream->has_told_of_end)
    {
      plt_reading_notice (stream->reading,
                          _ ("The movement has ended, and the prediction stays as it is. To let "
                             "it go on, use ⟦--after-end run⟧."));
      stream->has_told_of_end = true;
    }
  check_ranges (stream);
  for (size_t c = 0; c < n_channels; c++)
    {
      g_string_append (answer, plt_format_exact (stream->prediction[c]).text);
      g_string_append_c (answer, c + 1 < n_channels ? ',' : '\n');
    }
  return true;
}
