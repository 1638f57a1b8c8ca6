/* Decides which state each result starts from, and which channels see the data. */
#include "mtrnn/generate/setup.h"

#include "base/format.h"
#include "base/nearest-name.h"
#include "io/bytes/parts.h"
#include "io/bytes/reading.h"
#include "mtrnn/train/param-lists.h"
#include "mtrnn/train/results.h"
#include "run/run.h"

#include <glib/gi18n.h>

static bool
refuse_usage (const char *message, GError **error)
{
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE, message);
  return false;
}

/* Returns: the index of the state called @name, or PLT_RECOGNISED. */
static size_t
state_named (const PltMtrnn *network, const char *name)
{
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    if (g_str_equal (network->sequence_names[s], name))
      return s;
  return PLT_RECOGNISED;
}

static bool
find_state (const PltMtrnn *network, const char *key, const char *name, size_t *state,
            GError **error)
{
  *state = state_named (network, name);
  if (*state != PLT_RECOGNISED)
    return true;

  g_autofree char *choices = plt_suggest_names (name, (const char *const *) network->sequence_names,
                                                network->shape.n_sequences);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, _ ("⟦--%s⟧: the network has no state “%s”. %s"),
               key, name, choices);
  return false;
}

/* Aquila knows its sequences by their order alone. */
static size_t
own_state (const PltSetup *setup, size_t sequence)
{
  if (plt_setup_is_imported (setup) && sequence < setup->network->shape.n_sequences)
    return sequence;
  return state_named (setup->network, plt_sequences_name (setup->targets, sequence));
}

/* For sequence @s, which has no step to predict and so none to be recognised by. */
static bool
choose_state_of_pose (const PltSetup *setup, size_t s, size_t *state, GError **error)
{
  *state = 0;
  if (setup->network->shape.n_sequences == 1 || setup->network->shape.n_slow == 0)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("“%s” has too few steps to be recognised. To start from it, name a trained "
                  "sequence with ⟦--state⟧, such as “%s”."),
               plt_sequences_name (setup->targets, s), setup->network->sequence_names[0]);
  return false;
}

static bool
give_data_states (PltSetup *setup, const PltGenerateOptions *options, GError **error)
{
  const bool is_named = options->state != NULL;
  size_t state = PLT_RECOGNISED;

  if (is_named && !find_state (setup->network, "state", options->state, &state, error))
    return false;
  for (size_t s = 0; s < setup->targets->n_sequences; s++)
    {
      if (!is_named && !options->recognises)
        state = own_state (setup, s);
      if (state == PLT_RECOGNISED
          && plt_sequences_length (setup->targets, s) <= setup->network->model.delay
          && !choose_state_of_pose (setup, s, &state, error))
        return false;
      g_array_append_val (setup->states, state);
    }
  return true;
}

/* Whether sequence @s of the data starts as the one that @state was trained on, and is as long. */
static bool
is_trained_sequence (const PltSetup *setup, size_t s, size_t state)
{
  const PltMtrnn *network = setup->network;
  const double *trained =
      network->first_rows + state * network->model.delay * network->coding.n_channels;

  return plt_sequences_length (setup->targets, s) == network->lengths[state]
         && memcmp (plt_sequences_step (setup->targets, s, 0), trained,
                    setup->targets->steps->n_columns * sizeof (double))
                == 0;
}

/* Recorders number each day's episodes alike, so a name alone proves nothing. */
static void
notice_borrowed_states (const PltSetup *setup, const PltReading *reading)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (size_t s = 0; s < setup->states->len; s++)
    {
      const size_t state = g_array_index (setup->states, size_t, s);

      if (state != PLT_RECOGNISED && state == own_state (setup, s)
          && !is_trained_sequence (setup, s, state))
        g_ptr_array_add (names, setup->network->sequence_names[state]);
    }
  if (names->len == 0)
    return;

  g_autofree char *list = plt_list_names (names);
  plt_reading_notice (reading,
                      _ ("These sequences reuse the trained states of their names, but are not the "
                         "recordings that were trained on: %s. To find their own states, use "
                         "⟦--recognise⟧."),
                      list);
}

static bool
prepare_own_data (PltSetup *setup, const PltGenerateOptions *options, const PltReading *reading,
                  GError **error)
{
  if (!give_data_states (setup, options, error)
      || !plt_setup_prepare_data (setup, options, reading, error))
    return false;
  if (options->state == NULL && !plt_setup_is_imported (setup) && setup->network->shape.n_slow > 0)
    notice_borrowed_states (setup, reading);
  return true;
}

/* A stored run has the sequences that its states were trained on, in their order. */
static PltSequences *
select_training (const PltRun *source, const bool *is_chosen)
{
  g_autoptr (PltSequences) all =
      plt_sequences_new (plt_matrix_copy (plt_run_matrix (source, PLT_MTRNN_TARGETS)));

  return plt_sequences_select (all, is_chosen, true);
}

