#include "history/sweep-row.h"

#include "figures/run-words.h"
#include "history/captions.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _PltSweepRow
{
  GtkGrid parent_instance;

  GtkWidget *fold, *going, *stop;
  GtkLabel *name, *subject, *state;
  GtkProgressBar *progress;
  PltOutline *outline;
  PltSweepEntry *sweep;
};

G_DEFINE_FINAL_TYPE (PltSweepRow, plt_sweep_row, GTK_TYPE_GRID)

static void
show_sweep (PltSweepRow *self)
{
  const GPtrArray *runs = plt_sweep_entry_get_runs (self->sweep);
  const PltTally tally = plt_run_entries_tally (runs);
  const char *css_class = NULL;
  g_autofree char *name = plt_sweep_entry_dup_name (self->sweep);
  g_autofree char *subject = plt_sweep_entry_dup_subject (self->sweep);
  g_autofree char *line =
      g_strdup_printf (ngettext ("%u run · %s", "%u runs · %s", runs->len), runs->len, subject);
  g_autofree char *state = plt_word_tally (&tally, &css_class)
                               ?: plt_word_date (plt_run_entry_get_record (runs->pdata[0]));

  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->subject, line);
  plt_label_set_state (self->state, state, css_class);
  gtk_progress_bar_set_fraction (self->progress, tally.share);
  gtk_widget_set_visible (self->going, tally.n_over < tally.n_runs);
  gtk_widget_set_visible (self->stop, tally.n_live > 0);
}

static void
show_fold (PltSweepRow *self)
{
  const bool is_open = plt_outline_is_open (self->outline, self->sweep);

  gtk_button_set_icon_name (GTK_BUTTON (self->fold),
                            is_open ? "pan-down-symbolic" : "pan-end-symbolic");
  plt_label_icon_button (self->fold,
                         is_open ? _ ("Hide the Sweep’s Runs") : _ ("List the Sweep’s Runs"));
}

static void
toggle (PltSweepRow *self)
{
  plt_outline_set_open (self->outline, self->sweep,
                        !plt_outline_is_open (self->outline, self->sweep));
}

GtkWidget *
plt_sweep_row_new (PltOutline *outline, PltSweepEntry *sweep)
{
  PltSweepRow *self = g_object_new (PLT_TYPE_SWEEP_ROW, NULL);

  self->outline = outline;
  self->sweep = sweep;
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->stop), "s",
                                    plt_sweep_entry_get_uuid (sweep));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->stop), "win.stop-sweep");
  plt_connect (sweep, "changed", show_sweep, self);
  plt_connect (outline, "folded", show_fold, self);
  show_sweep (self);
  show_fold (self);
  return GTK_WIDGET (self);
}

static void
plt_sweep_row_class_init (PltSweepRowClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "sweeprow");
}

static void
plt_sweep_row_init (PltSweepRow *self)
{
  GtkGrid *grid = GTK_GRID (self);

  self->fold = plt_icon_button_new ("pan-end-symbolic", "");
  self->name = plt_label_new (NULL, NULL);
  self->subject = plt_label_new (NULL, "caption");
  self->state = plt_label_new (NULL, NULL);
  self->progress =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->stop = gtk_button_new_with_label (_ ("Stop All"));
  self->going = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  g_object_set (self->name, "ellipsize", PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines", 2,
                "max-width-chars", 1, NULL);
  g_object_set (self->subject, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, "max-width-chars",
                1, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->subject), "dim-label");
  gtk_widget_set_valign (self->fold, GTK_ALIGN_START);
  plt_set_accessible_label (self->progress, _ ("Progress of the sweep"));
  gtk_box_append (GTK_BOX (self->going), GTK_WIDGET (self->progress));
  gtk_box_append (GTK_BOX (self->going), self->stop);
  gtk_grid_attach (grid, self->fold, 0, 0, 1, 2);
  gtk_grid_attach (grid, GTK_WIDGET (self->name), 1, 0, 2, 1);
  gtk_grid_attach (grid, GTK_WIDGET (self->subject), 1, 1, 1, 1);
  gtk_grid_attach (grid, GTK_WIDGET (self->state), 2, 1, 1, 1);
  gtk_grid_attach (grid, self->going, 1, 2, 2, 1);
  plt_connect (self->fold, "clicked", toggle, self);
}
