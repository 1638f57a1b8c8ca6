#include "io/containers/hdf5.h"

#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/containers/hdf5-lzf.h"
#include "io/containers/hdf5-private.h"

#include <glib/gi18n.h>

#define SLAB_VALUES ((size_t) 1 << 23) /* Read between two looks at the cancellable. */

struct PltHdf5
{
  hid_t id;
  GCancellable *cancellable;
};

/* An open group, dataset or attribute. */
typedef struct
{
  Handle id, type, space;
  bool is_attribute;
  PltHdf5Item item;
} Node;

GRecMutexLocker *
plt_hdf5_enter_library (void)
{
  static GRecMutex mutex;
  GRecMutexLocker *locker = g_rec_mutex_locker_new (&mutex);

  /* Others keep this setting for each thread. Left on, it prints a stack for every failed look. */
  H5Eset_auto2 (H5E_DEFAULT, NULL, NULL);
  return locker;
}

static hid_t
open_file (const char *path, GBytes *image)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) access = H5Pcreate (H5P_FILE_ACCESS);

  plt_hdf5_register_lzf ();
  H5Pset_file_locking (access, false, true);
  if (image == NULL)
    return H5Fopen (path, H5F_ACC_RDONLY, access);

  /* An image needs a name that no file has. */
  g_autofree char *name = g_uuid_string_random ();

  H5Pset_fapl_core (access, 1, false);
  H5Pset_file_image (access, (void *) g_bytes_get_data (image, NULL), g_bytes_get_size (image));
  return H5Fopen (name, H5F_ACC_RDONLY, access);
}

PltHdf5 *
plt_hdf5_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) image = NULL;
  hid_t id = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? open_file (path, NULL) : H5I_INVALID_HID;

  /* It may be compressed; and if it cannot be read at all, this says why. */
  if (id < 0 && (image = plt_file_load (path, cancellable, error)) == NULL)
    return NULL;
  if (id < 0 && (id = open_file (path, image)) < 0)
    {
      plt_refuse_input (error,
                        _ ("this is not an HDF5 file, or it is damaged or cut short. Copy or "
                           "save it again."));
      return NULL;
    }

  PltHdf5 *file = g_new0 (PltHdf5, 1);

  plt_note_file_read (path);
  file->id = id;
  g_set_object (&file->cancellable, cancellable);
  return file;
}

static herr_t
find_version_error (unsigned depth, const H5E_error2_t *entry, void *is_found)
{
  *(bool *) is_found |= entry->desc != NULL && strstr (entry->desc, "version number") != NULL;
  return 0;
}

/* Of the call that has just failed. */
static bool
has_failed_on_version (void)
{
  bool is_found = false;

  H5Ewalk2 (H5E_DEFAULT, H5E_WALK_DOWNWARD, find_version_error, &is_found);
  return is_found;
}

/* Returns: 1, which ends the visit, for an object that is too new. */
static herr_t
try_object (hid_t group, const char *name, const H5L_info_t *link, void *unused)
{
  if (link->type != H5L_TYPE_HARD)
    return 0;

  g_auto (Handle) object = H5Oopen (group, name, H5P_DEFAULT);
  return object < 0 && has_failed_on_version ();
}

bool
plt_hdf5_is_too_new (const char *path)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) access = H5Pcreate (H5P_FILE_ACCESS);

  H5Pset_file_locking (access, false, true);

  g_auto (Handle) file = H5Fopen (path, H5F_ACC_RDONLY, access);
  if (file < 0)
    return has_failed_on_version ();
  return H5Lvisit (file, H5_INDEX_NAME, H5_ITER_NATIVE, try_object, NULL) > 0;
}

void
plt_hdf5_close (PltHdf5 *file)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();

  H5Fclose (file->id);
  g_clear_object (&file->cancellable);
  g_free (file);
}