static bool
choose_trained_states (PltSetup *setup, const PltGenerateOptions *options, const PltRun *source,
                       GError **error)
{
  const PltMtrnn *network = setup->network;
  g_autofree bool *is_chosen = g_new0 (bool, network->shape.n_sequences);
  const bool is_named = options->state != NULL;
  size_t named = 0;

  if (plt_setup_is_imported (setup))
    return refuse_usage (
        _ ("An Aquila network’s file does not say how its sequences start. Give them "
           "with ⟦--data⟧."),
        error);
  if (is_named && !find_state (network, "state", options->state, &named, error))
    return false;
  for (size_t s = 0; s < network->shape.n_sequences; s++)
    {
      is_chosen[s] = !is_named || s == named;
      if (is_chosen[s])
        g_array_append_val (setup->states, s);
    }
  if (source != NULL && setup->blend == 0)
    setup->targets = select_training (source, is_chosen);
  return true;
}

static bool
choose_blend (PltSetup *setup, const PltGenerateOptions *options, GError **error)
{
  if (options->blend_with == NULL)
    return true;
  setup->blend = options->blend;
  return find_state (setup->network, "blend-with", options->blend_with, &setup->partner, error);
}

static bool
choose_feedback (PltSetup *setup, const PltGenerateOptions *options, GError **error)
{
  const PltCoding *coding = &setup->network->coding;
  const char *list = options->open_channels;
  const double share =
      options->feed == PLT_FEED_MIXTURE ? options->output_share : options->feed == PLT_FEED_OUTPUT;
  g_autofree bool *is_open = g_new0 (bool, coding->n_channels);

  if (list != NULL && !plt_names_match (list, (const char *const *) coding->names, is_open, error))
    {
      g_prefix_error (error, "⟦--open-channels⟧: ");
      return false;
    }
  setup->feedback = g_new (double, coding->n_channels);
  for (size_t c = 0; c < coding->n_channels; c++)
    setup->feedback[c] = is_open[c] ? 0 : share;
  return true;
}

static void
note_names (const PltMtrnn *network)
{
  const char *const *states = (const char *const *) network->sequence_names;

  plt_note_parts ("state", states, network->shape.n_sequences, NULL);
  plt_note_parts ("blend-with", states, network->shape.n_sequences, NULL);
  plt_note_listable_parts ("open-channels", (const char *const *) network->coding.names,
                           network->coding.n_channels);
}

PltSetup *
plt_setup_read (const PltReading *reading, GError **error)
{
  const PltGenerateOptions options = PLT_OPTIONS (PltGenerateOptions, reading->params);
  g_autoptr (PltSetup) setup = g_new0 (PltSetup, 1);

  setup->states = g_array_new (false, false, sizeof (size_t));
  setup->has_own_data = options.data_path != NULL;
  if (!plt_setup_read_network (setup, reading, error)
      || (setup->has_own_data && !plt_setup_read_data (setup, &options, reading, error)))
    return NULL;
  return g_steal_pointer (&setup);
}

bool
plt_setup_prepare (PltSetup *setup, const PltReading *reading, GError **error)
{
  const PltGenerateOptions options = PLT_OPTIONS (PltGenerateOptions, reading->params);

  note_names (setup->network);
  if (options.after_end >= 0)
    setup->network->after_end = (PltAfterEnd) options.after_end;
  if (!choose_blend (setup, &options, error))
    return false;

  const bool has_states = setup->has_own_data
                              ? prepare_own_data (setup, &options, reading, error)
                              : choose_trained_states (setup, &options, reading->source, error);
  return has_states && choose_feedback (setup, &options, error);
}

bool
plt_setup_check (const PltSetup *setup, const PltReading *reading, GError **error)
{
  const size_t n_steps = PLT_OPTIONS (PltGenerateOptions, reading->params).n_steps;
  const size_t delay = setup->network->model.delay;

  if (setup->targets == NULL && !plt_setup_is_closed (setup))
    return refuse_usage (
        _ ("A loop that is not closed needs sequences to read. Give them with ⟦--data⟧."), error);
  if (n_steps == 0 || n_steps > delay)
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("⟦--steps⟧: this network is given its first %s steps. Ask for more."),
               plt_format_count (delay).text);
  return false;
}

void
plt_setup_free (PltSetup *setup)
{
  g_clear_pointer (&setup->network, plt_mtrnn_free);
  g_clear_pointer (&setup->autoencoder, plt_autoencoder_free);
  g_clear_pointer (&setup->targets, plt_sequences_free);
  g_clear_pointer (&setup->frames, plt_frames_free);
  g_array_unref (setup->states);
  g_free (setup->feedback);
  g_free (setup);
}

bool
plt_setup_is_closed (const PltSetup *setup)
{
  for (size_t c = 0; c < setup->network->coding.n_channels; c++)
    if (setup->feedback[c] != 1)
      return false;
  return true;
}
