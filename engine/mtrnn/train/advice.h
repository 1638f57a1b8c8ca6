/* Finds out why a network recalls its training poorly, and says what to try. */
#pragma once

#include "mtrnn/train/trainer.h"

/* Returns: (transfer full): a sentence on a closed loop that strays by @recall_error % overall. It
 * runs the network once more, and so may fail with NULL. */
char *plt_advise_on_recall (const PltTrainer *trainer, double recall_error, GError **error);
