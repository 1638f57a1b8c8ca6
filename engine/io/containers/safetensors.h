/* The safetensors format: named arrays of floats and a map of strings, behind a JSON header. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PLT_TENSOR_MAX_DIMENSIONS 4

typedef struct
{
  size_t n_dimensions, sizes[PLT_TENSOR_MAX_DIMENSIONS];
} PltTensorShape;

/* PLT_TENSOR_SHAPE (n_rows, n_columns) */
#define PLT_TENSOR_SHAPE(...)                                                                      \
  ((PltTensorShape){ sizeof ((size_t[]){ __VA_ARGS__ }) / sizeof (size_t), { __VA_ARGS__ } })

typedef enum
{
  PLT_TENSOR_F32,
  PLT_TENSOR_F64,
} PltTensorType;

typedef struct
{
  char *name;
  PltTensorType type; /* In the file. */
  PltTensorShape shape;
  size_t n_values;
  const double *values; /* The last index runs fastest. */
} PltTensor;

typedef struct PltSafetensors PltSafetensors;

PltSafetensors *plt_safetensors_new (void);
void plt_safetensors_free (PltSafetensors *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSafetensors, plt_safetensors_free)

/* @values is not copied, and must last as long as @file. */
void plt_safetensors_add (PltSafetensors *file, const char *name, PltTensorType type,
                          PltTensorShape shape, const double *values);
void plt_safetensors_set_text (PltSafetensors *file, const char *key, const char *text);
GBytes *plt_safetensors_to_bytes (const PltSafetensors *file);

/* Returns: (transfer full): the contents, or NULL. No error here names the file. */
PltSafetensors *plt_safetensors_parse (GBytes *contents, GError **error);

/* These give NULL for what is absent. */
const char *plt_safetensors_text (const PltSafetensors *file, const char *key);
const PltTensor *plt_safetensors_find (const PltSafetensors *file, const char *name);

/* Returns: (transfer none): the values, or NULL if they are absent or have another shape. */
const double *plt_safetensors_require (const PltSafetensors *file, const char *name,
                                       PltTensorShape shape, GError **error);
