#include "cli/processes.h"

#include "base/signals.h"
#include "device/processes.h"
#include "queue/process-messages.h"
#include "queue/process-worker.h"

#include <glib/gi18n.h>

typedef struct
{
  GCancellable *stop;
  GMainLoop *loop;
} Service;

static void
stop_on_signal (void *stop)
{
  g_cancellable_cancel (stop);
}

static gboolean
quit_loop (void *loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

static void *
serve (void *data)
{
  const Service *service = data;

  plt_processes_serve (service->stop);
  g_idle_add (quit_loop, service->loop);
  return NULL;
}

/* A launcher passes a signal on to every process, and one that died of it would take the rest along
 * before the result was stored. */
static void
serve_until_dismissed (void)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, false);
  Service service = { stop, loop };

  plt_signals_watch (stop_on_signal, stop);

  GThread *thread = g_thread_new ("engine", serve, &service);
  g_main_loop_run (loop);
  g_thread_join (thread);
  plt_signals_unwatch ();
}

/* A launcher may also be used to start unrelated commands, of which all but one would be ignored.
 */
static bool
have_one_command (PltTeam *team, char **argv, GError **error)
{
  g_autofree char *command = g_strjoinv ("\n", argv);

  if (plt_team_wait (team, g_str_hash (command), NULL))
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("The ranks were given different commands. Set PLATEAU_MPI=0 for each to "
                          "run by itself."));
  return false;
}

PltExit
plt_dispatch_on_first_process (PltExit (*dispatch) (char **argv), char **argv)
{
  g_autoptr (GError) error = NULL;
  PltExit status = PLT_EXIT_DONE;

  if (!plt_processes_start (&error))
    return plt_complain (error);
  if (plt_processes () == NULL)
    return dispatch (argv);

  PltTeam *team = &plt_processes ()->team;
  if (!have_one_command (team, argv, &error))
    status = team->shard == 0 ? plt_complain (error) : PLT_EXIT_DONE;
  else if (team->shard > 0)
    serve_until_dismissed ();
  else
    {
      status = dispatch (argv);
      plt_processes_dismiss ();
    }
  plt_processes ()->finish ();
  return status;
}
