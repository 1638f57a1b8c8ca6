/* Hands a network and its sequences to a device's solver: to train the network, to run it, or to
 * fit the initial states that explain the sequences. */
#pragma once

#include "job/job.h"
#include "mtrnn/network/network.h"

/* The sequences, in every function here, have the network's channels in its order, and each is
 * longer than its delay. */
typedef struct
{
  PltJob *job; /* Gives the precision, and may stop a fit. */
  PltDevice *device;
  size_t batch_size; /* The most sequences in an iteration; 0 for all. */
  size_t group_size; /* The most that fit in memory at once; 0 for all. */
} PltRunner;

/* What @n_iterations of training would take. Merely running them is about a third of one. */
PltCost plt_mtrnn_cost (PltMtrnnShape shape, const PltSequences *sequences, double n_iterations);

typedef struct
{
  const PltMtrnnOps *ops;
  PltMtrnnSolver *solver;
  size_t group_size; /* The runner's, or less if the memory for that could not be had. */
} PltMtrnnSession;

/* @network has a state for each of @sequences. @learning gives what the network does not: what is
 * learned, the training, the tally, the products and the team. @session starts zeroed. */
bool plt_mtrnn_session_open (PltMtrnnSession *session, const PltRunner *runner,
                             const PltMtrnn *network, const PltSequences *sequences,
                             PltMtrnnProblem learning, GError **error);
void plt_mtrnn_session_clear (PltMtrnnSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltMtrnnSession, plt_mtrnn_session_clear)

/* Runs sequence s from state s, with a @feedback for each channel, or in closed loop if that is
 * NULL. Unless @context is NULL, it gets the activities of the fast and slow units, of which a
 * sequence has delay - 1 fewer rows than it has steps.
 * Returns: (transfer full): the outputs in the data's units, the first `delay` rows as given. */
PltSequences *plt_mtrnn_roll_out (const PltRunner *runner, const PltMtrnn *network,
                                  const PltSequences *sequences, const double *feedback,
                                  PltMatrix **context, GError **error);

/* Finds the slow initial states under which the frozen @network best predicts @sequences, with the
 * feedback of its training. Each starts from the best of the network's own states. A job that is
 * stopped gets the states found so far.
 * Returns: (transfer full): the network with those states in place of its own. */
PltMtrnn *plt_mtrnn_fit_states (const PltRunner *runner, const PltMtrnn *network,
                                const PltSequences *sequences, int64_t n_iterations, double *loss,
                                GError **error);
