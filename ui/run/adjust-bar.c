#include "run/adjust-bar.h"

#include "base/message.h"
#include "figures/presenter.h"
#include "form/control-list.h"
#include "form/share-slider.h"
#include "widgets/allocation.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define PAUSE_MS 400
#define TALLEST_FIELDS_PX 440
#define FIELDS_WIDTH_PX 330

typedef struct
{
  const PltControl *control;
  const PltParam *param;
  GtkWidget *widget;
} Line;

struct _PltAdjustBar
{
  GtkBox parent_instance;

  GArray *lines; /* Of the controls that are not behind More. */
  GtkWidget *last_line, *fields;
  PltNote *problem;

  PltRunStore *store;
  PltRunEntry *entry;
  PltParamEditor *editor;
  const PltParam *edited; /* Last; or NULL. */
  char *refusal;          /* Of the values that the editor has; or NULL. */
  guint pause_source;
  uint64_t offered_revision; /* Of the run, when the lists last asked for their options. */
  bool is_asking;
};

G_DEFINE_FINAL_TYPE (PltAdjustBar, plt_adjust_bar, GTK_TYPE_BOX)

static Line *
nth_line (PltAdjustBar *self, size_t index)
{
  return &g_array_index (self->lines, Line, index);
}

static const PltControl *
list_controls (PltAdjustBar *self)
{
  return plt_presenter_for (plt_run_entry_get_record (self->entry)->kind)->controls;
}

static void
show_lines (PltAdjustBar *self)
{
  const PltRun *run = plt_run_entry_get_run (self->entry);

  for (size_t i = 0; i < self->lines->len; i++)
    {
      const Line *line = nth_line (self, i);
      const bool suits = run == NULL || line->control->suits == NULL || line->control->suits (run);
      const bool is_empty = PLT_IS_CONTROL_LIST (line->widget)
                            && !plt_control_list_has_offer (PLT_CONTROL_LIST (line->widget));

      gtk_widget_set_visible (
          line->widget,
          suits && !is_empty
              && plt_params_applies (plt_param_editor_get_params (self->editor), line->param));
    }
}

/* Under the control that was last used, or under More for one of its fields. */
static void
show_problem (PltAdjustBar *self)
{
  const PltParams *params = plt_param_editor_get_params (self->editor);
  g_autofree char *refusal = plt_message_with_labels (self->refusal, params);
  GtkWidget *above = self->last_line;

  for (size_t i = 0; i + 1 < self->lines->len; i++)
    if (nth_line (self, i)->param == self->edited)
      above = nth_line (self, i)->widget;
  gtk_box_reorder_child_after (GTK_BOX (self), GTK_WIDGET (self->problem), above);
  plt_note_set (self->problem, PLT_TONE_ERROR,
                plt_param_editor_get_problem (self->editor) ?: refusal);
}

static void
set_refusal (PltAdjustBar *self, const char *message)
{
  g_free (self->refusal);
  self->refusal = g_strdup (message);
  plt_param_editor_set_refusal (self->editor, message);
  show_problem (self);
}

/* Also ends a pause early. */
static void
revise_if_due (PltAdjustBar *self)
{
  if (self->pause_source == 0)
    return;
  g_clear_handle_id (&self->pause_source, g_source_remove);
  if (plt_param_editor_get_problem (self->editor) == NULL)
    plt_run_store_revise (self->store, self->entry, plt_param_editor_get_params (self->editor));
}

static void
on_paused (void *bar)
{
  revise_if_due (bar);
}

static void
on_edited (PltAdjustBar *self, const PltParam *param)
{
  self->edited = param;
  set_refusal (self, NULL);
  show_lines (self);
  g_clear_handle_id (&self->pause_source, g_source_remove);
  self->pause_source = g_timeout_add_once (PAUSE_MS, on_paused, self);
}

void
plt_adjust_bar_set (PltAdjustBar *self, const char *key, const char *text)
{
  plt_param_editor_type (self->editor, key, text);
  revise_if_due (self);
}

