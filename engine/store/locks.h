/* A file beside the history, of which a process locks byte n while run n is alive. The kernel drops
 * the lock however the process ends, whereas a process id may be given to another. Byte 0 is held
 * while the history is being set up, and one beyond any id during an import. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PLT_SETUP_LOCK 0
#define PLT_IMPORT_LOCK INT32_MAX

typedef struct
{
  int holding_fd;
  int asking_fd; /* A descriptor does not see its own locks. */
} PltLocks;

#define PLT_NO_LOCKS ((PltLocks){ -1, -1 })

/* Unless it is opened @to_hold, and can be written, no lock can be taken. */
PltLocks plt_locks_open (const char *history_path, bool to_hold);
bool plt_locks_exist (const PltLocks *locks);
void plt_locks_close (PltLocks *locks);

/* Waits for the lock. Returns: false, with errno set, if it cannot be had. */
bool plt_locks_take (const PltLocks *locks, int64_t id);

/* Returns: false if anyone holds it, this process included. */
bool plt_locks_try (const PltLocks *locks, int64_t id);
void plt_locks_release (const PltLocks *locks, int64_t id);

/* False also on a file system without locks, where none can have been taken. */
bool plt_locks_is_held (const PltLocks *locks, int64_t id);
