#include "form/question-card.h"

#include "widgets/note.h"
#include "widgets/widgets.h"
#include "widgets/wrap-box.h"

#include <glib/gi18n.h>

#define N_ANSWERS G_N_ELEMENTS (((PltColumnQuestion *) NULL)->answers)

struct _PltQuestionCard
{
  GtkBox parent_instance;

  PltNote *text;
  GtkButton *answers[N_ANSWERS];

  PltDataSource *source;
};

G_DEFINE_FINAL_TYPE (PltQuestionCard, plt_question_card, GTK_TYPE_BOX)

static const PltColumnQuestion *
question_of (PltQuestionCard *self)
{
  const PltPreview *preview = plt_data_source_get_preview (self->source);

  return preview != NULL ? preview->columns->question : NULL;
}

static void
on_answered (PltQuestionCard *self, GtkButton *button)
{
  const PltColumnQuestion *question = question_of (self);

  if (question != NULL)
    plt_data_source_give_role (self->source, question->column,
                               question->answers[button != self->answers[0]].role);
}

static void
show_question (PltQuestionCard *self)
{
  const PltColumnQuestion *question = question_of (self);

  gtk_widget_set_visible (GTK_WIDGET (self), question != NULL);
  if (question == NULL)
    return;

  g_autofree char *text = g_strdup_printf (_ ("%s What is it?"), question->text);
  plt_note_set (self->text, PLT_TONE_WARNING, text);
  for (size_t i = 0; i < N_ANSWERS; i++)
    {
      g_autofree char *answer = g_strdup (question->answers[i].reading);

      answer[0] = g_ascii_toupper (answer[0]);
      gtk_button_set_label (self->answers[i], answer);
      gtk_label_set_wrap (GTK_LABEL (gtk_button_get_child (self->answers[i])), TRUE);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->answers[i]),
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
    }
}

GtkWidget *
plt_question_card_new (PltDataSource *source)
{
  PltQuestionCard *self =
      g_object_new (PLT_TYPE_QUESTION_CARD, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->source = source;
  plt_connect (source, "changed", show_question, self);
  show_question (self);
  return GTK_WIDGET (self);
}

static void
plt_question_card_class_init (PltQuestionCardClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "question");
}

static void
plt_question_card_init (PltQuestionCard *self)
{
  GtkWidget *buttons = g_object_new (PLT_TYPE_WRAP_BOX, "css-name", "answers", NULL);

  self->text = g_object_new (PLT_TYPE_NOTE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->text));
  gtk_box_append (GTK_BOX (self), buttons);
  for (size_t i = 0; i < N_ANSWERS; i++)
    {
      self->answers[i] = GTK_BUTTON (gtk_button_new ());
      plt_connect (self->answers[i], "clicked", on_answered, self);
      gtk_widget_set_parent (GTK_WIDGET (self->answers[i]), buttons);
    }
}
