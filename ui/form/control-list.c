#include "form/control-list.h"

#include "widgets/allocation.h"
#include "widgets/name-picker.h"
#include "widgets/series-check.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define MOST_SUMMARISED_NAMES 5

struct _PltControlList
{
  GtkBox parent_instance;

  GtkLabel *title, *summary;
  GtkWidget *checks;
  GtkMenuButton *button;

  PltParamEditor *editor;
  const PltControl *control;
  PltOffer *offer; /* Its is_named follow the user. NULL at first. */
  PltOffer *next;  /* Waits while the list is open, whose rows must not move. */
  char *next_text;
  bool is_being_set;
};

G_DEFINE_FINAL_TYPE (PltControlList, plt_control_list, GTK_TYPE_BOX)

static const char *
current_text (PltControlList *self)
{
  return plt_params_text (plt_param_editor_get_params (self->editor), self->control->key);
}

static bool
is_ticked (PltControlList *self, const PltOption *option)
{
  if (self->control->type == PLT_CONTROL_ONE_OF)
    return g_strcmp0 (option->value, current_text (self)) == 0;
  return option->is_named != (self->control->type == PLT_CONTROL_ALL_BUT);
}

static char *
count_kept (const PltOffer *offer)
{
  const size_t n_all = offer->options->len, n_kept = n_all - plt_offer_count_named (offer);

  if (n_kept == n_all)
    return g_strdup_printf (_ ("All %s"), plt_format_count (n_all).text);
  return g_strdup_printf (_ ("%s of %s"), plt_format_count (n_kept).text,
                          plt_format_count (n_all).text);
}

static char *
summarise (PltControlList *self)
{
  if (self->control->type == PLT_CONTROL_ALL_BUT)
    return count_kept (self->offer);

  g_autoptr (GString) names = g_string_new (NULL);
  size_t n_ticked = 0;

  for (size_t i = 0; i < self->offer->options->len && n_ticked < MOST_SUMMARISED_NAMES; i++)
    if (is_ticked (self, plt_offer_nth (self->offer, i)))
      g_string_append_printf (names, n_ticked++ > 0 ? ", %s" : "%s",
                              plt_offer_nth (self->offer, i)->label);
  return g_strdup (n_ticked > 0 ? names->str : _ (self->control->none));
}

static void
show_picks (PltControlList *self)
{
  if (self->offer == NULL)
    return;

  g_autofree char *summary = summarise (self);
  g_autofree char *label =
      g_strdup_printf (_ ("%s: %s"), gtk_label_get_text (self->title), summary);
  size_t index = 0;

  gtk_label_set_text (self->summary, summary);
  plt_label_menu_button (self->button, label, NULL);
  self->is_being_set = true;
  for (GtkWidget *check = gtk_widget_get_first_child (self->checks); check != NULL;
       check = gtk_widget_get_next_sibling (check))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (check),
                                 is_ticked (self, plt_offer_nth (self->offer, index++)));
  self->is_being_set = false;
}

static void
toggle (PltControlList *self, size_t index)
{
  PltOption *option = plt_offer_nth (self->offer, index);

  option->is_named = !option->is_named;

  g_autofree char *text = plt_offer_join_named (self->offer);
  plt_param_editor_type (self->editor, self->control->key, text);
}

static void
on_checked (PltControlList *self, GtkWidget *check)
{
  size_t index = 0;

  while ((check = gtk_widget_get_prev_sibling (check)) != NULL)
    index++;
  if (!self->is_being_set)
    toggle (self, index);
}

/* The first row of a list of alternatives is for none of them. */
static void
on_picked (PltControlList *self, guint row)
{
  if (self->control->type != PLT_CONTROL_ONE_OF)
    toggle (self, row);
  else
    plt_param_editor_type (self->editor, self->control->key,
                           row > 0 ? plt_offer_nth (self->offer, row - 1)->value : NULL);
}

static bool
has_checks (const PltOffer *offer)
{
  return offer->options->len > 0 && plt_offer_nth (offer, 0)->colour != PLT_NO_COLOUR;
}

