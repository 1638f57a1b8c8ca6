#include "store/database.h"

#include "error.h"

#include <glib/gi18n.h>

/* Transactions are short, so only a frozen process makes anyone wait this long. */
#define BUSY_TIMEOUT_MS 30000

void
plt_database_fail (PltDatabase *database, const char *format, ...)
{
  va_list arguments;

  if (database->error != NULL)
    return;
  va_start (arguments, format);
  database->error = g_error_new_valist (PLT_ERROR, PLT_ERROR_HISTORY, format, arguments);
  va_end (arguments);

  g_autofree char *name = g_filename_display_name (database->path);
  g_prefix_error (&database->error, "%s: ", name);
}

void
plt_database_fail_as_damaged (PltDatabase *database)
{
  plt_database_fail (database, _ ("this file is damaged, or is not a Plateau history. It was left "
                                  "as it is; choose another with --history."));
}

static void
note_status (PltDatabase *database, int32_t status)
{
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
    return;
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT)
    plt_database_fail_as_damaged (database);
  else
    plt_database_fail (
        database,
        _ ("the history cannot be used (%s). Check the folder’s permissions and free "
           "space, or choose another with --history."),
        sqlite3_errmsg (database->handle));
}

PltDatabase
plt_database_open (const char *path)
{
  PltDatabase database = { .path = path };

  note_status (&database,
               sqlite3_open_v2 (path, &database.handle,
                                SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                                NULL));
  sqlite3_busy_timeout (database.handle, BUSY_TIMEOUT_MS);
  plt_database_script (&database, "PRAGMA foreign_keys = ON");
  return database;
}

void
plt_database_close (PltDatabase *database)
{
  g_clear_pointer (&database->handle, sqlite3_close_v2);
  g_clear_error (&database->error);
}

bool
plt_database_check (const PltDatabase *database, GError **error)
{
  if (database->error != NULL)
    g_propagate_error (error, g_error_copy (database->error));
  return database->error == NULL;
}

void
plt_database_script (PltDatabase *database, const char *sql)
{
  if (database->error == NULL)
    note_status (database, sqlite3_exec (database->handle, sql, NULL, NULL, NULL));
}

static int32_t
bind_bytes (sqlite3_stmt *statement, int32_t index, GBytes *bytes)
{
  if (bytes == NULL)
    return sqlite3_bind_null (statement, index);

  /* An empty GBytes has no address, which SQLite would take for NULL. */
  const size_t size = g_bytes_get_size (bytes);
  return sqlite3_bind_blob64 (statement, index, size > 0 ? g_bytes_get_data (bytes, NULL) : "",
                              size, SQLITE_STATIC);
}

static sqlite3_stmt *
prepare (PltDatabase *database, const char *sql, const char *types, va_list arguments)
{
  sqlite3_stmt *statement = NULL;

  if (database->error == NULL)
    note_status (database, sqlite3_prepare_v2 (database->handle, sql, -1, &statement, NULL));

  for (int32_t i = 0; statement != NULL && types[i] != '\0'; i++)
    {
      int32_t status;

      if (types[i] == 'i')
        status = sqlite3_bind_int64 (statement, i + 1, va_arg (arguments, int64_t));
      else if (types[i] == 'd')
        status = sqlite3_bind_double (statement, i + 1, va_arg (arguments, double));
      else if (types[i] == 't')
        status = sqlite3_bind_text (statement, i + 1, va_arg (arguments, const char *), -1,
                                    SQLITE_STATIC);
      else
        status = bind_bytes (statement, i + 1, va_arg (arguments, GBytes *));
      note_status (database, status);
    }
  return statement;
}

bool
plt_database_next (PltDatabase *database, sqlite3_stmt *rows)
{
  if (database->error != NULL)
    return false;

  const int32_t status = sqlite3_step (rows);
  note_status (database, status);
  return status == SQLITE_ROW;
}

sqlite3_stmt *
plt_database_query (PltDatabase *database, const char *sql, const char *types, ...)
{
  va_list arguments;

  va_start (arguments, types);
  sqlite3_stmt *rows = prepare (database, sql, types, arguments);
  va_end (arguments);
  return rows;
}

void
plt_database_run (PltDatabase *database, const char *sql, const char *types, ...)
{
  va_list arguments;

  va_start (arguments, types);
  g_autoptr (sqlite3_stmt) rows = prepare (database, sql, types, arguments);
  va_end (arguments);
  plt_database_next (database, rows);
}

int64_t
plt_database_int (PltDatabase *database, const char *sql, const char *types, ...)
{
  va_list arguments;

  va_start (arguments, types);
  g_autoptr (sqlite3_stmt) rows = prepare (database, sql, types, arguments);
  va_end (arguments);
  return plt_database_next (database, rows) ? sqlite3_column_int64 (rows, 0) : 0;
}
