#include "compare/choice-menu.h"

#include "widgets/widgets.h"

static void
on_selected (PltCompared *compared, GParamSpec *property, GObject *menu)
{
  GStrv options = g_object_get_data (menu, "options");
  g_autofree char *value =
      g_strdup (options[2 * (size_t) gtk_drop_down_get_selected (GTK_DROP_DOWN (menu))]);

  plt_compared_choose (compared, g_object_get_data (menu, "name"), value);
}

GtkWidget *
plt_choice_menu_new (PltCompared *compared, const char *name, const char *label)
{
  GtkWidget *menu = gtk_drop_down_new_from_strings ((const char *const[]){ NULL });

  plt_shorten_drop_down (GTK_DROP_DOWN (menu));
  gtk_widget_set_tooltip_text (menu, label);
  plt_label_drop_down (GTK_DROP_DOWN (menu), label);
  g_object_set_data (G_OBJECT (menu), "name", (void *) name);
  plt_connect (menu, "notify::selected", on_selected, compared);
  return menu;
}

void
plt_choice_menu_offer (GtkWidget *menu, GStrvBuilder *options, const char *current)
{
  g_autoptr (GStrvBuilder) taken = options;
  GStrv pairs = g_strv_builder_end (taken);
  const char *const *earlier = g_object_get_data (G_OBJECT (menu), "options");
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (GTK_DROP_DOWN (menu)));
  const bool is_new = earlier == NULL || !g_strv_equal (earlier, (const char *const *) pairs);
  guint position = 0;

  g_signal_handlers_block_matched (menu, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, on_selected, NULL);
  if (is_new)
    gtk_string_list_splice (list, 0, g_list_model_get_n_items (G_LIST_MODEL (list)), NULL);
  for (size_t i = 0; pairs[i] != NULL; i += 2)
    {
      if (is_new)
        gtk_string_list_append (list, pairs[i + 1]);
      if (g_str_equal (pairs[i], current))
        position = (guint) i / 2;
    }
  g_object_set_data_full (G_OBJECT (menu), "options", pairs, (GDestroyNotify) g_strfreev);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (menu), position);
  g_signal_handlers_unblock_matched (menu, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, on_selected, NULL);
}
