#include "window/pages.h"

#include "cards/enlarged.h"
#include "compare/compare-page.h"
#include "window/trail.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

bool
plt_window_is_showing (PltWindow *self, gpointer page)
{
  return gtk_stack_get_visible_child (self->pages) == page;
}

static PltComparePage *
get_comparison (PltWindow *self)
{
  GtkWidget *page = gtk_widget_get_last_child (GTK_WIDGET (self->comparison_bin));

  return page != NULL && gtk_widget_get_visible (page) ? PLT_COMPARE_PAGE (page) : NULL;
}

PltSweepEntry *
plt_window_get_sweep (PltWindow *self)
{
  return get_comparison (self) != NULL ? plt_compare_page_get_sweep (get_comparison (self)) : NULL;
}

PltFigureEntry *
plt_window_get_figure (PltWindow *self)
{
  GtkWidget *page = adw_bin_get_child (self->editor_bin);

  return page != NULL ? plt_editor_page_get_entry (PLT_EDITOR_PAGE (page)) : NULL;
}

GPtrArray *
plt_window_dup_chosen (PltWindow *self)
{
  if (plt_window_is_showing (self, self->all_runs_page))
    return plt_all_runs_page_dup_selected (self->all_runs_page);

  GPtrArray *entries = g_ptr_array_new_with_free_func (g_object_unref);
  if (plt_window_is_showing (self, self->run_page))
    g_ptr_array_add (entries, g_object_ref (plt_run_page_get_entry (self->run_page)));
  for (guint i = 0; plt_window_get_sweep (self) != NULL && i < self->compared->len; i++)
    g_ptr_array_add (entries, g_object_ref (self->compared->pdata[i]));
  return entries;
}

static void
enable (PltWindow *self, const char *name, bool is_enabled)
{
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self), name);

  g_simple_action_set_enabled (G_SIMPLE_ACTION (action), is_enabled);
}

void
plt_window_update_actions (PltWindow *self)
{
  g_autoptr (GPtrArray) chosen = plt_window_dup_chosen (self);
  PltRunEntry *entry = plt_run_page_get_entry (self->run_page);
  PltFigureEntry *figure = plt_window_get_figure (self);
  const bool has_run = entry != NULL;
  const bool is_loaded = has_run && plt_run_entry_get_run (entry) != NULL;
  const bool has_plots = is_loaded || plt_window_is_showing (self, self->comparison_bin);
  const bool is_over = has_run && plt_run_entry_is_over (entry);

  enable (self, "start",
          plt_window_is_showing (self, self->form_page) && plt_run_store_is_open (self->store)
              && plt_form_page_can_start (self->form_page));
  enable (self, "go-back",
          self->trail.length > 1 || adw_bin_get_child (self->enlarged_bin) != NULL);
  enable (self, "show-draft", self->has_draft);
  enable (self, "stop", has_run ? plt_run_entry_is_live (entry) : self->compared != NULL);
  enable (self, "run-next", has_run && plt_run_store_count_ahead (self->store, entry) > 0);
  enable (self, "resume", is_loaded && plt_record_can_resume (plt_run_entry_get_record (entry)));
  enable (self, "run-on-cpu", is_over);
  enable (self, "use-run", is_over);
  enable (self, "show-page", has_run);
  enable (self, "export-plot", has_plots || figure != NULL);
  enable (self, "add-to-figure", has_plots);
  enable (self, "export-results", is_loaded);
  enable (self, "save-report", is_loaded);
  enable (self, "customise-report", is_loaded);
  enable (self, "run-again", chosen->len == 1);
  enable (self, "rename",
          chosen->len == 1 || plt_window_get_sweep (self) != NULL || figure != NULL);
  enable (self, "compare", chosen->len > 1);
  enable (self, "delete", figure != NULL || (chosen->len > 0 && plt_run_entries_are_over (chosen)));
  enable (self, "import-history", plt_run_store_is_open (self->store));
  enable (self, "undo-delete", self->deleted != NULL || self->deleted_figure != NULL);
  enable (self, "open-recipe", plt_run_store_is_open (self->store));
  enable (self, "undo-edit", figure != NULL && plt_figure_entry_can_step (figure, PLT_UNDO));
  enable (self, "redo-edit", figure != NULL && plt_figure_entry_can_step (figure, PLT_REDO));
  enable (self, "export-figure", figure != NULL);
  enable (self, "save-recipe", figure != NULL);
  enable (self, "duplicate-figure", figure != NULL);
}

