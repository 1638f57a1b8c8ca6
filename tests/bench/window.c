/* plateau-bench-window SCENE SIZE: plays one scene in the real window, and prints its times in
 * milliseconds as JSON, for window.py. */
#include "cards/figure-card.h"
#include "history/run-table.h"
#include "journeys/driver.h"
#include "store/history.h"
#include "window/pages.h"

#include <unistd.h>

#define EXIT_USAGE 2
#define START_TIME_FIELD 20 /* Of /proc/self/stat, from the space after the program's name. */
#define READING_SECONDS 0.5
#define WATCHED_SECONDS 2
#define WIDE_TABLE_ROWS 100
#define HOGS_A_CORE 4

static void
print_time (const char *key, double milliseconds)
{
  g_print ("\"%s\": %.0f, ", key, milliseconds);
}

static void
print_stall (const char *subject, const char *step)
{
  g_autofree char *key = g_strdup_printf ("stall: %s, %s", subject, step);

  print_time (key, plt_drive_take_longest_stall_ms ());
}

/* Since before the libraries were loaded. */
static double
age_of_process_ms (void)
{
  g_autofree char *status = NULL;
  struct timespec now;

  clock_gettime (CLOCK_BOOTTIME, &now);
  if (!g_file_get_contents ("/proc/self/stat", &status, NULL, NULL))
    g_error ("/proc is not there");

  g_auto (GStrv) fields = g_strsplit (strrchr (status, ')'), " ", -1);
  return 1000
         * ((double) now.tv_sec + (double) now.tv_nsec * 1e-9
            - g_ascii_strtod (fields[START_TIME_FIELD], NULL) / (double) sysconf (_SC_CLK_TCK));
}

static void
open_example (PltWindow *window, const char *kind_key, const char *iterations)
{
  const PltKind *kind = plt_kind_find (kind_key);
  g_autoptr (PltParams) params = plt_example_params (kind, kind->examples);
  g_autofree char *path = plt_example_unpack (kind, kind->examples, NULL);

  plt_params_set (params, "device", "cpu", NULL);
  if (iterations != NULL)
    plt_params_set (params, "iterations", iterations, NULL);
  plt_window_show_form (window, params, (const char *const[]){ path, NULL });
}

static void
play_first_draw (const char *size)
{
  PltWindow *window = plt_drive_launch ();

  print_time ("first draw", age_of_process_ms ());
  plt_drive_quit (window);
}

static void
look_at_pages (PltWindow *window, const char *subject)
{
  static const char *const pages[] = { "explore", "figures", "details" };

  for (size_t i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autofree char *action = g_strconcat ("show-page::", pages[i], NULL);

      plt_drive_action (window, action);
      plt_drive_until_calm (window);
      print_stall (subject, pages[i]);
    }
}

/* Each example is watched for a while, and stopped if it is still going. */
static void
play_tour (const char *size)
{
  PltWindow *window = plt_drive_launch ();

  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    {
      if ((*kind)->examples == NULL)
        continue;

      open_example (window, (*kind)->key, NULL);
      plt_drive_for (READING_SECONDS);
      print_stall ((*kind)->key, "form");

      PltRunEntry *entry = plt_drive_start (window);
      plt_drive_for (WATCHED_SECONDS);
      print_stall ((*kind)->key, "running");
      if (plt_run_entry_is_live (entry))
        plt_drive_action (window, "stop");
      plt_drive_until (plt_run_entry_is_over (entry));
      look_at_pages (window, (*kind)->key);
    }
  plt_drive_quit (window);
}

static void
play_stop (const char *size)
{
  PltWindow *window = plt_drive_launch ();

  open_example (window, "mtrnn", "100000000");

  PltRunEntry *entry = plt_drive_start (window);
  plt_drive_until (plt_run_entry_get_record (entry)->progress.done
                   > g_ascii_strtoll (size, NULL, 10));

  const int64_t start_us = g_get_monotonic_time ();
  plt_drive_action (window, "stop");
  plt_drive_until (plt_run_entry_is_over (entry));
  plt_drive_until_drawn (window);
  print_time ("stop", (double) (g_get_monotonic_time () - start_us) / 1000);
  plt_drive_quit (window);
}

static void
play_training (const char *size)
{
  PltWindow *window = plt_drive_launch ();

  open_example (window, "mtrnn", size);

  PltRunEntry *entry = plt_drive_start (window);
  plt_drive_until (plt_run_entry_is_over (entry));
  print_time ("computing", plt_run_entry_get_record (entry)->compute_seconds * 1000);
  plt_drive_quit (window);
}

typedef struct
{
  int64_t first_us, last_us, longest_gap_us;
} Paintings;

