/* Aquila's MTRNN in Plateau's terms: the preset that trains one, and its files. */
#pragma once

#include "io/sequences/sequences.h"
#include "job/job.h"
#include "mtrnn/network/network.h"

#define PLT_AQUILA_NETWORK_FILE "aquila-network.txt"

/* The default that --preset aquila gives the parameter @key, or NULL. */
const char *plt_aquila_default (const PltParams *params, const char *key);

/* Aquila's initial activity of slow unit @unit in sequence @sequence, both from 0. */
double plt_aquila_initial_activity (size_t sequence, size_t unit);

/* Returns: (transfer full): the network with a state for each of the sequences that Aquila allows.
 * Their lengths are 0, since the file has nothing of them. An error does not name the file. */
PltMtrnn *plt_aquila_import (const char *path, const PltReading *reading, GError **error);

/* If the job has Aquila's preset but Aquila cannot run its @network, says why. */
void plt_aquila_note_obstacle (PltJob *job, const PltMtrnn *network);

/* Writes the network of a training run in Aquila's format, if Aquila can run it. */
bool plt_aquila_export (const PltRun *run, const char *folder, GError **error);