static void
update_switcher_bar (PltWindow *self)
{
  adw_view_switcher_bar_set_reveal (self->switcher_bar,
                                    plt_window_is_showing (self, self->run_page)
                                        && adw_view_switcher_title_get_title_visible (self->title));
}

static gboolean
on_frame_after_squeeze (GtkWidget *window, GdkFrameClock *clock, void *data)
{
  update_switcher_bar (PLT_WINDOW (window));
  return G_SOURCE_REMOVE;
}

/* This comes in the middle of a layout, which has given the bar no room. */
static void
on_title_squeezed (GtkWidget *window)
{
  gtk_widget_add_tick_callback (window, on_frame_after_squeeze, NULL, NULL);
}

static const char *
page_title (PltWindow *self)
{
  PltRunEntry *entry = plt_run_page_get_entry (self->run_page);

  if (entry != NULL)
    return plt_run_entry_get_record (entry)->name;
  if (plt_window_get_figure (self) != NULL)
    return plt_figure_entry_get_name (plt_window_get_figure (self));
  return gtk_stack_page_get_title (
      gtk_stack_get_page (self->pages, gtk_stack_get_visible_child (self->pages)));
}

static void
update_header (PltWindow *self)
{
  PltRunEntry *entry = plt_run_page_get_entry (self->run_page);
  PltSweepEntry *sweep = plt_window_get_sweep (self);
  g_autofree char *sweep_name = sweep != NULL ? plt_sweep_entry_dup_name (sweep) : NULL;

  gtk_stack_page_set_title (gtk_stack_get_page (self->pages, GTK_WIDGET (self->comparison_bin)),
                            sweep_name ?: _ ("Comparison"));
  if (g_strcmp0 (page_title (self), gtk_window_get_title (GTK_WINDOW (self))) != 0)
    gtk_window_set_title (GTK_WINDOW (self), page_title (self));
  adw_view_switcher_title_set_title (self->title, page_title (self));
  adw_view_switcher_title_set_view_switcher_enabled (self->title, entry != NULL);
  plt_set_css_class (self->draft_button, "current", plt_window_is_showing (self, self->form_page));
  gtk_widget_set_visible (self->start_button, plt_window_is_showing (self, self->form_page));
  gtk_widget_set_visible (self->stop_button, entry != NULL && plt_run_entry_is_live (entry));
  gtk_widget_set_visible (self->export_button, entry != NULL);
  gtk_widget_set_visible (self->run_menu_button, entry != NULL);
  gtk_widget_set_visible (self->figure_export_button, plt_window_get_figure (self) != NULL);
  gtk_widget_set_visible (self->figure_menu_button, plt_window_get_figure (self) != NULL);
  update_switcher_bar (self);
  plt_window_update_actions (self);
}

/* A screen reader would find the other pages too, unless they are hidden. */
static void
raise_page (PltWindow *self, GtkWidget *page)
{
  gtk_widget_show (page);
  gtk_stack_set_visible_child (self->pages, page);
  for (GtkWidget *other = gtk_widget_get_first_child (GTK_WIDGET (self->pages)); other != NULL;
       other = gtk_widget_get_next_sibling (other))
    gtk_widget_set_visible (other, other == page);
}

void
plt_window_enlarge (PltWindow *self, PltFigureCard *card)
{
  if (card == NULL && adw_bin_get_child (self->enlarged_bin) == NULL)
    return;
  if (card != NULL)
    g_set_weak_pointer (&self->focus_under_enlarged, gtk_root_get_focus (GTK_ROOT (self)));
  gtk_root_set_focus (GTK_ROOT (self), NULL);
  adw_bin_set_child (self->enlarged_bin,
                     card != NULL ? plt_enlarged_new (card, page_title (self)) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->enlarged_bin), card != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->leaflet), card == NULL);
  if (card == NULL && self->focus_under_enlarged != NULL)
    gtk_widget_grab_focus (self->focus_under_enlarged);
  plt_window_update_actions (self);
}

void
plt_window_note_place (PltWindow *self)
{
  const bool has_run = plt_window_is_showing (self, self->run_page);
  g_autoptr (GPtrArray) entries =
      self->compared != NULL ? g_ptr_array_ref (self->compared) : g_ptr_array_new ();

  if (has_run)
    g_ptr_array_add (entries, plt_run_page_get_entry (self->run_page));

  PltFigureEntry *figure = plt_window_get_figure (self);
  const char *tab = figure != NULL ? plt_figure_entry_get_key (figure) : NULL;
  if (has_run)
    tab = adw_view_stack_get_visible_child_name (plt_run_page_get_stack (self->run_page));
  if (!self->is_going_back)
    plt_trail_arrive (&self->trail, gtk_stack_get_visible_child (self->pages), entries, tab);
  plt_window_update_actions (self);
}

