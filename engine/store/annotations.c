/* A run's `edits` are words: a digest of its first annotation, and a random word for each change.
 * A copy that has all of another's words has seen all that was done to that one. */
#include "store/annotations.h"

#include "store/history-private.h"

#include <glib/gi18n.h>

#define DIGEST_DIGITS 12

typedef struct
{
  char *name, *notes, *edits;
  bool starred;
} Annotation;

static void
annotation_clear (Annotation *annotation)
{
  g_free (annotation->name);
  g_free (annotation->notes);
  g_free (annotation->edits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Annotation, annotation_clear)

static Annotation
read_annotation (PltDatabase *database, int64_t id)
{
  g_autoptr (sqlite3_stmt) row = plt_database_query (
      database, "SELECT name, ifnull(notes, ''), edits, starred FROM runs WHERE id = ?", "i", id);

  if (!plt_database_next (database, row))
    return (Annotation){ g_strdup (""), g_strdup (""), g_strdup (""), false };

  Annotation annotation = { g_strdup (plt_column_text (row, 0)),
                            g_strdup (plt_column_text (row, 1)),
                            g_strdup (plt_column_text (row, 2)), sqlite3_column_int (row, 3) != 0 };
  if (annotation.edits == NULL)
    {
      g_autofree char *all =
          g_strdup_printf ("%d\n%s\n%s", annotation.starred, annotation.name, annotation.notes);

      annotation.edits = g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
      annotation.edits[DIGEST_DIGITS] = '\0';
    }
  return annotation;
}

static void
update_annotation (PltDatabase *database, int64_t id, Annotation annotation)
{
  plt_database_run (
      database, "UPDATE runs SET name = ?, notes = ?, edits = ?, starred = ? WHERE id = ?", "tttii",
      annotation.name, annotation.notes, annotation.edits, (int64_t) annotation.starred, id);
}

/* Commits. */
static bool
write_annotation (PltDatabase *database, int64_t id, Annotation annotation, GError **error)
{
  update_annotation (database, id, annotation);
  plt_database_script (database, "COMMIT");
  return plt_database_check (database, error);
}

static Annotation
borrow_annotation (const PltRecord *record, const char *edits)
{
  return (Annotation){ record->name, record->notes, (char *) edits, record->starred };
}

static char *
with_new_edit (const char *edits)
{
  return g_strdup_printf ("%s %08x", edits, g_random_int ());
}

bool
plt_history_annotate (PltHistory *history, const PltRecord *record, GError **error)
{
  if (!plt_history_check_entered (history, record->id, error))
    return false;

  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  g_auto (Annotation) before = read_annotation (&database, record->id);
  g_autofree char *edits = with_new_edit (before.edits);

  return write_annotation (&database, record->id, borrow_annotation (record, edits), error);
}

char *
plt_annotations_read_edits (PltHistory *history, int64_t id, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_reading (history);
  g_auto (Annotation) annotation = read_annotation (&database, id);

  return plt_database_check (&database, error) ? g_steal_pointer (&annotation.edits) : NULL;
}

void
plt_annotations_set (PltDatabase *database, const PltRecord *record, const char *edits)
{
  update_annotation (database, record->id, borrow_annotation (record, edits));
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

/* Of two copies that were both edited. */
static Annotation
combine (const Annotation *ours, const PltRecord *theirs, const char *their_edits)
{
  const char *their_notes = theirs->notes ?: "";
  GString *notes = g_string_new (strstr (their_notes, ours->notes) != NULL ? "" : ours->notes);
  g_autofree char *other_name = g_strdup_printf (_ ("Also named “%s”."), theirs->name);
  g_autofree char *edits = unite (ours->edits, their_edits);

  add_paragraph (notes, their_notes);
  if (!g_str_equal (ours->name, theirs->name))
    add_paragraph (notes, other_name);
  return (Annotation){ g_strdup (ours->name), g_string_free (notes, notes->len == 0),
                       with_new_edit (edits), ours->starred || theirs->starred };
}

bool
plt_annotations_merge (PltHistory *history, int64_t id, const PltRecord *theirs,
                       const char *their_edits, bool *changed, GError **error)
{
  g_auto (PltDatabase) database = plt_history_begin_writing (history);
  g_auto (Annotation) ours = read_annotation (&database, id);

  *changed = !has_seen (ours.edits, their_edits);
  if (!*changed)
    return plt_database_check (&database, error);
  if (has_seen (their_edits, ours.edits))
    return write_annotation (&database, id, borrow_annotation (theirs, their_edits), error);

  g_auto (Annotation) both = combine (&ours, theirs, their_edits);
  return write_annotation (&database, id, both, error);
}
