#include "widgets/series-check.h"

#include "plot/theme.h"
#include "widgets/widgets.h"

#define COLOUR_KEY "plateau-colour"

static void
restyle (GtkCssProvider *provider)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  const PltTheme *theme = plt_theme_get (adw_style_manager_get_dark (style),
                                         adw_style_manager_get_high_contrast (style));
  const int32_t colour = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (provider), COLOUR_KEY));
  g_autofree char *css =
      g_strdup_printf ("check:checked { background-color: #%06x; color: #%06x; }",
                       plt_theme_colour (theme, colour), theme->background);

  gtk_css_provider_load_from_data (provider, css, -1);
}

GtkWidget *
plt_series_check_new (const char *label, int32_t colour)
{
  GtkWidget *button = gtk_check_button_new_with_label (label);
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  g_object_set_data (G_OBJECT (provider), COLOUR_KEY, GINT_TO_POINTER (colour));
  restyle (provider);
  plt_connect (adw_style_manager_get_default (), "notify::dark", restyle, provider);
  plt_connect (adw_style_manager_get_default (), "notify::high-contrast", restyle, provider);

  /* A provider styles one node, and the box is the button's first child. */
  gtk_style_context_add_provider (
      gtk_widget_get_style_context (gtk_widget_get_first_child (button)),
      GTK_STYLE_PROVIDER (provider), GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  return button;
}
