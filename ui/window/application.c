#include "window/application.h"

#include "base/signals.h"
#include "figures/run-words.h"
#include "widgets/file-chooser.h"
#include "widgets/widgets.h"
#include "window/help.h"
#include "window/open.h"
#include "window/window.h"

#include <glib/gi18n.h>

#define EXIT_USAGE 2
#define LONG_RUN_SECONDS 10

#define LONGEST_FAREWELL_MS 3000

struct _PltApplication
{
  AdwApplication parent_instance;

  char *history_path;  /* --history */
  const PltKind *kind; /* --job */
  GStrv settings;      /* --set */
  PltRunStore *store;
  PltFigureStore *figures;
  guint inhibition; /* The cookie that holds off suspending, or 0. */
};

G_DEFINE_FINAL_TYPE (PltApplication, plt_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "history", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Keep the runs in this file"), N_ ("FILE") },
  { "job", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Open the form of this job"), N_ ("KIND") },
  { "set", 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL, N_ ("Fill in a parameter of the form"),
    N_ ("KEY=VALUE") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version and exit"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const struct
{
  const char *action;
  const char *keys[3];
} shortcuts[] = {
  { "app.help", { "F1" } },
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
  { "win.new", { "<Control>n" } },
  { "win.open", { "<Control>o" } },
  { "win.start", { "<Control>Return", "<Control>KP_Enter" } },
  { "win.stop", { "<Control>period" } },
  { "win.run-again", { "<Control>d" } },
  { "win.resume", { "<Control>r" } },
  { "win.go-back", { "<Alt>Left" } },
  { "win.search", { "<Control>f" } },
  { "win.all-runs", { "<Control>h" } },
  { "win.compare", { "<Control>m" } },
  { "win.export-plot", { "<Control>e" } },
  { "win.export-results", { "<Control><Shift>e" } },
  { "win.save-report", { "<Control>p" } },
  { "win.undo-edit", { "<Control>z" } },
  { "win.redo-edit", { "<Control><Shift>z", "<Control>y" } },
  { "win.save-recipe", { "<Control>s" } },
  { "win.show-page::explore", { "<Alt>1" } },
  { "win.show-page::figures", { "<Alt>2" } },
  { "win.show-page::details", { "<Alt>3" } },
};

static void
show_about (GSimpleAction *action, GVariant *parameter, void *data)
{
  adw_show_about_window (gtk_application_get_active_window (data), "application-name",
                         _ ("Plateau"), "application-icon", PLT_APPLICATION_ID, "version",
                         PLT_VERSION, "comments",
                         _ ("Train recurrent networks, factorise matrices and check MCMC chains, "
                            "on a GPU or the CPU."),
                         NULL);
}

static void
show_help (GSimpleAction *action, GVariant *parameter, void *data)
{
  plt_show_help (gtk_application_get_active_window (data));
}

/* Closes the window rather than the program, so that it can ask about runs in progress. */
static void
quit (GSimpleAction *action, GVariant *parameter, void *data)
{
  GtkWindow *window = gtk_application_get_active_window (data);

  if (window != NULL)
    gtk_window_close (window);
}

/* The program ends once the views are stored, but does not wait long for a busy history. */
static void
on_termination_signal (void *data)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (data));

  for (const GList *link = windows; link != NULL; link = link->next)
    if (PLT_IS_WINDOW (link->data))
      plt_window_close_now (link->data);
  g_timeout_add_once (LONGEST_FAREWELL_MS, (GSourceOnceFunc) g_application_quit, data);
}

static void
hold_off_suspending (PltApplication *self)
{
  GtkApplication *application = GTK_APPLICATION (self);
  const bool is_busy = plt_run_store_count_live (self->store) > 0;

  if (is_busy && self->inhibition == 0)
    self->inhibition =
        gtk_application_inhibit (application, gtk_application_get_active_window (application),
                                 GTK_APPLICATION_INHIBIT_SUSPEND, _ ("A run is in progress"));
  else if (!is_busy && self->inhibition != 0)
    {
      gtk_application_uninhibit (application, self->inhibition);
      self->inhibition = 0;
    }
}

static bool
has_the_focus (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);

      if (gtk_window_is_active (window))
        return true;
    }
  return false;
}

