/* Converts between a PltMtrnn and the network files of Aquila, an earlier MTRNN toolkit, and has
 * the preset that trains a network which Aquila can run. docs/aquila.md compares the two. */
#pragma once

#include "io/sequences/sequences.h"
#include "job/job.h"
#include "mtrnn/network/network.h"

#define PLT_AQUILA_NETWORK_FILE "aquila-network.txt"

/* The parameters of a training run that Aquila's file records. */
typedef struct
{
  double learning_rate, momentum, weight_range, target_loss;
} PltAquilaOptions;

/* A PltPresetFunc. Returns: the default of @key if the preset is Aquila's, or NULL. */
const char *plt_aquila_default (const PltParams *params, const char *key);

/* Aquila's initial activity of slow unit @unit in sequence @sequence, both from 0. */
double plt_aquila_initial_activity (size_t sequence, size_t unit);

/* Returns: (transfer full): the network with a state for each of the sequences that Aquila allows.
 * Their lengths are 0, since the file has nothing of them. An error does not name the file. */
PltMtrnn *plt_aquila_import (const char *path, const PltReading *reading, GError **error);

/* If Aquila cannot run @network, gives the job a notice that says why. */
void plt_aquila_note_obstacle (PltJob *job, const PltMtrnn *network);

/* Writes the network of a training run in Aquila's format, if Aquila can run it. */
bool plt_aquila_export (const PltRun *run, const char *folder, GError **error);
