/* What the user has picked in a run, and the lists that it is picked from. An item is a row of a
 * list: a variable, a rank, a component or a sequence. Every function takes a run at any stage,
 * from queued to finished, on any thread. */
#pragma once

#include "run/run.h"

#define PLT_MAX_LISTS 5
#define PLT_MAX_PICKS 256

typedef struct
{
  size_t n_items;
  size_t items[PLT_MAX_PICKS]; /* In the order picked. Each is below its list's count. */
} PltPicks;

typedef struct
{
  const PltRun *run;
  PltPicks picks[PLT_MAX_LISTS]; /* By the presenter's lists. Empty only if the list is. */
  size_t front;                  /* The list that the user is looking at. */
  size_t step;                   /* Of the playhead, from 0. */
} PltSelection;

/* For the first list, which depends on no picks. */
#define PLT_NO_PICKS(run_) (&(const PltSelection){ .run = (run_) })

/* A column of a list's table. */
typedef struct
{
  const char *heading; /* NULL ends a table. */
  bool is_number;      /* Aligned to the right. */
  bool is_brief;       /* Shown beside the name while the list is narrow. */
} PltItemColumn;

/* A list's items may depend on the picks in the lists before it, as components do on the rank. */
typedef struct
{
  const char *key;   /* Stored, and named by recipes. */
  const char *label; /* "Variable" */
  const char *title; /* "Variables" */
  size_t most_picks; /* 0 means 1. */
  bool is_pane;      /* A table among the plots, in place of a list beside them. */

  /* Of a pane: says whose items they are. Returns (transfer full). May be NULL. */
  char *(*caption) (const PltSelection *selection);

  size_t (*count) (const PltSelection *selection);
  const char *(*name) (const PltSelection *selection, size_t item); /* As it is shown. */

  /* The name with its mathematics, which only figures and documents can show. May be NULL. */
  const char *(*typeset_name) (const PltSelection *selection, size_t item);

  /* What the files call the item, by which it is stored, searched for and named in a recipe. NULL
   * if that is its name. */
  const char *(*id) (const PltSelection *selection, size_t item);

  /* Returns: (transfer full): the key of the user's own name for the item, for plt_record_alias().
   * NULL if items cannot be renamed. */
  char *(*alias_key) (const PltSelection *selection, size_t item);

  /* The first column is the name. cell() returns (transfer full). */
  const PltItemColumn *columns;
  char *(*cell) (const PltSelection *selection, size_t item, size_t column);

  /* What a column of numbers is sorted by. May be NULL. */
  double (*value) (const PltSelection *selection, size_t item, size_t column);

  /* False for a column that this run has nothing for. May be NULL. */
  bool (*fills) (const PltSelection *selection, size_t column);

  /* Above 0 for an item to warn of. The highest are listed first. May be NULL. */
  double (*concern) (const PltSelection *selection, size_t item);

  /* Among items of equal concern, the highest are listed first. NULL keeps their own order. */
  double (*weight) (const PltSelection *selection, size_t item);

  /* Among items of equal concern, those with the highest get their figures written. May be NULL. */
  double (*priority) (const PltSelection *selection, size_t item);

  /* Names the items that are so chosen, given their number and that of all. Untranslated. */
  const char *chosen_format; /* "the %zu worst-fitted of %zu sequences" */

  /* Of items that are alternatives, such as ranks: the one that the run chose. May be NULL. */
  size_t (*preferred) (const PltSelection *selection);

  /* Fills @picks for a user who has picked nothing. NULL picks the preferred item, or else the
   * first that is listed. */
  void (*pick_at_first) (const PltSelection *selection, PltPicks *picks);
} PltList;

/* Returns: the item that was picked first in @list, or 0. */
static inline size_t
plt_selection_first (const PltSelection *selection, size_t list)
{
  return selection->picks[list].n_items > 0 ? selection->picks[list].items[0] : 0;
}

/* Returns: the place of @item among @picks, or -1. */
ptrdiff_t plt_picks_find (const PltPicks *picks, size_t item);

/* Does nothing if @picks has the item already, or is full. */
void plt_picks_add (PltPicks *picks, size_t item);
void plt_picks_remove (PltPicks *picks, size_t item);

const char *plt_list_id (const PltList *list, const PltSelection *selection, size_t item);

/* Finds the item with this id, or else with this name. Returns: its index, or -1. */
ptrdiff_t plt_list_find (const PltList *list, const PltSelection *selection, const char *text);

/* Returns: (transfer full): every item's index, as size_t, by concern and then by weight. */
GArray *plt_list_order (const PltList *list, const PltSelection *selection);

/* Returns: (transfer full): every item's index, as size_t, by concern and then by priority. */
GArray *plt_list_prioritise (const PltList *list, const PltSelection *selection);

/* Puts @order, of size_t, in falling order of @scores, which go by item. NaN comes last, and ties
 * keep their order. */
void plt_sort_items (GArray *order, const double *scores);

/* Returns: the picks of a user who has picked nothing in @list. */
PltPicks plt_list_pick_at_first (const PltList *list, const PltSelection *selection);
