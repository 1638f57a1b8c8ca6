/* A record in words, the same in the window and on the command line. */
#include "base/format.h"
#include "run/run.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LISTED_IMPLIED_INPUTS 10

static const PltChoice statuses[PLT_N_STATUSES] = {
  [PLT_STATUS_QUEUED] = { "queued", N_ ("Queued") },
  [PLT_STATUS_RUNNING] = { "running", N_ ("Running") },
  [PLT_STATUS_FINISHED] = { "finished", N_ ("Finished") },
  [PLT_STATUS_STOPPED] = { "stopped", N_ ("Stopped") },
  [PLT_STATUS_FAILED] = { "failed", N_ ("Failed") },
  [PLT_STATUS_INTERRUPTED] = { "interrupted", N_ ("Interrupted") },
};

const char *
plt_status_key (PltStatus status)
{
  return statuses[status].key;
}

const char *
plt_status_label (PltStatus status)
{
  return _ (statuses[status].label);
}

static void
append_shell_word (GString *command, const char *word)
{
  const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./:,";
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_c (command, ' ');
  g_string_append (command, *word != '\0' && word[strspn (word, plain)] == '\0' ? word : quoted);
}

static void
append_flags (GString *command, const PltParam *param, const char *text)
{
  g_auto (GStrv) values =
      param->repeats ? g_strsplit (text, "\n", -1) : g_strdupv ((char *[]){ (char *) text, NULL });

  for (GStrv value = values; *value != NULL; value++)
    {
      g_string_append_printf (command, " --%s", param->key);
      append_shell_word (command, *value);
    }
}

char *
plt_record_command (const PltRecord *record)
{
  g_autoptr (GString) command = g_string_new ("plateau-cli");

  append_shell_word (command, record->kind->key);
  for (size_t i = 0, n_named = plt_record_count_named (record); i < n_named; i++)
    append_shell_word (command, g_array_index (record->inputs, PltInput, i).path);

  for (size_t i = 0; i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);
      const char *text = plt_params_text (record->params, param->key);

      if (!plt_params_is_given (record->params, param->key)
          || !plt_params_applies (record->params, param))
        continue;
      if (param->type == PLT_PARAM_SWITCH)
        g_string_append_printf (command, " --%s%s", g_str_equal (text, "true") ? "" : "no-",
                                param->key);
      else
        append_flags (command, param, text);
    }
  return g_utf8_make_valid (command->str, -1);
}

uint32_t
plt_record_count_listed (const PltRecord *record)
{
  const uint32_t most = plt_record_count_named (record) + MAX_LISTED_IMPLIED_INPUTS;

  return MIN (record->inputs->len, most);
}

char *
plt_record_describe_unlisted (const PltRecord *record)
{
  const uint32_t n_unlisted = record->inputs->len - plt_record_count_listed (record);

  return n_unlisted > 0 ? g_strdup_printf (_ ("%u, which run.json lists"), n_unlisted) : NULL;
}

static void
append_progress (GString *line, const PltRecord *record)
{
  const PltProgress *progress = &record->progress;

  if (progress->is_following)
    g_string_append (line, _ (" · following the files"));
  else if (progress->unit != NULL)
    g_string_append_printf (line, _ (" · %s %s of %s"), _ (progress->unit),
                            plt_format_count ((uint64_t) progress->done).text,
                            plt_format_count ((uint64_t) progress->total).text);
  else if (record->data_description == NULL)
    g_string_append (line, _ (" · reading the data"));
  if (!isnan (progress->seconds_left))
    g_string_append_printf (line, _ (" · about %s left"),
                            plt_format_duration (ceil (progress->seconds_left)).text);
}

char *
plt_record_status_line (const PltRecord *record)
{
  GString *line = g_string_new (plt_status_label (record->status));

  if (record->status == PLT_STATUS_RUNNING)
    append_progress (line, record);
  else if (record->total_seconds > 0)
    g_string_append_printf (line, " · %s", plt_format_duration (record->total_seconds).text);
  if (record->device != NULL)
    g_string_append_printf (line, " · %s",
                            g_str_equal (record->device, "cpu") ? _ ("CPU") : record->device_model);
  return g_string_free (line, false);
}
