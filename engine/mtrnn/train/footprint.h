/* Estimates the memory that training takes, and from that how many sequences may go through the
 * network at once. */
#pragma once

#include "mtrnn/train/trainer.h"

/* Returns: what a card needs to take one sequence at a time. */
double plt_trainer_least_gpu_bytes (const PltTrainer *trainer, PltMtrnnShape shape);

/* Sets the runner's group size for its device, or refuses a network of which one sequence is too
 * much. */
bool plt_trainer_fit_memory (PltTrainer *trainer, PltMtrnnShape shape, GError **error);
