#include "form/sweep-rows.h"

#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define N_AXES 3

struct _PltSweepRows
{
  AdwExpanderRow parent_instance;

  GPtrArray *params; /* The PltParam at each position of a menu; the first is NULL. */
  size_t n_axes;     /* That have their rows. */
  GtkDropDown *menus[N_AXES];
  GtkEditable *values[N_AXES];
};

G_DEFINE_FINAL_TYPE (PltSweepRows, plt_sweep_rows, ADW_TYPE_EXPANDER_ROW)

static guint changed_signal;

static const PltParam *
swept_param (PltSweepRows *self, size_t axis)
{
  return self->params->pdata[gtk_drop_down_get_selected (self->menus[axis])];
}

GStrv
plt_sweep_rows_dup_axes (PltSweepRows *self)
{
  g_autoptr (GStrvBuilder) axes = g_strv_builder_new ();

  for (size_t i = 0; i < self->n_axes; i++)
    if (swept_param (self, i) != NULL)
      {
        g_autofree char *axis = g_strconcat (swept_param (self, i)->key, "=",
                                             gtk_editable_get_text (self->values[i]), NULL);

        g_strv_builder_add (axes, axis);
      }
  return g_strv_builder_end (axes);
}

/* A choice is listed by its key, which the user has not seen. */
static char *
hint_for (const PltParam *param)
{
  GString *hint = g_string_new (NULL);

  for (const PltChoice *choice = param->choices; choice != NULL && choice->key != NULL; choice++)
    g_string_append_printf (hint, "%s%s", hint->len > 0 ? "," : "", choice->key);
  if (hint->len == 0)
    g_string_append (hint, param->type == PLT_PARAM_SWITCH ? "true,false"
                                                           : _ ("Values, with commas between"));
  return g_string_free (hint, FALSE);
}

static void
on_edited (PltSweepRows *self)
{
  for (size_t i = 0; i < self->n_axes; i++)
    {
      const PltParam *param = swept_param (self, i);
      g_autofree char *hint = param != NULL ? hint_for (param) : NULL;

      g_object_set (self->values[i], "sensitive", param != NULL, "placeholder-text", hint, NULL);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
add_axis (PltSweepRows *self, size_t axis, GtkStringList *labels)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *menu = gtk_drop_down_new (g_object_ref (G_LIST_MODEL (labels)), NULL);
  GtkWidget *values = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "sensitive", FALSE, NULL);

  self->menus[axis] = GTK_DROP_DOWN (menu);
  self->values[axis] = GTK_EDITABLE (values);
  plt_shorten_drop_down (self->menus[axis]);
  plt_set_accessible_label (menu, _ ("Parameter to sweep"));
  plt_set_accessible_label (values, _ ("Values to try"));
  plt_connect (menu, "notify::selected", on_edited, self);
  plt_connect (values, "changed", on_edited, self);
  gtk_widget_add_css_class (box, "fact");
  gtk_box_append (GTK_BOX (box), menu);
  gtk_box_append (GTK_BOX (box), values);
  adw_expander_row_add_row (
      ADW_EXPANDER_ROW (self),
      g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, NULL));
}

/* A menu makes a widget for each of its items, so the rows wait until they are wanted. */
static gboolean
add_next_axis (GtkWidget *rows, GdkFrameClock *clock, void *data)
{
  PltSweepRows *self = PLT_SWEEP_ROWS (rows);

  if (self->n_axes == N_AXES)
    return G_SOURCE_REMOVE;

  g_autoptr (GtkStringList) labels =
      gtk_string_list_new ((const char *[]){ _ ("No parameter"), NULL });
  for (guint i = 1; i < self->params->len; i++)
    gtk_string_list_append (labels, _ (((const PltParam *) self->params->pdata[i])->label));
  add_axis (self, self->n_axes, labels);
  self->n_axes++;
  return G_SOURCE_CONTINUE;
}

static void
on_expanded (GtkWidget *rows)
{
  gtk_widget_add_tick_callback (rows, add_next_axis, NULL, NULL);
}

PltSweepRows *
plt_sweep_rows_new (const PltParams *params)
{
  PltSweepRows *self = g_object_new (PLT_TYPE_SWEEP_ROWS, "title", _ ("Sweep"), "subtitle",
                                     _ ("Make a run for each combination of some values"), NULL);

  g_ptr_array_add (self->params, NULL);
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->group != PLT_GROUP_READING && !g_str_equal (param->key, "name"))
        g_ptr_array_add (self->params, (void *) param);
    }
  g_signal_connect (self, "notify::expanded", G_CALLBACK (on_expanded), NULL);
  return self;
}

static void
plt_sweep_rows_finalize (GObject *object)
{
  g_ptr_array_unref (PLT_SWEEP_ROWS (object)->params);
  G_OBJECT_CLASS (plt_sweep_rows_parent_class)->finalize (object);
}

static void
plt_sweep_rows_class_init (PltSweepRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_sweep_rows_finalize;
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_sweep_rows_init (PltSweepRows *self)
{
  self->params = g_ptr_array_new ();
}