static void
node_clear (Node *node)
{
  const hid_t handles[] = { node->space, node->type, node->id };

  for (size_t i = 0; i < G_N_ELEMENTS (handles); i++)
    if (handles[i] > 0)
      H5Idec_ref (handles[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Node, node_clear)

static PltHdf5Item
describe (hid_t type, hid_t space)
{
  const H5T_class_t class = H5Tget_class (type);
  hsize_t shape[H5S_MAX_RANK];
  const int n_dimensions = H5Sget_simple_extent_dims (space, shape, NULL);
  PltHdf5Item item = { .type = PLT_HDF5_OTHER, .n_values = 1 };

  if (n_dimensions < 0 || H5Sget_simple_extent_type (space) == H5S_NULL)
    return (PltHdf5Item){ .type = PLT_HDF5_OTHER };
  for (; item.n_dimensions < (size_t) n_dimensions; item.n_dimensions++)
    {
      item.shape[item.n_dimensions] = shape[item.n_dimensions];
      if (!g_size_checked_mul (&item.n_values, item.n_values, shape[item.n_dimensions]))
        return (PltHdf5Item){ .type = PLT_HDF5_OTHER };
    }

  if (class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM)
    item.type = PLT_HDF5_NUMBERS;
  else if (class == H5T_STRING)
    item.type = PLT_HDF5_TEXTS;
  item.is_whole = class == H5T_INTEGER;
  item.fits_floats = H5Tget_size (type) <= (class == H5T_FLOAT ? sizeof (float) : sizeof (int16_t));
  return item;
}

/* An external link leads to another file. One that was unpacked in memory has a made-up name. */
static void
note_file_of (hid_t object)
{
  char path[PATH_MAX];

  if (H5Fget_name (object, path, sizeof path) > 0 && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    plt_note_file_read (path);
}

static Node
open_node (const PltHdf5 *file, const char *name, const char *attribute)
{
  Node node = { .is_attribute = attribute != NULL };

  node.id = node.is_attribute
                ? H5Aopen_by_name (file->id, name, attribute, H5P_DEFAULT, H5P_DEFAULT)
                : H5Oopen (file->id, name, H5P_DEFAULT);
  if (node.id >= 0)
    note_file_of (node.id);
  if (node.id >= 0 && H5Iget_type (node.id) == H5I_GROUP)
    node.item.type = PLT_HDF5_GROUP;
  else if (node.id >= 0)
    {
      node.type = node.is_attribute ? H5Aget_type (node.id) : H5Dget_type (node.id);
      node.space = node.is_attribute ? H5Aget_space (node.id) : H5Dget_space (node.id);
      node.item = describe (node.type, node.space);
    }
  return node;
}

PltHdf5Item
plt_hdf5_inspect (PltHdf5 *file, const char *name, const char *attribute)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, attribute);

  return node.item;
}

static herr_t
add_name (hid_t group, const char *name, const H5L_info_t *link, void *names)
{
  if (g_utf8_validate (name, -1, NULL))
    g_strv_builder_add (names, name);
  return 0;
}

GStrv
plt_hdf5_list (PltHdf5 *file, const char *name)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (H5Literate_by_name (file->id, name, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, add_name, names,
                          H5P_DEFAULT)
      < 0)
    H5Literate_by_name (file->id, name, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, names,
                        H5P_DEFAULT);
  return g_strv_builder_end (names);
}

size_t
plt_hdf5_address (PltHdf5 *file, const char *name)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  hobj_ref_t address = 0;

  return H5Rcreate (&address, file->id, name, H5R_OBJECT, H5I_INVALID_HID) >= 0 ? address : 0;
}

void
plt_hdf5_find_scales (PltHdf5 *file, const char *name, size_t addresses[PLT_HDF5_MAX_DIMENSIONS])
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, "DIMENSION_LIST");
  g_auto (Handle) type = H5Tvlen_create (H5T_STD_REF_OBJ);
  hvl_t lists[PLT_HDF5_MAX_DIMENSIONS] = { 0 };
  const bool is_read = node.item.n_values > 0 && node.item.n_values <= PLT_HDF5_MAX_DIMENSIONS
                       && H5Aread (node.id, type, lists) >= 0;

  for (size_t axis = 0; axis < PLT_HDF5_MAX_DIMENSIONS; axis++)
    {
      addresses[axis] = is_read && lists[axis].len > 0 ? *(hobj_ref_t *) lists[axis].p : 0;
      if (is_read)
        H5free_memory (lists[axis].p);
    }
}

