#include "widgets/allocation.h"

static GtkWidget *
skip_hidden (GtkWidget *child)
{
  while (child != NULL && !gtk_widget_should_layout (child))
    child = gtk_widget_get_next_sibling (child);
  return child;
}

GtkWidget *
plt_first_shown (GtkWidget *parent)
{
  return skip_hidden (gtk_widget_get_first_child (parent));
}

GtkWidget *
plt_next_shown (GtkWidget *child)
{
  return skip_hidden (gtk_widget_get_next_sibling (child));
}

int
plt_least_width (GtkWidget *widget)
{
  int minimum = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
  return minimum;
}

int
plt_natural_width (GtkWidget *widget)
{
  int natural = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &natural, NULL, NULL);
  return natural;
}

int
plt_natural_height (GtkWidget *widget, int width)
{
  int natural = 0;

  gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, width, NULL, &natural, NULL, NULL);
  return natural;
}

int
plt_widest_child_minimum (GtkWidget *parent)
{
  int widest = 0;

  for (GtkWidget *child = plt_first_shown (parent); child != NULL; child = plt_next_shown (child))
    widest = MAX (widest, plt_least_width (child));
  return widest;
}

GtkSizeRequestMode
plt_height_for_width (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

void
plt_unparent_children (GtkWidget *parent)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (parent)) != NULL;)
    gtk_widget_unparent (child);
}
