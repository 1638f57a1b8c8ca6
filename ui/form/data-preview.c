#include "form/data-preview.h"

#include "base/format.h"
#include "widgets/widgets.h"

#include <math.h>

#define DIGITS 6
#define TALLEST_PX 240
#define UNSCROLLED_ROWS 8
#define WIDEST_LABEL_CHARS 24
#define COLUMN_KEY "column"

struct _PltDataPreview
{
  AdwBin parent_instance;

  PltMatrix *matrix;
};

G_DEFINE_FINAL_TYPE (PltDataPreview, plt_data_preview, ADW_TYPE_BIN)

/* The model's strings are the rows' labels. */
static void
bind_label (GtkListItemFactory *factory, GtkListItem *cell, PltDataPreview *self)
{
  GtkLabel *label =
      plt_label_new (gtk_string_object_get_string (gtk_list_item_get_item (cell)), "dim-label");

  g_object_set (label, "max-width-chars", WIDEST_LABEL_CHARS, "ellipsize",
                g_utf8_strlen (gtk_label_get_text (label), -1) > WIDEST_LABEL_CHARS
                    ? PANGO_ELLIPSIZE_END
                    : PANGO_ELLIPSIZE_NONE,
                NULL);
  gtk_list_item_set_child (cell, GTK_WIDGET (label));
}

static void
bind_number (GObject *factory, GtkListItem *cell, PltDataPreview *self)
{
  const size_t column = GPOINTER_TO_SIZE (g_object_get_data (factory, COLUMN_KEY));
  const double value = plt_matrix_row (self->matrix, gtk_list_item_get_position (cell))[column];
  const PltNumberText exact = plt_format_exact (value),
                      rounded = plt_format_rounded (value, DIGITS);
  const bool is_brief = isfinite (value) && strlen (exact.text) < strlen (rounded.text);
  GtkLabel *label = plt_label_new (is_brief ? exact.text : rounded.text, "numeric");

  gtk_label_set_xalign (label, 1);
  gtk_list_item_set_child (cell, GTK_WIDGET (label));
}

static void
add_columns (PltDataPreview *self, GtkColumnView *view)
{
  const PltMatrix *matrix = self->matrix;
  GtkListItemFactory *labels = gtk_signal_list_item_factory_new ();

  g_signal_connect (labels, "bind", G_CALLBACK (bind_label), self);
  plt_append_column (view, matrix->label_heading, labels, false);
  for (size_t i = 0; i < matrix->n_columns; i++)
    {
      GtkListItemFactory *numbers = gtk_signal_list_item_factory_new ();

      g_object_set_data (G_OBJECT (numbers), COLUMN_KEY, GSIZE_TO_POINTER (i));
      g_signal_connect (numbers, "bind", G_CALLBACK (bind_number), self);
      plt_append_column (view,
                         matrix->column_names != NULL ? matrix->column_names[i]
                                                      : plt_format_exact ((double) i + 1).text,
                         numbers, true);
    }
}

/* A list gives its rows no more than their least height. */
static GtkWidget *
scroller_new (GtkWidget *view, size_t n_rows)
{
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);

  if (n_rows > UNSCROLLED_ROWS)
    g_object_set (scroller, "min-content-height", TALLEST_PX, NULL);
  else
    g_object_set (scroller, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
  return scroller;
}

/* Two thousand labels take a moment to make, so they wait until they are wanted. */
static void
make_table (PltDataPreview *self)
{
  const PltMatrix *matrix = self->matrix;

  if (matrix == NULL || adw_bin_get_child (ADW_BIN (self)) != NULL)
    return;

  GtkStringList *rows = gtk_string_list_new (NULL);
  for (size_t i = 0; i < matrix->n_rows; i++)
    gtk_string_list_append (rows, matrix->label_heading != NULL
                                      ? plt_matrix_label (matrix, i)
                                      : plt_format_exact ((double) i + 1).text);

  GtkWidget *view =
      gtk_column_view_new (GTK_SELECTION_MODEL (gtk_no_selection_new (G_LIST_MODEL (rows))));
  gtk_column_view_set_reorderable (GTK_COLUMN_VIEW (view), FALSE);
  gtk_widget_add_css_class (view, "data-table");
  add_columns (self, GTK_COLUMN_VIEW (view));
  adw_bin_set_child (ADW_BIN (self), scroller_new (view, matrix->n_rows));
}

void
plt_data_preview_show (PltDataPreview *self, const PltMatrix *matrix)
{
  adw_bin_set_child (ADW_BIN (self), NULL);
  g_clear_pointer (&self->matrix, plt_matrix_free);
  if (matrix == NULL)
    return;
  self->matrix = plt_matrix_new_like (matrix);
  plt_matrix_append (self->matrix, matrix);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    make_table (self);
}

static void
plt_data_preview_finalize (GObject *object)
{
  plt_matrix_free (PLT_DATA_PREVIEW (object)->matrix);
  G_OBJECT_CLASS (plt_data_preview_parent_class)->finalize (object);
}

static void
plt_data_preview_class_init (PltDataPreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_data_preview_finalize;
}

static void
plt_data_preview_init (PltDataPreview *self)
{
  g_signal_connect (self, "map", G_CALLBACK (make_table), NULL);
}
