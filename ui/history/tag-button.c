#include "history/tag-button.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define LONGEST_TYPED_CHARS 200
#define MOST_LISTED_TAGS 40
#define TALLEST_LIST_PX 260

struct _PltTagButton
{
  AdwBin parent_instance;

  GtkEditable *entry;
  GtkBox *list;
  PltRunStore *store;
  PltChosenRunsFunc dup_runs;
  gpointer owner;
  GPtrArray *runs; /* As the popover last opened; or NULL. */
};

G_DEFINE_FINAL_TYPE (PltTagButton, plt_tag_button, ADW_TYPE_BIN)

static guint tagged_signal;

static int
compare_tags (const void *a, const void *b)
{
  return g_utf8_collate (*(char *const *) a, *(char *const *) b);
}

GStrv
plt_list_tags (PltRunStore *store)
{
  GListModel *entries = plt_run_store_get_entries (store);
  g_autoptr (GHashTable) tags = g_hash_table_new (g_str_hash, g_str_equal);
  guint n_tags = 0;

  for (guint i = 0; i < g_list_model_get_n_items (entries); i++)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);

      for (char **tag = plt_run_entry_get_record (entry)->tags; tag != NULL && *tag != NULL; tag++)
        g_hash_table_add (tags, *tag);
    }

  g_autofree char **borrowed = (char **) g_hash_table_get_keys_as_array (tags, &n_tags);
  qsort (borrowed, n_tags, sizeof *borrowed, compare_tags);
  return g_strdupv (borrowed);
}

static void
set_tag (PltTagButton *self, const char *tag, bool is_tagged)
{
  for (guint i = 0; i < self->runs->len; i++)
    plt_run_entry_set_tag (self->runs->pdata[i], tag, is_tagged);
  g_signal_emit (self, tagged_signal, 0);
}

static void
on_toggled (PltTagButton *self, GtkCheckButton *check)
{
  gtk_check_button_set_inconsistent (check, FALSE);
  set_tag (self, gtk_check_button_get_label (check), gtk_check_button_get_active (check));
}

static guint
count_tagged (PltTagButton *self, const char *tag)
{
  guint n_tagged = 0;

  for (guint i = 0; i < self->runs->len; i++)
    n_tagged += plt_record_has_tag (plt_run_entry_get_record (self->runs->pdata[i]), tag);
  return n_tagged;
}

/* Those that the runs have are always listed, and others as they match what is typed. */
static void
list_tags (PltTagButton *self)
{
  g_auto (GStrv) tags = plt_list_tags (self->store);
  guint n_listed = 0;

  plt_box_clear (self->list);
  for (char **tag = tags; *tag != NULL; tag++)
    {
      const guint n_tagged = count_tagged (self, *tag);

      if (n_tagged == 0
          && (n_listed >= MOST_LISTED_TAGS
              || strcasestr (*tag, gtk_editable_get_text (self->entry)) == NULL))
        continue;

      GtkWidget *check =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "label", *tag, "active", n_tagged == self->runs->len,
                        "inconsistent", n_tagged > 0 && n_tagged < self->runs->len, NULL);
      plt_connect (check, "toggled", on_toggled, self);
      gtk_box_append (self->list, check);
      n_listed++;
    }
  gtk_widget_set_visible (
      gtk_widget_get_ancestor (GTK_WIDGET (self->list), GTK_TYPE_SCROLLED_WINDOW), n_listed > 0);
}

static void
add_typed (PltTagButton *self)
{
  g_auto (GStrv) tags = g_strsplit_set (gtk_editable_get_text (self->entry), ",\n", -1);

  for (char **tag = tags; *tag != NULL; tag++)
    if (*g_strstrip (*tag) != '\0')
      set_tag (self, *tag, true);
  gtk_editable_set_text (self->entry, "");
}

static void
on_opening (GtkMenuButton *menu, void *button)
{
  PltTagButton *self = button;

  g_clear_pointer (&self->runs, g_ptr_array_unref);
  self->runs = self->dup_runs (self->owner);
  gtk_editable_set_text (self->entry, "");
  list_tags (self);
}

static GtkWidget *
popover_new (PltTagButton *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));

  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("New tag, then Return"),
                              "max-length", LONGEST_TYPED_CHARS, NULL);
  self->list = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  plt_set_accessible_label (self->entry, _ ("New tag"));
  plt_connect (self->entry, "activate", add_typed, self);
  plt_connect (self->entry, "changed", list_tags, self);
  gtk_box_append (box, GTK_WIDGET (self->entry));
  gtk_box_append (box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                     "propagate-natural-height", TRUE, "max-content-height",
                                     TALLEST_LIST_PX, NULL));
  return g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
}

GtkWidget *
plt_tag_button_new (PltRunStore *store, const char *label, PltChosenRunsFunc dup_runs,
                    gpointer owner)
{
  PltTagButton *self = g_object_new (PLT_TYPE_TAG_BUTTON, NULL);
  GtkMenuButton *menu = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Tags"), "tooltip-text",
                                      label, "popover", popover_new (self), NULL);

  self->store = store;
  self->dup_runs = dup_runs;
  self->owner = owner;
  plt_label_menu_button (menu, label, NULL);
  gtk_menu_button_set_create_popup_func (menu, on_opening, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (menu));
  return GTK_WIDGET (self);
}

static void
plt_tag_button_finalize (GObject *object)
{
  g_clear_pointer (&PLT_TAG_BUTTON (object)->runs, g_ptr_array_unref);
  G_OBJECT_CLASS (plt_tag_button_parent_class)->finalize (object);
}

static void
plt_tag_button_class_init (PltTagButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_tag_button_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "tagbutton");
  tagged_signal = plt_signal_new (klass, "tagged");
}

static void
plt_tag_button_init (PltTagButton *self)
{
}
