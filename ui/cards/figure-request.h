/* A figure to be built on another thread. Its runs stay frozen for as long as the request lasts. */
#pragma once

#include "figures/presenter.h"
#include "history/run-entry.h"

typedef struct PltFigureRequest PltFigureRequest;

/* Runs on another thread. Returns: (transfer full): the figure, or NULL if there is none. */
typedef PltFigure *(*PltBuildFunc) (PltFigureRequest *request);

struct PltFigureRequest
{
  GPtrArray *entries;
  const PltRun **runs; /* One for each entry. */
  const PltFigureSpec *spec;
  size_t step;    /* Of the card's slider. */
  size_t n_steps; /* Out: above 1 to have a slider. */
  PltBuildFunc build;
  void *data; /* The source's own. */
  GDestroyNotify free_data;
};

/* Every one of @entries must be in memory. Takes @data; it and @free_data may be NULL. */
PltFigureRequest *plt_figure_request_new (const GPtrArray *entries, const PltFigureSpec *spec,
                                          PltBuildFunc build, void *data, GDestroyNotify free_data);
void plt_figure_request_free (PltFigureRequest *request);
