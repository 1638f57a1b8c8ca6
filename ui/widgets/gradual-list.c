#include "widgets/gradual-list.h"

#define ROWS_PER_FRAME 10
#define ROWS_THAT_GTK_MAKES 210

typedef struct
{
  GtkWidget *view;
  GtkSliceListModel *slice;
  guint tick; /* Or 0. */
} Feed;

static gboolean
make_room (GtkWidget *view, GdkFrameClock *clock, void *data)
{
  Feed *feed = data;
  const guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (feed->slice));

  feed->tick = 0;
  gtk_slice_list_model_set_size (feed->slice,
                                 n_rows < ROWS_THAT_GTK_MAKES ? n_rows + ROWS_PER_FRAME : G_MAXINT);
  return G_SOURCE_REMOVE;
}

static void
on_rows_changed (Feed *feed)
{
  if (feed->tick == 0)
    feed->tick = gtk_widget_add_tick_callback (feed->view, make_room, feed, NULL);
}

void
plt_feed_gradually (GtkWidget *view, GtkSliceListModel *slice)
{
  Feed *feed = g_memdup2 ((&(Feed){ view, slice, 0 }), sizeof *feed);
  GClosure *closure = g_cclosure_new_swap (G_CALLBACK (on_rows_changed), feed, NULL);

  g_object_set_data_full (G_OBJECT (view), "feed", feed, g_free);
  g_object_watch_closure (G_OBJECT (view), closure);
  g_signal_connect_closure (slice, "items-changed", closure, FALSE);
  gtk_slice_list_model_set_size (slice, ROWS_PER_FRAME);
}
