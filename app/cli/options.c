#include "cli/options.h"

#include "base/message.h"
#include "base/paths.h"
#include "cli/figure-flag.h"
#include "error.h"
#include "io/bytes/pipes.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define NEGATION "no-"

typedef struct
{
  GOptionContext *context;
  PltOptions *options;
  GStringChunk *texts; /* GOption borrows the texts of its entries. */
  GHashTable *keys;    /* Kinds share keys, and GOption would take a value for each entry. */
} Parser;

static const char *
keep_text (const Parser *parser, char *text)
{
  const char *kept = g_string_chunk_insert (parser->texts, text);

  g_free (text);
  return kept;
}

static gboolean
take_setting (const char *flag, const char *value, void *data, GError **error)
{
  PltOptions *options = data;

  g_ptr_array_add (options->settings, g_strdup (flag + strlen ("--")));
  g_ptr_array_add (options->settings, g_strdup (value != NULL ? value : "true"));
  return true;
}

static gboolean
take_negation (const char *flag, const char *value, void *data, GError **error)
{
  return take_setting (flag + strlen (NEGATION), "false", data, error);
}

static gboolean
take_format (const char *flag, const char *value, void *data, GError **error)
{
  PltOptions *options = data;

  for (options->format = 0; options->format < PLT_EXPORT_CSV; options->format++)
    if (g_ascii_strcasecmp (value, plt_export_extension (options->format)) == 0)
      return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("--format %s: Give pdf, svg or png."), value);
  return false;
}

/* A second --figures adds to the first. */
static gboolean
take_figures (const char *flag, const char *value, void *data, GError **error)
{
  PltOptions *options = data;
  g_auto (GStrv) earlier = options->figures;
  g_autofree char *before = earlier != NULL ? g_strjoinv (",", earlier) : NULL;
  g_autofree char *list = before != NULL ? g_strjoin (",", before, value, NULL) : g_strdup (value);

  options->figures = g_strsplit (list, ",", -1);
  for (char **key = options->figures; *key != NULL; key++)
    g_strstrip (*key);
  return true;
}

static char *
describe_param (const PltParam *param)
{
  g_autoptr (GString) text = g_string_new (_ (param->help));

  for (const PltChoice *choice = param->choices; choice != NULL && choice->key != NULL; choice++)
    g_string_append_printf (text, "%s%s", choice == param->choices ? ": " : ", ", choice->key);
  if (param->repeats)
    g_string_append (text, _ ("; may be given again"));
  if (param->type != PLT_PARAM_SWITCH && param->initial != NULL && *param->initial != '\0')
    g_string_append_printf (text, " [%s]", param->initial);
  else if (param->automatic != NULL)
    g_string_append_printf (text, " [%s]", _ (param->automatic));
  return plt_message_with_flags (text->str);
}

static void
add_param (const Parser *parser, GOptionGroup *group, const PltParam *param, bool hidden)
{
  static const char *const placeholders[] = {
    [PLT_PARAM_INT] = "N",     [PLT_PARAM_REAL] = "X",    [PLT_PARAM_CHOICE] = "NAME",
    [PLT_PARAM_TEXT] = "TEXT", [PLT_PARAM_FILE] = "FILE",
  };
  const bool is_switch = param->type == PLT_PARAM_SWITCH;
  const bool may_be_on = is_switch && g_strcmp0 (param->initial, "false") != 0;
  const char *help = keep_text (parser, describe_param (param));

  /* As a file name, a value is left as it was typed whatever the locale. */
  const int32_t flags = is_switch ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
  GOptionEntry entries[3] = {
    { param->key, 0, flags | (hidden ? G_OPTION_FLAG_HIDDEN : 0), G_OPTION_ARG_CALLBACK,
      (void *) take_setting, help, placeholders[param->type] },
  };

  if (is_switch)
    entries[1] = (GOptionEntry){
      .long_name = keep_text (parser, g_strconcat (NEGATION, param->key, NULL)),
      .flags = flags | (hidden || !may_be_on ? G_OPTION_FLAG_HIDDEN : 0),
      .arg = G_OPTION_ARG_CALLBACK,
      .arg_data = (void *) take_negation,
      .description = _ ("Switch that off"),
    };
  g_option_group_add_entries (group, entries);
}

