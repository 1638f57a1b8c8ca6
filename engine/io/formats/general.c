/* The formats of general containers, whose readers lie in several folders. */
#include "io/chains/formats/numpy.h"
#include "io/chains/formats/plain.h"
#include "io/containers/array-file.h"
#include "io/matrix/reader.h"
#include "io/sequences/reader.h"

#include <glib/gi18n.h>

const PltFormat plt_npy_format = {
  .name = N_ ("NumPy array"),
  .yields = PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES,
  .is_general = true,
  .options = { "draw-axis", "chain-axis" },
  .start = "^" PLT_NPY_MAGIC,
  .extensions = "npy",
  .read_matrix = plt_array_read_matrix,
  .read_chains = plt_npy_read_chains,
  .read_sequences = plt_sequence_array_read,
};

const PltFormat plt_npz_format = {
  .name = N_ ("NumPy archive"),
  .yields = PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES,
  .is_general = true,
  .options = { "array", "draw-axis", "chain-axis" },
  .start = PLT_NPZ_START,
  .extensions = "npz",
  .read_matrix = plt_array_read_matrix,
  .read_chains = plt_npy_read_chains,
  .read_sequences = plt_sequence_array_read,
};

const PltFormat plt_mat_format = {
  .name = N_ ("MATLAB file"),
  .yields = PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES,
  .is_general = true,
  .options = { "array", "draw-axis", "chain-axis" },
  .start = PLT_MAT_START,
  .read_matrix = plt_array_read_matrix,
  .read_chains = plt_npy_read_chains,
  .read_sequences = plt_sequence_array_read,
};

const PltFormat plt_table_format = {
  .name = N_ ("CSV"),
  .yields = PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES,
  .is_general = true,
  .is_table = true,
  .options = { "sequence-column", "keep-time" },
  .read_chains = plt_table_read_chains,
  .read_sequences = plt_sequence_table_read,
};

static bool
names_safetensors (const char *path, const PltReading *reading)
{
  return g_str_has_suffix (path, ".safetensors");
}

const PltFormat plt_safetensors_format = {
  .name = N_ ("Safetensors"),
  .yields = PLT_YIELDS_NETWORK,
  .matches_file = names_safetensors,
};