/* The library's own look-up of a reference's name searches the whole file each time. */
GStrv
plt_hdf5_follow_references (PltHdf5 *file, const char *name, const char *group)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, NULL);
  g_auto (GStrv) members = plt_hdf5_list (file, group);
  const size_t n_members = g_strv_length (members), n = node.item.n_values;
  g_autofree hobj_ref_t *references = g_new0 (hobj_ref_t, n_members + MIN (n, n_members) + 1);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);

  if (node.item.type != PLT_HDF5_OTHER || n == 0 || n > n_members
      || H5Dread (node.id, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, references + n_members)
             < 0)
    return NULL;
  for (size_t i = 0; i < n_members; i++)
    {
      char *path = g_strjoin ("/", group, members[i], NULL);

      references[i] = plt_hdf5_address (file, path);
      g_hash_table_insert (paths, &references[i], path);
    }

  g_auto (GStrv) found = g_new0 (char *, n + 1);
  for (size_t i = 0; i < n; i++)
    if ((found[i] = g_strdup (g_hash_table_lookup (paths, &references[n_members + i]))) == NULL)
      return NULL;
  return g_steal_pointer (&found);
}

static bool
require_type (const Node *node, PltHdf5Type type, const char *name, const char *attribute,
              GError **error)
{
  g_autofree char *place = g_strjoin (" ", name, attribute, NULL);

  if (node->item.type == type)
    return true;
  if (node->item.type == PLT_HDF5_ABSENT)
    return plt_refuse_input (error, _ ("it lacks “%s”. Save the file again."), place);
  return plt_refuse_input (error,
                           type == PLT_HDF5_NUMBERS
                               ? _ ("“%s” should hold numbers, but does not. Save the file again.")
                               : _ ("“%s” should hold text, but does not. Save the file again."),
                           place);
}

bool
plt_hdf5_require_numbers (PltHdf5 *file, const char *name, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, NULL);

  return require_type (&node, PLT_HDF5_NUMBERS, name, NULL, error);
}

static bool
refuse_unreadable (const char *name, GError **error)
{
  return plt_refuse_input (
      error,
      _ ("“%s” is damaged, or compressed in a way that needs a plugin, such as "
         "Blosc. Save the file again, with gzip compression or none."),
      name);
}

static bool
read_whole (const Node *node, hid_t type, void *values, const char *name, GError **error)
{
  return (node->is_attribute ? H5Aread (node->id, type, values)
                             : H5Dread (node->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values))
             >= 0
         || refuse_unreadable (name, error);
}

/* In whole chunks, if one of them is not far too large. */
static size_t
slab_length (const Node *node, size_t axis, size_t n_values)
{
  g_auto (Handle) creation = H5Dget_create_plist (node->id);
  const size_t length = MAX (n_values / (node->item.n_values / node->item.shape[axis]), 1);
  hsize_t chunk[H5S_MAX_RANK] = { 0 };

  H5Pget_chunk (creation, H5S_MAX_RANK, chunk);
  if (chunk[axis] == 0 || chunk[axis] / 2 > length)
    return length;
  return MAX (length / chunk[axis], 1) * chunk[axis];
}

