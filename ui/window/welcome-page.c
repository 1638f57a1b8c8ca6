#include "window/welcome-page.h"

#include "run/kind.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltWelcomePage
{
  AdwBin parent_instance;

  GtkListBox *first_examples, *more_examples;
  GtkWidget *more;
};

G_DEFINE_FINAL_TYPE (PltWelcomePage, plt_welcome_page, ADW_TYPE_BIN)

static GtkWidget *
example_row_new (const PltKind *kind, const PltExample *example, const char *title)
{
  AdwActionRow *row = plt_plain_row_new (title, _ (example->description));
  GtkWidget *button = plt_icon_button_new ("go-next-symbolic", _ ("Open the example"));

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(ss)", kind->key, example->key);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.open-example");
  gtk_widget_set_focusable (button, FALSE);
  adw_action_row_add_suffix (row, button);
  adw_action_row_set_activatable_widget (row, button);
  return GTK_WIDGET (row);
}

static void
add_examples (PltWelcomePage *self, const PltKind *kind)
{
  gtk_list_box_append (self->first_examples,
                       example_row_new (kind, kind->examples, _ (kind->action)));
  for (const PltExample *example = kind->examples + 1; example->key != NULL; example++)
    {
      gtk_list_box_append (self->more_examples, example_row_new (kind, example, _ (example->name)));
      gtk_widget_show (self->more);
    }
}

static void
plt_welcome_page_class_init (PltWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("welcome-page"));
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, first_examples);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, more_examples);
  gtk_widget_class_bind_template_child (widget_class, PltWelcomePage, more);
}

static void
plt_welcome_page_init (PltWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    if ((*kind)->examples != NULL)
      add_examples (self, *kind);
}
