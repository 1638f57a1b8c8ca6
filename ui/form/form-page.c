#include "form/form-page.h"

#include "base/message.h"
#include "figures/run-words.h"
#include "form/data-pane.h"
#include "form/name-button.h"
#include "form/operand-button.h"
#include "form/param-editor.h"
#include "form/param-row.h"
#include "form/sweep-rows.h"
#include "run/sweep.h"
#include "widgets/note.h"
#include "widgets/two-panes.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ROWS_PER_FRAME 1

/* A row that has yet to be made, or without @param a group that has yet to be shown. All at once,
 * they would hold up the main loop. */
typedef struct
{
  const PltParam *param;
  GtkWidget *home; /* An AdwPreferencesGroup or an AdwExpanderRow. */
} Unmade;

struct _PltFormPage
{
  AdwBin parent_instance;

  GtkScrolledWindow *page_scroller; /* Moves both panes while they are stacked. */
  PltDataPane *data_pane;
  GtkScrolledWindow *scroller;
  AdwComboRow *kind_row;
  GtkBox *groups; /* Made afresh for each kind. */
  PltNote *footer;

  PltDataSource *source;
  PltParamEditor *editor;
  PltSweepRows *sweep;
  AdwExpanderRow *expanders[PLT_N_GROUPS]; /* NULL for a group that is always open. */
  const PltParam *marked;                  /* As last revealed; or NULL. */
  bool is_scroll_due;                      /* To the marked row, once the rows have been made. */
  const PltParam *sought;                  /* Whose field is then to take the focus; or NULL. */
  bool has_problem;
  bool is_start_due; /* Start was pressed while names were being checked. */
  GArray *unmade;
  bool is_fresh; /* The page has not been drawn since it was filled. */
  guint making;  /* The tick callback, or 0. */
};

G_DEFINE_FINAL_TYPE (PltFormPage, plt_form_page, ADW_TYPE_BIN)

static guint changed_signal;

/* Once for each parameter, so that the user can fold the group again.
 * Returns: whether it opened a group. */
static bool
open_marked_group (PltFormPage *self)
{
  const PltParam *marked = plt_param_editor_get_marked (self->editor);

  if (marked == NULL || marked == self->marked)
    return false;
  self->marked = marked;

  AdwExpanderRow *expander = self->expanders[marked->group];
  if (expander == NULL || adw_expander_row_get_expanded (expander))
    return false;
  adw_expander_row_set_expanded (expander, TRUE);
  return true;
}

static bool
is_scrollable (GtkScrolledWindow *scroller)
{
  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (scroller);

  return gtk_adjustment_get_upper (position) > gtk_adjustment_get_page_size (position);
}

/* As little as brings the row into sight, so that a refusal above it stays there if it can. */
static void
scroll_to_row (PltFormPage *self, const PltParam *param)
{
  GtkScrolledWindow *scroller =
      is_scrollable (self->scroller) ? self->scroller : self->page_scroller;
  GtkWidget *row = plt_param_editor_find_row (self->editor, param);
  GtkAdjustment *position = gtk_scrolled_window_get_vadjustment (scroller);
  graphene_rect_t bounds;

  if (row == NULL || !gtk_widget_compute_bounds (row, GTK_WIDGET (scroller), &bounds))
    return;

  const double top = gtk_adjustment_get_value (position) + (double) bounds.origin.y;
  gtk_adjustment_clamp_page (position, top, top + (double) bounds.size.height);
}

static void
focus_sought (PltFormPage *self)
{
  const PltParam *param = g_steal_pointer (&self->sought);
  GtkWidget *row = plt_param_editor_find_row (self->editor, param);

  if (row == NULL)
    return;

  GtkEditable *entry = plt_param_row_get_entry (PLT_PARAM_ROW (row));
  gtk_widget_grab_focus (GTK_WIDGET (entry));
  gtk_editable_set_position (entry, -1);
  scroll_to_row (self, param);
}

/* While it is closed, an expander names what has been given, so that nothing in it comes as a
 * surprise. */
