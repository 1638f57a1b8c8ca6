#include "form/column-view.h"

#include "base/format.h"
#include "form/role-button.h"
#include "form/sparkline.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#define DIGITS 6
#define NUMBER_CHARS "0123456789.,+-eEdD "
#define LONGEST_NUMBER_CHARS 12
#define LONGEST_CELL_BYTES 120
#define DROPPED_ALPHA (G_MAXUINT16 / 2)
#define PLOT_HEIGHT_PX 30
#define ZERO_WIDTH_SPACE "\u200b"
#define BLANK "\u00a0" /* An empty line would not take a row's height. */

struct _PltColumnView
{
  GtkBox parent_instance;

  GtkWidget *heading;
  GtkLabel *name, *cells;
  PltRoleButton *role;
  GtkDrawingArea *plot;

  PltDataSource *source;
};

G_DEFINE_FINAL_TYPE (PltColumnView, plt_column_view, GTK_TYPE_BOX)

/* Setting a label's attributes lays it out anew, even if they are the same. */
static void
set_attributes (GtkLabel *label, PangoAttrList *attributes)
{
  if (!pango_attr_list_equal (attributes, gtk_label_get_attributes (label)))
    gtk_label_set_attributes (label, attributes);
}

static void
strike_out (PangoAttrList *attributes, size_t start, size_t length)
{
  PangoAttribute *marks[] = { pango_attr_strikethrough_new (TRUE),
                              pango_attr_foreground_alpha_new (DROPPED_ALPHA) };

  for (size_t i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      marks[i]->start_index = (guint) start;
      marks[i]->end_index = (guint) (start + length);
      pango_attr_list_insert (attributes, marks[i]);
    }
}

void
plt_label_set_rows (GtkLabel *label, const char *lines, const PltColumnReport *report,
                    PltColumnLayout layout)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes,
                          pango_attr_line_height_new_absolute (layout.row_height * PANGO_SCALE));
  for (size_t start = 0, row = layout.first_row; lines[start] != '\0'; row++)
    {
      const size_t length = strcspn (lines + start, "\n");

      if (report->is_dropped[row])
        strike_out (attributes, start, length);
      start += length + (lines[start + length] == '\n');
    }
  set_attributes (label, attributes);
  if (!g_str_equal (lines, gtk_label_get_text (label)))
    gtk_label_set_text (label, lines);
}

/* A time stamp keeps its whole part and its thousandths, or every row would read 1.7e+09. */
static void
append_rounded (GString *lines, double number, char decimal_mark)
{
  const int32_t n_whole = fabs (number) >= 1 ? (int32_t) log10 (fabs (number)) + 1 : 0;
  const bool is_large = n_whole >= DIGITS - 1 && n_whole <= DBL_DIG;
  g_autofree char *format =
      g_strdup_printf ("%%.%dg", is_large ? MIN (n_whole + 3, DBL_DIG) : DIGITS);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, format, number);
  g_string_append (lines, g_strdelimit (text, ".", decimal_mark));
}

/* @number is what @cell was read as, or NaN. A long fraction is rounded, to fit the column. */
static void
append_cell (GString *lines, const char *cell, double number)
{
  const char *mark = strpbrk (cell, ".,");
  const bool has_one_mark = mark != NULL && strpbrk (mark + 1, ".,") == NULL;
  g_autofree char *text = g_utf8_make_valid (cell, (gssize) strnlen (cell, LONGEST_CELL_BYTES));

  if (isfinite (number) && has_one_mark && strlen (cell) > LONGEST_NUMBER_CHARS
      && cell[strspn (cell, NUMBER_CHARS)] == '\0')
    append_rounded (lines, number, *mark);
  else if (*text == '\0')
    g_string_append (lines, BLANK);
  else
    for (const char *c = text; *c != '\0'; c = g_utf8_next_char (c))
      g_string_append_unichar (lines,
                               g_unichar_isspace (g_utf8_get_char (c)) ? ' ' : g_utf8_get_char (c));
}

static void
show_cells (PltColumnView *self, const PltColumnReport *report, const PltReportedColumn *column,
            PltColumnLayout layout)
{
  const size_t n_cells = column->cells != NULL ? g_strv_length (column->cells) : 0;
  const bool has_numbers = column->numbers != NULL;
  g_autoptr (GString) lines = g_string_new (NULL);

  for (size_t row = layout.first_row; row < MIN (layout.first_row + layout.n_rows, n_cells); row++)
    {
      if (row > layout.first_row)
        g_string_append_c (lines, '\n');
      append_cell (lines, column->cells[row], has_numbers ? column->numbers[row] : (double) NAN);
    }
  gtk_label_set_justify (self->cells, has_numbers ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT);
  gtk_label_set_xalign (self->cells, has_numbers ? 1 : 0);
  plt_label_set_rows (self->cells, lines->str, report, layout);
}

