/* The loaded input of `generate`: a network, the initial state of each result, the feedback of
 * each channel, and any sequences to read or to compare with. */
#pragma once

#include "mtrnn/camera/coder.h"
#include "mtrnn/generate/options.h"
#include "mtrnn/network/network.h"

/* In place of a state's index: the state is to be found from the data. */
#define PLT_RECOGNISED SIZE_MAX

typedef struct
{
  PltMtrnn *network;
  PltAutoencoder *autoencoder; /* Or NULL. */

  /* A sequence for each result, with the network's channels; or NULL. With frames, it lacks those
   * of their code. Unless @has_own_data, it is the training of the states. */
  PltSequences *targets;
  PltFrames *frames; /* Or NULL. */
  bool has_own_data;

  GArray *states;   /* For each result, the index of the network's state, as size_t. */
  size_t partner;   /* The state that each is blended with, */
  double blend;     /* and that one's share: 0 without a blend. */
  double *feedback; /* Of each channel. */
} PltSetup;

/* As PltKind's read(), prepare() and check(). */
PltSetup *plt_setup_read (const PltReading *reading, GError **error);
bool plt_setup_prepare (PltSetup *setup, const PltReading *reading, GError **error);
bool plt_setup_check (const PltSetup *setup, const PltReading *reading, GError **error);
void plt_setup_free (PltSetup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltSetup, plt_setup_free)

/* Moves @values towards @others by @share. */
static inline void
plt_blend (double *values, const double *others, double share, size_t n)
{
  for (size_t i = 0; i < n; i++)
    values[i] = (1 - share) * values[i] + share * others[i];
}

/* Whether @value asks for more than the channel's output can give. */
bool plt_setup_is_out_of_range (const PltCoding *coding, size_t channel, double value);

/* Whether no channel takes anything from the targets but its first steps. */
bool plt_setup_is_closed (const PltSetup *setup);

/* Whether the network's file has nothing of the sequences that it was trained on. */
static inline bool
plt_setup_is_imported (const PltSetup *setup)
{
  return setup->network->lengths[0] == 0;
}

/* Sets the network and its autoencoder, from the source run or from the first file. */
bool plt_setup_read_network (PltSetup *setup, const PltReading *reading, GError **error);

/* Sets the targets to the sequences of the data file, as they are. */
bool plt_setup_read_data (PltSetup *setup, const PltGenerateOptions *options,
                          const PltReading *reading, GError **error);

/* Gives the targets the network's channels, in its order, unwraps their angles, makes their
 * glitches missing, and loads their frames at the autoencoder's size. The states must be chosen. */
bool plt_setup_prepare_data (PltSetup *setup, const PltGenerateOptions *options,
                             const PltReading *reading, GError **error);