static void
summarise_expanders (PltFormPage *self)
{
  const PltParams *params = plt_form_page_get_params (self);

  for (PltParamGroup group = 0; group < PLT_N_GROUPS; group++)
    {
      AdwExpanderRow *expander = self->expanders[group];
      g_autoptr (GString) given = g_string_new (NULL);

      if (expander == NULL)
        continue;
      for (size_t i = 0; i < plt_params_count (params); i++)
        {
          const PltParam *param = plt_params_nth (params, i);

          if (param->group != group || !plt_params_is_given (params, param->key))
            continue;

          g_autofree char *text = plt_word_param (params, param);
          if (text != NULL)
            g_string_append_printf (given, _ ("%s%s: %s"), given->len > 0 ? " · " : "",
                                    _ (param->label), text);
        }
      adw_expander_row_set_subtitle (expander,
                                     adw_expander_row_get_expanded (expander) ? "" : given->str);
    }
}

static bool
is_checking_names (PltFormPage *self)
{
  return plt_data_source_is_checking_names (self->source)
         || plt_sweep_rows_are_checking (self->sweep);
}

static void
emit_changed (PltFormPage *self)
{
  g_autoptr (GError) error = NULL;
  const char *problem =
      plt_param_editor_get_problem (self->editor) ?: plt_sweep_rows_get_problem (self->sweep);
  g_autoptr (GPtrArray) sweep = problem == NULL ? plt_form_page_dup_sweep (self, &error) : NULL;
  g_autofree char *sweep_problem =
      error != NULL ? plt_message_with_labels (error->message, plt_form_page_get_params (self))
                    : NULL;

  if (sweep_problem != NULL)
    problem = sweep_problem;
  open_marked_group (self);
  self->has_problem = problem != NULL;
  plt_note_set (self->footer, PLT_TONE_ERROR, problem);
  if (sweep != NULL)
    {
      g_autofree char *count = g_strdup_printf (
          ngettext ("The sweep makes %u run.", "The sweep makes %u runs.", sweep->len), sweep->len);

      plt_note_set (self->footer, PLT_TONE_INFO, count);
    }
  g_signal_emit (self, changed_signal, 0);
  self->is_start_due &= gtk_widget_get_mapped (GTK_WIDGET (self)) && plt_form_page_can_start (self);
  if (self->is_start_due && is_checking_names (self))
    plt_note_set (self->footer, PLT_TONE_INFO, _ ("Checking the names against the files…"));
  else if (self->is_start_due)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.start", NULL);
}

bool
plt_form_page_postpone_start (PltFormPage *self)
{
  const bool must_wait = is_checking_names (self);

  self->is_start_due = must_wait;
  if (must_wait)
    emit_changed (self);
  return must_wait;
}

static void
on_param_edited (PltFormPage *self, const PltParam *param)
{
  self->is_start_due = false;
  plt_data_source_follow_edit (self->source, plt_form_page_get_params (self), param);
  summarise_expanders (self);
  emit_changed (self);
}

static void
on_proposed (PltFormPage *self, const PltParams *params)
{
  plt_param_editor_adopt (self->editor, params);
}

/* A question has its own buttons, so it marks no row. */
static void
on_data_changed (PltFormPage *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  plt_param_editor_set_idle (self->editor, preview != NULL ? preview->idle_params : NULL);
  plt_param_editor_set_refusal (self->editor, preview != NULL && preview->asking == PLT_ASKS_NOTHING
                                                  ? preview->refusal
                                                  : NULL);
  self->is_scroll_due |= open_marked_group (self);
  emit_changed (self);
}

static void
make_row (PltFormPage *self, const PltParam *param, GtkWidget *home)
{
  PltParamRow *row = PLT_PARAM_ROW (plt_param_editor_add_row (self->editor, param));

  /* Only expressions repeat. */
  if (param->repeats)
    plt_param_row_add_button (
        row,
        plt_operand_button_new (self->source, param, GTK_ENTRY (plt_param_row_get_entry (row))));
  else if (param->type == PLT_PARAM_TEXT)
    plt_param_row_add_button (row, plt_name_button_new (self->source, param, false));
  if (ADW_IS_EXPANDER_ROW (home))
    adw_expander_row_add_row (ADW_EXPANDER_ROW (home), GTK_WIDGET (row));
  else
    adw_preferences_group_add (ADW_PREFERENCES_GROUP (home), GTK_WIDGET (row));
}