/* Returns: (transfer full): @name with a place to break the line after each of its words. */
static char *
allow_breaks (const char *name)
{
  GString *text = g_string_new (NULL);

  for (const char *c = name; *c != '\0'; c++)
    {
      g_string_append_c (text, *c);
      if ((g_ascii_islower (*c) && g_ascii_isupper (c[1])) || *c == '_'
          || (*c == '.' && g_ascii_isalpha (c[1])))
        g_string_append (text, ZERO_WIDTH_SPACE);
    }
  return g_string_free (text, FALSE);
}

static void
show_name (PltColumnView *self, const char *name, int32_t n_lines)
{
  g_autoptr (PangoLayout) sample = gtk_widget_create_pango_layout (GTK_WIDGET (self->name), "Xg");
  g_autofree char *text = n_lines > 1 ? allow_breaks (name) : g_strdup (name);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  int line_height = 0;

  pango_layout_get_pixel_size (sample, NULL, &line_height);
  if (!g_str_equal (text, gtk_label_get_text (self->name)))
    gtk_label_set_text (self->name, text);
  gtk_label_set_lines (self->name, n_lines);
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  set_attributes (self->name, attributes);
  gtk_widget_set_size_request (gtk_widget_get_parent (GTK_WIDGET (self->name)), -1,
                               n_lines * line_height);
}

void
plt_column_view_show (PltColumnView *self, size_t column, PltColumnLayout layout)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);
  const PltColumnReport *report = preview->columns;
  const PltReportedColumn *reported = &report->columns[column];
  const bool is_in_doubt = report->question != NULL && report->question->column == column;
  g_autofree char *name = plt_name_column (report->names[column], column);
  g_autofree char *role = preview->has_roles ? plt_explain_role (report, column) : NULL;
  g_autofree char *tooltip = g_strjoin ("\n", name, role, NULL);
  g_autofree char *extent = g_strdup_printf (report->has_more_rows || !preview->has_roles
                                                 ? _ ("The values of the first %s rows")
                                                 : _ ("The values of all %s rows"),
                                             plt_format_count (report->n_rows).text);

  show_name (self, name, layout.n_name_lines);

  /* Not the whole heading, whose tooltip would cover the role's menu. */
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), tooltip);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->plot), extent);
  gtk_widget_set_visible (GTK_WIDGET (self->role), preview->has_roles);
  if (preview->has_roles)
    plt_role_button_show (self->role, column);
  plt_show_sparkline (self->plot, report, column);
  show_cells (self, report, reported, layout);
  plt_set_css_class (GTK_WIDGET (self), "in-doubt", is_in_doubt);
  plt_set_css_class (GTK_WIDGET (self), "not-data",
                     !is_in_doubt && reported->verdict.role != PLT_COLUMN_DATA);
}

int32_t
plt_column_view_measure_heading (PltColumnView *self)
{
  return plt_natural_height (self->heading, -1);
}

GtkWidget *
plt_column_view_get_button (PltColumnView *self)
{
  return GTK_WIDGET (self->role);
}

PltColumnView *
plt_column_view_new (PltDataSource *source)
{
  PltColumnView *self =
      g_object_new (PLT_TYPE_COLUMN_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *name_box = g_object_new (GTK_TYPE_OVERLAY, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  self->source = source;
  self->heading = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-name",
                                "heading", NULL);
  self->name = plt_wrapping_label_new (NULL, "name");
  self->role = plt_role_button_new (source);
  self->plot = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", PLOT_HEIGHT_PX, "css-name",
                             "sparkline", "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  self->cells = plt_label_new (NULL, "cells");
  g_object_set (self->name, "ellipsize", PANGO_ELLIPSIZE_START, "yalign", 1.0, NULL);

  /* Ids differ at their ends, and a number has its exponent there. */
  g_object_set (self->cells, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "yalign", 0.0, NULL);

  /* An overlay is not measured, so that no name makes its heading taller than the others. */
  gtk_overlay_add_overlay (GTK_OVERLAY (name_box), GTK_WIDGET (self->name));
  gtk_box_append (GTK_BOX (self->heading), name_box);
  gtk_box_append (GTK_BOX (self->heading), GTK_WIDGET (self->role));
  gtk_box_append (GTK_BOX (self->heading), GTK_WIDGET (self->plot));
  gtk_box_append (GTK_BOX (self), self->heading);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->cells));
  return self;
}

static void
plt_column_view_class_init (PltColumnViewClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "column");
}

static void
plt_column_view_init (PltColumnView *self)
{
}
