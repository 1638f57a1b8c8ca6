#include "io/arrow/file.h"

#include "device/modules.h"
#include "io/bytes/bounds.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define MODULE_FILE "plateau-arrow.so"

typedef enum
{
  OTHER,
  PARQUET,
  ENCRYPTED_PARQUET,
  FEATHER,
  FIRST_FEATHER,
} Kind;

/* A table of text may start with a column called PAR1, but has no control character just after. */
static Kind
identify (int fd)
{
  char start[16] = { 0 };
  const ssize_t length = pread (fd, start, sizeof start, 0);
  bool is_binary = false;

  for (ssize_t i = 0; i < length; i++)
    is_binary |= g_ascii_iscntrl (start[i]) && !g_ascii_isspace (start[i]);
  if (memcmp (start, "PARE", 4) == 0 && length >= 8)
    {
      char end[4] = { 0 };

      return pread (fd, end, 4, lseek (fd, -4, SEEK_END)) == 4 && memcmp (end, "PARE", 4) == 0
                 ? ENCRYPTED_PARQUET
                 : OTHER;
    }
  if (!is_binary)
    return OTHER;
  return memcmp (start, "PAR1", 4) == 0     ? PARQUET
         : memcmp (start, "ARROW1", 6) == 0 ? FEATHER
         : memcmp (start, "FEA1", 4) == 0   ? FIRST_FEATHER
                                            : OTHER;
}

static Kind
identify_path (const char *path)
{
  size_t n_bytes = 0;
  const int fd = plt_file_open (path, &n_bytes, NULL);

  if (fd < 0)
    return OTHER;

  const Kind kind = identify (fd);
  close (fd);
  return kind;
}

bool
plt_is_parquet (const char *path)
{
  const Kind kind = identify_path (path);

  return kind == PARQUET || kind == ENCRYPTED_PARQUET;
}

bool
plt_is_feather (const char *path)
{
  const Kind kind = identify_path (path);

  return kind == FEATHER || kind == FIRST_FEATHER;
}

bool
plt_arrow_refuse (const PltArrowFailure *failure, GError **error)
{
  g_autofree char *detail = g_utf8_make_valid (failure->detail, strcspn (failure->detail, "\n"));

  for (char *at = detail; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  if (failure->cause == PLT_ARROW_TOO_LARGE)
    return plt_refuse_input (error,
                             _ ("the file unpacks to over %d times its size. If that is as it "
                                "should be, save it as CSV."),
                             PLT_MAX_UNPACKING_RATIO);
  if (failure->cause == PLT_ARROW_TOO_WIDE)
    return plt_refuse_input (error,
                             _ ("with its lists spread out, the table has over %d columns. Save a "
                                "part of them."),
                             PLT_MAX_COLUMNS);
  if (failure->cause == PLT_ARROW_UNSUPPORTED)
    return plt_refuse_input (error, _ ("Apache Arrow cannot read this (%s). Save it as CSV."),
                             detail);
  return plt_refuse_input (
      error, _ ("the file is damaged or cut short (%s). Copy or download it again."), detail);
}

static const PltArrowModule *
load_module (GError **error)
{
  g_autoptr (GError) cause = NULL;
  const PltArrowModule *module = plt_module_load (MODULE_FILE, "plt_arrow_module", &cause);

  if (module != NULL && module->abi == PLT_ARROW_ABI)
    return module;
  if (module != NULL)
    plt_module_refuse (MODULE_FILE, &cause);
  plt_refuse_input (error,
                    _ ("Parquet and Feather cannot be read, as %s. Install the package "
                       "plateau-arrow, or build with ./dev where it can reach PyPI; or save the "
                       "table as CSV."),
                    cause->message);
  return NULL;
}

bool
plt_arrow_open (PltArrowHandle *handle, const char *path, GError **error)
{
  const Kind kind = identify_path (path);
  PltArrowFailure failure = { 0 };
  size_t n_bytes = 0;

  if (kind == ENCRYPTED_PARQUET)
    return plt_refuse_input (error, _ ("the file is encrypted. Save a copy that is not."));
  if (kind == FIRST_FEATHER)
    return plt_refuse_input (error, _ ("this is Feather of version 1, which is no longer read. In "
                                       "R: arrow::write_feather(feather::read_feather(OLD), NEW)"));
  if ((handle->module = load_module (error)) == NULL)
    return false;

  const int fd = plt_file_open (path, &n_bytes, error);
  if (fd < 0)
    return false;
  handle->max_bytes = MAX (PLT_ALWAYS_UNPACKED_BYTES, n_bytes * PLT_MAX_UNPACKING_RATIO);
  handle->file = handle->module->open (fd, kind != FEATHER, handle->max_bytes, &failure);
  if (handle->file == NULL)
    return plt_arrow_refuse (&failure, error);
  handle->contents = handle->module->contents (handle->file);
  return true;
}

void
plt_arrow_clear (PltArrowHandle *handle)
{
  if (handle->file != NULL)
    handle->module->close (handle->file);
  *handle = (PltArrowHandle){ 0 };
}
