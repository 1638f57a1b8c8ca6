/* The MPI processes of which this process is one. MPI is a module, loaded only under a launcher, so
 * other runs neither need it nor wait for it. One thread at a time may use it. */
#pragma once

#include "team.h"

typedef struct
{
  PltTeam team;
  int32_t place, n_places; /* Among the processes of this machine. */
  int32_t n_overlapping;   /* Of those, how many may run on this one's processors, itself too. */

  /* Every process calls this after leaving a job, which makes the team fit for the next. */
  void (*reset_alarm) (void);

  /* Messages between two processes, outside any collective. */
  void (*send) (int32_t to, GBytes *message);
  GBytes *(*receive) (int32_t *from); /* NULL if none has come. */
  void (*finish) (void);
} PltProcesses;

/* The one symbol that the module exports, as `plt_mpi`. */
typedef struct
{
  char version[32];
  PltProcesses *(*start) (void);
} PltMpiModule;

/* Starts MPI if a launcher has started this process as one of several, or as $PLATEAU_MPI says. */
bool plt_processes_start (GError **error);

/* Returns: NULL unless MPI was started. */
PltProcesses *plt_processes (void);
