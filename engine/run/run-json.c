#include "run/run-json.h"

#include "base/format.h"
#include "base/message.h"

#include <math.h>

static void
set_text (JsonObject *object, const char *key, const char *text)
{
  /* A path, and so a message, may hold any bytes. */
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  json_object_set_string_member (object, key, valid);
}

/* JSON has neither NaN nor infinity. */
static void
set_number (JsonObject *object, const char *key, double value)
{
  if (!isfinite (value))
    json_object_set_null_member (object, key);
  else if (value == rint (value) && fabs (value) < 0x1p53)
    json_object_set_int_member (object, key, (int64_t) value);
  else
    json_object_set_double_member (object, key, value);
}

static JsonArray *
lines_array (const char *text)
{
  JsonArray *array = json_array_new ();
  g_auto (GStrv) lines = g_strsplit (text ?: "", "\n", -1);

  for (GStrv line = lines; *line != NULL; line++)
    json_array_add_string_element (array, *line);
  return array;
}

static JsonObject *
parameters_object (const PltParams *params)
{
  JsonObject *object = json_object_new ();

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);
      const char *text = plt_params_text (params, param->key);

      if (!plt_params_applies (params, param))
        continue;
      if (text != NULL && (param->type == PLT_PARAM_INT || param->type == PLT_PARAM_REAL))
        set_number (object, param->key, g_ascii_strtod (text, NULL));
      else if (param->type == PLT_PARAM_SWITCH)
        json_object_set_boolean_member (object, param->key, g_strcmp0 (text, "true") == 0);
      else if (param->repeats)
        json_object_set_array_member (object, param->key, lines_array (text));
      else
        set_text (object, param->key, text);
    }
  return object;
}

static JsonArray *
inputs_array (const GArray *inputs)
{
  JsonArray *array = json_array_new ();

  for (size_t i = 0; i < inputs->len; i++)
    {
      const PltInput *input = &g_array_index (inputs, PltInput, i);
      JsonObject *object = json_object_new ();

      set_text (object, "path", input->path);
      set_text (object, "sha256", input->sha256);
      set_number (object, "bytes", input->sha256 != NULL ? (double) input->n_bytes : NAN);
      json_array_add_object_element (array, object);
    }
  return array;
}

static JsonObject *
metrics_object (const PltRecord *record)
{
  JsonObject *object = json_object_new ();

  for (size_t i = 0; i < record->metrics->len; i++)
    set_number (object, record->kind->metrics[i].key, g_array_index (record->metrics, double, i));
  return object;
}

static JsonArray *
notices_array (const GPtrArray *notices)
{
  JsonArray *array = json_array_new ();

  for (size_t i = 0; i < notices->len; i++)
    {
      g_autofree char *notice = plt_message_with_flags (g_ptr_array_index (notices, i));

      json_array_add_string_element (array, notice);
    }
  return array;
}

char *
plt_columns_to_json (const PltColumnReport *report)
{
  g_autoptr (JsonArray) array = json_array_new ();

  for (size_t column = 0; column < report->n_columns; column++)
    {
      const PltColumnVerdict verdict = report->columns[column].verdict;

      if (verdict.role == PLT_COLUMN_DATA)
        continue;

      JsonObject *object = json_object_new ();
      set_text (object, "name", report->names[column]);
      set_number (object, "number", (double) column + 1);
      set_text (object, "role", plt_column_role_key (verdict.role));
      set_text (object, "reason", verdict.reason);
      json_array_add_object_element (array, object);
    }

  g_autoptr (JsonNode) node = json_node_init_array (json_node_alloc (), array);
  return json_to_string (node, false);
}

static void
set_annotation (JsonObject *object, const PltRecord *record)
{
  JsonArray *tags = json_array_new ();
  JsonObject *aliases = json_object_new ();

  for (char **tag = record->tags; tag != NULL && *tag != NULL; tag++)
    json_array_add_string_element (tags, *tag);
  for (char **pair = record->aliases; pair != NULL && *pair != NULL; pair += 2)
    set_text (aliases, pair[0], pair[1]);
  set_text (object, "name", record->name);
  set_text (object, "notes", record->notes);
  json_object_set_boolean_member (object, "starred", record->starred);
  json_object_set_array_member (object, "tags", tags);
  json_object_set_object_member (object, "aliases", aliases);
  set_text (object, "sweep_name", record->sweep_name);
}

static JsonObject *
seconds_object (const PltRecord *record)
{
  JsonObject *object = json_object_new ();

  set_number (object, "read", record->read_seconds);
  set_number (object, "compute", record->compute_seconds);
  set_number (object, "total", record->total_seconds);
  json_object_set_null_member (object, "write");
  return object;
}

void
plt_json_set_write_seconds (JsonNode *run, double seconds)
{
  set_number (json_object_get_object_member (json_node_get_object (run), "seconds"), "write",
              seconds);
}

JsonNode *
plt_record_to_json (const PltRecord *record)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (record->created_us / G_USEC_PER_SEC);
  g_autofree char *created = g_date_time_format_iso8601 (time);
  g_autofree char *command = plt_record_command (record);
  g_autofree char *verdict = plt_message_with_flags (record->verdict);

  json_object_set_int_member (object, "id", record->id);
  set_text (object, "uuid", record->uuid);
  set_text (object, "sweep", record->sweep);
  set_text (object, "kind", record->kind->key);
  set_annotation (object, record);
  set_text (object, "origin", record->origin);
  set_text (object, "continued_as", record->continued_as);
  set_text (object, "status", plt_status_key (record->status));
  set_text (object, "ending", record->ending);
  set_text (object, "verdict", verdict);
  json_object_set_boolean_member (object, "has_warnings", record->has_warnings);
  set_text (object, "created", created);
  set_text (object, "device", record->device);
  set_text (object, "device_model", record->device_model);
  set_text (object, "version", record->version);
  set_text (object, "command", command);
  set_text (object, "data", record->data_description);
  json_object_set_member (object, "columns",
                          json_from_string (record->columns ?: "[]", NULL)
                              ?: json_node_new (JSON_NODE_NULL));
  json_object_set_object_member (object, "parameters", parameters_object (record->params));
  json_object_set_array_member (object, "inputs", inputs_array (record->inputs));
  json_object_set_object_member (object, "metrics", metrics_object (record));
  json_object_set_array_member (object, "notices", notices_array (record->notices));
  json_object_set_object_member (object, "seconds", seconds_object (record));
  return json_node_init_object (json_node_alloc (), object);
}

static gboolean
respell_number (const GMatchInfo *match, GString *text, void *unused)
{
  g_autofree char *number = g_match_info_fetch (match, 0);

  g_string_append (text, plt_format_exact (g_ascii_strtod (number, NULL)).text);
  return false;
}

/* JSON-GLib 1.6 writes 1e-08 as 1e-08.0, which is not JSON, and 0.9 with 17 digits. A string ends
 * in a quote and holds no line break, so only a real number can end a line like this. */
char *
plt_json_to_text (JsonNode *node)
{
  g_autoptr (GRegex) reals = g_regex_new ("(?<= )-?\\d[-+e\\d]*\\.[-+e\\d]+(?=,?\\n)", 0, 0, NULL);
  g_autofree char *raw = json_to_string (node, true);
  g_autofree char *text = g_regex_replace_eval (reals, raw, -1, 0, 0, respell_number, NULL, NULL);

  return g_strconcat (text, "\n", NULL);
}
