/* The command line: the same jobs and the same history as the window, with no display. */
#include "cli/commands.h"
#include "cli/processes.h"
#include "cli/terminal.h"
#include "language.h"
#include "mtrnn/generate/kind.h"

#include <errno.h>
#include <glib/gi18n.h>

#define BROWSING (PLT_TAKES_HISTORY | PLT_TAKES_JSON)
#define WRITING (PLT_TAKES_OUT | PLT_TAKES_STYLE)
#define COMPUTING (BROWSING | WRITING | PLT_TAKES_REPORT | PLT_TAKES_SETTINGS)

typedef struct
{
  PltSyntax syntax;
  PltExit (*run) (const PltOptions *options, PltHistory *history);
} Command;

static const Command other_commands[] = {
  { { "runs", "", N_ ("List the runs in the history, newest first"), BROWSING, 0, 0, NULL },
    plt_command_runs },
  { { "show", "ID", N_ ("Show a run’s result and settings"), BROWSING, 1, 1, NULL },
    plt_command_show },
  { { "compare", "ID ID...", N_ ("Show how runs differ, and their results side by side"),
      BROWSING | WRITING | PLT_TAKES_COMPARISONS, 2, SIZE_MAX, NULL },
    plt_command_compare },
  { { "rerun", "ID", N_ ("Run again; any flag of the run’s job changes that setting"),
      COMPUTING | PLT_TAKES_SWEEP, 1, 1, NULL },
    plt_command_rerun },
  { { "resume", "ID", N_ ("Carry on a run that was stopped, or take a finished one further"),
      COMPUTING, 1, 1, NULL },
    plt_command_resume },
  { { "export", "ID --out DIR", N_ ("Write a run’s results and figures"),
      PLT_TAKES_HISTORY | WRITING | PLT_TAKES_REPORT, 1, 1, NULL },
    plt_command_export },
  { { "figure", "RECIPE|ID", N_ ("Draw a figure from its recipe, or one that the history keeps"),
      PLT_TAKES_HISTORY | PLT_TAKES_RECIPE | PLT_TAKES_STYLE, 1, 1, NULL },
    plt_command_figure },
  { { "figures", "", N_ ("List the figures that the history keeps"), BROWSING | PLT_TAKES_DELETE, 0,
      0, NULL },
    plt_command_figures },
  { { "styles", "[NAME]", N_ ("List the styles of figures, or print one as JSON"),
      PLT_TAKES_HISTORY | PLT_TAKES_ADD | PLT_TAKES_DELETE, 0, 1, NULL },
    plt_command_styles },
  { { "delete", "ID...", N_ ("Remove runs from the history"), PLT_TAKES_HISTORY | PLT_TAKES_FORCE,
      1, SIZE_MAX, NULL },
    plt_command_delete },
  { { "import", "HISTORY", N_ ("Copy another history’s runs and figures into this one"),
      PLT_TAKES_HISTORY, 1, 1, NULL },
    plt_command_import },
  { { "devices", "", N_ ("List the devices that can compute"), PLT_TAKES_JSON, 0, 0, NULL },
    plt_command_devices },
  { { "examples", "[NAME]", N_ ("Run the synthetic examples"), PLT_TAKES_HISTORY | WRITING, 0, 1,
      NULL },
    plt_command_examples },
};

static GArray *
list_commands (void)
{
  GArray *commands = g_array_new (false, false, sizeof (Command));

  for (const PltKind *const *each = plt_kinds (); *each != NULL; each++)
    {
      const PltKind *kind = *each;
      const char *files = kind->takes_many_files ? "FILE..." : "FILE";
      const PltTakes stream = kind == &plt_generate_kind ? PLT_TAKES_STREAM : 0;
      const Command job = { { kind->key, kind->source_kind != NULL ? "FILE|ID" : files,
                              kind->action, COMPUTING | PLT_TAKES_SWEEP | stream, 1,
                              kind->takes_many_files ? SIZE_MAX : 1, kind },
                            plt_command_job };

      g_array_append_val (commands, job);
    }
  return g_array_append_vals (commands, other_commands, G_N_ELEMENTS (other_commands));
}

static void
print_usage (FILE *stream, const GArray *commands)
{
  fprintf (stream, "%s\n\n", _ ("Usage: plateau-cli COMMAND [OPTION...]"));
  for (size_t i = 0; i < commands->len; i++)
    {
      const PltSyntax *syntax = &g_array_index (commands, Command, i).syntax;

      fprintf (stream, "  %-9s%-14s%s\n", syntax->name, syntax->arguments, _ (syntax->summary));
    }
  fprintf (stream, "\n%s\n", _ ("“plateau-cli COMMAND --help” lists a command’s options."));
}

static PltExit
run_command (const Command *command, char **argv)
{
  g_auto (PltOptions) options = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (PltHistory) history = NULL;

  if (!plt_options_parse (&options, &command->syntax, argv, &error))
    return plt_complain (error);
  if (options.stream)
    return plt_command_stream (&options);
  if (command->syntax.takes & PLT_TAKES_HISTORY)
    history = plt_history_open (options.history, &error);
  if (history != NULL)
    plt_load_looks (&options, history, &error);
  return error == NULL ? command->run (&options, history) : plt_complain (error);
}

static PltExit
dispatch (char **argv)
{
  g_autoptr (GArray) commands = list_commands ();

  if (argv[0] == NULL)
    {
      print_usage (stderr, commands);
      return PLT_EXIT_REFUSED;
    }
  for (size_t i = 0; i < commands->len; i++)
    if (g_str_equal (argv[0], g_array_index (commands, Command, i).syntax.name))
      return run_command (&g_array_index (commands, Command, i), argv);

  if (g_str_equal (argv[0], "--version"))
    puts ("plateau-cli " PLT_VERSION);
  else if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, argv[0]))
    print_usage (stdout, commands);
  else
    {
      plt_print_line (
          stderr, _ ("plateau-cli: There is no command “%s”. See “plateau-cli --help”."), argv[0]);
      return PLT_EXIT_REFUSED;
    }
  return PLT_EXIT_DONE;
}

/* GLib would turn what is not ASCII into question marks under the C locale. */
static void
print_as_it_is (const char *text)
{
  fputs (text, stdout);
}

int
main (int argc, char **argv)
{
  plt_use_language ();
  g_set_print_handler (print_as_it_is);

  const PltExit status = plt_dispatch_on_first_process (dispatch, argv + 1);
  if (fflush (stdout) == 0 && !ferror (stdout))
    return status;
  plt_print_line (stderr, _ ("plateau-cli: Standard output could not be written: %s."),
                  g_strerror (errno));
  return PLT_EXIT_FAILED;
}
