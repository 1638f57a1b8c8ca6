/* A file beside the history, of which a process locks byte n while run n is alive. The kernel drops
 * the lock however the process ends, whereas a process id may be given to another. Byte 0 is held
 * while the history is being set up. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PLT_SETUP_LOCK 0

typedef struct
{
  int holding_fd;
  int asking_fd; /* A descriptor does not see its own locks. */
} PltLocks;

/* Where the file cannot be made, as in a read-only folder, no lock can be taken or seen. */
PltLocks plt_locks_open (const char *history_path);
void plt_locks_close (PltLocks *locks);

/* Waits for the lock. Returns: false, with errno set, if it cannot be had. */
bool plt_locks_take (const PltLocks *locks, int64_t id);

/* Returns: false if anyone holds it, this process included. */
bool plt_locks_try (const PltLocks *locks, int64_t id);
void plt_locks_release (const PltLocks *locks, int64_t id);

/* True also if that cannot be told. */
bool plt_locks_is_held (const PltLocks *locks, int64_t id);
