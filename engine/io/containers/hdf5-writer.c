#include "io/containers/hdf5-writer.h"

#include "io/containers/hdf5-private.h"

#define GROWTH_BYTES ((size_t) 1 << 20)

struct PltHdf5Writer
{
  hid_t file;
  bool has_failed;
};

typedef struct
{
  const void *values;
  hid_t type, stored_type;
  int n_dimensions;
  hsize_t shape[2];
} Values;

PltHdf5Writer *
plt_hdf5_writer_new (void)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) access = H5Pcreate (H5P_FILE_ACCESS), creation = H5Pcreate (H5P_FILE_CREATE);
  g_autofree char *name = g_uuid_string_random (); /* An image needs one that no file has. */
  PltHdf5Writer *writer = g_new0 (PltHdf5Writer, 1);

  H5Pset_fapl_core (access, GROWTH_BYTES, false);
  H5Pset_obj_track_times (creation, false);
  writer->file = H5Fcreate (name, H5F_ACC_EXCL, creation, access);
  return writer;
}

void
plt_hdf5_write_group (PltHdf5Writer *writer, const char *name)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) creation = H5Pcreate (H5P_GROUP_CREATE);

  H5Pset_obj_track_times (creation, false);

  g_auto (Handle) group = H5Gcreate2 (writer->file, name, H5P_DEFAULT, creation, H5P_DEFAULT);
  writer->has_failed |= group < 0;
}

/* Call it inside the library's lock. */
static void
write_values (PltHdf5Writer *writer, const char *name, const char *attribute, Values values)
{
  g_auto (Handle) space = H5Screate_simple (values.n_dimensions, values.shape, NULL);
  g_auto (Handle) creation = H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_obj_track_times (creation, false);

  g_auto (Handle) made = attribute != NULL
                             ? H5Acreate_by_name (writer->file, name, attribute, values.stored_type,
                                                  space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                             : H5Dcreate2 (writer->file, name, values.stored_type, space,
                                           H5P_DEFAULT, creation, H5P_DEFAULT);
  writer->has_failed |= made < 0;
  if (H5Sget_simple_extent_npoints (space) > 0)
    writer->has_failed |= (attribute != NULL ? H5Awrite (made, values.type, values.values)
                                             : H5Dwrite (made, values.type, H5S_ALL, H5S_ALL,
                                                         H5P_DEFAULT, values.values))
                          < 0;
}

void
plt_hdf5_write_numbers (PltHdf5Writer *writer, const char *name, const double *values,
                        size_t n_rows, size_t n_columns)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();

  write_values (writer, name, NULL,
                (Values){ values, H5T_NATIVE_DOUBLE, H5T_IEEE_F64LE, n_columns > 0 ? 2 : 1,
                          .shape = { n_rows, n_columns } });
}

void
plt_hdf5_write_integers (PltHdf5Writer *writer, const char *name, const double *values, size_t n)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();

  write_values (writer, name, NULL, (Values){ values, H5T_NATIVE_DOUBLE, H5T_STD_I32LE, 1, { n } });
}

static void
write_strings (PltHdf5Writer *writer, const char *name, const char *attribute, Values values)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) type = H5Tcopy (H5T_C_S1);

  H5Tset_size (type, H5T_VARIABLE);
  H5Tset_cset (type, H5T_CSET_UTF8);
  values.type = values.stored_type = type;
  write_values (writer, name, attribute, values);
}

void
plt_hdf5_write_texts (PltHdf5Writer *writer, const char *name, const char *attribute,
                      const char *const *texts, size_t n)
{
  write_strings (writer, name, attribute, (Values){ texts, .n_dimensions = 1, .shape = { n } });
}

void
plt_hdf5_write_text (PltHdf5Writer *writer, const char *name, const char *attribute,
                     const char *text)
{
  write_strings (writer, name, attribute, (Values){ .values = &text });
}

void
plt_hdf5_write_truth (PltHdf5Writer *writer, const char *name, const char *attribute, bool truth)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) type = H5Tenum_create (H5T_NATIVE_INT8);

  H5Tenum_insert (type, "FALSE", &(int8_t){ 0 });
  H5Tenum_insert (type, "TRUE", &(int8_t){ 1 });
  write_values (writer, name, attribute, (Values){ &(int8_t){ truth }, type, .stored_type = type });
}

GBytes *
plt_hdf5_writer_finish (PltHdf5Writer *writer)
{
  g_autoptr (GRecMutexLocker) locker = plt_hdf5_enter_library ();
  g_auto (Handle) file = writer->file;
  const bool is_whole = !writer->has_failed && H5Fflush (file, H5F_SCOPE_LOCAL) >= 0;
  const ssize_t n_bytes = is_whole ? H5Fget_file_image (file, NULL, 0) : -1;
  g_autofree void *image = n_bytes > 0 ? g_try_malloc ((size_t) n_bytes) : NULL;

  g_free (writer);
  return image != NULL && H5Fget_file_image (file, image, (size_t) n_bytes) == n_bytes
             ? g_bytes_new_take (g_steal_pointer (&image), (size_t) n_bytes)
             : NULL;
}