/* A command that takes any kind's parameters leaves them out of its help. */
static void
add_params (const Parser *parser, const PltKind *kind, bool hidden)
{
  g_autoptr (PltParams) params = plt_params_new (kind);

  for (PltParamGroup place = 0; place < PLT_N_GROUPS; place++)
    {
      g_autofree char *name = g_strdup_printf ("%u%s", place, kind->key);
      g_autofree char *title = g_strdup_printf (_ ("%s:"), plt_kind_group_title (kind, place));
      GOptionGroup *group = g_option_group_new (name, title, title, parser->options, NULL);

      for (size_t i = 0; i < plt_params_count (params); i++)
        if (plt_params_nth (params, i)->group == place
            && g_hash_table_add (parser->keys, (void *) plt_params_nth (params, i)->key))
          add_param (parser, group, plt_params_nth (params, i), hidden);
      g_option_context_add_group (parser->context, group);
    }
}

static gboolean
print_help (const char *flag, const char *value, void *context, GError **error)
{
  char *help = g_option_context_get_help (context, FALSE, NULL);

  g_print ("%s", help);
  g_free (help);
  exit (EXIT_SUCCESS);
}

/* GOption's own --help would hide every group but the main one. */
static void
add_help (GOptionContext *context)
{
  GOptionGroup *group = g_option_group_new ("0", "", "", context, NULL);
  const int32_t flags = G_OPTION_FLAG_NO_ARG | G_OPTION_FLAG_HIDDEN;
  const GOptionEntry entries[] = {
    { "help", 'h', flags, G_OPTION_ARG_CALLBACK, (void *) print_help, NULL, NULL },
    { "help-all", '?', flags, G_OPTION_ARG_CALLBACK, (void *) print_help, NULL, NULL },
    { NULL },
  };

  g_option_group_add_entries (group, entries);
  g_option_context_add_group (context, group);
  g_option_context_set_help_enabled (context, FALSE);
}

typedef struct
{
  PltTakes needs;
  GOptionEntry entry;
} Flag;

static void
add_those_taken (GOptionGroup *group, const PltSyntax *syntax, const Flag *flags, size_t n_flags)
{
  for (size_t i = 0; i < n_flags; i++)
    if ((syntax->takes & flags[i].needs) == flags[i].needs)
      g_option_group_add_entries (group, (GOptionEntry[]){ flags[i].entry, { NULL } });
}

static void
add_output_flags (const Parser *parser, GOptionGroup *group, const PltSyntax *syntax)
{
  PltOptions *options = parser->options;
  const Flag flags[] = {
    { PLT_TAKES_OUT,
      { "out", 0, 0, G_OPTION_ARG_FILENAME, &options->out,
        _ ("Write the results and figures into this folder"), "DIR" } },
    { PLT_TAKES_OUT,
      { "format", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (void *) take_format,
        _ ("The figures’ format: pdf, svg, png [pdf]"), "NAME" } },
    { PLT_TAKES_OUT,
      { "figures", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (void *) take_figures,
        keep_text (parser, plt_describe_figure_flag (syntax)), "KEY,..." } },
    { PLT_TAKES_REPORT,
      { "report", 0, 0, G_OPTION_ARG_FILENAME, &options->report,
        _ ("Write the whole run as one PDF"), "FILE" } },
    { PLT_TAKES_REPORT,
      { "report-figure", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->report_recipes,
        _ ("Add a recipe or a kept figure to the report; may be given again"), "FILE|ID" } },
    { PLT_TAKES_RECIPE,
      { "output", 0, 0, G_OPTION_ARG_FILENAME, &options->output,
        _ ("Write the figure as .pdf, .svg, .png or .csv, or its recipe as .json"), "FILE" } },
    { PLT_TAKES_RECIPE,
      { "keep", 0, 0, G_OPTION_ARG_NONE, &options->keep, _ ("Add the figure to the history"),
        NULL } },
    { PLT_TAKES_STYLE,
      { "style", 0, 0, G_OPTION_ARG_FILENAME, &options->style_name,
        _ ("The figures’ style, such as journal or slides; “plateau-cli styles” lists them"),
        "NAME" } },
  };

  add_those_taken (group, syntax, flags, G_N_ELEMENTS (flags));
}

