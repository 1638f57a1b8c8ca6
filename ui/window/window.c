#include "window/actions.h"
#include "window/figure-actions.h"
#include "window/going-back.h"
#include "window/history-actions.h"
#include "window/open.h"
#include "window/pages.h"
#include "window/size.h"
#include "window/trail.h"
#include "window/window-private.h"

#include <glib/gi18n.h>

#define FOLD_BELOW_PX 760

G_DEFINE_FINAL_TYPE (PltWindow, plt_window, ADW_TYPE_APPLICATION_WINDOW)

static void
explain_history_error (PltWindow *self, const char *reason)
{
  g_autofree char *valid = g_utf8_make_valid (reason, -1);
  g_autofree char *description = g_markup_printf_escaped (
      "%s\n\n%s", valid,
      _ ("Runs need a history to be kept in. You can use another until this window closes, or "
         "for good by setting PLATEAU_HISTORY to its path."));

  adw_status_page_set_description (self->history_error_page, description);
  plt_window_show_page (self, self->history_error_page);
}

static void
on_store_state_changed (PltWindow *self)
{
  const char *reason = plt_run_store_get_open_error (self->store);

  if (reason != NULL)
    explain_history_error (self, reason);
  else if (plt_window_is_showing (self, self->history_error_page))
    plt_window_show_page (self, self->welcome_page);
  plt_window_update_actions (self);
}

void
plt_window_close_now (PltWindow *self)
{
  plt_window_confirm_deletion (self);
  plt_window_save_size (self);
  plt_window_show_page (self, self->welcome_page); /* Leaving a page saves its view. */
  gtk_window_destroy (GTK_WINDOW (self));
}

/* libadwaita 1.2 would look at the window again after it has gone. */
static void
on_closing_confirmed (PltWindow *self, const char *response, GtkWindow *dialog)
{
  gtk_window_set_transient_for (dialog, NULL);
  plt_window_close_now (self);
}

static void
ask_before_closing (PltWindow *self, const char *heading, const char *body, const char *close_label)
{
  plt_connect (plt_confirm (GTK_WIDGET (self), heading, body, close_label), "response::confirm",
               on_closing_confirmed, self);
}

/* Whether a figure's last edit is stored is known only once it has been written. Asking to close a
 * second time ends the wait. */
static bool
wait_for_figures (PltWindow *self)
{
  const bool has_waited =
      g_signal_handlers_disconnect_by_func (self->figures, gtk_window_close, self) > 0;

  plt_window_end_figure_edit (self);
  if (has_waited || !plt_figure_store_is_writing (self->figures))
    return false;
  plt_connect (self->figures, "written", gtk_window_close, self);
  return true;
}

static gboolean
plt_window_close_request (GtkWindow *window)
{
  PltWindow *self = PLT_WINDOW (window);
  const size_t n_live = plt_run_store_count_live (self->store);

  if (wait_for_figures (self))
    return GDK_EVENT_STOP;
  if (plt_run_store_count_unstored (self->store) > 0
      || plt_figure_store_has_unstored (self->figures))
    ask_before_closing (
        self, _ ("Close without Storing Everything?"),
        _ ("The history could not take some results or figures. Unless you have exported "
           "them, they will be lost."),
        _ ("C_lose Anyway"));
  else if (n_live > 0)
    ask_before_closing (self,
                        ngettext ("Stop the Run and Close?", "Stop the Runs and Close?", n_live),
                        _ ("What has been computed so far is kept in the history. Runs that are "
                           "still waiting will start when Plateau next opens."),
                        _ ("_Stop and Close"));
  else
    plt_window_close_now (self);
  return GDK_EVENT_STOP;
}

/* Left to itself, the leaflet would fold only when the plots had shrunk to a phone's width. */
static void
plt_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  adw_leaflet_set_can_unfold (PLT_WINDOW (widget)->leaflet, width >= FOLD_BELOW_PX);
  GTK_WIDGET_CLASS (plt_window_parent_class)->size_allocate (widget, width, height, baseline);
}

