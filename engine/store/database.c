#include "store/database.h"

#include "error.h"

#include <glib/gi18n.h>

/* Transactions are short, so only a frozen process makes anyone wait for a minute. */
#define MAX_TRIES 30000
#define RETRY_US 2000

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
  database->is_refused |= database->error == NULL;
  plt_database_fail (database, _ ("this file is damaged, or is not a Plateau history. It was left "
                                  "as it is; choose another with ⟦--history⟧."));
}

void
plt_database_fail_as_unusable (PltDatabase *database, const char *reason)
{
  plt_database_fail (database,
                     _ ("the history cannot be used (%s). Check the folder’s permissions and free "
                        "space, or choose another with ⟦--history⟧."),
                     reason);
}

static void
note_status (PltDatabase *database, int32_t status)
{
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
    return;
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT)
    plt_database_fail_as_damaged (database);
  else
    plt_database_fail_as_unusable (database, sqlite3_errmsg (database->handle));
}

/* SQLite's own waits grow longer, so that whoever has waited longest is the least likely next. */
static int
wait_and_retry (void *unused, int n_tries)
{
  g_usleep (RETRY_US);
  return n_tries < MAX_TRIES;
}

static PltDatabase
open_as (const char *path, const char *name, int32_t flags)
{
  PltDatabase database = { .path = path };

  note_status (&database,
               sqlite3_open_v2 (name, &database.handle, flags | SQLITE_OPEN_NOMUTEX, NULL));
  sqlite3_busy_handler (database.handle, wait_and_retry, NULL);
  plt_database_script (&database, "PRAGMA foreign_keys = ON");
  return database;
}

PltDatabase
plt_database_open (const char *path)
{
  return open_as (path, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

PltDatabase
plt_database_open_to_read (const char *path, const char *options)
{
  g_autofree char *escaped = g_uri_escape_string (path, "/", false);
  g_autofree char *uri = g_strconcat ("file://", escaped, "?", options, NULL);

  return open_as (path, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
}

PltDatabase
plt_database_borrow (const PltDatabase *owner, pthread_mutex_t *lock)
{
  pthread_mutex_lock (lock);
  return (PltDatabase){ .handle = owner->handle, .path = owner->path, .lender = lock };
}

void
plt_database_close (PltDatabase *database)
{
  g_clear_error (&database->error);
  if (database->lender == NULL)
    {
      g_clear_pointer (&database->handle, sqlite3_close_v2);
      return;
    }
  if (!sqlite3_get_autocommit (database->handle))
    plt_database_script (database, "ROLLBACK");
  g_clear_error (&database->error);
  pthread_mutex_unlock (database->lender);
}

void
plt_database_copy (PltDatabase *database, PltDatabase *source)
{
  /* Read first, since a backup does not say which side failed. */
  plt_database_script (source, "BEGIN; SELECT count(*) FROM sqlite_schema");
  if (database->error != NULL)
    return;
  if (!plt_database_check (source, &database->error))
    {
      database->is_refused = source->is_refused;
      return;
    }

  sqlite3_backup *backup = sqlite3_backup_init (database->handle, "main", source->handle, "main");
  const int32_t status = backup != NULL ? sqlite3_backup_step (backup, -1) : SQLITE_ERROR;

  sqlite3_backup_finish (backup);
  note_status (database, status);
}

void
plt_database_take_turns (PltDatabase *database)
{
  plt_database_script (database, "COMMIT");
  g_usleep ((gulong) 2 * RETRY_US);
  plt_database_script (database, "BEGIN IMMEDIATE");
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