static gboolean
note_painting (GSignalInvocationHint *hint, guint n_values, const GValue *values, void *data)
{
  PltFigureCard *card = g_value_get_object (values);
  Paintings *paintings = data;
  const int64_t now_us = g_get_monotonic_time ();

  if (!gtk_widget_get_mapped (GTK_WIDGET (card))
      || !g_str_equal (plt_figure_card_get_spec (card)->key, "loss"))
    return TRUE;
  if (paintings->first_us == 0)
    paintings->first_us = paintings->last_us = now_us;
  paintings->longest_gap_us = MAX (paintings->longest_gap_us, now_us - paintings->last_us);
  paintings->last_us = now_us;
  return TRUE;
}

/* Trains for @size seconds, among programs that want every core several times over. */
static void
play_busy_machine (const char *size)
{
  PltWindow *window = plt_drive_launch ();
  g_autoptr (GPtrArray) hogs = g_ptr_array_new_with_free_func (g_object_unref);
  Paintings paintings = { 0 };

  open_example (window, "mtrnn", "100000000");
  plt_drive_for (READING_SECONDS);
  while (hogs->len < HOGS_A_CORE * g_get_num_processors ())
    g_ptr_array_add (hogs, g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "timeout", "60",
                                             "sha256sum", "/dev/zero", NULL));
  g_type_class_ref (PLT_TYPE_FIGURE_CARD);
  g_signal_add_emission_hook (g_signal_lookup ("built", PLT_TYPE_FIGURE_CARD), 0, note_painting,
                              &paintings, NULL);

  const int64_t start_us = g_get_monotonic_time ();
  plt_drive_start (window);
  plt_drive_until (paintings.first_us != 0);
  plt_drive_for (g_ascii_strtod (size, NULL));
  print_time ("appearing", (double) (paintings.first_us - start_us) / 1000);
  print_time ("moving",
              (double) MAX (paintings.longest_gap_us, g_get_monotonic_time () - paintings.last_us)
                  / 1000);
  for (guint i = 0; i < hogs->len; i++)
    g_subprocess_send_signal (hogs->pdata[i], SIGTERM);
  plt_drive_quit (window);
}

/* Fills the history up with copies of the record of its first run. */
static void
copy_run (const char *size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltHistory) history = plt_history_open (NULL, &error);
  g_assert_no_error (error);
  g_autoptr (GPtrArray) records = plt_history_list (history, &error);
  g_assert_no_error (error);

  const size_t n_stored = records->len;
  while (records->len < g_ascii_strtoll (size, NULL, 10))
    {
      PltRecord *copy = plt_record_copy (records->pdata[0]);

      g_free (copy->uuid);
      copy->uuid = g_uuid_string_random ();
      g_ptr_array_add (records, copy);
    }
  plt_history_add (history, (PltRecord **) records->pdata + n_stored, records->len - n_stored,
                   &error);
  g_assert_no_error (error);
}

static GtkWidget *
find_widget (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_widget (child, type);
  return found;
}

static void
play_history (const char *size)
{
  PltWindow *window = plt_drive_launch ();
  GListModel *entries = plt_run_store_get_entries (window->store);

  plt_drive_until (g_list_model_get_n_items (entries) == g_ascii_strtoll (size, NULL, 10));
  plt_drive_until_drawn (window);
  plt_drive_action (window, "all-runs");
  plt_drive_until_drawn (window);
  print_time ("history", age_of_process_ms ());
  plt_drive_for (WATCHED_SECONDS);
  print_stall ("long history", "opening");
  gtk_editable_set_text (GTK_EDITABLE (gtk_root_get_focus (GTK_ROOT (window))), "no such run");
  plt_drive_for (WATCHED_SECONDS);
  print_stall ("long history", "searching");
  gtk_editable_set_text (GTK_EDITABLE (gtk_root_get_focus (GTK_ROOT (window))), "");
  gtk_editable_set_text (
      GTK_EDITABLE (find_widget (GTK_WIDGET (window->all_runs_page), GTK_TYPE_ENTRY)),
      "id > 5000 && burn_in >= 0");
  plt_drive_for (WATCHED_SECONDS);
  print_stall ("long history", "filtering");
  plt_drive_quit (window);
}

static void
settle_comparison (PltWindow *window, const char *step)
{
  plt_drive_for (WATCHED_SECONDS);
  plt_drive_until_calm (window);
  print_stall ("comparison", step);
}

/* The history holds one sweep, and nothing else. */
static void
play_comparison (const char *size)
{
  PltWindow *window = plt_drive_launch ();
  GListModel *entries = plt_run_store_get_entries (window->store);
  PltOutline *outline = plt_run_store_get_outline (window->store);

  plt_drive_until (g_list_model_get_n_items (entries) == g_ascii_strtoll (size, NULL, 10));
  plt_drive_until_drawn (window);
  plt_drive_take_longest_stall_ms ();

  g_autoptr (PltRunEntry) newest = g_list_model_get_item (entries, 0);
  const char *uuid = plt_run_entry_get_record (newest)->sweep;
  g_autofree char *action = g_strconcat ("show-sweep::", uuid, NULL);
  plt_drive_action (window, action);
  settle_comparison (window, "opening");

  GtkWidget *table = find_widget (GTK_WIDGET (window->comparison_bin), PLT_TYPE_RUN_TABLE);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (find_widget (table, GTK_TYPE_CHECK_BUTTON)), TRUE);
  settle_comparison (window, "showing every curve");
  plt_run_table_set_sort (PLT_RUN_TABLE (table), "loss", true);
  settle_comparison (window, "sorting");
  plt_outline_set_open (outline, plt_outline_find_sweep (outline, uuid), true);
  settle_comparison (window, "listing its runs");
  plt_drive_action (window, "new");
  settle_comparison (window, "leaving");
  plt_drive_quit (window);
}

