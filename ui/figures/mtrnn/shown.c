#include "figures/mtrnn/shown.h"

#include "plot/theme.h"

#include <glib/gi18n.h>

/* Beyond this many sequences in a panel, broad lines would merge. */
#define MAX_BROAD_TARGETS 12

/* The palette goes on with dashes, but here those mean held out. */
static int32_t
nth_colour (size_t n)
{
  static const uint32_t further[PLT_N_SEQUENCE_COLOURS - PLT_PALETTE_LENGTH] = {
    0x8a63d2, 0x999933, 0xa6761d, 0xe7298a, 0x17becf, 0xb2454b
  };
  const size_t place = n % PLT_N_SEQUENCE_COLOURS;

  return place < PLT_PALETTE_LENGTH ? (int32_t) place
                                    : PLT_COLOUR_RGB (further[place - PLT_PALETTE_LENGTH]);
}

/* A group keeps its colour whatever else is shown, if there are enough colours for all. */
static void
colour_by_group (PltShown *shown, const size_t *items)
{
  const size_t n_groups = shown->groups.names->len;
  g_autofree size_t *counts = g_new0 (size_t, n_groups), *places = g_new0 (size_t, n_groups);

  for (size_t i = 0, n_met = 0; i < shown->n_sequences; i++)
    {
      const size_t group = shown->groups.group_of[items != NULL ? items[i] : i];

      if (counts[group]++ == 0)
        places[group] = n_met++;
    }
  for (size_t i = 0; i < shown->n_sequences; i++)
    {
      const size_t group = shown->groups.group_of[items != NULL ? items[i] : i];
      PltShownSequence *sequence = &shown->sequences[i];

      sequence->colour = nth_colour (n_groups <= PLT_N_SEQUENCE_COLOURS ? group : places[group]);
      sequence->label = counts[group] > 1 ? shown->groups.names->pdata[group] : sequence->name;
    }
}

static PltStretch
after_prefix (PltStretch whole, size_t prefix)
{
  if (whole.n_steps == 0 || prefix == 0)
    return (PltStretch){ 0 };

  const size_t first = MIN (prefix, whole.n_steps) - 1;
  return (PltStretch){ whole.values + first * whole.n_columns, whole.n_steps - first,
                       whole.n_columns, first };
}

PltShown *
plt_shown_new (const PltRun *run, const size_t *items, size_t n_items)
{
  const PltRecall recall = plt_recall_of (run);

  if (recall.sequences == NULL || recall.outputs == NULL)
    return NULL;
  n_items = items != NULL ? n_items : recall.sequences->n_rows;
  for (size_t i = 0; items != NULL && i < n_items; i++)
    if (items[i] >= recall.sequences->n_rows)
      return NULL;
  if (n_items == 0)
    return NULL;

  g_autoptr (GHashTable) targets = plt_stretches_new (recall.targets);
  g_autoptr (GHashTable) outputs = plt_stretches_new (recall.outputs);
  g_autoptr (GHashTable) forecasts = plt_stretches_new (recall.forecasts);
  g_autoptr (GHashTable) baselines = plt_stretches_new (recall.baselines);
  PltShown *shown = g_new (PltShown, 1);

  *shown = (PltShown){ recall, plt_group_sequences (recall.sequences), n_items,
                       g_new (PltShownSequence, n_items) };
  for (size_t i = 0; i < n_items; i++)
    {
      const size_t item = items != NULL ? items[i] : i;
      const char *name = plt_matrix_label (recall.sequences, item);

      shown->sequences[i] = (PltShownSequence){
        .name = name,
        .is_held_out = plt_recall_is_held_out (&recall, item),
        .target = plt_stretches_find (targets, name),
        .output = plt_stretches_find (outputs, name),
        .forecast =
            after_prefix (plt_stretches_find (forecasts, name), plt_recall_prefix (&recall, item)),
        .baseline =
            after_prefix (plt_stretches_find (baselines, name), plt_recall_prefix (&recall, item)),
      };
    }
  colour_by_group (shown, items);
  if (n_items == 1)
    shown->sequences[0].label = recall.output_name;
  return shown;
}

PltShown *
plt_shown_new_picked (const PltSelection *selection)
{
  const PltPicks *picks = &selection->picks[PLT_SEQUENCE_LIST];

  return plt_shown_new (selection->run, picks->items, picks->n_items);
}

void
plt_shown_free (PltShown *shown)
{
  plt_sequence_groups_clear (&shown->groups);
  g_free (shown->sequences);
  g_free (shown);
}

