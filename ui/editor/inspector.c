#include "editor/inspector.h"

#include "editor/field.h"
#include "editor/forms.h"
#include "editor/words.h"
#include "recipe/json-path.h"
#include "recipe/references.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

struct _PltInspector
{
  GtkBox parent_instance;

  PltProofer *proofer;
  char *selected;
  char *wanted_field; /* The path of the one to take the focus, or NULL. */

  GtkWidget *tabs, *hint;
  GtkDropDown *part_menu;
  GtkViewport *viewport;
  GStrv part_paths;               /* Of the menu. */
  char *parts_stamp, *form_stamp; /* What the menu and the form were made for. */
  bool is_showing;                /* The tabs and the menu are being set from the selection. */
};

G_DEFINE_FINAL_TYPE (PltInspector, plt_inspector, GTK_TYPE_BOX)

static guint selected_signal;

static const GArray *
get_parts (PltInspector *self)
{
  return plt_proofer_get_proof (self->proofer)->composition->parts;
}

/* A panel's title and footnotes are among its own fields. */
static bool
has_form (const PltPart *part)
{
  return part->kind != PLT_PART_FOOTNOTES && (part->kind != PLT_PART_TITLE || part->frame >= 0);
}

static bool
holds (const char *outer, const char *path)
{
  return g_str_has_prefix (path, outer) && strchr (".[", path[strlen (outer)]) != NULL;
}

/* Returns: the smallest part that holds @path and has a form, or NULL. */
static const PltPart *
find_holder (PltInspector *self, const char *path)
{
  const PltPart *found = NULL;

  for (guint i = 0; i < get_parts (self)->len; i++)
    {
      const PltPart *part = &g_array_index (get_parts (self), PltPart, i);

      if (has_form (part) && holds (part->path, path)
          && (found == NULL || strlen (part->path) > strlen (found->path)))
        found = part;
    }
  return found;
}

/* Takes @stamp. Returns: whether it differs from *@kept, which it replaces. */
static bool
restamp (char **kept, char *stamp)
{
  g_autofree char *earlier = *kept;

  *kept = stamp;
  return g_strcmp0 (earlier, stamp) != 0;
}

static void
on_tab_toggled (PltInspector *self, GtkToggleButton *tab)
{
  if (!self->is_showing && gtk_toggle_button_get_active (tab))
    plt_inspector_select (self, g_object_get_data (G_OBJECT (tab), "path"));
}

/* Takes @path. */
static GtkWidget *
add_tab (PltInspector *self, const char *label, char *path)
{
  GtkWidget *tab = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "has-frame", FALSE,
                                 "group", gtk_widget_get_first_child (self->tabs), NULL);

  g_object_set_data_full (G_OBJECT (tab), "path", path, g_free);
  plt_connect (tab, "toggled", on_tab_toggled, self);
  gtk_widget_set_parent (tab, self->tabs);
  return tab;
}

static void
update_tabs (PltInspector *self, const PltPart *selected)
{
  const size_t n_panels = plt_recipe_count_panels (plt_proofer_get_recipe (self->proofer));
  GtkWidget *tab = gtk_widget_get_first_child (self->tabs);

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), selected == NULL);
  for (size_t i = 0; i < n_panels; i++)
    {
      g_autofree char *path = plt_path_element ("panels", i), *letter = plt_word_panel_letter (i);
      g_autofree char *label = plt_word_part (plt_proofer_find_part (self->proofer, path));

      tab = gtk_widget_get_next_sibling (tab) ?: add_tab (self, letter, g_strdup (path));
      plt_label_icon_button (tab, label);
      gtk_widget_show (tab);
      if (selected != NULL && selected->panel == i)
        gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), TRUE);
    }
  while ((tab = gtk_widget_get_next_sibling (tab)) != NULL)
    gtk_widget_hide (tab);
}

/* Lists each path of @panel's parts once, since the frames of a plot may share an axis. */
static void
list_parts (PltInspector *self, size_t panel, GStrvBuilder *paths, GStrvBuilder *labels)
{
  static const PltPartKind order[] = { PLT_PART_PANEL,  PLT_PART_AXIS,   PLT_PART_COLOUR_BAR,
                                       PLT_PART_LEGEND, PLT_PART_SERIES, PLT_PART_TITLE };
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t k = 0; k < G_N_ELEMENTS (order); k++)
    for (guint i = 0; i < get_parts (self)->len; i++)
      {
        const PltPart *part = &g_array_index (get_parts (self), PltPart, i);

        if (part->panel != panel || part->kind != order[k] || !has_form (part)
            || !g_hash_table_add (listed, part->path))
          continue;

        g_autofree char *label = plt_word_part (part);
        g_strv_builder_add (paths, part->path);
        g_strv_builder_add (labels, label);
      }
}

static void
update_part_menu (PltInspector *self, const PltPart *selected)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new (), labels = g_strv_builder_new ();
  GListModel *model = gtk_drop_down_get_model (self->part_menu);

  gtk_widget_set_visible (GTK_WIDGET (self->part_menu), selected != NULL);
  gtk_widget_set_visible (self->hint, selected == NULL);
  if (selected != NULL)
    list_parts (self, selected->panel, paths, labels);
  g_strfreev (self->part_paths);
  self->part_paths = g_strv_builder_end (paths);

  g_auto (GStrv) shown = g_strv_builder_end (labels);
  if (restamp (&self->parts_stamp, g_strjoinv ("\n", shown)))
    gtk_string_list_splice (GTK_STRING_LIST (model), 0, g_list_model_get_n_items (model),
                            (const char *const *) shown);
  for (guint i = 0; self->part_paths[i] != NULL; i++)
    if (g_str_equal (self->part_paths[i], self->selected))
      gtk_drop_down_set_selected (self->part_menu, i);
}

