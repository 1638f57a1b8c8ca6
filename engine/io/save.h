/* Writing files so that a failure or a crash leaves the old one as it was. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Replaces the file at @path whole or not at all. */
bool plt_save_file (const char *path, const void *contents, size_t n_bytes, GError **error);

/* The same as @name in @folder. NULL @contents, which a partial run lacks, write nothing. */
bool plt_save_result (GBytes *contents, const char *folder, const char *name, GError **error);

/* Makes the folder and its parents, if need be. */
bool plt_make_folder (const char *path, GError **error);

/* A file written piece by piece under a hidden name, until it is committed. */
typedef struct PltDraft PltDraft;

PltDraft *plt_draft_new (const char *path, GError **error);

/* Without a commit, discards what was written. */
void plt_draft_free (PltDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDraft, plt_draft_free)

/* A failure to write is kept for plt_draft_commit(). */
void plt_draft_write (PltDraft *draft, const void *bytes, size_t n_bytes);
bool plt_draft_commit (PltDraft *draft, GError **error);