static bool
read_slab (const PltHdf5 *file, const Node *node, size_t axis, size_t first, size_t length,
           hid_t type, void *values, const char *name, GError **error)
{
  hsize_t start[H5S_MAX_RANK] = { 0 }, count[H5S_MAX_RANK];

  H5Sget_simple_extent_dims (node->space, count, NULL);
  start[axis] = first;
  count[axis] = length;

  g_auto (Handle) slab = H5Screate_simple ((int) node->item.n_dimensions, count, NULL);
  if (g_cancellable_set_error_if_cancelled (file->cancellable, error))
    return false;
  return (H5Sselect_hyperslab (node->space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0
          && H5Dread (node->id, type, slab, node->space, H5P_DEFAULT, values) >= 0)
         || refuse_unreadable (name, error);
}

static bool
read_slabs (const PltHdf5 *file, const Node *node, double *values, const char *name, GError **error)
{
  const size_t n_rows = node->item.shape[0], row_values = node->item.n_values / n_rows;
  const size_t length = slab_length (node, 0, SLAB_VALUES);
  bool ok = true;

  for (size_t first = 0; ok && first < n_rows; first += length)
    ok = read_slab (file, node, 0, first, MIN (length, n_rows - first), H5T_NATIVE_DOUBLE,
                    values + first * row_values, name, error);
  return ok;
}

size_t
plt_hdf5_slab_length (PltHdf5 *file, const char *name, size_t axis, size_t n_values)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, NULL);

  return node.item.n_values > 0 ? slab_length (&node, axis, n_values) : 1;
}

bool
plt_hdf5_read_slab (PltHdf5 *file, const char *name, size_t axis, size_t first, size_t length,
                    double *values, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, NULL);

  return require_type (&node, PLT_HDF5_NUMBERS, name, NULL, error)
         && read_slab (file, &node, axis, first, length, H5T_NATIVE_DOUBLE, values, name, error);
}

/* The library clips an index that is too large, and a negative one is large without its sign. */
bool
plt_hdf5_read_lines (PltHdf5 *file, const char *name, size_t first, size_t length,
                     PltNumberType type, void *values, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, NULL);
  const hid_t types[] = { [PLT_AS_DOUBLES] = H5T_NATIVE_DOUBLE,
                          [PLT_AS_FLOATS] = H5T_NATIVE_FLOAT,
                          [PLT_AS_INDICES] = H5T_NATIVE_INT32 };

  return require_type (&node, PLT_HDF5_NUMBERS, name, NULL, error)
         && read_slab (file, &node, 0, first, length, types[type], values, name, error);
}

double *
plt_hdf5_read_numbers (PltHdf5 *file, const char *name, const char *attribute, size_t *n_values,
                       GError **error)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, attribute);

  if (!require_type (&node, PLT_HDF5_NUMBERS, name, attribute, error))
    return NULL;

  const size_t n = node.item.n_values;
  g_autofree double *values = plt_input_realloc (NULL, MAX (n, 1), sizeof (double), error);

  if (values == NULL
      || !(node.is_attribute || n <= SLAB_VALUES
               ? read_whole (&node, H5T_NATIVE_DOUBLE, values, name, error)
               : read_slabs (file, &node, values, name, error)))
    return NULL;
  if (n_values != NULL)
    *n_values = n;
  return g_steal_pointer (&values);
}

GStrv
plt_hdf5_read_texts (PltHdf5 *file, const char *name, const char *attribute, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Node) node = open_node (file, name, attribute);

  if (!require_type (&node, PLT_HDF5_TEXTS, name, attribute, error))
    return NULL;

  /* Strings of varying length arrive as pointers, and the others side by side. */
  const bool is_varying = H5Tis_variable_str (node.type) > 0;
  const size_t n = node.item.n_values;
  const size_t width = is_varying ? sizeof (char *) : H5Tget_size (node.type);
  g_autofree void *items = plt_input_realloc (NULL, MAX (n, 1), MAX (width, 1), error);

  if (items == NULL || !read_whole (&node, node.type, items, name, error))
    return NULL;

  GStrv texts = g_new0 (char *, n + 1);

  for (size_t i = 0; i < n; i++)
    {
      const char *text = is_varying ? ((char **) items)[i] ?: "" : (char *) items + i * width;

      texts[i] = g_utf8_make_valid (text, is_varying ? -1 : (gssize) strnlen (text, width));
      if (is_varying)
        H5free_memory (((char **) items)[i]);
    }
  return texts;
}

char *
plt_hdf5_find_text (PltHdf5 *file, const char *name, const char *attribute)
{
  g_auto (GStrv) texts = plt_hdf5_read_texts (file, name, attribute, NULL);

  return texts != NULL ? g_strdup (texts[0]) : NULL;
}