static gboolean
make_some_rows (GtkWidget *page, GdkFrameClock *clock, void *data)
{
  PltFormPage *self = PLT_FORM_PAGE (page);
  int32_t n_made = 0;

  /* The first frame has the whole page to style, lay out and paint. */
  if (self->is_fresh)
    {
      self->is_fresh = false;
      return G_SOURCE_CONTINUE;
    }
  for (guint i = 0; i < self->unmade->len && n_made < ROWS_PER_FRAME;)
    {
      const Unmade next = g_array_index (self->unmade, Unmade, i);

      if (ADW_IS_EXPANDER_ROW (next.home)
          && !adw_expander_row_get_expanded (ADW_EXPANDER_ROW (next.home)))
        {
          i++;
          continue;
        }
      if (next.param != NULL)
        make_row (self, next.param, next.home);
      else
        gtk_widget_show (next.home);
      g_array_remove_index (self->unmade, i);
      n_made++;
    }
  if (n_made > 0)
    return G_SOURCE_CONTINUE;
  self->making = 0;
  if (self->is_scroll_due)
    scroll_to_row (self, self->marked);
  self->is_scroll_due = false;
  focus_sought (self);
  emit_changed (self);
  return G_SOURCE_REMOVE;
}

static void
start_making_rows (PltFormPage *self)
{
  if (self->making == 0)
    self->making = gtk_widget_add_tick_callback (GTK_WIDGET (self), make_some_rows, NULL, NULL);
}

static void
on_sought (PltFormPage *self, const PltParam *param)
{
  self->sought = param;
  if (self->expanders[param->group] != NULL)
    adw_expander_row_set_expanded (self->expanders[param->group], TRUE);
  start_making_rows (self);
}

static void
plan_row (PltFormPage *self, const PltParam *param, void *home)
{
  g_array_append_vals (self->unmade, &(Unmade){ param, home }, 1);
}

static AdwPreferencesGroup *
add_group (PltFormPage *self, const char *title)
{
  GtkWidget *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "visible", FALSE, NULL);

  gtk_box_append (self->groups, group);
  plan_row (self, NULL, group);
  return ADW_PREFERENCES_GROUP (group);
}

static void
add_open_group (PltFormPage *self, PltParamGroup which)
{
  const PltParams *params = plt_form_page_get_params (self);
  AdwPreferencesGroup *group = NULL;

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->group != which)
        continue;
      if (group == NULL)
        group = add_group (self, plt_kind_group_title (plt_params_kind (params), which));
      plan_row (self, param, group);
    }
}

static void
add_expander (PltFormPage *self, AdwPreferencesGroup *group, PltParamGroup which)
{
  const PltParams *params = plt_form_page_get_params (self);
  AdwExpanderRow *expander =
      g_object_new (ADW_TYPE_EXPANDER_ROW, "use-markup", FALSE, "title",
                    plt_kind_group_title (plt_params_kind (params), which), NULL);

  self->expanders[which] = expander;
  adw_preferences_group_add (group, GTK_WIDGET (expander));
  for (size_t i = 0; i < plt_params_count (params); i++)
    if (plt_params_nth (params, i)->group == which)
      plan_row (self, plt_params_nth (params, i), expander);
  plt_connect (expander, "notify::expanded", summarise_expanders, self);
  plt_connect (expander, "notify::expanded", start_making_rows, self);
}

static void
add_groups (PltFormPage *self)
{
  add_expander (self, add_group (self, ""), PLT_GROUP_READING);
  for (PltParamGroup group = 0; group < PLT_GROUP_READING; group++)
    add_open_group (self, group);

  AdwPreferencesGroup *last = add_group (self, "");
  add_expander (self, last, PLT_GROUP_ADVANCED);
  self->sweep = plt_sweep_rows_new (self->source);
  plt_connect (self->sweep, "changed", emit_changed, self);
  adw_preferences_group_add (last, GTK_WIDGET (self->sweep));
  summarise_expanders (self);
}

void
plt_form_page_set_store (PltFormPage *self, PltRunStore *store)
{
  self->source = plt_data_source_new (store);
  plt_data_pane_set_source (self->data_pane, self->source);
  plt_connect (self->source, "changed", on_data_changed, self);
  plt_connect (self->source, "proposed", on_proposed, self);
  plt_connect (self->source, "sought", on_sought, self);
}

PltDataSource *
plt_form_page_get_source (PltFormPage *self)
{
  return self->source;
}

