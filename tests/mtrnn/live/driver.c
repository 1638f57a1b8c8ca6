/* Runs network.h from the state whose index is given, on rows of numbers from standard input. It
 * prints the names of the channels first, each with a NUL after it. This is C99 and C++ alike. */
#include "network.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int
read_row (float *row)
{
  char word[64];

  for (int c = 0; c < NETWORK_CHANNELS; c++)
    {
      if (scanf ("%63s", word) != 1)
        return 0;
      row[c] = strtof (word, NULL);
    }
  return 1;
}

int
main (int argc, char **argv)
{
  float state[NETWORK_STATE_SIZE], row[NETWORK_CHANNELS];

  memcpy (state, network_states[argc > 1 ? strtol (argv[1], NULL, 10) : 0], sizeof state);
  for (int c = 0; c < NETWORK_CHANNELS; c++)
    printf ("%s%c", network_channel_names[c], 0);
  while (read_row (row))
    {
      network_step (row, state, row);
      for (int c = 0; c < NETWORK_CHANNELS; c++)
        printf ("%.9g%c", (double) row[c], c + 1 < NETWORK_CHANNELS ? ' ' : '\n');
    }
  return 0;
}
