#include "form/remedy-buttons.h"

#include "base/message.h"
#include "figures/run-words.h"
#include "widgets/allocation.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

struct _PltRemedyButtons
{
  AdwBin parent_instance;

  PltDataSource *source;
};

G_DEFINE_FINAL_TYPE (PltRemedyButtons, plt_remedy_buttons, ADW_TYPE_BIN)

/* Returns: (transfer full): a PltParams for each button. A question on a column has its own. */
static GPtrArray *
list_remedies (PltRemedyButtons *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);
  const bool is_refused = preview != NULL && preview->refusal != NULL
                          && preview->asking != PLT_ASKS_FOR_ROLE
                          && !plt_data_source_is_reading (self->source);

  return plt_message_list_remedies (is_refused ? preview->refusal : "",
                                    plt_data_source_get_params (self->source));
}

static void
on_clicked (PltRemedyButtons *self, GtkWidget *button)
{
  g_autoptr (GPtrArray) remedies = list_remedies (self);
  guint index = 0;

  while ((button = gtk_widget_get_prev_sibling (button)) != NULL)
    index++;
  if (index < remedies->len)
    plt_data_source_propose (self->source, remedies->pdata[index]);
}

static char *
word_changes (const PltParams *params, const PltParams *remedy)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (!plt_params_is_given (remedy, param->key) || plt_params_agree (params, remedy, param))
        continue;

      g_autofree char *value = plt_word_value (param, plt_params_text (remedy, param->key));
      g_string_append_printf (text, _ ("%s%s: %s"), text->len > 0 ? "\n" : "", _ (param->label),
                              value);
    }
  return g_string_free (text, FALSE);
}

static void
follow_source (PltRemedyButtons *self)
{
  g_autoptr (GPtrArray) remedies = list_remedies (self);
  GtkWidget *box = adw_bin_get_child (ADW_BIN (self));

  plt_unparent_children (box);
  gtk_widget_set_visible (GTK_WIDGET (self), remedies->len > 0);
  for (guint i = 0; i < remedies->len; i++)
    {
      g_autofree char *label =
          word_changes (plt_data_source_get_params (self->source), remedies->pdata[i]);
      GtkWidget *button = gtk_button_new_with_label (label);

      gtk_label_set_wrap (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), TRUE);
      plt_connect (button, "clicked", on_clicked, self);
      gtk_widget_set_parent (button, box);
    }
}

GtkWidget *
plt_remedy_buttons_new (PltDataSource *source)
{
  PltRemedyButtons *self =
      g_object_new (PLT_TYPE_REMEDY_BUTTONS, "child", g_object_new (PLT_TYPE_WRAP_BOX, NULL),
                    "margin-start", 24, "visible", FALSE, NULL);

  self->source = source;
  plt_connect (source, "changed", follow_source, self);
  return GTK_WIDGET (self);
}

static void
plt_remedy_buttons_class_init (PltRemedyButtonsClass *klass)
{
}

static void
plt_remedy_buttons_init (PltRemedyButtons *self)
{
}