static void
add_flags (const Parser *parser, const PltSyntax *syntax)
{
  PltOptions *options = parser->options;
  GOptionGroup *group = g_option_group_new (syntax->name, NULL, NULL, options, NULL);
  const Flag flags[] = {
    { PLT_TAKES_ADD,
      { "add", 0, 0, G_OPTION_ARG_FILENAME, &options->added,
        _ ("Keep the style in this JSON file, in place of any of its name"), "FILE" } },
    { PLT_TAKES_DELETE,
      { "delete", 0, 0, G_OPTION_ARG_FILENAME, &options->deleted,
        _ ("Remove this one from the history"), syntax->takes & PLT_TAKES_ADD ? "NAME" : "ID" } },
    { PLT_TAKES_FORCE,
      { "force", 0, 0, G_OPTION_ARG_NONE, &options->force,
        _ ("Delete even the runs that kept figures use"), NULL } },
    { PLT_TAKES_JSON,
      { "json", 0, 0, G_OPTION_ARG_NONE, &options->json, _ ("Print JSON, not a table"), NULL } },
    { PLT_TAKES_SETTINGS,
      { "strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
        _ ("Exit with status 3 if the verdict has warnings"), NULL } },
    { PLT_TAKES_STREAM,
      { "stream", 0, 0, G_OPTION_ARG_NONE, &options->stream,
        _ ("Answer each CSV row on standard input with the next prediction"), NULL } },
    { PLT_TAKES_SWEEP,
      { "sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->sweep,
        _ ("Run once for each value; give it again for more parameters"), "KEY=A,B" } },
    { PLT_TAKES_HISTORY,
      { "history", 0, 0, G_OPTION_ARG_FILENAME, &options->history,
        _ ("The history to use [$PLATEAU_HISTORY, or else your own]"), "FILE" } },
    { 0,
      { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->arguments, NULL,
        syntax->arguments } },
  };

  add_output_flags (parser, group, syntax);
  add_those_taken (group, syntax, flags, G_N_ELEMENTS (flags));
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if (syntax->takes & PLT_TAKES_SETTINGS && (syntax->kind == NULL || syntax->kind == *kind))
      add_params (parser, *kind, syntax->kind == NULL);
  g_option_context_set_main_group (parser->context, group);
  add_help (parser->context);
}

static bool
check_arguments (const PltOptions *options, const PltSyntax *syntax, GError **error)
{
  const size_t n_arguments = g_strv_length (options->arguments);

  if (n_arguments < syntax->min_arguments)
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("Usage: %s %s"), g_get_prgname (),
                 syntax->arguments);
  else if (n_arguments > syntax->max_arguments)
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                 _ ("“%s” is one argument too many. Usage: %s %s"),
                 options->arguments[syntax->max_arguments], g_get_prgname (), syntax->arguments);
  else if (options->out != NULL && *options->out == '\0')
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                         _ ("--out needs the name of a folder."));
  else if (options->report_recipes != NULL && options->report == NULL)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                         _ ("--report-figure needs --report FILE."));
  else if (options->report != NULL && options->sweep != NULL)
    g_set_error_literal (
        error, PLT_ERROR, PLT_ERROR_USAGE,
        _ ("A report is of one run. After the sweep, use “plateau-cli export ID --report FILE”."));
  else
    return true;
  return false;
}