/* For someone who has turned to other work meanwhile. */
static void
announce_end (GApplication *application, PltRunEntry *entry)
{
  const PltRecord *record = plt_run_entry_get_record (entry);

  if (record->total_seconds < LONG_RUN_SECONDS || record->status == PLT_STATUS_STOPPED
      || has_the_focus () || g_application_get_dbus_connection (application) == NULL)
    return;

  g_autofree char *title =
      g_strdup_printf (_ ("%s: %s"), plt_status_label (record->status), record->name);
  g_autoptr (GNotification) notification = g_notification_new (title);
  g_autofree char *verdict = plt_word_verdict (record);
  g_notification_set_body (notification, verdict);
  g_application_send_notification (application, record->uuid, notification);
}

static void
report_unknown_job (const char *key)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", (*kind)->key);
  g_printerr (_ ("There is no job called “%s”. Choose one of: %s.\n"), key, known->str);
}

static int
plt_application_handle_local_options (GApplication *application, GVariantDict *given)
{
  PltApplication *self = PLT_APPLICATION (application);
  const char *job = NULL;

  if (g_variant_dict_contains (given, "version"))
    {
      g_print ("Plateau %s\n", PLT_VERSION);
      return EXIT_SUCCESS;
    }
  g_variant_dict_lookup (given, "history", "^ay", &self->history_path);
  g_variant_dict_lookup (given, "set", "^as", &self->settings);
  if (g_variant_dict_lookup (given, "job", "&s", &job)
      && (self->kind = plt_kind_find (job)) == NULL)
    {
      report_unknown_job (job);
      return EXIT_USAGE;
    }
  return -1;
}

static void
plt_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { .name = "about", .activate = show_about },
    { .name = "help", .activate = show_help },
    { .name = "quit", .activate = quit },
  };
  PltApplication *self = PLT_APPLICATION (application);

  G_APPLICATION_CLASS (plt_application_parent_class)->startup (application);
  plt_mend_check_buttons ();
  gtk_window_set_default_icon_name (PLT_APPLICATION_ID);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  for (size_t i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (self), shortcuts[i].action,
                                           shortcuts[i].keys);

  /* So that Ctrl+C in the terminal, or logging out, keeps the partial results. */
  plt_signals_watch (on_termination_signal, self);

  self->store = plt_run_store_new (self->history_path);
  plt_connect (self->store, "state-changed", hold_off_suspending, self);
  plt_connect (self->store, "ended", announce_end, self);
  self->figures = plt_figure_store_new (self->store);
  plt_run_store_open (self->store, NULL);
}

static void
plt_application_shutdown (GApplication *application)
{
  plt_figure_store_close (PLT_APPLICATION (application)->figures);
  plt_run_store_close (PLT_APPLICATION (application)->store);
  G_APPLICATION_CLASS (plt_application_parent_class)->shutdown (application);
}

static void
plt_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  PltApplication *self = PLT_APPLICATION (application);
  PltWindow *window = plt_window_new (GTK_APPLICATION (self), self->store, self->figures);
  g_auto (GStrv) paths = g_new0 (char *, n_files + 1);

  for (int i = 0; i < n_files; i++)
    paths[i] = plt_file_location (files[i]);
  if (n_files > 0 || self->kind != NULL)
    plt_window_open (window, (const char *const *) paths, self->kind,
                     (const char *const *) self->settings);
  else if (self->settings != NULL)
    g_printerr (_ ("--set has no form to fill. Name a file, or a job with --job.\n"));
  gtk_window_present (GTK_WINDOW (window));
}

static void
plt_application_activate (GApplication *application)
{
  plt_application_open (application, NULL, 0, "");
}

static void
plt_application_finalize (GObject *object)
{
  PltApplication *self = PLT_APPLICATION (object);

  g_free (self->history_path);
  g_strfreev (self->settings);
  g_clear_object (&self->figures);
  g_clear_object (&self->store);
  G_OBJECT_CLASS (plt_application_parent_class)->finalize (object);
}

static void
plt_application_class_init (PltApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_application_finalize;
  application_class->handle_local_options = plt_application_handle_local_options;
  application_class->startup = plt_application_startup;
  application_class->shutdown = plt_application_shutdown;
  application_class->activate = plt_application_activate;
  application_class->open = plt_application_open;
}

static void
plt_application_init (PltApplication *self)
{
  g_set_application_name (_ ("Plateau"));
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE…]"));
}

/* Each launch is a process of its own: they share the history, and need no session bus. */
PltApplication *
plt_application_new (void)
{
  return g_object_new (PLT_TYPE_APPLICATION, "application-id", PLT_APPLICATION_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
