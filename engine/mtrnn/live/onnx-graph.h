/* Builds an ONNX model of opset 13 in float32, as the protocol buffer that onnx.proto defines.
 * A value is known by its name, which lasts as long as the graph. */
#pragma once

#include "io/bytes/save.h"
#include "shared/learning/settings.h"

typedef struct PltOnnx PltOnnx;

/* A shape, or any other list of whole numbers. */
typedef struct
{
  size_t n;
  int64_t values[4];
} PltOnnxInts;

#define PLT_INTS(...)                                                                              \
  ((PltOnnxInts){ sizeof ((int64_t[]){ __VA_ARGS__ }) / sizeof (int64_t), { __VA_ARGS__ } })

PltOnnx *plt_onnx_new (void);
void plt_onnx_free (PltOnnx *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltOnnx, plt_onnx_free)

/* Each has a first axis, the batch, before those of @shape. */
const char *plt_onnx_input (PltOnnx *graph, const char *name, PltOnnxInts shape);
void plt_onnx_output (PltOnnx *graph, const char *name, const char *value, PltOnnxInts shape);

/* Constants. */
const char *plt_onnx_tensor (PltOnnx *graph, const double *values, PltOnnxInts shape);
const char *plt_onnx_scalar (PltOnnx *graph, double value);
const char *plt_onnx_indices (PltOnnx *graph, PltOnnxInts indices);

/* Each gives an attribute to the next node, so find that node's inputs first. */
void plt_onnx_set_int (PltOnnx *graph, const char *name, int64_t value);
void plt_onnx_set_ints (PltOnnx *graph, const char *name, PltOnnxInts values);

/* Returns: the one output of a new node. */
const char *plt_onnx_node (PltOnnx *graph, const char *op, const char *const *inputs);
#define PLT_NODE(graph, op, ...)                                                                   \
  plt_onnx_node (graph, op, (const char *const[]){ __VA_ARGS__, NULL })

/* Of values of [batch, n]: columns @first to @end - 1, and the columns of both. @left may be NULL.
 */
const char *plt_onnx_columns (PltOnnx *graph, const char *value, size_t first, size_t end);
const char *plt_onnx_join (PltOnnx *graph, const char *left, const char *right);

/* In @shape, 0 keeps an axis as it is. */
const char *plt_onnx_reshape (PltOnnx *graph, const char *value, PltOnnxInts shape);
const char *plt_onnx_activate (PltOnnx *graph, PltNonlinearity f, const char *value);

/* Returns: 1 where @value is finite, and 0 elsewhere. */
const char *plt_onnx_finite_mask (PltOnnx *graph, const char *value);

/* Returns: @if_set where @mask, which is 0 or 1, is 1; and @if_clear elsewhere. */
const char *plt_onnx_choose (PltOnnx *graph, const char *mask, const char *if_set,
                             const char *if_clear);

void plt_onnx_set_metadata (PltOnnx *graph, const char *key, const char *value);
void plt_onnx_write (const PltOnnx *graph, PltDraft *draft);
