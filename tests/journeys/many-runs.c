/* many-runs KIND FILE [KEY VALUE]...: makes and looks at 200 runs in one window, and prints how
 * many bytes each of the later ones has left behind. */
#include "driver.h"
#include "window/history-actions.h"
#include "window/pages.h"

#include <malloc.h>

#define N_RUNS 200
#define N_WARM_UP_RUNS 50 /* Caches of glyphs and styles fill in that time. */

static int64_t
count_bytes_in_use (void)
{
  plt_drive_for (1);

  const struct mallinfo2 heap = mallinfo2 ();
  return (int64_t) (heap.uordblks + heap.hblkhd);
}

/* The run is deleted afterwards, or the sidebar would rightly grow. */
static void
make_run (PltWindow *window, const PltParams *params, const char *path, const char *page)
{
  plt_window_show_form (window, params, (const char *const[]){ path, NULL });

  PltRunEntry *entry = plt_drive_start (window);
  plt_drive_until (plt_run_entry_is_over (entry));
  if (plt_run_entry_get_record (entry)->status != PLT_STATUS_FINISHED)
    g_error ("%s", plt_run_entry_get_record (entry)->verdict);
  plt_drive_action (window, page);
  plt_drive_until_calm (window);
  plt_drive_action (window, "delete");
  plt_drive_until (!window->is_checking_deletion);
  plt_window_confirm_deletion (window);
}

int
main (int argc, char **argv)
{
  static const char *const pages[] = { "show-page::explore", "show-page::figures",
                                       "show-page::details" };
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find (argv[1]));
  g_autoptr (GError) error = NULL;
  PltWindow *window = plt_drive_launch ();
  int64_t before = 0;

  for (int i = 3; i + 1 < argc; i += 2)
    if (!plt_params_set (params, argv[i], argv[i + 1], &error))
      g_error ("%s", error->message);
  for (size_t i = 0; i < N_RUNS; i++)
    {
      if (i == N_WARM_UP_RUNS)
        before = count_bytes_in_use ();
      make_run (window, params, argv[2], pages[i % G_N_ELEMENTS (pages)]);
    }
  g_print ("%" G_GINT64_FORMAT "\n", (count_bytes_in_use () - before) / (N_RUNS - N_WARM_UP_RUNS));
  plt_drive_quit (window);
  return EXIT_SUCCESS;
}
