#include "run/run-prompts.h"

#include "form/param-editor.h"
#include "widgets/prompt.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* What a prompt's handlers work on. It lasts as long as the prompt. */
typedef struct
{
  PltPrompt *prompt;
  PltRunEntry *entry;
  GtkEditable *name;
  PltRunStore *store;
  PltParamEditor *editor;
} Question;

static void
free_question (void *data, GClosure *closure)
{
  g_autofree Question *question = data;

  plt_run_entry_release (question->entry);
  g_clear_object (&question->editor);
}

static Question *
question_new (PltPrompt *prompt, PltRunEntry *entry, void (*on_accepted) (Question *))
{
  Question *question = g_new (Question, 1);

  *question = (Question){ .prompt = prompt, .entry = plt_run_entry_hold (entry) };
  g_signal_connect_data (prompt, "accepted", G_CALLBACK (on_accepted), question, free_question,
                         G_CONNECT_SWAPPED);
  return question;
}

static char *
typed_name (const Question *question)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (question->name)));
}

static void
check_name (Question *question)
{
  g_autofree char *name = typed_name (question);

  plt_prompt_set_problem (question->prompt, *name == '\0' ? _ ("Give the run a name.") : NULL);
}

static void
rename_run (Question *question)
{
  const PltRecord *record = plt_run_entry_get_record (question->entry);
  g_autofree char *name = typed_name (question);

  plt_run_entry_annotate (question->entry, name, record->notes, record->starred);
}

void
plt_ask_to_rename (GtkWindow *parent, PltRunEntry *entry)
{
  PltPrompt *prompt = plt_prompt_new (parent, _ ("Rename Run"), NULL, _ ("_Rename"));
  Question *question = question_new (prompt, entry, rename_run);
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Name"), "text",
                                 plt_run_entry_get_record (entry)->name, NULL);

  question->name = GTK_EDITABLE (row);
  plt_prompt_add_row (prompt, row);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (check_name), question);
  gtk_widget_grab_focus (row);
  gtk_window_present (GTK_WINDOW (prompt));
}

static void
check_params (Question *question)
{
  plt_prompt_set_problem (question->prompt, plt_param_editor_get_problem (question->editor));
}

static void
resume_run (Question *question)
{
  plt_run_store_resume (question->store, question->entry,
                        plt_param_editor_get_params (question->editor));
}

/* The limits come first, as they are what is usually changed. */
static void
add_resumed_rows (const Question *question, const PltParams *params, bool of_limits)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (param->on_resume && (param->group == PLT_GROUP_STOPPING) == of_limits)
        plt_prompt_add_row (question->prompt, plt_param_editor_add_row (question->editor, param));
    }
}

void
plt_ask_to_resume (GtkWindow *parent, PltRunStore *store, PltRunEntry *entry)
{
  const PltRecord *record = plt_run_entry_get_record (entry);
  PltPrompt *prompt =
      record->status == PLT_STATUS_FINISHED
          ? plt_prompt_new (parent, _ ("Run Further"),
                            _ ("Limits count from the start of the run, so raise the one that "
                               "ended it. The finished result is kept as a run of its own."),
                            _ ("_Run"))
          : plt_prompt_new (parent, _ ("Resume Run"),
                            _ ("The run carries on from what it last saved."), _ ("_Resume"));
  Question *question = question_new (prompt, entry, resume_run);

  question->store = store;
  question->editor = plt_param_editor_new (record->params);
  add_resumed_rows (question, record->params, true);
  add_resumed_rows (question, record->params, false);
  g_signal_connect_swapped (question->editor, "changed", G_CALLBACK (check_params), question);
  gtk_window_present (GTK_WINDOW (prompt));
}
