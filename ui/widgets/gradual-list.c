#include "widgets/gradual-list.h"

#define ROWS_PER_FRAME 10
#define ROWS_DROPPED_PER_FRAME 60
#define ROWS_THAT_GTK_MAKES 210

typedef struct
{
  GtkWidget *view;
  GtkSliceListModel *slice;
  guint tick;            /* Or 0. */
  PltFeedFunc when_thin; /* NULL unless rows are being dropped. */
} Feed;

static gboolean
resize_slice (GtkWidget *view, GdkFrameClock *clock, void *data)
{
  Feed *feed = data;
  const guint n_rows = g_list_model_get_n_items (G_LIST_MODEL (feed->slice));

  if (feed->when_thin != NULL && n_rows > ROWS_DROPPED_PER_FRAME)
    {
      gtk_slice_list_model_set_size (feed->slice,
                                     MIN (n_rows, ROWS_THAT_GTK_MAKES) - ROWS_DROPPED_PER_FRAME);
      return G_SOURCE_CONTINUE;
    }
  if (feed->when_thin != NULL)
    {
      const PltFeedFunc change = feed->when_thin;

      feed->when_thin = NULL;
      change (view);
      return G_SOURCE_CONTINUE;
    }
  feed->tick = 0;
  gtk_slice_list_model_set_size (feed->slice,
                                 n_rows < ROWS_THAT_GTK_MAKES ? n_rows + ROWS_PER_FRAME : G_MAXINT);
  return G_SOURCE_REMOVE;
}

static void
on_rows_changed (Feed *feed)
{
  if (feed->tick == 0)
    feed->tick = gtk_widget_add_tick_callback (feed->view, resize_slice, feed, NULL);
}

void
plt_feed_gradually (GtkWidget *view, GtkSliceListModel *slice)
{
  Feed *feed = g_memdup2 ((&(Feed){ view, slice, 0, NULL }), sizeof *feed);
  GClosure *closure = g_cclosure_new_swap (G_CALLBACK (on_rows_changed), feed, NULL);

  g_object_set_data_full (G_OBJECT (view), "feed", feed, g_free);
  g_object_watch_closure (G_OBJECT (view), closure);
  g_signal_connect_closure (slice, "items-changed", closure, FALSE);
  gtk_slice_list_model_set_size (slice, ROWS_PER_FRAME);
}

void
plt_feed_thin (GtkWidget *view, PltFeedFunc change)
{
  Feed *feed = g_object_get_data (G_OBJECT (view), "feed");

  feed->when_thin = change;
  on_rows_changed (feed);
}
