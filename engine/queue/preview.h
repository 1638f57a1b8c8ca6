/* Reads files as a run would, on a thread beside the queue, to say what they hold. */
#pragma once

#include "io/bytes/parts.h"
#include "io/roles/report.h"
#include "run/kind.h"

/* A refusal may be only a question, which the user answers by a choice. */
typedef enum
{
  PLT_ASKS_NOTHING,
  PLT_ASKS_FOR_ROLE, /* The columns have the question. */
  PLT_ASKS_FOR_PART, /* Such as which sheet to read. */
} PltAsking;

typedef struct
{
  char *description; /* Of the data that a run would get; NULL if there is a refusal. */
  char *refusal;     /* Why a run would be refused, or NULL. */
  PltAsking asking;
  GPtrArray *notices; /* Sentences. */
  GPtrArray *parts;   /* PltParts */
  GStrv siblings;     /* Files of the same numbered set that were not given; may be empty. */
  bool has_many_files;
  uint64_t n_bytes;       /* Of all the files that were opened. */
  GPtrArray *idle_params; /* The PltParam of each that has no effect on these files. */

  /* The first file's columns, if it @has_roles; or else the corner of the data. It may be empty. */
  PltColumnReport *columns;
  bool has_roles;
} PltPreview;

void plt_preview_free (PltPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltPreview, plt_preview_free)

/* Returns: (transfer full): "27,179 rows; 14 columns → 12 data columns", for a preview with
 * columns. */
char *plt_preview_summarise (const PltPreview *preview);

/* Returns: (transfer full): the names that an expression may use, as it must spell them. */
GStrv plt_preview_list_operands (const PltPreview *preview);

/* @history, where a source run is looked up, must last until @callback is called. @first_detailed
 * is as in PltColumnReport. */
void plt_preview_load_async (PltHistory *history, const PltParams *params, const char *const *paths,
                             size_t first_detailed, GCancellable *cancellable,
                             GAsyncReadyCallback callback, void *data);

/* Returns: (transfer full): the preview, also of files that are refused; or NULL if cancelled. */
PltPreview *plt_preview_load_finish (GAsyncResult *result);

/* Calls plt_guess_kind() on another thread. */
void plt_preview_guess_kind_async (const char *const *paths, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, void *data);

/* Returns: the kind, or NULL if cancelled. */
const PltKind *plt_preview_guess_kind_finish (GAsyncResult *result, GError **error);
