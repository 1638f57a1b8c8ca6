/* Threads that help a caller through a loop. The caller takes tasks too, and waits only for tasks
 * that have begun. OpenMP waits for every thread of its team at every loop, which takes a time
 * slice or more when other programs have the cores. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct PltPool PltPool;

/* @thread is 0 for the caller, and below the pool's number of threads. */
typedef void (*PltPoolTask) (void *data, size_t task, int32_t thread);

/* @n_threads counts the caller. A helper starts when a loop first has a task for it. */
PltPool *plt_pool_new (int32_t n_threads);
void plt_pool_free (PltPool *pool);

/* Runs tasks 0 to @n_tasks - 1 and waits for them. While the pool has another loop, as it has when
 * a task calls this, the caller runs them all. */
void plt_pool_run (PltPool *pool, size_t n_tasks, PltPoolTask task, void *data);
