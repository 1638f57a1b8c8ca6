#include "widgets/name-picker.h"

#include "base/format.h"
#include "widgets/gradual-list.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MAX_LISTED 2000
#define WIDTH_PX 280
#define ROW_HEIGHT_PX 34
#define UNSCROLLED_ROWS 9
#define INDEX_KEY "plateau-index"

struct _PltNamePicker
{
  GtkPopover parent_instance;

  GtkEditable *search;
  GtkListView *list;
  GtkLabel *remark;

  GStrv names;
  bool *is_ticked; /* Or NULL. */
  bool stays_open;
  GArray *matches; /* The index, a guint, of the name in each row. */
};

G_DEFINE_FINAL_TYPE (PltNamePicker, plt_name_picker, GTK_TYPE_POPOVER)

static guint picked_signal;

static void
show_tick (PltNamePicker *self, guint index)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->list)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    {
      GtkWidget *box = gtk_widget_get_first_child (row);

      if (box != NULL && GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (box), INDEX_KEY)) == index)
        gtk_widget_set_visible (gtk_widget_get_last_child (box), self->is_ticked[index]);
    }
}

static void
pick (PltNamePicker *self, guint row)
{
  if (row >= self->matches->len)
    return;

  const guint index = g_array_index (self->matches, guint, row);
  if (self->stays_open)
    {
      self->is_ticked[index] = !self->is_ticked[index];
      show_tick (self, index);
      gtk_editable_select_region (self->search, 0, -1);
    }
  else
    gtk_popover_popdown (GTK_POPOVER (self));
  g_signal_emit (self, picked_signal, 0, index);
}

void
plt_name_picker_keep_open (PltNamePicker *self)
{
  self->stays_open = true;
}

static void
pick_first (PltNamePicker *self)
{
  pick (self, 0);
}

/* A name that is just what was typed comes first. Returns: how many matches were not listed. */
static size_t
find_matches (PltNamePicker *self, const char *typed)
{
  size_t n_unlisted = 0;

  g_array_set_size (self->matches, 0);
  for (guint i = 0; self->names[i] != NULL; i++)
    if (*typed != '\0' && g_str_equal (self->names[i], typed))
      g_array_prepend_val (self->matches, i);
    else if (strcasestr (self->names[i], typed) == NULL)
      continue;
    else if (self->matches->len < MAX_LISTED)
      g_array_append_val (self->matches, i);
    else
      n_unlisted++;
  return n_unlisted;
}

static void
list_matches (PltNamePicker *self)
{
  const size_t n_unlisted = find_matches (self, gtk_editable_get_text (self->search));
  g_autofree char *more =
      g_strdup_printf (_ ("Search to find the other %s"), plt_format_count (n_unlisted).text);
  GtkSliceListModel *slice = GTK_SLICE_LIST_MODEL (
      gtk_no_selection_get_model (GTK_NO_SELECTION (gtk_list_view_get_model (self->list))));
  g_autoptr (GtkStringList) rows = gtk_string_list_new (NULL);

  for (guint i = 0; i < self->matches->len; i++)
    gtk_string_list_take (
        rows, g_utf8_make_valid (self->names[g_array_index (self->matches, guint, i)], -1));
  gtk_slice_list_model_set_size (slice, UNSCROLLED_ROWS);
  gtk_slice_list_model_set_model (slice, G_LIST_MODEL (rows));
  gtk_label_set_text (self->remark, n_unlisted > 0 ? more : _ ("No such name"));
  gtk_widget_set_visible (GTK_WIDGET (self->remark), n_unlisted > 0 || self->matches->len == 0);
}

static void
bind_row (PltNamePicker *self, GtkListItem *item)
{
  const guint index = g_array_index (self->matches, guint, gtk_list_item_get_position (item));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkLabel *label =
      plt_label_new (gtk_string_object_get_string (gtk_list_item_get_item (item)), NULL);

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "hexpand", TRUE, "single-line-mode",
                TRUE, "max-width-chars", 1, NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (label));

  GtkWidget *tick = gtk_image_new_from_icon_name ("object-select-symbolic");
  plt_set_accessible_label (tick, _ ("Chosen"));
  gtk_widget_set_visible (tick, self->is_ticked != NULL && self->is_ticked[index]);
  gtk_box_append (GTK_BOX (box), tick);
  g_object_set_data (G_OBJECT (box), INDEX_KEY, GUINT_TO_POINTER (index));
  gtk_list_item_set_child (item, box);

  /* GTK has no property for the name of the row, which is what takes the focus. */
  plt_set_accessible_label (gtk_widget_get_parent (box), gtk_label_get_text (label));
}

GtkWidget *
plt_name_picker_new (const char *const *names, const bool *is_ticked)
{
  PltNamePicker *self = g_object_new (PLT_TYPE_NAME_PICKER, NULL);
  const guint n_names = g_strv_length ((GStrv) names);

  self->names = g_new0 (char *, n_names + 1);
  for (guint i = 0; i < n_names; i++)
    self->names[i] = plt_name_column (names[i], i);
  self->is_ticked = g_memdup2 (is_ticked, n_names * sizeof *is_ticked);
  gtk_widget_set_size_request (gtk_widget_get_parent (GTK_WIDGET (self->list)), WIDTH_PX,
                               (int) MIN (n_names, UNSCROLLED_ROWS) * ROW_HEIGHT_PX);
  list_matches (self);
  return GTK_WIDGET (self);
}

static void
plt_name_picker_finalize (GObject *object)
{
  PltNamePicker *self = PLT_NAME_PICKER (object);

  g_strfreev (self->names);
  g_free (self->is_ticked);
  g_array_unref (self->matches);
  G_OBJECT_CLASS (plt_name_picker_parent_class)->finalize (object);
}

static void
plt_name_picker_class_init (PltNamePickerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_name_picker_finalize;
  picked_signal = plt_signal_new_with (klass, "picked", G_TYPE_UINT);
}

static GtkWidget *
list_new (PltNamePicker *self)
{
  GtkSliceListModel *slice = gtk_slice_list_model_new (NULL, 0, 0);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkWidget *list = gtk_list_view_new (
      GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (slice))), factory);

  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (list), TRUE);
  plt_connect (factory, "bind", bind_row, self);
  plt_connect (list, "activate", pick, self);
  plt_feed_gradually (list, slice);
  return list;
}

static void
plt_name_picker_init (PltNamePicker *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));

  self->matches = g_array_new (FALSE, FALSE, sizeof (guint));
  self->search = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search"), NULL);
  self->list = GTK_LIST_VIEW (list_new (self));
  self->remark = plt_label_new (NULL, "dim-label");
  plt_set_accessible_label (self->search, _ ("Search the names"));
  plt_connect (self->search, "changed", list_matches, self);
  plt_connect (self->search, "activate", pick_first, self);
  plt_connect (self->search, "stop-search", gtk_popover_popdown, self);
  gtk_label_set_xalign (self->remark, 0.5);
  gtk_box_append (box, GTK_WIDGET (self->search));
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                     "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_box_append (box, GTK_WIDGET (self->remark));
  gtk_popover_set_child (GTK_POPOVER (self), GTK_WIDGET (box));
  gtk_widget_add_css_class (GTK_WIDGET (self), "names");
}
