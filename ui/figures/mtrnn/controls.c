#include "figures/mtrnn/controls.h"

#include "mtrnn/generate/options.h"
#include "mtrnn/generate/results.h"
#include "mtrnn/network/network.h"
#include "mtrnn/train/param-lists.h"

#include <glib/gi18n.h>

/* Returns: (transfer full): the network that was run, or NULL. */
static PltMtrnn *
read_network (const PltRun *run)
{
  GBytes *file = plt_run_file (run, PLT_NETWORK_FILE);

  return file != NULL ? plt_mtrnn_from_bytes (file, NULL) : NULL;
}

static PltOffer *
offer_states (const PltRun *run)
{
  const PltMatrix *states = plt_run_matrix (run, PLT_GENERATE_SOURCE_STATES);
  g_autoptr (PltMtrnn) network = states == NULL ? read_network (run) : NULL;

  if (states == NULL && network == NULL)
    return NULL;

  PltOffer *offer = plt_offer_new (NULL);
  for (size_t s = 0; states != NULL && s < states->n_rows; s++)
    plt_offer_add (offer, plt_matrix_label (states, s), plt_matrix_label (states, s), PLT_NO_COLOUR,
                   false);

  /* A run of 0.1.0 knows only the states that it used. */
  for (char **name = network != NULL ? network->sequence_names : NULL;
       name != NULL && *name != NULL; name++)
    plt_offer_add (offer, *name, *name, PLT_NO_COLOUR, false);
  return offer;
}

static PltOffer *
offer_channels (const PltRun *run)
{
  g_autoptr (PltMtrnn) network = read_network (run);

  if (network == NULL)
    return NULL;

  const PltCoding *coding = &network->coding;
  const char *open = PLT_OPTIONS (PltGenerateOptions, run->record->params).open_channels;
  g_autofree bool *is_open = g_new0 (bool, coding->n_channels);
  PltOffer *offer = plt_offer_new (NULL);

  if (open != NULL)
    plt_names_match (open, (const char *const *) coding->names, is_open, NULL);
  for (size_t c = 0; c < coding->n_channels; c++)
    {
      /* In a pattern, ? stands for the comma that would end it. */
      g_autofree char *pattern = g_strdelimit (g_strdup (coding->names[c]), ",", '?');

      plt_offer_add (offer, pattern, coding->names[c], PLT_NO_COLOUR, is_open[c]);
    }
  return offer;
}

const PltControl plt_generate_controls[] = {
  { .key = "state",
    .type = PLT_CONTROL_ONE_OF,
    .offer = offer_states,
    .none = N_ ("Each its own") },
  { .key = "blend-with", .type = PLT_CONTROL_ONE_OF, .offer = offer_states, .none = N_ ("None") },
  { .key = "blend", .type = PLT_CONTROL_SLIDER, .greatest = 1 },
  { .key = "loop", .type = PLT_CONTROL_SLIDER, .greatest = 1, .end_choices = { "open", "closed" } },
  { .key = "open-channels",
    .type = PLT_CONTROL_ANY_OF,
    .label = N_ ("Open"),
    .offer = offer_channels,
    .none = N_ ("No channel") },
  { .key = "blend", .type = PLT_CONTROL_FIELD },
  { .key = "steps", .type = PLT_CONTROL_FIELD },
  { .key = "recognise", .type = PLT_CONTROL_FIELD },
  { NULL },
};
