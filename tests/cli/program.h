/* Runs plateau-cli as a script would, in the test's scratch folder and with a history there. */
#pragma once

#include "support/test.h"

typedef struct
{
  int32_t status; /* -1 if it was killed. */
  char *out, *err;
} Outcome;

void outcome_clear (Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

GSubprocess *cli_start (const char *const *arguments);

/* @wrapper is the words that come before the program, such as mpirun and its flags. */
GSubprocess *cli_start_through (const char *const *wrapper, const char *const *arguments);

/* Takes @process. */
Outcome cli_wait (GSubprocess *process);

/* Fails unless the program exits with @status. */
Outcome cli_expect (int32_t status, const char *const *arguments);

#define CLI(status, ...) cli_expect (status, PLT_LIST (__VA_ARGS__))
#define CLI_QUIETLY(status, ...)                                                                   \
  do                                                                                               \
    {                                                                                              \
      g_auto (Outcome) ignored = CLI (status, __VA_ARGS__);                                        \
    }                                                                                              \
  while (0)

/* Returns: (transfer full): the JSON that the program prints. */
JsonNode *cli_json (const char *const *arguments);

/* Writes a small matrix of counts as "counts.csv". */
void write_counts (void);
