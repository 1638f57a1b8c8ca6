/* `generate --stream`: a line out for each line in, with no job and nothing stored. */
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "error.h"
#include "io/bytes/pipes.h"
#include "mtrnn/generate/stream.h"
#include "queue/load.h"

#include <glib/gi18n.h>

#define MAX_LINE_MIB 64
#define MAX_LINE_BYTES (MAX_LINE_MIB << 20)

static bool
check_flags (const PltOptions *options, GError **error)
{
  if (options->out != NULL || options->report != NULL || options->sweep != NULL || options->json
      || options->figures != NULL || options->style_name != NULL)
    {
      g_set_error_literal (
          error, PLT_ERROR, PLT_ERROR_USAGE,
          _ ("--stream writes only its rows. Leave out --out, --report, --figures, "
             "--style, --sweep and --json."));
      return false;
    }
  if (g_str_equal (options->arguments[0], PLT_STANDARD_INPUT))
    return plt_refuse_input (error, _ ("--stream reads its rows from standard input. Give the "
                                       "network as a file or a run."));
  for (size_t i = 0; i < options->settings->len; i += 2)
    if (!plt_row_stream_takes (options->settings->pdata[i], error))
      return false;
  return true;
}

/* Returns: false at the end of the input. Otherwise @line ends with a bare line feed, and has no
 * NUL before that. */
static bool
read_line (GString *line)
{
  g_string_truncate (line, 0);
  for (int32_t c = getchar_unlocked (); c != '\n'; c = getchar_unlocked ())
    {
      if (c == EOF && line->len == 0)
        return false;
      if (c == EOF)
        break;
      if (line->len <= MAX_LINE_BYTES)
        g_string_append_c (line, c != '\0' ? (char) c : '?');
    }
  if (g_str_has_suffix (line->str, "\r"))
    g_string_truncate (line, line->len - 1);
  g_string_append_c (line, '\n');
  return true;
}

/* Before any line, @line_number is 0. */
static void
print_notices (GPtrArray *notices, intmax_t line_number)
{
  for (size_t i = 0; i < notices->len; i++)
    {
      const char *notice = notices->pdata[i];
      g_autofree char *placed =
          line_number > 0 ? g_strdup_printf (_ ("Line %jd: %s"), line_number, notice) : NULL;

      plt_print_notice (placed ?: notice);
    }
  g_ptr_array_set_size (notices, 0);
}

static bool
take_line (PltRowStream *stream, const GString *line, bool is_header, GString *answer,
           GError **error)
{
  g_string_truncate (answer, 0);
  if (line->len > MAX_LINE_BYTES)
    return plt_refuse_input (error, _ ("it is longer than %d MiB."), MAX_LINE_MIB);
  return is_header ? plt_row_stream_take_header (stream, line->str, answer, error)
                   : plt_row_stream_take_row (stream, line->str, answer, error);
}

/* A bad row is answered with an empty line, since its sender may be waiting for one. */
static PltExit
answer_lines (PltRowStream *stream, GPtrArray *notices, bool is_strict)
{
  g_autoptr (GString) line = g_string_new (NULL), answer = g_string_new (NULL);
  PltExit status = PLT_EXIT_DONE;

  print_notices (notices, 0);
  for (intmax_t number = 1; read_line (line); number++)
    {
      g_autoptr (GError) error = NULL;
      const bool is_taken = take_line (stream, line, number == 1, answer, &error);

      if (!is_taken && number == 1)
        {
          g_prefix_error (&error, _ ("line 1: "));
          return plt_complain (error);
        }
      if (!is_taken)
        {
          plt_print_message (stderr, _ ("plateau-cli: line %jd: %s The row was left out."), number,
                             error->message);
          g_string_assign (answer, "\n");
          status = is_strict ? PLT_EXIT_WARNINGS : status;
        }
      if (fputs (answer->str, stdout) == EOF || fflush (stdout) != 0)
        return PLT_EXIT_FAILED;
      print_notices (notices, number);
    }
  if (!ferror (stdin))
    return status;
  plt_print_line (stderr, _ ("plateau-cli: Standard input could not be read."));
  return PLT_EXIT_FAILED;
}

/* The history is opened only for a stored run, so a robot needs none. */
static PltSetup *
load (const PltOptions *options, const PltReading *reading, GError **error)
{
  g_autoptr (PltHistory) history = NULL;

  if (plt_run_of_path (reading->paths[0]) != 0
      && (history = plt_history_open (options->history, error)) == NULL)
    return NULL;
  return plt_load_data (options->kind, history, reading, error);
}

PltExit
plt_command_stream (const PltOptions *options)
{
  g_autoptr (PltParams) params = plt_params_new (options->kind);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) paths = plt_options_paths (options);
  const PltReading reading = { .paths = (const char *const *) paths,
                               .params = params,
                               .notices = notices };
  g_autoptr (GError) error = NULL;

  if (!check_flags (options, &error) || !plt_options_apply (options, params, &error))
    return plt_complain (error);

  g_autoptr (PltSetup) setup = load (options, &reading, &error);
  g_autoptr (PltRowStream) stream =
      setup != NULL ? plt_row_stream_new (setup, &reading, &error) : NULL;
  return stream != NULL ? answer_lines (stream, notices, options->strict) : plt_complain (error);
}
