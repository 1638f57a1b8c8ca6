/* A connection to SQLite that remembers its first failure and does nothing after it, so that a
 * series of statements is checked once. It belongs to one thread.
 *
 * Values reach SQL only as bound arguments, whose types are given by letters: i int64_t, d double,
 * t text (NULL allowed), b GBytes (NULL allowed). */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  sqlite3 *handle;
  const char *path;
  GError *error;
} PltDatabase;

/* @path is borrowed. */
PltDatabase plt_database_open (const char *path);

/* Rolls back what was not committed. */
void plt_database_close (PltDatabase *database);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltDatabase, plt_database_close)

bool plt_database_check (const PltDatabase *database, GError **error);

/* Records a failure of the caller's own finding; the message follows the file's name. */
void plt_database_fail (PltDatabase *database, const char *format, ...) G_GNUC_PRINTF (2, 3);
void plt_database_fail_as_damaged (PltDatabase *database);

/* Runs statements that take no arguments. */
void plt_database_script (PltDatabase *database, const char *sql);
void plt_database_run (PltDatabase *database, const char *sql, const char *types, ...);

/* Returns: the first column of the first row, or 0. */
int64_t plt_database_int (PltDatabase *database, const char *sql, const char *types, ...);

/* Returns: (transfer full): rows for plt_database_next(). The arguments must outlive them. */
sqlite3_stmt *plt_database_query (PltDatabase *database, const char *sql, const char *types, ...);
bool plt_database_next (PltDatabase *database, sqlite3_stmt *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

static inline const char *
plt_column_text (sqlite3_stmt *row, int32_t column)
{
  return (const char *) sqlite3_column_text (row, column);
}