/* Returns: whether the user can see why, or has already changed the values again. */
static gboolean
on_refused (PltAdjustBar *self, PltRunEntry *entry, const char *message)
{
  if (entry != self->entry || self->edited == NULL)
    return FALSE;
  if (self->pause_source == 0)
    set_refusal (self, message);
  return gtk_widget_get_mapped (GTK_WIDGET (self));
}

typedef struct
{
  PltRunEntry *entry; /* Frozen. */
  const PltRun *run;
  GArray *lines;
} Request;

static void *
make_offers (void *data, GError **error)
{
  const Request *request = data;
  PltOffer **offers = g_new0 (PltOffer *, request->lines->len);

  for (size_t i = 0; i < request->lines->len; i++)
    {
      const PltControl *control = g_array_index (request->lines, Line, i).control;

      offers[i] = control->offer != NULL ? control->offer (request->run) : NULL;
    }
  return offers;
}

static void follow_entry (PltAdjustBar *self);

static void
on_offered (void *bar, void *data, void *result, const GError *error)
{
  PltAdjustBar *self = bar;
  const Request *request = data;
  g_autofree PltOffer **offers = result;

  for (size_t i = 0; i < self->lines->len; i++)
    if (offers[i] != NULL)
      plt_control_list_offer (
          PLT_CONTROL_LIST (nth_line (self, i)->widget), offers[i],
          plt_params_text (request->run->record->params, nth_line (self, i)->param->key));
  plt_run_entry_thaw (request->entry);
  self->is_asking = false;
  follow_entry (self);
}

/* While a run is being revised it has the new parameters beside the old results. */
static void
ask_for_offers (PltAdjustBar *self)
{
  const PltRun *run = plt_run_entry_get_run (self->entry);
  const uint64_t revision = plt_run_entry_get_revision (self->entry);

  if (run == NULL || self->is_asking || revision == self->offered_revision
      || !(plt_status_is_over (run->record->status) || run->record->progress.is_following))
    return;

  const Request request = { self->entry, plt_run_entry_freeze (self->entry), self->lines };
  self->offered_revision = revision;
  self->is_asking = true;
  plt_in_background (self, make_offers, on_offered, g_memdup2 (&request, sizeof request), g_free);
}

/* Another process's run is not ours to change. */
static void
follow_entry (PltAdjustBar *self)
{
  gtk_widget_set_sensitive (GTK_WIDGET (self), plt_run_entry_is_live (self->entry)
                                                   || plt_run_entry_is_over (self->entry));
  if (self->refusal != NULL && !plt_run_entry_is_over (self->entry))
    set_refusal (self, NULL);
  plt_param_editor_note_chosen (self->editor, plt_run_entry_get_record (self->entry)->params);
  show_lines (self);
  ask_for_offers (self);
}

static void
on_switched (PltAdjustBar *self, GtkCheckButton *check)
{
  for (size_t i = 0; i < self->lines->len; i++)
    if (nth_line (self, i)->widget == GTK_WIDGET (check))
      plt_param_editor_type (self->editor, nth_line (self, i)->param->key,
                             gtk_check_button_get_active (check) ? "true" : "false");
}

static GtkWidget *
control_new (PltAdjustBar *self, const Line *line, GtkSizeGroup *titles)
{
  const char *text = plt_params_text (plt_param_editor_get_params (self->editor), line->param->key);
  const char *label = _ (line->control->label ?: line->param->label);

  if (line->control->type == PLT_CONTROL_SWITCH)
    {
      GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", label, "active",
                                       g_strcmp0 (text, "true") == 0, NULL);

      plt_connect (check, "toggled", on_switched, self);
      return check;
    }

  GtkLabel *title = plt_label_new (label, "control-title");
  g_autofree char *help =
      plt_message_with_labels (_ (line->param->help), plt_param_editor_get_params (self->editor));

  gtk_size_group_add_widget (titles, GTK_WIDGET (title));
  if (line->control->type != PLT_CONTROL_SLIDER)
    return plt_control_list_new (self->editor, line->control, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (title), help);
  return plt_share_slider_new (self->editor, line->control, title);
}

