#include "history/run-links.h"

#include "figures/run-words.h"
#include "history/captions.h"
#include "history/tag-button.h"
#include "run/inputs.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define MOST_LINKS 6

struct _PltRunLinks
{
  AdwBin parent_instance;

  GtkWidget *line, *tag_button;
  PltRunStore *store;
  PltRunEntry *entry;
  char *shown_tags;
  guint refresh_source;
};

G_DEFINE_FINAL_TYPE (PltRunLinks, plt_run_links, ADW_TYPE_BIN)

static bool
leads_to (const PltRecord *earlier, const PltRecord *later)
{
  return g_strcmp0 (later->origin, earlier->uuid) == 0
         || g_strcmp0 (earlier->continued_as, later->uuid) == 0
         || plt_inputs_source (later) == earlier->id;
}

static GtkWidget *
link_new (const char *text, const char *label, const char *action, GVariant *target)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", plt_label_new (text, NULL), "action-target", target,
                    "action-name", action, "has-frame", FALSE, NULL);

  plt_label_icon_button (button, label);
  gtk_widget_add_css_class (button, "run-link");
  return button;
}

static void
add_links (PltRunLinks *self, const char *heading, const GPtrArray *records)
{
  if (records->len == 0)
    return;

  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2));
  gtk_box_append (box, GTK_WIDGET (plt_label_new (heading, "dim-label")));
  for (guint i = 0; i < MIN (records->len, MOST_LINKS); i++)
    {
      const PltRecord *record = records->pdata[i];
      g_autofree char *text = g_strdup_printf ("%jd", (intmax_t) record->id);
      g_autofree char *label = g_strdup_printf (_ ("Open run %s, %s"), text, record->name);

      gtk_box_append (box,
                      link_new (text, label, "win.show-run", g_variant_new_int64 (record->id)));
    }

  g_autofree char *rest = g_strdup_printf ("+%u", records->len - MOST_LINKS);
  if (records->len > MOST_LINKS)
    gtk_box_append (box, GTK_WIDGET (plt_label_new (rest, "dim-label")));
  gtk_widget_set_parent (GTK_WIDGET (box), self->line);
}

static void
add_relatives (PltRunLinks *self, const PltRecord *record)
{
  GListModel *entries = plt_run_store_get_entries (self->store);
  g_autoptr (GPtrArray) earlier = g_ptr_array_new (), later = g_ptr_array_new ();

  for (guint i = g_list_model_get_n_items (entries); i-- > 0;)
    {
      g_autoptr (PltRunEntry) entry = g_list_model_get_item (entries, i);
      const PltRecord *other = plt_run_entry_get_record (entry);

      if (leads_to (other, record))
        g_ptr_array_add (earlier, (void *) other);
      else if (leads_to (record, other))
        g_ptr_array_add (later, (void *) other);
    }
  add_links (self, ngettext ("From run", "From runs", earlier->len), earlier);
  add_links (self, _ ("Led to"), later);
}

static void
refresh (void *links)
{
  PltRunLinks *self = links;
  const PltRecord *record = plt_run_entry_get_record (self->entry);
  const bool has_sweep =
      plt_outline_find_sweep (plt_run_store_get_outline (self->store), record->sweep) != NULL;

  self->refresh_source = 0;
  g_free (self->shown_tags);
  self->shown_tags = plt_word_tags (record);
  while (gtk_widget_get_next_sibling (self->tag_button) != NULL)
    gtk_widget_unparent (gtk_widget_get_next_sibling (self->tag_button));
  for (char **tag = record->tags; tag != NULL && *tag != NULL; tag++)
    gtk_widget_set_parent (GTK_WIDGET (plt_tag_label_new (*tag)), self->line);
  if (has_sweep)
    gtk_widget_set_parent (link_new (_ ("Sweep"), _ ("Compare the runs of its sweep"),
                                     "win.show-sweep", g_variant_new_string (record->sweep)),
                           self->line);
  add_relatives (self, record);
}

static void
refresh_soon (PltRunLinks *self)
{
  if (self->refresh_source == 0)
    self->refresh_source = g_timeout_add_once (0, refresh, self);
}

static void
on_entry_changed (PltRunLinks *self)
{
  g_autofree char *tags = plt_word_tags (plt_run_entry_get_record (self->entry));

  if (g_strcmp0 (tags, self->shown_tags) != 0)
    refresh_soon (self);
}

static GPtrArray *
dup_own_run (gpointer links)
{
  GPtrArray *one = g_ptr_array_new ();

  g_ptr_array_add (one, PLT_RUN_LINKS (links)->entry);
  return one;
}

GtkWidget *
plt_run_links_new (PltRunStore *store, PltRunEntry *entry)
{
  PltRunLinks *self = g_object_new (PLT_TYPE_RUN_LINKS, NULL);

  self->store = store;
  self->entry = entry;
  self->line = g_object_new (PLT_TYPE_WRAP_BOX, NULL);
  self->tag_button = plt_tag_button_new (store, _ ("Tag This Run"), dup_own_run, self);
  gtk_widget_set_parent (self->tag_button, self->line);
  adw_bin_set_child (ADW_BIN (self), self->line);
  plt_connect (entry, "changed", on_entry_changed, self);
  plt_connect (plt_run_store_get_entries (store), "items-changed", refresh_soon, self);
  refresh (self);
  return GTK_WIDGET (self);
}

static void
plt_run_links_dispose (GObject *object)
{
  g_clear_handle_id (&PLT_RUN_LINKS (object)->refresh_source, g_source_remove);
  g_clear_pointer (&PLT_RUN_LINKS (object)->shown_tags, g_free);
  G_OBJECT_CLASS (plt_run_links_parent_class)->dispose (object);
}

static void
plt_run_links_class_init (PltRunLinksClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = plt_run_links_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "runlinks");
}

static void
plt_run_links_init (PltRunLinks *self)
{
}