char *
plt_shown_title (const PltShown *shown, const char *what)
{
  return shown->n_sequences == 1 ? g_strdup_printf (_ ("%s: “%s”"), what, shown->sequences[0].name)
                                 : g_strdup (what);
}

PltRange
plt_shown_range (const PltShown *shown, size_t channel)
{
  PltRange range = PLT_EMPTY_RANGE;

  for (size_t i = 0; i < shown->n_sequences; i++)
    {
      const PltShownSequence *sequence = &shown->sequences[i];
      const PltStretch data = sequence->target.n_steps > 0 ? sequence->target : sequence->output;

      for (size_t t = 0; t < data.n_steps; t++)
        if (isfinite (data.values[t * data.n_columns + channel]))
          plt_range_include (&range, data.values[t * data.n_columns + channel]);
    }
  return range;
}

static PltLineSpec
target_line (const PltShownSequence *sequence, size_t n_in_panel)
{
  return (PltLineSpec){ .name = _ ("Target"),
                        .subject = sequence->name,
                        .colour = sequence->colour,
                        .broad = n_in_panel <= MAX_BROAD_TARGETS,
                        .faint = n_in_panel > MAX_BROAD_TARGETS };
}

/* A run of Plateau 0.1 has no forecasts. */
static PltLineSpec
output_line (const PltShownSequence *sequence)
{
  const char *held_out =
      sequence->forecast.n_steps > 0 ? _ ("Held-out forecast") : _ ("Held-out reconstruction");

  return (PltLineSpec){ .name = sequence->is_held_out ? held_out : sequence->label,
                        .subject = sequence->name,
                        .colour = sequence->colour,
                        .dashed = sequence->is_held_out };
}

static void
add_key (PltPanel *panel, PltLineSpec line)
{
  line.colour = PLT_COLOUR_NEUTRAL;
  plt_panel_add_line (panel, &line);
}

void
plt_shown_add_legend (const PltShown *shown, PltPanel *panel)
{
  const PltShownSequence *held_out = NULL;

  if (shown->n_sequences == 1)
    return;
  for (size_t i = 0; i < shown->n_sequences; i++)
    {
      const PltShownSequence *sequence = &shown->sequences[i];
      const bool is_dashed = sequence->is_held_out && sequence->label == sequence->name;

      plt_panel_add_line (panel, &(PltLineSpec){ .name = sequence->label,
                                                 .colour = sequence->colour,
                                                 .dashed = is_dashed });
      held_out = sequence->is_held_out ? sequence : held_out;
    }
  if (shown->recall.targets != NULL)
    add_key (panel, target_line (shown->sequences, shown->n_sequences));
  if (held_out != NULL)
    add_key (panel, output_line (held_out));
}

static void
draw_output (const PltShownSequence *sequence, const PltProjection *projection, PltPanel *panel)
{
  plt_stretch_draw (sequence->forecast.n_steps > 0 ? sequence->forecast : sequence->output,
                    projection, output_line (sequence), panel);
}

void
plt_shown_draw_alone (const PltShown *shown, size_t index, const PltProjection *projection,
                      PltPanel *panel)
{
  const PltShownSequence *sequence = &shown->sequences[index];
  const PltLineSpec reconstruction = { .name = _ ("Reconstruction"),
                                       .subject = sequence->name,
                                       .colour = PLT_COLOUR_NEUTRAL,
                                       .faint = true };
  const PltLineSpec baseline = { .name = _ ("Replay baseline"),
                                 .subject = sequence->name,
                                 .colour = PLT_COLOUR_NEUTRAL,
                                 .dashed = true };

  plt_stretch_draw (sequence->target, projection, target_line (sequence, 1), panel);
  if (sequence->forecast.n_steps > 0)
    plt_stretch_draw (sequence->output, projection, reconstruction, panel);
  plt_stretch_draw (sequence->baseline, projection, baseline, panel);
  draw_output (sequence, projection, panel);
}

void
plt_shown_draw (const PltShown *shown, const PltProjection *projection, PltPanel *panel)
{
  if (shown->n_sequences == 1)
    {
      plt_shown_draw_alone (shown, 0, projection, panel);
      return;
    }
  for (size_t i = 0; i < shown->n_sequences; i++)
    plt_stretch_draw (shown->sequences[i].target, projection,
                      target_line (&shown->sequences[i], shown->n_sequences), panel);
  for (size_t i = 0; i < shown->n_sequences; i++)
    draw_output (&shown->sequences[i], projection, panel);
}
