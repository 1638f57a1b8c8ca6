/* The figures and the styles that the history keeps, as JSON that it does not parse. A figure's
 * JSON names its runs by UUID. Any thread. */
#pragma once

#include "store/history.h"

typedef enum
{
  PLT_KEPT_FIGURE,
  PLT_KEPT_STYLE,
} PltKeptKind;

typedef struct
{
  int64_t id; /* Unique among those of its kind. */
  char *name; /* A style's is unique too. */
  char *json;
  int64_t edited_us; /* Since the Unix epoch. */
} PltKept;

/* Returns: (transfer full): a PltKept for each, oldest first; or NULL. */
GPtrArray *plt_history_list_kept (PltHistory *history, PltKeptKind kind, GError **error);

/* Stores figure *@id anew; or adds a figure and sets *@id, if that is 0 or has been deleted. */
bool plt_history_keep_figure (PltHistory *history, int64_t *id, const char *name, const char *json,
                              GError **error);

/* Replaces any style of that name. */
bool plt_history_keep_style (PltHistory *history, const char *name, const char *json,
                             GError **error);

/* Does nothing if there is none with this @id. */
bool plt_history_forget_kept (PltHistory *history, PltKeptKind kind, int64_t id, GError **error);

/* Returns: the id of the run with this UUID, or 0. */
int64_t plt_history_find_run (PltHistory *history, const char *uuid);

/* Returns: (transfer full): the UUID of run @id, or NULL. */
char *plt_history_find_uuid (PltHistory *history, int64_t id);

/* Returns: (transfer full): a sentence that names the figures that use any of the runs, to be said
 * before those are deleted; or NULL if there are none. */
char *plt_history_describe_figures_of (PltHistory *history, const int64_t *ids, size_t n_ids);

/* For an import: copies what @home lacks of @other's figures and styles. One that was changed only
 * there is brought up to date, and one that was changed in both is added beside the other. @new_ids
 * maps the ids of @other's runs to those in @home. @n_changed gets the number added or updated. */
bool plt_import_kept (PltHistory *home, PltHistory *other, GHashTable *new_ids, size_t *n_changed,
                      GError **error);
