/* A connection to SQLite that remembers its first failure and does nothing after it, so that a
 * series of statements is checked once. It belongs to one thread.
 *
 * Values reach SQL only as bound arguments, whose types are given by letters: i int64_t, d double,
 * t text (NULL allowed), b GBytes (NULL allowed). */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  sqlite3 *handle;
  const char *path;
  GError *error;
  bool is_refused;         /* The error is the file's own: it is damaged, foreign or newer. */
  pthread_mutex_t *lender; /* Held while the handle is borrowed, or NULL. */
} PltDatabase;

/* @path is borrowed. */
PltDatabase plt_database_open (const char *path);

/* @options are those of SQLite's URIs. */
PltDatabase plt_database_open_to_read (const char *path, const char *options);

/* Waits for @lock, and gives the handle of @owner to this thread until the result is closed. */
PltDatabase plt_database_borrow (const PltDatabase *owner, pthread_mutex_t *lock);

/* Rolls back what was not committed. */
void plt_database_close (PltDatabase *database);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltDatabase, plt_database_close)

bool plt_database_check (const PltDatabase *database, GError **error);

/* Records a failure of the caller's own finding; the message follows the file's name. */
void plt_database_fail (PltDatabase *database, const char *format, ...) G_GNUC_PRINTF (2, 3);
void plt_database_fail_as_damaged (PltDatabase *database);
void plt_database_fail_as_unusable (PltDatabase *database, const char *reason);

/* Replaces the contents of @database, which also takes on a failure of @source. */
void plt_database_copy (PltDatabase *database, PltDatabase *source);

/* Commits, gives those who wait a chance, and begins to write again. */
void plt_database_take_turns (PltDatabase *database);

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
