/* The roles of a table's columns are decided from its first rows, in which a column that numbers
 * the chains is still constant. This keeps the few columns that later rows could show in another
 * light, and has their roles decided again from all the rows. */
#pragma once

#include "io/chains/assign.h"

typedef struct PltDoubts PltDoubts;

/* @views are the rows from which @roles were decided, given @known. @is_reported: whether they
 * filled the reading's report. Returns: (transfer full): NULL if no column is in doubt. */
PltDoubts *plt_doubts_new (const PltColumnViews *views, const PltColumnVerdict *known,
                           const PltColumnRoles *roles, bool is_reported);
void plt_doubts_free (PltDoubts *doubts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDoubts, plt_doubts_free)

/* Takes in the piece at hand. The first must be among them. */
void plt_doubts_watch (PltDoubts *doubts, const PltChainFile *file);

/* After the last piece. If a role has changed, sets file->revision and fails with no error. */
bool plt_doubts_settle (PltDoubts *doubts, PltChainFile *file, GError **error);

struct PltRoleRevision
{
  PltColumnVerdict *verdicts; /* For each column; the reason is NULL if it was never in doubt. */
  GPtrArray *notices;
};

void plt_role_revision_free (PltRoleRevision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRoleRevision, plt_role_revision_free)
