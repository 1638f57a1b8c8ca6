/* A run's `edits` are words: a digest of its first annotation, and a random word for each change.
 * A copy that has all of another's words has seen all that was done to that one. */
#include "store/annotations.h"

#include "store/history-private.h"
#include "store/records.h"

#include <glib/gi18n.h>

#define DIGEST_DIGITS 12

/* Returns: (transfer full). A run that was never edited has only a name, notes and a star. */
static char *
read_edits (PltDatabase *database, int64_t id)
{
  g_autoptr (sqlite3_stmt) row = plt_database_query (
      database, "SELECT name, ifnull(notes, ''), edits, starred FROM runs WHERE id = ?", "i", id);

  if (!plt_database_next (database, row))
    return g_strdup ("");
  if (plt_column_text (row, 2) != NULL)
    return g_strdup (plt_column_text (row, 2));

  g_autofree char *all = g_strdup_printf ("%d\n%s\n%s", sqlite3_column_int (row, 3) != 0,
                                          plt_column_text (row, 0), plt_column_text (row, 1));
  char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
  digest[DIGEST_DIGITS] = '\0';
  return digest;
}

/* Does nothing if another process has deleted the run. */
static void
write_annotation (PltDatabase *database, int64_t id, const PltRecord *record, const char *edits)
{
  plt_database_run (database,
                    "UPDATE runs SET name = ?, notes = ?, sweep_name = ?, edits = ?, starred = ?"
                    " WHERE id = ?",
                    "ttttii", record->name, record->notes, record->sweep_name, edits,
                    (int64_t) record->starred, id);
  plt_database_run (database, "DELETE FROM tags WHERE run = ?", "i", id);
  for (char **tag = record->tags; tag != NULL && *tag != NULL; tag++)
    plt_database_run (database, "INSERT INTO tags SELECT id, ? FROM runs WHERE id = ?", "ti", *tag,
                      id);
  plt_database_run (database, "DELETE FROM aliases WHERE run = ?", "i", id);
  for (char **pair = record->aliases; pair != NULL && *pair != NULL; pair += 2)
    plt_database_run (database, "INSERT INTO aliases SELECT id, ?, ?, ? FROM runs WHERE id = ?",
                      "itti", (int64_t) (pair - record->aliases) / 2, pair[0], pair[1], id);
}

static char *
with_new_edit (const char *edits)
{
  return g_strdup_printf ("%s %08x", edits, g_random_int ());
}

bool
plt_history_annotate (PltHistory *history, const PltRecord *const *records, size_t n_records,
                      GError **error)
{
  for (size_t i = 0; i < n_records; i++)
    if (!plt_history_check_entered (history, records[i]->id, error))
      return false;

  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  for (size_t i = 0; i < n_records; i++)
    {
      g_autofree char *before = read_edits (&database, records[i]->id);
      g_autofree char *edits = with_new_edit (before);

      write_annotation (&database, records[i]->id, records[i], edits);
    }
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}

char *
plt_annotations_read_edits (PltHistory *history, int64_t id, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_autofree char *edits = read_edits (&database, id);

  return plt_database_check (&database, error) ? g_steal_pointer (&edits) : NULL;
}

void
plt_annotations_set (PltDatabase *database, const PltRecord *record, const char *edits)
{
  write_annotation (database, record->id, record, edits);
}

/* Returns: (transfer full): @edits, and after them those of @others that they lack. */
static char *
unite (const char *edits, const char *others)
{
  g_auto (GStrv) words = g_strsplit (others, " ", -1);
  GString *all = g_string_new (edits);

  for (char **word = words; *word != NULL; word++)
    if (strstr (edits, *word) == NULL)
      g_string_append_printf (all, " %s", *word);
  return g_string_free (all, false);
}

static bool
has_seen (const char *edits, const char *others)
{
  g_autofree char *all = unite (edits, others);

  return g_str_equal (all, edits);
}

static void
add_paragraph (GString *notes, const char *text)
{
  if (strstr (notes->str, text) == NULL)
    g_string_append_printf (notes, "%s%s", notes->len > 0 ? "\n\n" : "", text);
}

/* Of two names for one thing, ours stays and theirs goes into the notes. */
static void
note_other_name (GString *notes, const char *ours, const char *theirs)
{
  if (theirs == NULL || g_str_equal (ours, theirs))
    return;

  g_autofree char *sentence = g_strdup_printf (_ ("“%s” is also named “%s”."), ours, theirs);
  add_paragraph (notes, sentence);
}

/* Adds @theirs to @ours, which were both edited. */
static void
combine (PltRecord *ours, const PltRecord *theirs)
{
  g_autofree char *our_notes = ours->notes ?: g_strdup ("");
  const char *their_notes = theirs->notes ?: "";
  GString *notes = g_string_new (strstr (their_notes, our_notes) != NULL ? "" : our_notes);
  g_autofree char *other_name = g_strdup_printf (_ ("Also named “%s”."), theirs->name);

  add_paragraph (notes, their_notes);
  if (!g_str_equal (ours->name, theirs->name))
    add_paragraph (notes, other_name);
  if (ours->sweep_name == NULL)
    ours->sweep_name = g_strdup (theirs->sweep_name);
  note_other_name (notes, ours->sweep_name, theirs->sweep_name);
  for (char **pair = theirs->aliases; pair != NULL && *pair != NULL; pair += 2)
    {
      if (plt_record_alias (ours, pair[0]) == NULL)
        plt_record_set_alias (ours, pair[0], pair[1]);
      note_other_name (notes, plt_record_alias (ours, pair[0]), pair[1]);
    }
  for (char **tag = theirs->tags; tag != NULL && *tag != NULL; tag++)
    plt_record_set_tag (ours, *tag, true);
  ours->starred |= theirs->starred;
  ours->notes = g_string_free (notes, notes->len == 0);
}

static void
write_combined (PltDatabase *database, int64_t id, const PltRecord *theirs, const char *all_edits)
{
  g_autoptr (GPtrArray) ours = plt_records_read (database, id, id);
  g_autofree char *edits = with_new_edit (all_edits);

  if (ours->len == 0)
    return;
  combine (ours->pdata[0], theirs);
  write_annotation (database, id, ours->pdata[0], edits);
}

bool
plt_annotations_merge (PltHistory *history, int64_t id, const PltRecord *theirs,
                       const char *their_edits, bool *changed, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  g_autofree char *our_edits = read_edits (&database, id);
  g_autofree char *all_edits = unite (our_edits, their_edits);

  *changed = !has_seen (our_edits, their_edits);
  if (!*changed)
    return plt_database_check (&database, error);
  if (has_seen (their_edits, our_edits))
    write_annotation (&database, id, theirs, their_edits);
  else
    write_combined (&database, id, theirs, all_edits);
  plt_database_script (&database, "COMMIT");
  return plt_database_check (&database, error);
}
