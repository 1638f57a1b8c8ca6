#include "store/locks.h"

#include "base/history-location.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

PltLocks
plt_locks_open (const char *history_path, bool to_hold)
{
  g_autofree char *path = plt_location_beside (history_path, "-locks");
  PltLocks locks = PLT_NO_LOCKS;

  if (to_hold)
    locks.holding_fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  locks.asking_fd = open (path, O_RDONLY | O_CLOEXEC);
  return locks;
}

bool
plt_locks_exist (const PltLocks *locks)
{
  return locks->asking_fd >= 0;
}

void
plt_locks_close (PltLocks *locks)
{
  if (locks->holding_fd >= 0)
    close (locks->holding_fd);
  if (locks->asking_fd >= 0)
    close (locks->asking_fd);
  *locks = PLT_NO_LOCKS;
}

static struct flock
byte_lock (short type, int64_t id)
{
  return (struct flock){ .l_type = type, .l_whence = SEEK_SET, .l_start = id, .l_len = 1 };
}

bool
plt_locks_take (const PltLocks *locks, int64_t id)
{
  struct flock lock = byte_lock (F_WRLCK, id);

  return fcntl (locks->holding_fd, F_OFD_SETLKW, &lock) == 0;
}

bool
plt_locks_try (const PltLocks *locks, int64_t id)
{
  struct flock lock = byte_lock (F_WRLCK, id);

  return !plt_locks_is_held (locks, id) && fcntl (locks->holding_fd, F_OFD_SETLK, &lock) == 0;
}

void
plt_locks_release (const PltLocks *locks, int64_t id)
{
  struct flock lock = byte_lock (F_UNLCK, id);

  fcntl (locks->holding_fd, F_OFD_SETLK, &lock);
}

bool
plt_locks_is_held (const PltLocks *locks, int64_t id)
{
  struct flock lock = byte_lock (F_RDLCK, id);

  return fcntl (locks->asking_fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