static void
plt_window_dispose (GObject *object)
{
  PltWindow *self = PLT_WINDOW (object);

  g_cancellable_cancel (self->guessing);
  g_clear_object (&self->guessing);
  g_clear_object (&self->entry_signals);
  g_clear_object (&self->sweep_signals);
  g_clear_object (&self->figure_signals);
  g_clear_object (&self->deleted_figure);
  g_clear_pointer (&self->compared, g_ptr_array_unref);
  g_queue_clear_full (&self->trail, (GDestroyNotify) plt_place_free);
  g_clear_weak_pointer (&self->focus_under_enlarged);
  g_clear_pointer (&self->draft_origin, g_free);
  g_clear_pointer (&self->opened_paths, g_strfreev);
  g_clear_pointer (&self->opened_settings, g_strfreev);
  G_OBJECT_CLASS (plt_window_parent_class)->dispose (object);
}

static void
plt_window_class_init (PltWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = plt_window_dispose;
  widget_class->size_allocate = plt_window_size_allocate;
  GTK_WINDOW_CLASS (klass)->close_request = plt_window_close_request;

  /* Unlike the application's shortcuts, these reach the window only if no widget wants them. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F2, 0, "win.rename", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "win.delete", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo-delete",
                                       NULL);

  g_type_ensure (PLT_TYPE_ALL_RUNS_PAGE);
  g_type_ensure (PLT_TYPE_FIGURE_LIST);
  g_type_ensure (PLT_TYPE_FORM_PAGE);
  g_type_ensure (PLT_TYPE_RUN_PAGE);
  g_type_ensure (PLT_TYPE_SIDEBAR);
  g_type_ensure (PLT_TYPE_WELCOME_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, PLT_TEMPLATE ("window"));
  gtk_widget_class_bind_template_child (widget_class, PltWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, leaflet);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, content);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, title);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, draft_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, start_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, run_menu_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, form_page);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, run_page);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, welcome_page);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, all_runs_page);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, comparison_bin);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, editor_bin);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, figure_list);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, figure_export_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, figure_menu_button);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, enlarged_bin);
  gtk_widget_class_bind_template_child (widget_class, PltWindow, history_error_page);
  gtk_widget_class_bind_template_callback (widget_class, plt_window_show_run);
  gtk_widget_class_bind_template_callback (widget_class, plt_window_update_actions);
}

static void
plt_window_init (PltWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  plt_window_init_pages (self);
  plt_window_init_actions (self);
  plt_window_init_figure_actions (self);
  plt_window_init_going_back (self);
  plt_window_init_history_actions (self);
  plt_window_init_opening (self);
  plt_window_restore_size (self);
}

PltWindow *
plt_window_new (GtkApplication *application, PltRunStore *store, PltFigureStore *figures)
{
  PltWindow *self = g_object_new (PLT_TYPE_WINDOW, "application", application, NULL);

  self->store = store;
  self->figures = figures;
  plt_figure_store_attach (figures, GTK_WINDOW (self));
  plt_connect (store, "state-changed", on_store_state_changed, self);
  plt_connect (store, "started", plt_window_show_started, self);
  plt_connect (store, "failed", plt_window_show_error, self);
  plt_connect (store, "lost", plt_show_loss, self->toasts);
  plt_connect (figures, "failed", plt_window_show_error, self);
  plt_connect (figures, "lost", plt_show_loss, self->toasts);
  plt_figure_list_set_store (self->figure_list, figures);
  plt_welcome_page_set_store (self->welcome_page, store);
  plt_form_page_set_store (self->form_page, store);
  plt_run_page_set_store (self->run_page, store);
  plt_all_runs_page_set_store (self->all_runs_page, store);
  plt_sidebar_set_outline (self->sidebar, plt_run_store_get_outline (store));
  plt_window_show_page (self, self->welcome_page);
  plt_window_reveal_content (self);
  return self;
}
