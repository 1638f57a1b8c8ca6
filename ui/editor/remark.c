#include "editor/remark.h"

#include "editor/words.h"
#include "widgets/note.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MOST_LINES 3

struct _PltRemark
{
  GtkBox parent_instance;

  PltProofer *proofer;
  PltNote *note;
  GtkWidget *button;
  char *path;
  bool is_for_editor;
  bool removes; /* The button takes the value at the path out of the recipe. */
};

G_DEFINE_FINAL_TYPE (PltRemark, plt_remark, GTK_TYPE_BOX)

static guint followed_signal;

/* What a panel shows has no fields, and may stop fitting when another run is put in.
 * Returns: (transfer full): the path of such a choice that holds @path, or NULL. */
static char *
find_subject_choice (const char *path)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "\\Apanels\\[\\d+\\]\\.(items|picks|step|across|result|colour_by)\\b", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, path, 0, &match) ? g_match_info_fetch (match, 0) : NULL;
}

static void
update (PltRemark *self)
{
  const PltComposition *composition = plt_proofer_get_proof (self->proofer)->composition;
  const char *notice =
      self->is_for_editor && composition->notices->len > 0 ? composition->notices->pdata[0] : NULL;
  const char *message = composition->mistake != NULL ? composition->mistake->message : notice;

  gtk_widget_set_visible (GTK_WIDGET (self), message != NULL);
  if (message == NULL)
    return;

  g_autofree char *text = self->is_for_editor ? plt_word_mistake (message)
                                              : g_strdup (plt_split_message (message, NULL));
  const bool is_mistake = composition->mistake != NULL;
  plt_note_set (self->note, is_mistake ? PLT_TONE_ERROR : PLT_TONE_INFO, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->note), text);

  g_autofree char *path = NULL;
  plt_split_message (message, &path);

  char *choice = find_subject_choice (path);
  g_free (self->path);
  self->path = choice ?: g_strdup (path);
  self->removes = choice != NULL || (!is_mistake && strchr (path, '.') != NULL);
  gtk_button_set_label (GTK_BUTTON (self->button), self->removes ? _ ("Reset") : _ ("Show"));
  gtk_widget_set_visible (self->button, self->is_for_editor && *path != '\0');
}

static void
on_clicked (PltRemark *self)
{
  g_autofree char *path = g_strdup (self->path);

  if (!self->removes)
    g_signal_emit (self, followed_signal, 0, path);
  else if (plt_proofer_is_settled (self->proofer))
    plt_figure_entry_set (plt_proofer_get_entry (self->proofer), path, NULL, NULL);
}

GtkWidget *
plt_remark_new (PltProofer *proofer, bool is_for_editor)
{
  PltRemark *self = g_object_new (PLT_TYPE_REMARK, "visible", FALSE, NULL);

  self->proofer = g_object_ref (proofer);
  self->is_for_editor = is_for_editor;
  plt_connect (proofer, "settled", update, self);
  return GTK_WIDGET (self);
}

static void
plt_remark_finalize (GObject *object)
{
  g_object_unref (PLT_REMARK (object)->proofer);
  g_free (PLT_REMARK (object)->path);
  G_OBJECT_CLASS (plt_remark_parent_class)->finalize (object);
}

static void
plt_remark_class_init (PltRemarkClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_remark_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "remark");
  followed_signal = plt_signal_new_with (klass, "followed", G_TYPE_STRING);
}

/* A message may list forty choices, which would leave no room for the figure. */
static void
plt_remark_init (PltRemark *self)
{
  self->note = g_object_new (PLT_TYPE_NOTE, "valign", GTK_ALIGN_CENTER, NULL);
  self->button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set (gtk_widget_get_last_child (GTK_WIDGET (self->note)), "lines", MOST_LINES,
                "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  plt_connect (self->button, "clicked", on_clicked, self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->note));
  gtk_box_append (GTK_BOX (self), self->button);
}