/* They stay while they can, since one of them may have the focus. */
static void
make_checks (PltControlList *self)
{
  const size_t n_wanted = has_checks (self->offer) ? self->offer->options->len : 0;
  size_t n_made = 0;

  for (GtkWidget *check = plt_first_shown (self->checks); check; check = plt_next_shown (check))
    n_made++;
  if (n_made == n_wanted)
    return;
  plt_unparent_children (self->checks);
  for (size_t i = 0; i < n_wanted; i++)
    {
      const PltOption *option = plt_offer_nth (self->offer, i);
      GtkWidget *check = plt_series_check_new (option->label, option->colour);
      g_autofree char *name =
          g_strdup_printf (_ ("%s: %s"), gtk_label_get_text (self->title), option->label);

      gtk_accessible_reset_relation (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      plt_set_accessible_label (check, name);
      plt_connect (check, "toggled", on_checked, self);
      gtk_widget_set_parent (check, self->checks);
    }
}

static void
take_next_offer (PltControlList *self)
{
  g_autoptr (PltOffer) next = g_steal_pointer (&self->next);

  if (next == NULL
      || (self->offer != NULL && g_strcmp0 (self->next_text, current_text (self)) != 0))
    return;
  plt_offer_free (self->offer);
  self->offer = g_steal_pointer (&next);
  if (self->offer->title != NULL)
    gtk_label_set_text (self->title, _ (self->offer->title));
  make_checks (self);
  gtk_widget_set_visible (self->checks, has_checks (self->offer));
  gtk_widget_set_visible (GTK_WIDGET (self->button), !has_checks (self->offer));
  show_picks (self);
}

void
plt_control_list_offer (PltControlList *self, PltOffer *offer, const char *text)
{
  GtkWidget *picker = GTK_WIDGET (gtk_menu_button_get_popover (self->button));

  plt_offer_free (self->next);
  g_free (self->next_text);
  self->next = offer;
  self->next_text = g_strdup (text);
  if (picker == NULL || !gtk_widget_get_visible (picker))
    take_next_offer (self);
}

bool
plt_control_list_has_offer (PltControlList *self)
{
  return self->offer != NULL;
}

static void
make_picker (GtkMenuButton *button, void *data)
{
  PltControlList *self = data;

  take_next_offer (self);

  const size_t first = self->control->type == PLT_CONTROL_ONE_OF;
  const size_t n_rows = first + self->offer->options->len;
  g_autofree const char **names = g_new0 (const char *, n_rows + 1);
  g_autofree bool *ticks = g_new0 (bool, n_rows + 1);

  if (first > 0)
    {
      names[0] = _ (self->control->none);
      ticks[0] = current_text (self) == NULL;
    }
  for (size_t row = first; row < n_rows; row++)
    {
      names[row] = plt_offer_nth (self->offer, row - first)->label;
      ticks[row] = is_ticked (self, plt_offer_nth (self->offer, row - first));
    }

  GtkWidget *picker = plt_name_picker_new (names, ticks);
  if (first == 0)
    plt_name_picker_keep_open (PLT_NAME_PICKER (picker));
  plt_connect (picker, "picked", on_picked, self);
  gtk_menu_button_set_popover (button, picker);
}

GtkWidget *
plt_control_list_new (PltParamEditor *editor, const PltControl *control, GtkLabel *title)
{
  PltControlList *self = g_object_new (PLT_TYPE_CONTROL_LIST, NULL);

  self->editor = g_object_ref (editor);
  self->control = control;
  self->title = title;
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (title));
  plt_connect (editor, "changed", show_picks, self);
  return GTK_WIDGET (self);
}

static void
plt_control_list_finalize (GObject *object)
{
  PltControlList *self = PLT_CONTROL_LIST (object);

  g_object_unref (self->editor);
  plt_offer_free (self->offer);
  plt_offer_free (self->next);
  g_free (self->next_text);
  G_OBJECT_CLASS (plt_control_list_parent_class)->finalize (object);
}

static void
plt_control_list_class_init (PltControlListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_control_list_finalize;
}

static void
plt_control_list_init (PltControlList *self)
{
  self->checks = g_object_new (PLT_TYPE_WRAP_BOX, "hexpand", TRUE, "visible", FALSE, NULL);
  self->summary = plt_label_new (NULL, NULL);
  g_object_set (self->summary, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand",
                TRUE, "single-line-mode", TRUE, NULL);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->summary, "always-show-arrow",
                               TRUE, "hexpand", TRUE, "visible", FALSE, NULL);
  gtk_widget_set_halign (gtk_widget_get_parent (GTK_WIDGET (self->summary)), GTK_ALIGN_FILL);
  gtk_menu_button_set_create_popup_func (self->button, make_picker, self, NULL);
  gtk_box_append (GTK_BOX (self), self->checks);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->button));
}
