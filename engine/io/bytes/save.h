/* Writing files so that a failure or a crash leaves the old one as it was.
 *
 * g_file_replace() cannot do this. It writes a new file under its final name, so a full disk leaves
 * part of a result that looks whole. It overwrites a linked file in place, which loses the old
 * contents on a failure; and if told to replace the link instead, it makes a private file readable
 * by all. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The name of a file or a folder that is not ready. Its writer keeps it locked with flock(). */
#define PLT_UNREADY_PREFIX ".plateau-"
#define PLT_UNREADY_TEMPLATE PLT_UNREADY_PREFIX "XXXXXX"

/* Says that @path cannot be written. Returns: false. */
bool plt_refuse_output (const char *path, const char *reason, GError **error);

/* Refuses a folder or a device at @path. */
bool plt_check_replaceable (const char *path, GError **error);

/* Returns: (transfer full): @wanted or, if that exists, the first free of "@wanted-2" and so on. */
char *plt_unused_path (const char *wanted);

/* Renames a file within one file system. It is no more readable than a file that it replaces. */
bool plt_move_file (const char *from, const char *to, GError **error);

/* The two steps of plt_move_file(). The first waits for the disk if @to exists, so many files are
 * best prepared at once. */
void plt_prepare_move (const char *from, const char *to);
bool plt_finish_move (const char *from, const char *to, GError **error);

/* Replaces the file at @path whole or not at all. */
bool plt_save_file (const char *path, const void *contents, size_t n_bytes, GError **error);

/* Replaces the file @name in @folder whole or not at all. NULL @contents, which a partial run
 * lacks, write nothing. */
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