bool
plt_options_parse (PltOptions *options, const PltSyntax *syntax, char **argv, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (BUFSIZ);
  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) words = g_strdupv (argv);
  g_autofree char *program = g_strconcat ("plateau-cli ", syntax->name, NULL);
  g_autoptr (GError) slip = NULL;

  *options =
      (PltOptions){ .kind = syntax->kind, .settings = g_ptr_array_new_with_free_func (g_free) };
  g_set_prgname (program);
  g_option_context_set_summary (context, _ (syntax->summary));
  add_flags (&(Parser){ context, options, texts, keys }, syntax);

  if (!g_option_context_parse_strv (context, &words, &slip))
    {
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   slip->domain == PLT_ERROR ? "%s" : _ ("%s. See “%s --help”."), slip->message,
                   program);
      return false;
    }
  if (options->arguments == NULL)
    options->arguments = g_new0 (char *, 1);
  for (char **path = options->arguments; syntax->kind != NULL && *path != NULL; path++)
    if (g_str_equal (*path, "-"))
      {
        g_free (*path);
        *path = g_strdup (PLT_STANDARD_INPUT);
      }
  return check_arguments (options, syntax, error);
}

void
plt_options_clear (PltOptions *options)
{
  g_strfreev (options->arguments);
  g_clear_pointer (&options->settings, g_ptr_array_unref);
  g_strfreev (options->sweep);
  g_strfreev (options->figures);
  g_free (options->history);
  g_free (options->out);
  g_free (options->report);
  g_free (options->style_name);
  g_strfreev (options->report_recipes);
  g_clear_pointer (&options->report_figures, g_ptr_array_unref);
  g_free (options->output);
  g_free (options->added);
  g_free (options->deleted);
}

bool
plt_options_apply (const PltOptions *options, PltParams *params, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < options->settings->len; i += 2)
    {
      const char *key = g_ptr_array_index (options->settings, i);
      const char *value = g_ptr_array_index (options->settings, i + 1);

      if (plt_params_find (params, key) == NULL)
        {
          g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("This run has no --%s. See “plateau-cli %s --help”."), key,
                       plt_params_kind (params)->key);
          return false;
        }
      if (plt_params_find (params, key)->type == PLT_PARAM_FILE && g_str_equal (value, "-"))
        value = PLT_STANDARD_INPUT;

      /* The first of a repeated flag replaces what a stored run had, and the others add to it. */
      const bool adds =
          !g_hash_table_add (seen, (void *) key) && plt_params_find (params, key)->repeats;
      g_autofree char *text =
          adds ? g_strjoin ("\n", plt_params_text (params, key) ?: "", value, NULL)
               : g_strdup (value);
      if (!plt_params_set (params, key, text, error))
        {
          g_prefix_error (error, "--%s %s: ", key, value);
          return false;
        }
    }

  const char *blamed_key = NULL;
  if (options->sweep != NULL || plt_params_check (params, &blamed_key, error))
    return true;
  if (blamed_key != NULL)
    g_prefix_error (error, "--%s: ", blamed_key);
  return false;
}

GStrv
plt_options_paths (const PltOptions *options)
{
  GStrv paths = g_strdupv (options->arguments);
  int64_t id = 0;

  if (options->kind->source_kind != NULL && !g_file_test (paths[0], G_FILE_TEST_EXISTS)
      && plt_options_id (options, 0, &id, NULL))
    {
      g_free (paths[0]);
      paths[0] = plt_path_of_run (id);
    }
  return paths;
}

bool
plt_options_id (const PltOptions *options, size_t index, int64_t *id, GError **error)
{
  if (g_ascii_string_to_signed (options->arguments[index], 10, 1, INT64_MAX, id, NULL))
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("“%s” is not a run’s id. “plateau-cli runs” lists them."),
               options->arguments[index]);
  return false;
}
