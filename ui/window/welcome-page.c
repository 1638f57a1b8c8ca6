#include "window/welcome-page.h"

#include "widgets/widgets.h"
#include "widgets/wrap-box.h"
#include "window/recent-files.h"

#include <glib/gi18n.h>

struct _PltWelcomePage
{
  AdwBin parent_instance;

  AdwStatusPage *status;
  AdwPreferencesGroup *draft, *first_examples, *more_examples;
  PltRecentFiles *recent_files;
  GtkWidget *more;

  PltRunStore *store;
  guint updating; /* The tick callback, or 0. */
};

G_DEFINE_FINAL_TYPE (PltWelcomePage, plt_welcome_page, ADW_TYPE_BIN)

static void
add_example (AdwPreferencesGroup *group, const PltKind *kind, const PltExample *example,
             const char *title)
{
  AdwActionRow *row =
      plt_link_row_new (title, _ (example->description), _ ("Open the example"), "win.open-example",
                        g_variant_new ("(ss)", kind->key, example->key));

  adw_preferences_group_add (group, GTK_WIDGET (row));
}

static void
add_examples (PltWelcomePage *self, const PltKind *kind)
{
  add_example (self->first_examples, kind, kind->examples, _ (kind->action));
  for (const PltExample *example = kind->examples + 1; example->key != NULL; example++)
    {
      add_example (self->more_examples, kind, example, _ (example->name));
      gtk_widget_show (self->more);
    }
}

static void
add_draft (PltWelcomePage *self)
{
  AdwActionRow *row = plt_link_row_new (_ ("Draft Run"), _ ("Carry on where you left off"),
                                        _ ("Go back to the draft"), "win.show-draft", NULL);

  adw_preferences_group_add (self->draft, GTK_WIDGET (row));
  g_object_bind_property (adw_action_row_get_activatable_widget (row), "sensitive", self->draft,
                          "visible", G_BINDING_SYNC_CREATE);
}

/* The icon gives way, so that the examples stay in sight. */
static void
update_icon (PltWelcomePage *self)
{
  const bool has_room = !gtk_widget_get_visible (GTK_WIDGET (self->recent_files));

  adw_status_page_set_icon_name (self->status, has_room ? "org.plateau.Plateau" : NULL);
}

static gboolean
update_recent_files (GtkWidget *page, GdkFrameClock *clock, void *data)
{
  PltWelcomePage *self = PLT_WELCOME_PAGE (page);

  self->updating = 0;
  plt_recent_files_update (self->recent_files, self->store);
  return G_SOURCE_REMOVE;
}

static void
plan_update (PltWelcomePage *self)
{
  if (self->updating == 0 && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->updating =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), update_recent_files, NULL, NULL);
}

void
plt_welcome_page_set_store (PltWelcomePage *self, PltRunStore *store)
{
  self->store = store;
  plt_connect (plt_run_store_get_entries (store), "items-changed", plan_update, self);
  g_signal_connect (self, "map", G_CALLBACK (plan_update), NULL);
}

static void
plt_welcome_page_class_init (PltWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (PLT_TYPE_RECENT_FILES);
  g_type_ensure (PLT_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("welcome-page"));
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, status);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, draft);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, recent_files);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, first_examples);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, more_examples);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, more);
}

static void
plt_welcome_page_init (PltWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_draft (self);
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if ((*kind)->examples != NULL)
      add_examples (self, *kind);
  plt_connect (self->recent_files, "notify::visible", update_icon, self);
  update_icon (self);
}
