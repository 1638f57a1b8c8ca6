/* A file is the length of its header in 8 bytes, the header, and the arrays one after another. All
 * numbers are little-endian. The header gives each array's "dtype", "shape" and "data_offsets". */
#include "io/containers/safetensors.h"

#include "io/bytes/json.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define METADATA "__metadata__"

struct PltSafetensors
{
  GArray *tensors;
  GPtrArray *owned_values;
  JsonObject *texts;
};

static const struct
{
  const char *name;
  size_t n_bytes;
} types[] = { [PLT_TENSOR_F32] = { "F32", 4 }, [PLT_TENSOR_F64] = { "F64", 8 } };

PltSafetensors *
plt_safetensors_new (void)
{
  PltSafetensors *file = g_new (PltSafetensors, 1);

  file->tensors = g_array_new (false, false, sizeof (PltTensor));
  file->owned_values = g_ptr_array_new_with_free_func (g_free);
  file->texts = json_object_new ();
  return file;
}

void
plt_safetensors_free (PltSafetensors *file)
{
  for (size_t i = 0; i < file->tensors->len; i++)
    g_free (g_array_index (file->tensors, PltTensor, i).name);
  g_array_unref (file->tensors);
  g_ptr_array_unref (file->owned_values);
  json_object_unref (file->texts);
  g_free (file);
}

void
plt_safetensors_add (PltSafetensors *file, const char *name, PltTensorType type,
                     PltTensorShape shape, const double *values)
{
  PltTensor tensor = { g_strdup (name), type, shape, 1, values };

  for (size_t i = 0; i < shape.n_dimensions; i++)
    tensor.n_values *= shape.sizes[i];
  g_array_append_val (file->tensors, tensor);
}

void
plt_safetensors_set_text (PltSafetensors *file, const char *key, const char *text)
{
  json_object_set_string_member (file->texts, key, text);
}

static JsonArray *
sizes_to_json (const size_t *sizes, size_t n)
{
  JsonArray *array = json_array_new ();

  for (size_t i = 0; i < n; i++)
    json_array_add_int_element (array, (int64_t) sizes[i]);
  return array;
}

/* Wide types come first, so that every array is aligned. Returns: (transfer full): the header. */
static char *
lay_out (const PltSafetensors *file, size_t *offsets, size_t *n_bytes)
{
  g_autoptr (JsonObject) header = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), header);

  json_object_set_object_member (header, METADATA, json_object_ref (file->texts));
  *n_bytes = 0;
  for (size_t type = G_N_ELEMENTS (types); type-- > 0;)
    for (size_t i = 0; i < file->tensors->len; i++)
      {
        const PltTensor *tensor = &g_array_index (file->tensors, PltTensor, i);

        if (tensor->type != type)
          continue;
        offsets[i] = *n_bytes;
        *n_bytes += tensor->n_values * types[type].n_bytes;

        JsonObject *entry = json_object_new ();
        json_object_set_string_member (entry, "dtype", types[type].name);
        json_object_set_array_member (
            entry, "shape", sizes_to_json (tensor->shape.sizes, tensor->shape.n_dimensions));
        json_object_set_array_member (entry, "data_offsets",
                                      sizes_to_json ((size_t[]){ offsets[i], *n_bytes }, 2));
        json_object_set_object_member (header, tensor->name, entry);
      }
  return json_to_string (root, false);
}

GBytes *
plt_safetensors_to_bytes (const PltSafetensors *file)
{
  g_autofree size_t *offsets = g_new0 (size_t, file->tensors->len);
  size_t n_data_bytes = 0;
  g_autofree char *header = lay_out (file, offsets, &n_data_bytes);
  const size_t length = strlen (header);
  const uint64_t n_header_bytes =
      (length + sizeof (double) - 1) / sizeof (double) * sizeof (double);
  const size_t data_start = sizeof n_header_bytes + n_header_bytes;
  char *bytes = g_malloc (data_start + n_data_bytes);

  char *padding = mempcpy (mempcpy (bytes, &n_header_bytes, sizeof n_header_bytes), header, length);
  memset (padding, ' ', n_header_bytes - length);
  for (size_t i = 0; i < file->tensors->len; i++)
    {
      const PltTensor *tensor = &g_array_index (file->tensors, PltTensor, i);
      void *place = bytes + data_start + offsets[i];

      for (size_t k = 0; k < tensor->n_values; k++)
        if (tensor->type == PLT_TENSOR_F32)
          ((float *) place)[k] = (float) tensor->values[k];
        else
          ((double *) place)[k] = tensor->values[k];
    }
  return g_bytes_new_take (bytes, data_start + n_data_bytes);
}

static bool
refuse_damage (GError **error)
{
  return plt_refuse_input (error, _ ("it is not a safetensors file, or it is damaged or cut short. "
                                     "Save or copy it again."));
}

static const char *
text_of (JsonNode *node)
{
  return node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : NULL;
}

/* Reads a list of up to PLT_TENSOR_MAX_DIMENSIONS whole numbers. */
static bool
read_sizes (JsonNode *node, PltTensorShape *list)
{
  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node))
    return false;
  list->n_dimensions = json_array_get_length (json_node_get_array (node));
  for (uint32_t i = 0; i < list->n_dimensions; i++)
    {
      JsonNode *size = json_array_get_element (json_node_get_array (node), i);

      if (i == PLT_TENSOR_MAX_DIMENSIONS || json_node_get_value_type (size) != G_TYPE_INT64
          || json_node_get_int (size) < 0)
        return false;
      list->sizes[i] = (size_t) json_node_get_int (size);
    }
  return true;
}

