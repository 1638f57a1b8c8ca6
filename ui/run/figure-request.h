/* A figure to be built on another thread, from one run or from several compared. The runs stay
 * frozen for as long as the request lasts. */
#pragma once

#include "figures/presenter.h"
#include "history/run-entry.h"

/* Which of a spec's figures. */
typedef struct
{
  uint64_t revision;
  size_t item, step; /* The item is the first run's; the others' are found by its name. */
} PltFigureSubject;

typedef struct
{
  GPtrArray *entries;
  const PltRun **runs;
  const PltFigureSpec *spec;
  PltFigureSubject subject;
  size_t n_steps; /* Out, for a figure under a slider. */
} PltFigureRequest;

/* Every one of @entries must be in memory. */
PltFigureRequest *plt_figure_request_new (GPtrArray *entries, const PltFigureSpec *spec,
                                          PltFigureSubject subject);
void plt_figure_request_free (void *data);

/* A PltWorkFunc. Returns: (transfer full): the figure, or NULL if there is nothing for it. */
void *plt_figure_request_build (void *data, GError **error);