static void
make_fields (GtkMenuButton *more, void *bar)
{
  PltAdjustBar *self = bar;
  const PltParams *params = plt_param_editor_get_params (self->editor);

  if (self->fields != NULL)
    return;
  self->fields = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                               "width-request", FIELDS_WIDTH_PX, NULL);
  for (const PltControl *control = list_controls (self); control->key != NULL; control++)
    if (control->type == PLT_CONTROL_FIELD)
      gtk_list_box_append (
          GTK_LIST_BOX (self->fields),
          plt_param_editor_add_row (self->editor, plt_params_find (params, control->key)));

  /* It would otherwise be as wide as the longest help on one line. */
  GtkScrolledWindow *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->fields, "hscrollbar-policy",
                    GTK_POLICY_NEVER, "propagate-natural-height", TRUE, NULL);
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", scroller, NULL);

  gtk_widget_add_css_class (popover, "fields");
  gtk_menu_button_set_popover (more, popover);

  const int width = plt_least_width (self->fields);
  gtk_scrolled_window_set_min_content_height (
      scroller, MIN (plt_natural_height (self->fields, width), TALLEST_FIELDS_PX));
}

/* More shares the last control's line, to leave the room to the list above. */
static void
add_controls (PltAdjustBar *self)
{
  const PltParams *params = plt_param_editor_get_params (self->editor);
  g_autoptr (GtkSizeGroup) titles = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  GtkWidget *more = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("More"), "has-frame", FALSE,
                                  "direction", GTK_ARROW_UP, "halign", GTK_ALIGN_END, NULL);

  for (const PltControl *control = list_controls (self); control->key != NULL; control++)
    if (control->type != PLT_CONTROL_FIELD)
      {
        Line line = { control, plt_params_find (params, control->key), NULL };

        line.widget = control_new (self, &line, titles);
        g_array_append_val (self->lines, line);
      }
  self->last_line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  for (size_t i = 0; i < self->lines->len; i++)
    {
      gtk_widget_set_hexpand (nth_line (self, i)->widget, TRUE);
      gtk_box_append (GTK_BOX (i + 1 < self->lines->len ? GTK_WIDGET (self) : self->last_line),
                      nth_line (self, i)->widget);
    }
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (more), make_fields, self, NULL);
  gtk_box_append (GTK_BOX (self->last_line), more);
  gtk_box_append (GTK_BOX (self), self->last_line);
  self->problem = g_object_new (PLT_TYPE_NOTE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->problem));
}

PltAdjustBar *
plt_adjust_bar_new (PltRunStore *store, PltRunEntry *entry)
{
  PltAdjustBar *self = g_object_new (PLT_TYPE_ADJUST_BAR, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "hexpand", FALSE, NULL);
  g_autoptr (PltParams) params = plt_params_copy_given (plt_run_entry_get_record (entry)->params);

  self->store = store;
  self->entry = g_object_ref (entry);
  self->editor = plt_param_editor_new (params);
  gtk_widget_set_visible (GTK_WIDGET (self), list_controls (self) != NULL);
  if (list_controls (self) == NULL)
    return self;
  plt_param_editor_use_two_lines (self->editor);
  add_controls (self);
  plt_connect (self->editor, "changed", on_edited, self);
  plt_connect (entry, "changed", follow_entry, self);
  plt_connect (store, "refused", on_refused, self);
  g_signal_connect (self, "unmap", G_CALLBACK (revise_if_due), NULL);
  follow_entry (self);
  return self;
}

static void
plt_adjust_bar_finalize (GObject *object)
{
  PltAdjustBar *self = PLT_ADJUST_BAR (object);

  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_object_unref (self->editor);
  g_object_unref (self->entry);
  g_array_unref (self->lines);
  g_free (self->refusal);
  G_OBJECT_CLASS (plt_adjust_bar_parent_class)->finalize (object);
}

static void
plt_adjust_bar_class_init (PltAdjustBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_adjust_bar_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "controls");
}

static void
plt_adjust_bar_init (PltAdjustBar *self)
{
  self->lines = g_array_new (false, false, sizeof (Line));
  self->offered_revision = UINT64_MAX;
}