static void
widen (PltTensorType type, const char *bytes, double *values, size_t n)
{
  for (size_t i = 0; i < n; i++)
    if (type == PLT_TENSOR_F32)
      {
        float value;

        memcpy (&value, bytes + i * sizeof value, sizeof value);
        values[i] = value;
      }
    else
      memcpy (&values[i], bytes + i * sizeof (double), sizeof (double));
}

static bool
read_tensor (PltSafetensors *file, const char *name, JsonObject *entry, const char *data,
             size_t n_data_bytes, GError **error)
{
  const char *dtype = text_of (json_object_get_member (entry, "dtype"));
  const PltTensorType type =
      g_strcmp0 (dtype, types[PLT_TENSOR_F32].name) == 0 ? PLT_TENSOR_F32 : PLT_TENSOR_F64;
  PltTensorShape shape = { 0 }, offsets = { 0 };
  size_t n_values = 1, n_bytes = 0;

  if (dtype == NULL || !read_sizes (json_object_get_member (entry, "shape"), &shape)
      || !read_sizes (json_object_get_member (entry, "data_offsets"), &offsets))
    return refuse_damage (error);
  if (!g_str_equal (dtype, types[type].name))
    return plt_refuse_input (error, _ ("“%s” is of type %s. Save it as float32 or float64."), name,
                             dtype);
  for (size_t i = 0; i < shape.n_dimensions; i++)
    if (!g_size_checked_mul (&n_values, n_values, shape.sizes[i]))
      return refuse_damage (error);
  if (!g_size_checked_mul (&n_bytes, n_values, types[type].n_bytes)
      || offsets.sizes[0] > offsets.sizes[1] || offsets.sizes[1] > n_data_bytes
      || offsets.sizes[1] - offsets.sizes[0] != n_bytes)
    return refuse_damage (error);

  double *values = plt_input_realloc (NULL, MAX (n_values, 1), sizeof (double), error);
  if (values == NULL)
    return false;
  widen (type, data + offsets.sizes[0], values, n_values);
  g_ptr_array_add (file->owned_values, values);
  plt_safetensors_add (file, name, type, shape, values);
  return true;
}

static bool
read_entries (PltSafetensors *file, JsonObject *header, const char *data, size_t n_data_bytes,
              GError **error)
{
  JsonObjectIter entries;
  const char *name = NULL;
  JsonNode *entry = NULL;

  json_object_iter_init_ordered (&entries, header);
  while (json_object_iter_next_ordered (&entries, &name, &entry))
    {
      if (!JSON_NODE_HOLDS_OBJECT (entry))
        return refuse_damage (error);
      if (g_str_equal (name, METADATA))
        {
          json_object_unref (file->texts);
          file->texts = json_node_dup_object (entry);
        }
      else if (!read_tensor (file, name, json_node_get_object (entry), data, n_data_bytes, error))
        return false;
    }
  return true;
}

static bool
read_contents (PltSafetensors *file, const char *bytes, size_t n_bytes, GError **error)
{
  uint64_t n_header_bytes = 0;

  if (n_bytes <= sizeof n_header_bytes)
    return refuse_damage (error);
  memcpy (&n_header_bytes, bytes, sizeof n_header_bytes);
  bytes += sizeof n_header_bytes;
  n_bytes -= sizeof n_header_bytes;
  if (n_header_bytes > n_bytes || bytes[0] != '{')
    return refuse_damage (error);

  g_autoptr (JsonNode) root = plt_json_parse (bytes, n_header_bytes);
  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    return refuse_damage (error);
  return read_entries (file, json_node_get_object (root), bytes + n_header_bytes,
                       n_bytes - n_header_bytes, error);
}

PltSafetensors *
plt_safetensors_parse (GBytes *contents, GError **error)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_new ();

  return read_contents (file, g_bytes_get_data (contents, NULL), g_bytes_get_size (contents), error)
             ? g_steal_pointer (&file)
             : NULL;
}

const char *
plt_safetensors_text (const PltSafetensors *file, const char *key)
{
  return text_of (json_object_get_member (file->texts, key));
}

const PltTensor *
plt_safetensors_find (const PltSafetensors *file, const char *name)
{
  for (size_t i = 0; i < file->tensors->len; i++)
    if (g_str_equal (g_array_index (file->tensors, PltTensor, i).name, name))
      return &g_array_index (file->tensors, PltTensor, i);
  return NULL;
}

static char *
describe_shape (PltTensorShape shape)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < shape.n_dimensions; i++)
    g_string_append_printf (text, i > 0 ? " × %zu" : "%zu", shape.sizes[i]);
  return g_string_free (text, false);
}

const double *
plt_safetensors_require (const PltSafetensors *file, const char *name, PltTensorShape shape,
                         GError **error)
{
  const PltTensor *tensor = plt_safetensors_find (file, name);

  if (tensor != NULL && tensor->shape.n_dimensions == shape.n_dimensions
      && memcmp (tensor->shape.sizes, shape.sizes, shape.n_dimensions * sizeof (size_t)) == 0)
    return tensor->values;

  g_autofree char *wanted = describe_shape (shape);
  plt_refuse_input (error, _ ("it has no array “%s” of %s values. Save it again with that array."),
                    name, wanted);
  return NULL;
}
