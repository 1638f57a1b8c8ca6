/* The sequences that one figure shows, each with its colour, its name in the legend and its lines.
 * A target is broad and pale, the output solid, and a held-out sequence's dashed. */
#pragma once

#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/stretch.h"
#include "figures/mtrnn/tasks.h"
#include "plot/range.h"

/* How many groups of sequences can have a colour of their own. */
#define PLT_N_SEQUENCE_COLOURS 12

typedef struct
{
  const char *name;
  const char *label; /* In the legend: its task, if another of that is shown, or else its name. */
  int32_t colour;
  bool is_held_out;
  PltStretch target, output;
  PltStretch forecast, baseline; /* From the last step that the network read. */
} PltShownSequence;

typedef struct
{
  PltRecall recall;
  PltSequenceGroups groups;
  size_t n_sequences;
  PltShownSequence *sequences;
} PltShown;

/* @items are rows of the run's table of sequences; NULL stands for all of them.
 * Returns: (transfer full): NULL if there are none, or the run has no output yet. */
PltShown *plt_shown_new (const PltRun *run, const size_t *items, size_t n_items);
PltShown *plt_shown_new_picked (const PltSelection *selection);
void plt_shown_free (PltShown *shown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltShown, plt_shown_free)

/* Returns: (transfer full): "@what: “box_7”" for one sequence, and otherwise @what. */
char *plt_shown_title (const PltShown *shown, const char *what);

/* Returns: the range of the finite values of @channel, in the targets where there are any. */
PltRange plt_shown_range (const PltShown *shown, size_t channel);

/* Gives the legend its entries in order, grey where they stand for lines of several colours. Call
 * it on the first panel, before drawing there. */
void plt_shown_add_legend (const PltShown *shown, PltPanel *panel);

/* Draws all the sequences in @panel. */
void plt_shown_draw (const PltShown *shown, const PltProjection *projection, PltPanel *panel);

/* Draws sequence @index in a panel of its own, which has room for a reconstruction and a baseline
 * too. */
void plt_shown_draw_alone (const PltShown *shown, size_t index, const PltProjection *projection,
                           PltPanel *panel);
