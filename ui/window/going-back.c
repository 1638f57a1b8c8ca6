#include "window/going-back.h"

#include "window/pages.h"
#include "window/trail.h"
#include "window/window-private.h"

#define BACK_BUTTON 8

/* A draft may have been started since, and runs or figures deleted. */
static bool
is_still_there (PltWindow *self, const PltPlace *place)
{
  GListStore *listed = G_LIST_STORE (plt_run_store_get_entries (self->store));

  for (guint i = 0; i < place->entries->len; i++)
    if (!g_list_store_find (listed, place->entries->pdata[i], NULL))
      return false;
  if (place->page == GTK_WIDGET (self->editor_bin))
    return plt_figure_store_find (self->figures, place->tab) != NULL;
  return place->page != GTK_WIDGET (self->form_page) || self->has_draft;
}

static void
show_place (PltWindow *self, const PltPlace *place)
{
  if (place->page == GTK_WIDGET (self->comparison_bin))
    plt_window_show_comparison (self, place->entries);
  else if (place->page == GTK_WIDGET (self->editor_bin))
    plt_window_show_figure (self, plt_figure_store_find (self->figures, place->tab));
  else if (place->page != GTK_WIDGET (self->run_page))
    plt_window_show_page (self, place->page);
  else
    {
      plt_window_show_run (self, place->entries->pdata[0]);
      adw_view_stack_set_visible_child_name (plt_run_page_get_stack (self->run_page), place->tab);
      if (place->picks != NULL)
        plt_exploration_return_to (plt_run_page_get_exploration (self->run_page), place->picks);
    }
}

static void
go_back (GSimpleAction *action, GVariant *parameter, void *window)
{
  PltWindow *self = window;

  if (adw_bin_get_child (self->enlarged_bin) != NULL)
    {
      plt_window_enlarge (self, NULL);
      return;
    }
  do
    plt_place_free (g_queue_pop_tail (&self->trail));
  while (self->trail.length > 0 && !is_still_there (self, g_queue_peek_tail (&self->trail)));

  g_autoptr (PltPlace) place = g_queue_pop_tail (&self->trail);
  self->is_going_back = true;
  if (place != NULL)
    show_place (self, place);
  self->is_going_back = false;
  plt_window_note_place (self);
}

static void
on_back_pressed (GtkWidget *window)
{
  gtk_widget_activate_action (window, "win.go-back", NULL);
}

static void
on_leaving (PltWindow *self)
{
  plt_trail_leave (&self->trail,
                   plt_exploration_dup_place (plt_run_page_get_exploration (self->run_page)));
  plt_window_enlarge (self, NULL);
}

void
plt_window_init_going_back (PltWindow *self)
{
  static const GActionEntry action = { .name = "go-back", .activate = go_back };
  GtkGesture *click = gtk_gesture_click_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (self), &action, 1, self);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), BACK_BUTTON);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  plt_connect (click, "pressed", on_back_pressed, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  plt_connect (self->run_page, "leaving", on_leaving, self);
  plt_connect (self->run_page, "arrived", plt_window_note_place, self);
}