void
plt_form_page_fill (PltFormPage *self, const PltParams *params, const char *const *paths)
{
  g_autoptr (PltParamEditor) earlier = self->editor;
  guint position = 0;

  self->editor = plt_param_editor_new (params);
  plt_param_editor_use_two_lines (self->editor);
  plt_connect (self->editor, "changed", on_param_edited, self);
  self->marked = self->sought = NULL;
  self->is_scroll_due = self->is_start_due = false;
  self->is_fresh = true;
  plt_box_clear (self->groups);
  g_array_set_size (self->unmade, 0);
  add_groups (self);
  start_making_rows (self);
  plt_data_source_open (self->source, params, paths);

  while (plt_kinds ()[position] != plt_params_kind (params))
    position++;
  adw_combo_row_set_selected (self->kind_row, position);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->page_scroller), 0);
}

PltParams *
plt_params_read_alike (const PltKind *kind, const PltParams *earlier)
{
  PltParams *params = plt_params_new (kind);

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->group == PLT_GROUP_READING && plt_params_find (earlier, param->key) == param
          && plt_params_is_given (earlier, param->key))
        plt_params_set (params, param->key, plt_params_text (earlier, param->key), NULL);
    }
  return params;
}

/* The files stay, and so does what the user has said on how to read them. */
static void
on_kind_picked (PltFormPage *self)
{
  const PltKind *kind = plt_kinds ()[adw_combo_row_get_selected (self->kind_row)];

  if (self->editor == NULL || kind == plt_params_kind (plt_form_page_get_params (self)))
    return;

  g_autoptr (PltParams) params = plt_params_read_alike (kind, plt_form_page_get_params (self));
  g_auto (GStrv) paths = g_strdupv ((GStrv) plt_form_page_get_paths (self));
  plt_form_page_fill (self, params, (const char *const *) paths);
}

bool
plt_form_page_find_column (PltFormPage *self)
{
  return plt_data_pane_find_column (self->data_pane);
}

bool
plt_form_page_can_start (PltFormPage *self)
{
  return !self->has_problem && plt_data_source_is_usable (self->source);
}

const PltParams *
plt_form_page_get_params (PltFormPage *self)
{
  return plt_param_editor_get_params (self->editor);
}

const char *const *
plt_form_page_get_paths (PltFormPage *self)
{
  return plt_data_source_get_paths (self->source);
}

GPtrArray *
plt_form_page_dup_sweep (PltFormPage *self, GError **error)
{
  g_auto (GStrv) axes = plt_sweep_rows_dup_axes (self->sweep);

  if (axes[0] == NULL || plt_form_page_get_paths (self)[0] == NULL)
    return NULL;
  return plt_sweep_expand (plt_form_page_get_params (self), (const char *const *) axes,
                           plt_form_page_get_paths (self), error);
}

static void
plt_form_page_unroot (GtkWidget *widget)
{
  plt_data_source_stop (PLT_FORM_PAGE (widget)->source);
  GTK_WIDGET_CLASS (plt_form_page_parent_class)->unroot (widget);
}

static void
plt_form_page_dispose (GObject *object)
{
  g_clear_object (&PLT_FORM_PAGE (object)->editor);
  g_clear_pointer (&PLT_FORM_PAGE (object)->unmade, g_array_unref);
  G_OBJECT_CLASS (plt_form_page_parent_class)->dispose (object);
  g_clear_object (&PLT_FORM_PAGE (object)->source);
}

static void
plt_form_page_class_init (PltFormPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_form_page_dispose;
  widget_class->unroot = plt_form_page_unroot;
  changed_signal = plt_signal_new (klass, "changed");

  g_type_ensure (PLT_TYPE_DATA_PANE);
  g_type_ensure (PLT_TYPE_NOTE);
  g_type_ensure (PLT_TYPE_TWO_PANES);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("form-page"));
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, page_scroller);
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, data_pane);
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, kind_row);
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, groups);
  gtk_widget_class_bind_template_child (widget_class, PltFormPage, footer);
}

static void
plt_form_page_init (PltFormPage *self)
{
  g_autoptr (GtkStringList) actions = gtk_string_list_new (NULL);

  self->unmade = g_array_new (FALSE, FALSE, sizeof (Unmade));
  gtk_widget_init_template (GTK_WIDGET (self));
  for (const PltKind *const *kind = plt_kinds (); *kind != NULL; kind++)
    gtk_string_list_append (actions, _ ((*kind)->action));
  adw_combo_row_set_model (self->kind_row, G_LIST_MODEL (actions));
  plt_connect (self->kind_row, "notify::selected", on_kind_picked, self);
}
