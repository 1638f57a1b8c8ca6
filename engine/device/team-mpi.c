/* The MPI module. An error inside MPI ends every process, which is MPI's default. */
#include "device/processes.h"

#include <mpi.h>
#include <sched.h>

/* MPI counts in ints. */
#define MAX_MESSAGE_BYTES ((size_t) 1 << 30)

/* A process that has waited this long is not in a solver's loop, and can spare its processor. */
#define EAGER_WAIT_US 20000
#define NAP_US 100

enum
{
  TAG_PIECE,
  TAG_ALARM,
  TAG_MESSAGE,
};

static PltProcesses processes;
static GArray *alarms; /* An MPI_Request for each alarm sent in this job. */

static GArray *
requests_new (void)
{
  return g_array_new (false, false, sizeof (MPI_Request));
}

static MPI_Request *
add_request (GArray *requests)
{
  return &g_array_index (g_array_set_size (requests, requests->len + 1), MPI_Request,
                         requests->len - 1);
}

static void
complete (GArray *requests)
{
  const int64_t start_us = g_get_monotonic_time ();
  int is_done = false;

  for (;;)
    {
      MPI_Testall ((int) requests->len, (MPI_Request *) requests->data, &is_done,
                   MPI_STATUSES_IGNORE);
      if (is_done)
        break;
      if (g_get_monotonic_time () - start_us < EAGER_WAIT_US)
        sched_yield ();
      else
        g_usleep (NAP_US);
    }
  g_array_set_size (requests, 0);
}

static void
start_sending (GArray *requests, PltPiece piece, int32_t to, int32_t tag)
{
  for (size_t done = 0; done < piece.n_bytes; done += MAX_MESSAGE_BYTES)
    MPI_Isend ((char *) piece.bytes + done, (int) MIN (piece.n_bytes - done, MAX_MESSAGE_BYTES),
               MPI_BYTE, to, tag, MPI_COMM_WORLD, add_request (requests));
}

static void
start_receiving (GArray *requests, PltPiece piece, int32_t from, int32_t tag)
{
  for (size_t done = 0; done < piece.n_bytes; done += MAX_MESSAGE_BYTES)
    MPI_Irecv ((char *) piece.bytes + done, (int) MIN (piece.n_bytes - done, MAX_MESSAGE_BYTES),
               MPI_BYTE, from, tag, MPI_COMM_WORLD, add_request (requests));
}

static void
exchange (PltTeam *team, const PltPiece *to_each, const PltPiece *from_each)
{
  g_autoptr (GArray) requests = requests_new ();

  for (int32_t m = 0; m < team->n_shards; m++)
    start_receiving (requests, from_each[m], m, TAG_PIECE);

  /* Each begins with its neighbour, so that no process is sent everything at once. */
  for (int32_t step = 1; step <= team->n_shards; step++)
    {
      const int32_t m = (team->shard + step) % team->n_shards;

      start_sending (requests, to_each[m], m, TAG_PIECE);
    }
  complete (requests);
}

static void
raise_alarm (PltTeam *team)
{
  if (alarms->len > 0)
    return;
  for (int32_t m = 0; m < team->n_shards; m++)
    MPI_Isend (NULL, 0, MPI_BYTE, m, TAG_ALARM, MPI_COMM_WORLD, add_request (alarms));
}

static bool
hears_alarm (PltTeam *team)
{
  int has_come = false;

  MPI_Iprobe (MPI_ANY_SOURCE, TAG_ALARM, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
  return has_come;
}

/* With exactly one alarm from each process in each job, none is left over for the next. */
static void
reset_alarm (void)
{
  raise_alarm (&processes.team);
  for (int32_t m = 0; m < processes.team.n_shards; m++)
    MPI_Irecv (NULL, 0, MPI_BYTE, m, TAG_ALARM, MPI_COMM_WORLD, add_request (alarms));
  complete (alarms);
}

static void
send_message (int32_t to, GBytes *message)
{
  g_autoptr (GArray) requests = requests_new ();
  PltPiece contents = { (void *) g_bytes_get_data (message, NULL), g_bytes_get_size (message) };

  start_sending (requests, (PltPiece){ &contents.n_bytes, sizeof (size_t) }, to, TAG_MESSAGE);
  start_sending (requests, contents, to, TAG_MESSAGE);
  complete (requests);
}

static GBytes *
receive_message (int32_t *from)
{
  MPI_Status status;
  PltPiece contents;
  int has_come = false;

  MPI_Iprobe (MPI_ANY_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD, &has_come, &status);
  if (!has_come)
    return NULL;

  g_autoptr (GArray) requests = requests_new ();
  *from = status.MPI_SOURCE;
  MPI_Recv (&contents.n_bytes, sizeof (size_t), MPI_BYTE, *from, TAG_MESSAGE, MPI_COMM_WORLD,
            MPI_STATUS_IGNORE);
  contents.bytes = g_malloc (contents.n_bytes);
  start_receiving (requests, contents, *from, TAG_MESSAGE);
  complete (requests);
  return g_bytes_new_take (contents.bytes, contents.n_bytes);
}

static void
finish (void)
{
  g_clear_pointer (&alarms, g_array_unref);
  MPI_Finalize ();
}

/* A launcher may bind each process to cores of its own, several to one socket, or none. */
static int32_t
count_overlapping (MPI_Comm machine, int32_t n_places)
{
  g_autofree cpu_set_t *allowed = g_new (cpu_set_t, n_places);
  cpu_set_t own;
  int32_t n_overlapping = 0;

  if (sched_getaffinity (0, sizeof own, &own) != 0)
    memset (&own, 0xff, sizeof own);
  MPI_Allgather (&own, sizeof own, MPI_BYTE, allowed, sizeof own, MPI_BYTE, machine);
  for (int32_t place = 0; place < n_places; place++)
    {
      CPU_AND (&allowed[place], &allowed[place], &own);
      n_overlapping += CPU_COUNT (&allowed[place]) > 0;
    }
  return n_overlapping;
}

static PltProcesses *
start (void)
{
  MPI_Comm machine;
  int threading;

  processes = (PltProcesses){
    .team = { .exchange = exchange, .raise_alarm = raise_alarm, .hears_alarm = hears_alarm },
    .reset_alarm = reset_alarm,
    .send = send_message,
    .receive = receive_message,
    .finish = finish,
  };
  alarms = requests_new ();
  MPI_Init_thread (NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_rank (MPI_COMM_WORLD, &processes.team.shard);
  MPI_Comm_size (MPI_COMM_WORLD, &processes.team.n_shards);
  MPI_Comm_split_type (MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank (machine, &processes.place);
  MPI_Comm_size (machine, &processes.n_places);
  processes.n_overlapping = count_overlapping (machine, processes.n_places);
  MPI_Comm_free (&machine);
  return &processes;
}

const PltMpiModule plt_mpi = { PLT_VERSION, start };
