#include "io/matrix/reader.h"

#include "io/bytes/parts.h"

#include <glib/gi18n.h>

PltShare
plt_array_own_rows (const PltArrayLoad *load, size_t n_all_rows)
{
  const PltTeam *processes = load->wish.processes;

  return plt_team_share (n_all_rows >= (size_t) plt_team_size (processes) ? processes : NULL,
                         n_all_rows);
}

const char *
plt_choose_layer (const PltArrayLoad *load, const char *const *layers, const char *usual,
                  GError **error)
{
  const char *wanted = load->layer ?: usual;
  g_autofree char *list = g_strjoinv (", ", (GStrv) layers);

  plt_note_parts ("layer", layers, g_strv_length ((GStrv) layers), wanted);
  if (layers[0] == NULL)
    plt_refuse_input (error, _ ("there is no matrix in it. Check that this is the right file."));
  else if (wanted != NULL && g_strv_contains (layers, wanted))
    return wanted;
  else if (load->layer != NULL)
    plt_refuse_input (error, _ ("it has no matrix called “%s”. Give ⟦--layer⟧ one of these: %s."),
                      load->layer, list);
  else if (layers[1] != NULL)
    plt_refuse_input (error, _ ("it holds several matrices. Give ⟦--layer⟧ one of these: %s."),
                      list);
  else
    return layers[0];
  return NULL;
}

GStrv
plt_read_hdf5_labels (PltHdf5 *file, const char *name, size_t n_labels, GError **error)
{
  g_auto (GStrv) labels = plt_hdf5_read_texts (file, name, NULL, error);

  if (labels == NULL || g_strv_length (labels) == n_labels)
    return g_steal_pointer (&labels);
  plt_refuse_input (error, _ ("“%s” has %u labels, but the matrix needs %zu. Save the file again."),
                    name, g_strv_length (labels), n_labels);
  return NULL;
}
