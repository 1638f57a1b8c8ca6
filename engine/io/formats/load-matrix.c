/* Reads a matrix with the reader of its format. */
#include "io/containers/chosen-array.h"
#include "io/formats/load.h"
#include "io/matrix/reader.h"

#include <glib/gi18n.h>

static PltArray *
read_matrix (const PltArrayLoad *load, GError **error)
{
  g_autoptr (PltHdf5) hdf5 = NULL;
  const PltFormat *format = plt_format_find (load->path, PLT_YIELDS_MATRIX, load->reading, &hdf5);

  if (format->read_matrix != NULL)
    return format->read_matrix (load, error);
  if (format->read_hdf5_matrix == NULL)
    {
      plt_refuse_input (error, _ ("this is not a matrix file. Check that it is the right one."));
      return NULL;
    }
  if (hdf5 == NULL)
    hdf5 = plt_hdf5_open (load->path, load->reading->cancellable, error);
  return hdf5 != NULL ? format->read_hdf5_matrix (load, hdf5, error) : NULL;
}

PltArray *
plt_array_load (const char *path, const PltReading *reading, PltArrayWish wish, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  const char *layer = PLT_OPTIONS (PltArrayChoice, reading->params).name
                          ?: PLT_OPTIONS (PltArrayOptions, reading->params).layer;
  PltArray *array = read_matrix (&(PltArrayLoad){ path, name, layer, reading, wish }, error);

  if (array == NULL)
    g_prefix_error (error, "%s: ", name);
  return array;
}
