#include "run/lineage.h"

char *
plt_lineage_of (const PltRecord *record)
{
  if (record->lineage != NULL)
    return g_strdup (record->lineage);
  return g_strdup_printf ("%s/%.0f/%.0f:0", record->uuid, record->read_seconds * G_USEC_PER_SEC,
                          record->total_seconds * G_USEC_PER_SEC);
}

void
plt_lineage_begin (PltRecord *record, const PltRecord *earlier)
{
  g_autofree char *past = earlier != NULL ? plt_lineage_of (earlier) : NULL;
  g_autofree char *name = g_uuid_string_random ();

  g_free (record->lineage);
  record->lineage = g_strconcat (past ?: "", past != NULL ? " " : "", name, ":0", NULL);
}

/* Ends @lineage before its last count. Returns: that count. */
static int64_t
cut_count (char *lineage)
{
  char *colon = strrchr (lineage, ':');

  if (colon == NULL)
    return 0;
  *colon = '\0';
  return g_ascii_strtoll (colon + 1, NULL, 10);
}

static const char *
last_segment (const char *lineage)
{
  const char *space = strrchr (lineage, ' ');

  return space != NULL ? space + 1 : lineage;
}

void
plt_lineage_advance (PltRecord *record)
{
  g_autofree char *lineage = g_steal_pointer (&record->lineage);

  if (lineage == NULL)
    return;

  const int64_t n_updates = cut_count (lineage);
  record->lineage = g_strdup_printf ("%s:%jd", lineage, (intmax_t) n_updates + 1);
}

void
plt_lineage_rewind (PltRecord *record)
{
  g_autofree char *lineage = plt_lineage_of (record);
  g_autofree char *root = plt_lineage_root (lineage);

  cut_count (lineage);
  g_free (record->lineage);
  record->lineage = g_strconcat (root, ":-1 ", last_segment (lineage), ":-1", NULL);
}

char *
plt_lineage_root (const char *lineage)
{
  return g_strndup (lineage, strcspn (lineage, ":"));
}

bool
plt_lineage_leads_to (const char *earlier, const char *later)
{
  g_autofree char *name = g_strdup (last_segment (earlier));
  const int64_t n_updates = cut_count (name);
  g_auto (GStrv) segments = g_strsplit (later, " ", -1);

  for (char **segment = segments; *segment != NULL; segment++)
    if (cut_count (*segment) >= n_updates && g_str_equal (*segment, name))
      return true;
  return false;
}
