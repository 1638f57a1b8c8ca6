#include "mtrnn/live/onnx-graph.h"

#include <math.h>

#define IR_VERSION 7
#define OPSET 13

/* The numbers that onnx.proto gives to the fields of its messages, and to its types. */
/* clang-format off */
enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER = 2, MODEL_GRAPH = 7, MODEL_OPSET = 8, MODEL_METADATA = 14 };
enum { OPSET_VERSION = 2, ENTRY_KEY = 1, ENTRY_VALUE = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OP = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_F = 2, ATTRIBUTE_I = 3, ATTRIBUTE_INTS = 8, ATTRIBUTE_TYPE = 20 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE = 2, TENSOR_INT64 = 7, TENSOR_NAME = 8, TENSOR_RAW = 9 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_DIM = 1, DIM_VALUE = 1, DIM_PARAM = 2 };
enum { HOLDS_FLOAT = 1, HOLDS_INT = 2, HOLDS_INTS = 7 };
enum { ELEMENT_FLOAT = 1, ELEMENT_INT64 = 7 };
enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
/* clang-format on */

/* A message's fields may come in any order, so each is appended as it is made. */
struct PltOnnx
{
  GString *model, *graph, *node;
  GPtrArray *names;
};

static void
put_varint (GString *message, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

static void
put_key (GString *message, uint32_t field, uint32_t wire_type)
{
  put_varint (message, field << 3 | wire_type);
}

static void
put_int (GString *message, uint32_t field, int64_t value)
{
  put_key (message, field, WIRE_VARINT);
  put_varint (message, (uint64_t) value);
}

static void
put_ints (GString *message, uint32_t field, PltOnnxInts ints)
{
  for (size_t i = 0; i < ints.n; i++)
    put_int (message, field, ints.values[i]);
}

static void
put_length (GString *message, uint32_t field, size_t n_bytes)
{
  put_key (message, field, WIRE_BYTES);
  put_varint (message, n_bytes);
}

static void
put_text (GString *message, uint32_t field, const char *text)
{
  put_length (message, field, strlen (text));
  g_string_append (message, text);
}

/* Takes @inner. */
static void
put_message (GString *message, uint32_t field, GString *inner)
{
  put_length (message, field, inner->len);
  g_string_append_len (message, inner->str, (gssize) inner->len);
  g_string_free (inner, true);
}

static void
put_floats (GString *message, const double *values, size_t n)
{
  const size_t start = message->len;

  g_string_set_size (message, start + n * sizeof (float));
  for (size_t i = 0; i < n; i++)
    {
      const float single = (float) values[i];
      uint32_t bits = 0;

      memcpy (&bits, &single, sizeof bits);
      bits = GUINT32_TO_LE (bits);
      memcpy (message->str + start + i * sizeof bits, &bits, sizeof bits);
    }
}

PltOnnx *
plt_onnx_new (void)
{
  const PltOnnx graph = { g_string_new (NULL), g_string_new (NULL), g_string_new (NULL),
                          g_ptr_array_new_with_free_func (g_free) };
  GString *opset = g_string_new (NULL);

  put_int (graph.model, MODEL_IR_VERSION, IR_VERSION);
  put_text (graph.model, MODEL_PRODUCER, "Plateau");
  put_int (opset, OPSET_VERSION, OPSET);
  put_message (graph.model, MODEL_OPSET, opset);
  put_text (graph.graph, GRAPH_NAME, "step");
  return g_memdup2 (&graph, sizeof graph);
}

void
plt_onnx_free (PltOnnx *graph)
{
  g_string_free (graph->model, true);
  g_string_free (graph->graph, true);
  g_string_free (graph->node, true);
  g_ptr_array_unref (graph->names);
  g_free (graph);
}

static const char *
new_name (PltOnnx *graph, const char *stem)
{
  char *name = g_strdup_printf ("%s_%u", stem, graph->names->len);

  g_ptr_array_add (graph->names, name);
  return name;
}

static void
declare (PltOnnx *graph, uint32_t field, const char *name, PltOnnxInts shape)
{
  GString *dims = g_string_new (NULL), *tensor = g_string_new (NULL), *type = g_string_new (NULL);
  GString *value = g_string_new (NULL);

  for (size_t axis = 0; axis <= shape.n; axis++)
    {
      GString *dim = g_string_new (NULL);

      if (axis == 0)
        put_text (dim, DIM_PARAM, "batch");
      else
        put_int (dim, DIM_VALUE, shape.values[axis - 1]);
      put_message (dims, SHAPE_DIM, dim);
    }
  put_int (tensor, TYPE_ELEMENT, ELEMENT_FLOAT);
  put_message (tensor, TYPE_SHAPE, dims);
  put_message (type, TYPE_TENSOR, tensor);
  put_text (value, VALUE_NAME, name);
  put_message (value, VALUE_TYPE, type);
  put_message (graph->graph, field, value);
}

static const char *
add_node (PltOnnx *graph, const char *op, const char *const *inputs, const char *output)
{
  for (; *inputs != NULL; inputs++)
    put_text (graph->node, NODE_INPUT, *inputs);
  put_text (graph->node, NODE_OUTPUT, output);
  put_text (graph->node, NODE_OP, op);
  put_message (graph->graph, GRAPH_NODE, graph->node);
  graph->node = g_string_new (NULL);
  return output;
}

const char *
plt_onnx_node (PltOnnx *graph, const char *op, const char *const *inputs)
{
  return add_node (graph, op, inputs, new_name (graph, op));
}

const char *
plt_onnx_input (PltOnnx *graph, const char *name, PltOnnxInts shape)
{
  declare (graph, GRAPH_INPUT, name, shape);
  return name;
}

void
plt_onnx_output (PltOnnx *graph, const char *name, const char *value, PltOnnxInts shape)
{
  add_node (graph, "Identity", (const char *const[]){ value, NULL }, name);
  declare (graph, GRAPH_OUTPUT, name, shape);
}

/* Takes @tensor, which has its shape and its values. */
static const char *
add_constant (PltOnnx *graph, GString *tensor, int64_t type)
{
  const char *name = new_name (graph, "constant");

  put_int (tensor, TENSOR_TYPE, type);
  put_text (tensor, TENSOR_NAME, name);
  put_message (graph->graph, GRAPH_INITIALIZER, tensor);
  return name;
}

const char *
plt_onnx_tensor (PltOnnx *graph, const double *values, PltOnnxInts shape)
{
  GString *tensor = g_string_new (NULL);
  size_t n = 1;

  for (size_t axis = 0; axis < shape.n; axis++)
    n *= (size_t) shape.values[axis];
  put_ints (tensor, TENSOR_DIMS, shape);
  put_length (tensor, TENSOR_RAW, n * sizeof (float));
  put_floats (tensor, values, n);
  return add_constant (graph, tensor, ELEMENT_FLOAT);
}

const char *
plt_onnx_scalar (PltOnnx *graph, double value)
{
  return plt_onnx_tensor (graph, &value, (PltOnnxInts){ 0 });
}

const char *
plt_onnx_indices (PltOnnx *graph, PltOnnxInts indices)
{
  GString *tensor = g_string_new (NULL);

  put_int (tensor, TENSOR_DIMS, (int64_t) indices.n);
  put_ints (tensor, TENSOR_INT64, indices);
  return add_constant (graph, tensor, ELEMENT_INT64);
}

/* Takes @attribute, which has its value. */
static void
add_attribute (PltOnnx *graph, const char *name, int64_t type, GString *attribute)
{
  put_text (attribute, ATTRIBUTE_NAME, name);
  put_int (attribute, ATTRIBUTE_TYPE, type);
  put_message (graph->node, NODE_ATTRIBUTE, attribute);
}

void
plt_onnx_set_int (PltOnnx *graph, const char *name, int64_t value)
{
  GString *attribute = g_string_new (NULL);

  put_int (attribute, ATTRIBUTE_I, value);
  add_attribute (graph, name, HOLDS_INT, attribute);
}

void
plt_onnx_set_ints (PltOnnx *graph, const char *name, PltOnnxInts values)
{
  GString *attribute = g_string_new (NULL);

  put_ints (attribute, ATTRIBUTE_INTS, values);
  add_attribute (graph, name, HOLDS_INTS, attribute);
}

static void
set_float (PltOnnx *graph, const char *name, double value)
{
  GString *attribute = g_string_new (NULL);

  put_key (attribute, ATTRIBUTE_F, WIRE_FIXED32);
  put_floats (attribute, &value, 1);
  add_attribute (graph, name, HOLDS_FLOAT, attribute);
}

const char *
plt_onnx_columns (PltOnnx *graph, const char *value, size_t first, size_t end)
{
  const char *starts = plt_onnx_indices (graph, PLT_INTS (first));
  const char *ends = plt_onnx_indices (graph, PLT_INTS (end));

  return PLT_NODE (graph, "Slice", value, starts, ends, plt_onnx_indices (graph, PLT_INTS (1)));
}

const char *
plt_onnx_join (PltOnnx *graph, const char *left, const char *right)
{
  if (left == NULL)
    return right;
  plt_onnx_set_int (graph, "axis", 1);
  return PLT_NODE (graph, "Concat", left, right);
}

const char *
plt_onnx_reshape (PltOnnx *graph, const char *value, PltOnnxInts shape)
{
  return PLT_NODE (graph, "Reshape", value, plt_onnx_indices (graph, shape));
}

const char *
plt_onnx_activate (PltOnnx *graph, PltNonlinearity f, const char *value)
{
  static const char *const ops[PLT_N_ACTIVATIONS] = {
    [PLT_ACTIVATION_TANH] = "Tanh",
    [PLT_ACTIVATION_SIGMOID] = "Sigmoid",
    [PLT_ACTIVATION_RELU] = "Relu",
    [PLT_ACTIVATION_LEAKY_RELU] = "LeakyRelu",
    [PLT_ACTIVATION_ELU] = "Elu",
    [PLT_ACTIVATION_SWISH] = "Sigmoid",
    [PLT_ACTIVATION_HARD_SIGMOID] = "HardSigmoid",
    [PLT_ACTIVATION_HARD_SWISH] = "HardSigmoid",
  };
  const PltActivation kind = f.activation;
  const bool is_hard = kind == PLT_ACTIVATION_HARD_SIGMOID || kind == PLT_ACTIVATION_HARD_SWISH;
  const bool is_gate = kind == PLT_ACTIVATION_SWISH || kind == PLT_ACTIVATION_HARD_SWISH;

  if (is_hard || kind == PLT_ACTIVATION_LEAKY_RELU || kind == PLT_ACTIVATION_ELU)
    set_float (graph, "alpha", f.alpha);
  if (is_hard)
    set_float (graph, "beta", f.beta);

  const char *result = PLT_NODE (graph, ops[kind], value);
  return is_gate ? PLT_NODE (graph, "Mul", value, result) : result;
}

const char *
plt_onnx_finite_mask (PltOnnx *graph, const char *value)
{
  const char *size = PLT_NODE (graph, "Abs", value);
  const char *is_finite = PLT_NODE (graph, "Less", size, plt_onnx_scalar (graph, INFINITY));

  plt_onnx_set_int (graph, "to", ELEMENT_FLOAT);
  return PLT_NODE (graph, "Cast", is_finite);
}

const char *
plt_onnx_choose (PltOnnx *graph, const char *mask, const char *if_set, const char *if_clear)
{
  const char *is_set = PLT_NODE (graph, "Greater", mask, plt_onnx_scalar (graph, 0));

  return PLT_NODE (graph, "Where", is_set, if_set, if_clear);
}

void
plt_onnx_set_metadata (PltOnnx *graph, const char *key, const char *value)
{
  GString *entry = g_string_new (NULL);

  put_text (entry, ENTRY_KEY, key);
  put_text (entry, ENTRY_VALUE, value);
  put_message (graph->model, MODEL_METADATA, entry);
}

void
plt_onnx_write (const PltOnnx *graph, PltDraft *draft)
{
  g_autoptr (GString) head = g_string_new_len (graph->model->str, (gssize) graph->model->len);

  put_length (head, MODEL_GRAPH, graph->graph->len);
  plt_draft_write (draft, head->str, head->len);
  plt_draft_write (draft, graph->graph->str, graph->graph->len);
}
