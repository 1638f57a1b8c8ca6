#include "mtrnn/train/advice.h"

#include "base/format.h"

#include <glib/gi18n.h>

/* Noise is to blame once it is this share of the error, and drift once the error at the training's
 * feedback is under this share of it. */
#define NOISE_SHARE 0.7
#define DRIFT_SHARE 0.5

/* The second difference of white noise has six times its variance, and that of a smooth movement
 * is next to 0. */
static PltScore
estimate_noise (const PltSequences *sequences, size_t channel, double range)
{
  PltScore noise = { 0 };

  for (size_t s = 0; s < sequences->n_sequences && range > 0; s++)
    for (size_t t = 2; t < plt_sequences_length (sequences, s); t++)
      {
        const double bend = (plt_sequences_step (sequences, s, t)[channel]
                             - 2 * plt_sequences_step (sequences, s, t - 1)[channel]
                             + plt_sequences_step (sequences, s, t - 2)[channel])
                            / range;

        if (!isnan (bend))
          noise = plt_score_sum (noise, (PltScore){ bend * bend / 6, 1 });
      }
  return noise;
}

/* Returns: (transfer full): NULL if noise does not explain the error. */
static char *
blame_noise (const PltTrainer *trainer, double recall_error)
{
  const PltMatrix *steps = trainer->trained->steps;
  PltScore total = { 0 }, worst = { 0 };
  size_t noisiest = 0;

  for (size_t c = 0; c < steps->n_columns; c++)
    {
      const PltScore noise = estimate_noise (trainer->trained, c, trainer->ranges[c]);

      total = plt_score_sum (total, noise);
      noisiest = noise.squares > worst.squares ? c : noisiest;
      worst = noise.squares > worst.squares ? noise : worst;
    }
  if (!(plt_score_percent (total) >= NOISE_SHARE * recall_error))
    return NULL;
  return g_strdup_printf (
      _ ("The data itself jitters from step to step, “%s” by %s %%: smooth that "
         "channel, or leave it out."),
      steps->column_names[noisiest], plt_format_rounded (plt_score_percent (worst), 2).text);
}

static bool
score_as_trained (const PltTrainer *trainer, PltScore *score, GError **error)
{
  const PltMtrnn *network = trainer->kept;
  g_autoptr (PltSequences) outputs =
      plt_mtrnn_roll_out (&trainer->runner, network, trainer->all, network->feedback, NULL, error);

  for (size_t s = 0; outputs != NULL && s < outputs->n_sequences; s++)
    if (!trainer->is_held_out[s])
      *score = plt_score_sum (*score, plt_score_sequence (trainer->all, outputs, s,
                                                          network->model.delay, trainer->ranges));
  return outputs != NULL;
}

char *
plt_advise_on_recall (const PltTrainer *trainer, double recall_error, GError **error)
{
  const int64_t done = trainer->session.ops->tally (trainer->session.solver).iteration;
  char *noise = blame_noise (trainer, recall_error);
  PltScore as_trained = { 0 };

  if (noise != NULL)
    return noise;
  if (done < trainer->options.training.n_iterations)
    return g_strdup_printf (
        _ ("Training ended after %s of its %s iterations: let it go on."),
        plt_format_count ((uint64_t) done).text,
        plt_format_count ((uint64_t) trainer->options.training.n_iterations).text);
  if (trainer->kept->shape.n_slow == 0 && trainer->trained->n_sequences > 1)
    return g_strdup (
        _ ("It has no slow units to tell the sequences apart: add some with ⟦--slow⟧."));
  if (!score_as_trained (trainer, &as_trained, error))
    return NULL;
  if (plt_score_percent (as_trained) < fmin (DRIFT_SHARE * recall_error, PLT_MTRNN_POOR_ERROR))
    return g_strdup_printf (
        _ ("It errs by only %s %% while it reads the data as in training, so it "
           "drifts when left alone: raise ⟦--feedback⟧ towards 1."),
        plt_format_rounded (plt_score_percent (as_trained), 2).text);
  return g_strdup (_ ("It has not learned the data yet: try more iterations or units, or another "
                      "learning rate."));
}
