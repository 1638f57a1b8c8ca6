/* A message is one of two words, or else an encoded update. */
#include "queue/process-messages.h"

#include "device/processes.h"
#include "queue/update-codec.h"

#define POLL_US 1000

#define STOP "stop"
#define DISMISS "dismiss"

static bool
says (GBytes *message, const char *word)
{
  g_autoptr (GBytes) expected = g_bytes_new_static (word, strlen (word));

  return g_bytes_equal (message, expected);
}

static void
tell_all (const char *word)
{
  g_autoptr (GBytes) message = g_bytes_new_static (word, strlen (word));

  for (int32_t process = 1; process < plt_processes ()->team.n_shards; process++)
    plt_processes ()->send (process, message);
}

void
plt_processes_stop (void)
{
  tell_all (STOP);
}

bool
plt_processes_is_stop (GBytes *message)
{
  return says (message, STOP);
}

void
plt_processes_dismiss (void)
{
  tell_all (DISMISS);
}

bool
plt_processes_is_dismissal (GBytes *message)
{
  return says (message, DISMISS);
}

void
plt_processes_send_update (int32_t process, const PltUpdate *update)
{
  g_autoptr (GBytes) message = plt_update_encode (update);

  plt_processes ()->send (process, message);
}

void
plt_processes_order (int32_t process, const PltRecord *record)
{
  g_autoptr (PltUpdate) order = plt_update_new ();

  order->record = plt_record_copy (record);
  plt_processes_send_update (process, order);
}

GBytes *
plt_processes_await_message (int32_t *from)
{
  GBytes *message;

  while ((message = plt_processes ()->receive (from)) == NULL)
    g_usleep (POLL_US);
  return message;
}
