/* An autoencoder as a safetensors file. The layers follow from the design in its metadata. */
#include "io/bytes/reading.h"
#include "mtrnn/camera/autoencoder.h"
#include "mtrnn/network/choices.h"
#include "mtrnn/network/metadata.h"

#include <glib/gi18n.h>
#include <math.h>

#define FORMAT "plateau-autoencoder-1"

/* A layer's filters or its biases. */
typedef struct
{
  char name[48];
  PltTensorShape shape;
  size_t offset, n_values; /* Among the parameters. */
} Array;

/* Returns: how many of @arrays there are. Only layers with weights are numbered. */
static size_t
list_arrays (const PltLayerStack *stack, Array arrays[2 * PLT_MAX_LAYERS])
{
  size_t n = 0, numbers[] = { [PLT_ENCODER] = 0, [PLT_DECODER] = 0 };

  for (size_t i = 0; i < stack->n_layers; i++)
    {
      const PltLayer *layer = &stack->layers[i];
      const PltAutoencoderHalf half = i < stack->n_encoder_layers ? PLT_ENCODER : PLT_DECODER;
      const char *prefix = half == PLT_ENCODER ? "encoder" : "decoder";
      const PltImageShape patch = plt_layer_patch (layer);
      const size_t offset = plt_layer_stack_offset (stack, i),
                   n_weights = plt_layer_n_weights (layer);
      const size_t n_biases = (size_t) layer->output.channels;

      if (plt_layer_is_pool (layer))
        continue;
      arrays[n] = (Array){ "",
                           PLT_TENSOR_SHAPE (plt_layer_map (layer).channels, patch.height,
                                             patch.width, patch.channels),
                           offset, n_weights };
      g_snprintf (arrays[n++].name, sizeof arrays->name, "%s.%zu.weight", prefix, numbers[half]);
      arrays[n] = (Array){ "", PLT_TENSOR_SHAPE (n_biases), offset + n_weights, n_biases };
      g_snprintf (arrays[n++].name, sizeof arrays->name, "%s.%zu.bias", prefix, numbers[half]++);
    }
  return n;
}

static void
set_design (PltSafetensors *file, const PltAutoencoderDesign *design)
{
  plt_metadata_set_number (file, "height", design->frame.height);
  plt_metadata_set_number (file, "width", design->frame.width);
  plt_metadata_set_number (file, "channels", design->frame.channels);
  plt_metadata_set_number (file, "code_size", design->code_size);
  plt_metadata_set_number (file, "filters", design->n_filters);
  plt_safetensors_set_text (file, "pooling", plt_pooling_choices[design->pooling].key);
  plt_safetensors_set_text (file, "activation",
                            plt_activation_choices[design->nonlinearity.activation].key);
  plt_metadata_set_number (file, "alpha", design->nonlinearity.alpha);
  plt_metadata_set_number (file, "beta", design->nonlinearity.beta);
}

GBytes *
plt_autoencoder_to_bytes (const PltAutoencoder *autoencoder, PltPrecision precision)
{
  const PltTensorType type = precision == PLT_FLOAT32 ? PLT_TENSOR_F32 : PLT_TENSOR_F64;
  g_autoptr (PltSafetensors) file = plt_safetensors_new ();
  Array arrays[2 * PLT_MAX_LAYERS];

  plt_safetensors_set_text (file, "format", FORMAT);
  set_design (file, &autoencoder->design);
  plt_metadata_set_number (file, "iterations", (double) autoencoder->iteration);
  plt_safetensors_set_text (file, "frames_sha256", autoencoder->frames_checksum);
  for (size_t i = 0, n = list_arrays (&autoencoder->stack, arrays); i < n; i++)
    plt_safetensors_add (file, arrays[i].name, type, arrays[i].shape,
                         autoencoder->parameters + arrays[i].offset);
  if (autoencoder->moments != NULL)
    plt_safetensors_add (file, "moments", type, PLT_TENSOR_SHAPE (2, autoencoder->n_parameters),
                         autoencoder->moments);
  return plt_safetensors_to_bytes (file);
}

static int32_t
get_size (PltMetadata *metadata, const char *key, size_t max)
{
  const size_t size = plt_metadata_count (metadata, key, 1);

  plt_metadata_demand (metadata, key, size <= max);
  return (int32_t) size;
}

static PltAutoencoderDesign
get_design (PltMetadata *metadata)
{
  PltAutoencoderDesign design;

  design.frame.height = get_size (metadata, "height", PLT_MAX_FRAME_SIDE);
  design.frame.width = get_size (metadata, "width", PLT_MAX_FRAME_SIDE);
  design.frame.channels = get_size (metadata, "channels", 3);
  plt_metadata_demand (metadata, "channels", design.frame.channels != 2);
  design.code_size = get_size (metadata, "code_size", PLT_MAX_CODE_SIZE);
  design.n_filters = get_size (metadata, "filters", PLT_MAX_FILTERS);
  design.pooling = plt_metadata_choice (metadata, "pooling", plt_pooling_choices);
  design.nonlinearity.activation =
      plt_metadata_choice (metadata, "activation", plt_activation_choices);
  design.nonlinearity.alpha = plt_metadata_number (metadata, "alpha");
  design.nonlinearity.beta = plt_metadata_number (metadata, "beta");
  return design;
}

static bool
get_arrays (PltMetadata *metadata, PltAutoencoder *autoencoder, GError **error)
{
  const size_t n_parameters = autoencoder->n_parameters;
  const double *moments =
      plt_safetensors_require (metadata->file, "moments", PLT_TENSOR_SHAPE (2, n_parameters), NULL);
  Array arrays[2 * PLT_MAX_LAYERS];

  for (size_t i = 0, n = list_arrays (&autoencoder->stack, arrays); i < n; i++)
    {
      const double *values =
          plt_safetensors_require (metadata->file, arrays[i].name, arrays[i].shape, error);

      if (values == NULL)
        return false;
      for (size_t k = 0; k < arrays[i].n_values; k++)
        plt_metadata_demand (metadata, arrays[i].name, isfinite (values[k]));
      memcpy (autoencoder->parameters + arrays[i].offset, values,
              arrays[i].n_values * sizeof (double));
    }
  autoencoder->moments = g_memdup2 (moments, 2 * n_parameters * sizeof (double));
  return plt_metadata_check (metadata, error);
}

PltAutoencoder *
plt_autoencoder_from_bytes (GBytes *contents, GError **error)
{
  g_autoptr (PltSafetensors) file = plt_safetensors_parse (contents, error);
  PltMetadata metadata = { file, NULL };

  if (file == NULL)
    return NULL;
  plt_metadata_demand (&metadata, "format",
                       g_strcmp0 (plt_safetensors_text (file, "format"), FORMAT) == 0);

  const PltAutoencoderDesign design = get_design (&metadata);
  g_autoptr (PltAutoencoder) autoencoder =
      plt_metadata_check (&metadata, error) ? plt_autoencoder_new (&design, error) : NULL;
  if (autoencoder == NULL)
    return NULL;
  autoencoder->iteration = (int64_t) plt_metadata_count (&metadata, "iterations", 0);
  autoencoder->frames_checksum = g_strdup (plt_safetensors_text (file, "frames_sha256"));
  return get_arrays (&metadata, autoencoder, error) ? g_steal_pointer (&autoencoder) : NULL;
}