static char *
write_wide_table (int64_t n_columns)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  char *path = g_build_filename (g_get_user_data_dir (), "wide.csv", NULL);

  for (int32_t row = 0; row <= WIDE_TABLE_ROWS; row++)
    for (int64_t i = 0; i < n_columns; i++)
      g_string_append_printf (text, row == 0 ? "cell_%jd%c" : "%jd%c",
                              (intmax_t) (row == 0 ? i : g_rand_int_range (random, 0, 1000)),
                              i + 1 < n_columns ? ',' : '\n');
  if (!g_file_set_contents (path, text->str, (gssize) text->len, NULL))
    g_error ("%s cannot be written", path);
  return path;
}

static void
settle_data_page (PltWindow *window, const char *step)
{
  plt_drive_for (READING_SECONDS);
  plt_drive_until (!plt_data_source_is_reading (plt_form_page_get_source (window->form_page)));
  plt_drive_for (READING_SECONDS);
  print_stall ("wide table", step);
}

static void
play_wide_table (const char *size)
{
  const int64_t n_columns = g_ascii_strtoll (size, NULL, 10);
  g_autofree char *path = write_wide_table (n_columns),
                  *last = g_strdup_printf ("cell_%jd", (intmax_t) n_columns - 1);
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("nmf"));
  PltWindow *window = plt_drive_launch ();

  plt_window_show_form (window, params, (const char *const[]){ path, NULL });
  settle_data_page (window, "opening");
  plt_drive_action (window, "search");
  settle_data_page (window, "listing the columns");

  GtkWidget *search = gtk_root_get_focus (GTK_ROOT (window));
  gtk_editable_set_text (GTK_EDITABLE (search), last);
  settle_data_page (window, "searching");
  g_signal_emit_by_name (search, "activate");
  settle_data_page (window, "going to the last column");
  plt_data_source_give_role (plt_form_page_get_source (window->form_page), (size_t) n_columns - 1,
                             PLT_COLUMN_LEFT_OUT);
  settle_data_page (window, "changing a role");
  plt_drive_quit (window);
}

static void
settle_variables (PltWindow *window, const char *step)
{
  plt_drive_for (READING_SECONDS);
  plt_drive_until_calm (window);
  print_stall ("many variables", step);
}

static void
play_many_variables (const char *size)
{
  g_autofree char *path = write_wide_table (g_ascii_strtoll (size, NULL, 10));
  g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mcmc"));
  PltWindow *window = plt_drive_launch ();

  plt_window_show_form (window, params, (const char *const[]){ path, NULL });

  PltRunEntry *entry = plt_drive_start (window);
  plt_drive_take_longest_stall_ms ();
  plt_drive_until (plt_run_entry_is_over (entry));
  settle_variables (window, "listing");
  plt_drive_action (window, "search");

  GtkEditable *search = GTK_EDITABLE (gtk_root_get_focus (GTK_ROOT (window)));
  GtkColumnView *view =
      GTK_COLUMN_VIEW (find_widget (GTK_WIDGET (window->run_page), GTK_TYPE_COLUMN_VIEW));
  gtk_editable_set_text (search, "cell_49");
  settle_variables (window, "searching");
  gtk_selection_model_select_range (gtk_column_view_get_model (view), 0, 3, TRUE);
  settle_variables (window, "picking three");
  gtk_editable_set_text (search, "");
  settle_variables (window, "ending the search");
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (view), i);

      gtk_column_view_sort_by_column (view, column, GTK_SORT_DESCENDING);
      settle_variables (window, i == 0 ? "sorting by name" : "sorting by number");
    }
  plt_drive_quit (window);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *key;
    void (*play) (const char *size);
  } scenes[] = {
    { "first-draw", play_first_draw },
    { "tour", play_tour },
    { "stop", play_stop },
    { "training", play_training },
    { "copy-run", copy_run },
    { "history", play_history },
    { "wide-table", play_wide_table },
    { "busy-machine", play_busy_machine },
    { "many-variables", play_many_variables },
    { "comparison", play_comparison },
  };

  for (size_t i = 0; argc == 3 && i < G_N_ELEMENTS (scenes); i++)
    if (g_str_equal (argv[1], scenes[i].key))
      {
        g_print ("{");
        scenes[i].play (argv[2]);
        g_print ("\"scene\": \"%s\"}\n", scenes[i].key);
        return EXIT_SUCCESS;
      }
  g_printerr ("Usage: plateau-bench-window SCENE SIZE\n");
  return EXIT_USAGE;
}