/* Losing the focus makes a field give up the number that is being typed. @figure may be NULL. */
static void
set_figure (PltWindow *self, PltFigureEntry *figure)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->editor_bin)) != NULL)
    gtk_root_set_focus (GTK_ROOT (self), NULL);
  g_signal_group_set_target (self->figure_signals, figure);
  adw_bin_set_child (self->editor_bin,
                     figure != NULL ? plt_editor_page_new (self->figures, figure) : NULL);
  plt_figure_list_select (self->figure_list, figure);
}

/* @entry is the run to show, if @page is the run page; @compared, those of a comparison; and
 * @figure, that of the editor. */
static void
change_page (PltWindow *self, gpointer page, PltRunEntry *entry, GPtrArray *compared,
             PltFigureEntry *figure)
{
  const bool has_history = plt_run_store_get_open_error (self->store) == NULL;
  g_autoptr (GPtrArray) earlier = self->compared;

  plt_window_enlarge (self, NULL);
  set_figure (self, figure);
  self->compared = compared != NULL ? g_ptr_array_ref (compared) : NULL;
  self->has_draft |= page == self->form_page;
  g_cancellable_cancel (self->guessing);
  plt_dismiss_errors (GTK_WIDGET (self->toasts));
  g_signal_group_set_target (self->entry_signals, entry);
  plt_run_page_set_entry (self->run_page, entry);
  if (get_comparison (self) != NULL)
    plt_compare_page_dismiss (get_comparison (self));
  if (compared != NULL)
    gtk_box_append (self->comparison_bin, plt_compare_page_new (self->store, compared));
  g_signal_group_set_target (self->sweep_signals, plt_window_get_sweep (self));
  plt_sidebar_select (self->sidebar, entry ?: (gpointer) plt_window_get_sweep (self));
  raise_page (self, has_history ? page : self->history_error_page);
  update_header (self);
  plt_window_note_place (self);
}

void
plt_window_reveal_content (PltWindow *self)
{
  adw_leaflet_set_visible_child (self->leaflet, self->content);
}

void
plt_window_show_page (PltWindow *self, gpointer page)
{
  change_page (self, page, NULL, NULL, NULL);
}

void
plt_window_show_draft (PltWindow *self)
{
  plt_window_show_page (self, self->form_page);
  plt_window_reveal_content (self);
  gtk_widget_grab_focus (self->start_button);
}

void
plt_window_show_form (PltWindow *self, const PltParams *params, const char *const *paths)
{
  g_clear_pointer (&self->draft_origin, g_free);
  plt_form_page_fill (self->form_page, params, paths);
  plt_window_show_draft (self);
}

void
plt_window_show_run (PltWindow *self, PltRunEntry *entry)
{
  change_page (self, self->run_page, entry, NULL, NULL);
}

void
plt_window_show_comparison (PltWindow *self, GPtrArray *entries)
{
  change_page (self, self->comparison_bin, NULL, entries, NULL);
}

void
plt_window_show_figure (PltWindow *self, PltFigureEntry *entry)
{
  change_page (self, self->editor_bin, NULL, NULL, entry);
}

void
plt_window_show_toast (PltWindow *self, const char *text)
{
  plt_show_toast (GTK_WIDGET (self->toasts), text);
}

void
plt_window_show_error (PltWindow *self, const char *message)
{
  plt_show_error (GTK_WIDGET (self->toasts), message);
}

void
plt_window_init_pages (PltWindow *self)
{
  adw_view_switcher_title_set_stack (self->title, plt_run_page_get_stack (self->run_page));
  adw_view_switcher_bar_set_stack (self->switcher_bar, plt_run_page_get_stack (self->run_page));
  plt_connect (self->title, "notify::title-visible", on_title_squeezed, self);
  self->entry_signals = g_signal_group_new (PLT_TYPE_RUN_ENTRY);
  g_signal_group_connect_swapped (self->entry_signals, "changed", G_CALLBACK (update_header), self);
  self->figure_signals = g_signal_group_new (PLT_TYPE_FIGURE_ENTRY);
  g_signal_group_connect_swapped (self->figure_signals, "changed", G_CALLBACK (update_header),
                                  self);
  self->sweep_signals = g_signal_group_new (PLT_TYPE_SWEEP_ENTRY);
  g_signal_group_connect_swapped (self->sweep_signals, "changed", G_CALLBACK (update_header), self);
}
