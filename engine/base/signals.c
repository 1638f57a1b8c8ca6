#include "base/signals.h"

#include <glib-unix.h>
#include <stdbool.h>

/* `timeout -s INT` sends its signal twice within this time, and no hand is as quick. */
#define ECHO_US 20000

static struct
{
  void (*stop) (void *data);
  void *data;
  bool has_sources;
  struct sigaction on_broken_pipe;
} watch;

static gboolean
stop_in_order (void *unused)
{
  if (watch.stop != NULL)
    watch.stop (watch.data);
  return G_SOURCE_CONTINUE;
}

/* Removing the source gives the signal its default action again. */
static gboolean
stop_once (void *unused)
{
  stop_in_order (NULL);
  g_usleep (ECHO_US);
  return G_SOURCE_REMOVE;
}

static bool
is_ignored (int number)
{
  struct sigaction action;

  return sigaction (number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void
add_sources (void)
{
  /* A closed terminal, and the warnings of batch systems. `nohup` ignores the first. */
  static const int optional[] = { SIGHUP, SIGUSR1, SIGUSR2 };

  g_unix_signal_add (SIGINT, stop_once, NULL);
  g_unix_signal_add (SIGTERM, stop_in_order, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (optional); i++)
    if (!is_ignored (optional[i]))
      g_unix_signal_add (optional[i], stop_in_order, NULL);
}

void
plt_signals_watch (void (*stop) (void *data), void *data)
{
  if (!watch.has_sources)
    add_sources ();
  watch.has_sources = true;
  watch.stop = stop;
  watch.data = data;

  /* A reader of the messages, such as `tee` or `head`, may end first. */
  sigaction (SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, &watch.on_broken_pipe);
}

/* The sources stay, or a signal that repeats late would cut short what is left to do. */
void
plt_signals_unwatch (void)
{
  watch.stop = NULL;
  sigaction (SIGPIPE, &watch.on_broken_pipe, NULL);
}