/* Returns: the first widget under @root, itself included, that is called @name; or NULL. */
static GtkWidget *
find_named (GtkWidget *root, const char *name)
{
  GtkWidget *found = g_str_equal (gtk_widget_get_name (root), name) ? root : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_named (child, name);
  return found;
}

/* Returns: (transfer full): the name of the control in @form that has the focus; or NULL. */
static char *
name_focus (GtkWidget *form)
{
  GtkRoot *root = form != NULL ? gtk_widget_get_root (form) : NULL;
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (focus == NULL || !gtk_widget_is_ancestor (focus, form))
    return NULL;
  while (focus != form && g_str_equal (gtk_widget_get_name (focus), G_OBJECT_TYPE_NAME (focus)))
    focus = gtk_widget_get_parent (focus);
  return g_strdup (gtk_widget_get_name (focus));
}

static void
focus_named (PltInspector *self, const char *name)
{
  GtkWidget *form = gtk_viewport_get_child (self->viewport);
  GtkWidget *wanted = find_named (form, name) ?: form;

  if (!gtk_widget_grab_focus (wanted) && !gtk_widget_child_focus (wanted, GTK_DIR_TAB_FORWARD))
    gtk_widget_grab_focus (GTK_WIDGET (self->part_menu));
}

/* Fields follow the proofs by themselves. A form is made anew only if it would have others. */
static void
update_form (PltInspector *self, const PltPart *selected)
{
  const PltRecipe *recipe = plt_proofer_get_recipe (self->proofer);
  g_autofree char *runs_path = g_strdup_printf ("panels[%zu].run", selected ? selected->panel : 0);
  g_autofree char *own_runs = json_to_string (plt_recipe_get (recipe, runs_path), false);
  g_auto (GStrv) references = plt_recipe_list_runs (recipe);
  g_autofree char *all_runs = g_strjoinv (" ", references);
  g_autofree char *paths = g_strjoinv ("\n", self->part_paths);

  if (!restamp (&self->form_stamp,
                g_strdup_printf ("%s\n%zu %s %s\n%s", self->selected,
                                 plt_recipe_count_panels (recipe), own_runs, all_runs, paths)))
    return;

  g_autofree char *focus = name_focus (gtk_viewport_get_child (self->viewport));
  if (focus != NULL)
    gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  gtk_viewport_set_child (self->viewport, plt_form_new (self->proofer, selected));
  if (focus != NULL)
    focus_named (self, focus);
}

static void
update (PltInspector *self)
{
  if (!plt_proofer_is_settled (self->proofer))
    return;

  const PltPart *part = find_holder (self, self->selected);
  g_autofree char *field = g_steal_pointer (&self->wanted_field);

  restamp (&self->selected, g_strdup (part != NULL ? part->path : ""));
  self->is_showing = true;
  update_tabs (self, part);
  update_part_menu (self, part);
  self->is_showing = false;
  update_form (self, part);
  if (field != NULL && !g_str_equal (field, self->selected))
    focus_named (self, field);
  g_signal_emit (self, selected_signal, 0);
}

void
plt_inspector_select (PltInspector *self, const char *path)
{
  restamp (&self->wanted_field, g_strdup (path));
  restamp (&self->selected, g_strdup (self->wanted_field));
  update (self);
}

const char *
plt_inspector_get_selected (PltInspector *self)
{
  return self->selected;
}

static void
on_part_chosen (PltInspector *self)
{
  if (!self->is_showing && gtk_drop_down_get_selected_item (self->part_menu) != NULL)
    plt_inspector_select (self, self->part_paths[gtk_drop_down_get_selected (self->part_menu)]);
}

PltInspector *
plt_inspector_new (PltProofer *proofer)
{
  PltInspector *self =
      g_object_new (PLT_TYPE_INSPECTOR, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->proofer = g_object_ref (proofer);
  plt_connect (proofer, "settled", update, self);
  return self;
}

static void
plt_inspector_finalize (GObject *object)
{
  PltInspector *self = PLT_INSPECTOR (object);

  g_object_unref (self->proofer);
  g_free (self->selected);
  g_free (self->wanted_field);
  g_strfreev (self->part_paths);
  g_free (self->parts_stamp);
  g_free (self->form_stamp);
  G_OBJECT_CLASS (plt_inspector_parent_class)->finalize (object);
}

static void
plt_inspector_class_init (PltInspectorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_inspector_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "inspector");
  selected_signal = plt_signal_new (klass, "selected");
}

static void
plt_inspector_init (PltInspector *self)
{
  GtkWidget *head = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  self->selected = g_strdup ("");
  self->tabs = g_object_new (PLT_TYPE_WRAP_BOX, NULL);
  self->part_menu = plt_field_menu_new ((const char *const[]){ NULL }, _ ("Part of the Panel"));
  self->hint =
      GTK_WIDGET (plt_wrapping_label_new (_ ("Click an axis, a line or a title to change it. “Add "
                                             "to Figure” on any plot adds a panel."),
                                          "hint"));
  self->viewport = g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, NULL);
  add_tab (self, _ ("Figure"), g_strdup (""));
  gtk_widget_hide (GTK_WIDGET (self->part_menu));
  plt_connect (self->part_menu, "notify::selected", on_part_chosen, self);

  gtk_widget_add_css_class (head, "head");
  gtk_box_append (GTK_BOX (head), self->tabs);
  gtk_box_append (GTK_BOX (head), GTK_WIDGET (self->part_menu));
  gtk_box_append (GTK_BOX (head), self->hint);
  gtk_box_append (GTK_BOX (self), head);
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                "vexpand", TRUE, "child", self->viewport, NULL));
}
