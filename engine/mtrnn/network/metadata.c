#include "mtrnn/network/metadata.h"

#include "base/format.h"
#include "io/bytes/json.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_COUNT 1e9

void
plt_metadata_set_number (PltSafetensors *file, const char *key, double value)
{
  plt_safetensors_set_text (file, key, plt_format_exact (value).text);
}

char *
plt_metadata_list_names (GStrv names)
{
  g_autoptr (JsonArray) array = json_array_new ();
  g_autoptr (JsonNode) node = json_node_init_array (json_node_alloc (), array);

  for (; *names != NULL; names++)
    json_array_add_string_element (array, *names);
  return json_to_string (node, false);
}

void
plt_metadata_demand (PltMetadata *metadata, const char *key, bool holds)
{
  if (!holds && metadata->fault == NULL)
    metadata->fault = key;
}

bool
plt_metadata_check (const PltMetadata *metadata, GError **error)
{
  return metadata->fault == NULL
         || plt_refuse_input (error,
                              _ ("its entry “%s” is missing, out of range or at odds with the "
                                 "others. Correct it, or export the network again."),
                              metadata->fault);
}

double
plt_metadata_number (PltMetadata *metadata, const char *key)
{
  const char *text = plt_safetensors_text (metadata->file, key);
  char *end = NULL;
  const double value = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  plt_metadata_demand (metadata, key, isfinite (value) && end != text && *end == '\0');
  return value;
}

size_t
plt_metadata_as_count (PltMetadata *metadata, const char *key, double value, size_t min)
{
  const bool is_count = value >= (double) min && value <= MAX_COUNT && value == floor (value);

  plt_metadata_demand (metadata, key, is_count);
  return is_count ? (size_t) value : min;
}

size_t
plt_metadata_count (PltMetadata *metadata, const char *key, size_t min)
{
  return plt_metadata_as_count (metadata, key, plt_metadata_number (metadata, key), min);
}

int32_t
plt_metadata_choice (PltMetadata *metadata, const char *key, const PltChoice *choices)
{
  for (int32_t i = 0; choices[i].key != NULL; i++)
    if (g_strcmp0 (plt_safetensors_text (metadata->file, key), choices[i].key) == 0)
      return i;
  plt_metadata_demand (metadata, key, false);
  return 0;
}
