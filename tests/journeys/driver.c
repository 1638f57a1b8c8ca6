#include "driver.h"

#include "cards/figure-card.h"
#include "window/application.h"

static int64_t woken_us, longest_stall_us;

static void
note_stall (void)
{
  longest_stall_us = MAX (longest_stall_us, g_get_monotonic_time () - woken_us);
}

static int
timed_poll (GPollFD *descriptors, guint n_descriptors, int timeout_ms)
{
  note_stall ();

  const int n_ready = g_poll (descriptors, n_descriptors, timeout_ms);
  woken_us = g_get_monotonic_time ();
  return n_ready;
}

double
plt_drive_take_longest_stall_ms (void)
{
  note_stall ();

  const int64_t stall_us = longest_stall_us;
  longest_stall_us = 0;
  woken_us = g_get_monotonic_time ();
  return (double) stall_us / 1000;
}

static void
raise_flag (void *flag)
{
  *(bool *) flag = true;
}

void
plt_drive_for (double seconds)
{
  bool is_due = false;

  g_timeout_add_once ((guint) (seconds * 1000), raise_flag, &is_due);
  plt_drive_until (is_due);
}

void
plt_drive_until_drawn (PltWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  bool is_drawn = false;

  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &is_drawn);
  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  plt_drive_until (is_drawn);
  g_signal_handlers_disconnect_by_data (clock, &is_drawn);
}

void
plt_drive_until_calm (PltWindow *window)
{
  do
    plt_drive_until_drawn (window);
  while (plt_cards_are_busy (GTK_WIDGET (window)));
  plt_drive_until_drawn (window);
}

void
plt_drive_action (PltWindow *window, const char *detailed_name)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  if (!g_action_parse_detailed_name (detailed_name, &name, &target, NULL))
    g_error ("%s does not name an action", detailed_name);
  plt_drive_until (g_action_group_get_action_enabled (G_ACTION_GROUP (window), name));
  g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
}

PltRunEntry *
plt_drive_start (PltWindow *window)
{
  plt_drive_until_drawn (window);
  plt_drive_action (window, "start");
  plt_drive_until (!plt_run_store_is_starting (window->store));
  return plt_run_page_get_entry (window->run_page);
}

PltWindow *
plt_drive_launch (void)
{
  GApplication *application = G_APPLICATION (plt_application_new ());
  g_autoptr (GError) error = NULL;

  if (!g_application_register (application, NULL, &error))
    g_error ("%s", error->message);
  g_application_activate (application);

  PltWindow *window = gtk_application_get_windows (GTK_APPLICATION (application))->data;
  plt_drive_until_drawn (window);
  g_main_context_set_poll_func (NULL, timed_poll);
  plt_drive_take_longest_stall_ms ();
  return window;
}

void
plt_drive_quit (PltWindow *window)
{
  plt_run_store_close (window->store);
  gtk_window_destroy (GTK_WINDOW (window));
}
