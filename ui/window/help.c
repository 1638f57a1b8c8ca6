#include "window/help.h"

#include "base/message.h"
#include "figures/run-words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

static const struct
{
  const char *title, *text;
} topics[] = {
  { N_ ("Open your data"),
    N_ ("Drop files or a folder on the window, or press Ctrl+O. The data page proposes a job and "
        "shows each column’s role. If one is wrong, pick another from its menu. Encodings, headers "
        "and the like are under Reading.") },
  { N_ ("Start, stop and carry on"),
    N_ ("Runs take turns in one queue. Stop keeps the result so far, and Resume carries on from "
        "it. Run Next, in a waiting run’s menu, moves it to the front.") },
  { N_ ("Try several values"),
    N_ ("Open Sweep at the foot of the form, pick a parameter and list its values. The runs open "
        "as a comparison.") },
  { N_ ("Explore a run"),
    N_ ("The plots show what is picked in the list. Tick several variables for their joint or "
        "corner "
        "plot, or several sequences to overlay them. Ctrl+F searches the list, and Alt+Left goes "
        "back. Each run stays as you left it.") },
  { N_ ("Explore a plot"),
    N_ ("Point at it to read values. Drag, or scroll with Ctrl held, to zoom, and double-click to "
        "see everything again. Click a legend entry to hide its series. The plot’s menu has "
        "logarithmic axes and smoothing, and F lets it fill the window.") },
  { N_ ("Make a figure for a paper"),
    N_ ("A plot’s save button exports it at a journal’s column width as PDF, SVG or PNG, or its "
        "numbers as CSV. Add to Figure, in its menu, opens it in the editor, where you can click "
        "any part to change it, and add more panels. Save Report puts a whole run in one PDF.") },
  { N_ ("Find and compare runs"),
    N_ ("All Runs searches names, notes, files and parameters. Filter by job to sort on its "
        "results, or type a condition such as loss < 0.01. Tick several runs, and choose "
        "Compare.") },
  { N_ ("Repeat a run in a script or on a cluster"),
    N_ ("A run’s Details give its command line. Runs of plateau-cli appear here by themselves, and "
        "Import History brings in those of another machine.") },
};

static AdwPreferencesGroup *
add_group (AdwPreferencesPage *page, const char *title)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (page, group);
  return group;
}

static AdwPreferencesPage *
add_page (AdwPreferencesWindow *window, const char *title, const char *icon_name)
{
  AdwPreferencesPage *page =
      g_object_new (ADW_TYPE_PREFERENCES_PAGE, "title", title, "icon-name", icon_name, NULL);

  adw_preferences_window_add (window, page);
  return page;
}

static void
add_topics (AdwPreferencesGroup *group)
{
  for (size_t i = 0; i < G_N_ELEMENTS (topics); i++)
    {
      GtkWidget *row = GTK_WIDGET (plt_plain_row_new (_ (topics[i].title), _ (topics[i].text)));

      gtk_widget_add_css_class (row, "topic");
      adw_preferences_group_add (group, row);
    }
}

static void
add_parameters (AdwPreferencesGroup *group, const PltKind *kind)
{
  g_autoptr (PltParams) params = plt_params_new (kind);

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);
      const char *usual = param->automatic != NULL ? _ (param->automatic) : _ ("none");
      g_autofree char *initial =
          param->initial != NULL ? plt_word_value (param, param->initial) : NULL;
      g_autofree char *text =
          g_strdup_printf (_ ("%s. By default, %s"), _ (param->help), initial ?: usual);
      g_autofree char *worded = plt_message_with_labels (text, params);

      adw_preferences_group_add (group, GTK_WIDGET (plt_plain_row_new (_ (param->label), worded)));
    }
}

void
plt_show_help (GtkWindow *parent)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Help"), "transient-for", parent,
                    "modal", FALSE, "destroy-with-parent", TRUE, "default-height", 680, NULL);

  add_topics (add_group (add_page (window, _ ("Basics"), "help-about-symbolic"), ""));

  AdwPreferencesPage *page = add_page (window, _ ("Parameters"), "view-list-symbolic");
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    add_parameters (add_group (page, _ ((*kind)->action)), *kind);
  gtk_window_present (GTK_WINDOW (window));
}
