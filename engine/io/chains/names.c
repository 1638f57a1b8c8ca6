#include "io/chains/names.h"

#include "io/chains/chains.h"

#define PACKED "(?:\\.(?:gz|bz2|xz|zst))?$"
#define PARAMNAMES ".paramnames"
#define PROPERTIES ".properties.ini"
#define RANGES ".ranges"
#define COBAYA_FILES "\\.(?:yaml|covmat|progress|checkpoint|locked|dill_pickle)$"
#define DEAD_POINTS "dead-birth\\.txt" PACKED
#define EQUAL_WEIGHTS "_equal_weights\\.txt" PACKED
#define LIVE_POINTS "phys_live-birth\\.txt" PACKED

/* What stands before the last number of a name, the number, and what follows. */
#define NUMBERED "^(.*?)(\\d+)(\\D*?(?:\\.h5|\\.hdf5)?" PACKED ")"

/* Returns: (transfer full): @path with @pattern replaced, or NULL if it does not match. Paths are
 * bytes, and need not be UTF-8. */
static char *
rewrite (const char *path, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);

  if (!g_regex_match (regex, path, 0, NULL))
    return NULL;
  return g_regex_replace (regex, path, -1, 0, replacement, 0, NULL);
}

/* @rules are pattern, replacement, ..., NULL. */
static char *
find_beside (const char *path, const char *const *rules)
{
  for (; *rules != NULL; rules += 2)
    {
      g_autofree char *other = rewrite (path, rules[0], rules[1]);

      if (other != NULL && g_file_test (other, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&other);
    }
  return NULL;
}

static bool
matches (const char *path, const char *pattern)
{
  return g_regex_match_simple (pattern, path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool
plt_names_dead_points (const char *path)
{
  return matches (path, DEAD_POINTS);
}

bool
plt_names_live_points (const char *path)
{
  return matches (path, LIVE_POINTS);
}

bool
plt_names_equal_weights (const char *path)
{
  return matches (path, EQUAL_WEIGHTS);
}

bool
plt_names_companion (const char *path)
{
  return g_str_has_suffix (path, PARAMNAMES) || g_str_has_suffix (path, PROPERTIES)
         || g_str_has_suffix (path, RANGES) || matches (path, COBAYA_FILES)
         || plt_names_live_points (path);
}

char *
plt_find_live_points (const char *path)
{
  return find_beside (path, (const char *const[]){ "dead(-birth\\.txt" PACKED ")", "phys_live\\1",
                                                   DEAD_POINTS, "phys_live-birth.txt", NULL });
}

/* A run's files share a root: root.txt, root_1.txt, root.1.txt or root_dead-birth.txt. */
static char *
find_by_root (const char *path, const char *suffix)
{
  return find_beside (path, (const char *const[]){ "\\.txt" PACKED, suffix, "[._]\\d+\\.txt" PACKED,
                                                   suffix, EQUAL_WEIGHTS, suffix, "_" DEAD_POINTS,
                                                   suffix, DEAD_POINTS, suffix, NULL });
}

char *
plt_find_paramnames (const char *path)
{
  return find_by_root (path, PARAMNAMES);
}

char *
plt_find_properties (const char *path)
{
  return find_by_root (path, PROPERTIES);
}

char *
plt_find_ranges (const char *path)
{
  return find_by_root (path, RANGES);
}

/* A run whose root is a folder has 1.txt and updated.yaml. Cobaya 1 wrote root.full.yaml. */
char *
plt_find_cobaya_settings (const char *path)
{
  return find_by_root (path, ".updated.yaml") ?: find_by_root (path, ".full.yaml")
         ?: find_beside (path, (const char *const[]){ "(^|/)\\d+\\.txt" PACKED, "\\1updated.yaml", NULL })
         ?: find_by_root (path, ".input.yaml");
}

/* JAGS and OpenBUGS write CODAchain1.txt and CODAindex.txt; the older BUGS, x.out and x.ind. */
char *
plt_find_coda_index (const char *path)
{
  return find_beside (path, (const char *const[]){ "chain\\d+\\.txt" PACKED, "index.txt",
                                                   "\\.out" PACKED, ".ind", NULL });
}

static char *
find_coda_chain (const char *index_path)
{
  return find_beside (
      index_path, (const char *const[]){ "index\\.txt$", "chain1.txt", "\\.ind$", ".out", NULL });
}

/* The members of a set differ only in their numbers, so a shorter one comes first. */
static int
compare_numbered (const void *a, const void *b)
{
  const char *first = *(char *const *) a, *second = *(char *const *) b;

  return strlen (first) != strlen (second) ? (int) (strlen (first) - strlen (second))
                                           : strcmp (first, second);
}

/* Returns: (transfer full): the name without its number. No name has a slash of its own. */
static char *
shape_of (const GRegex *numbered, const char *name)
{
  return g_regex_replace (numbered, name, -1, 0, "\\1/\\3", 0, NULL);
}

GStrv
plt_chains_find_siblings (const char *path)
{
  g_autoptr (GRegex) numbered = g_regex_new (NUMBERED, G_REGEX_RAW, 0, NULL);
  g_autofree char *chain = find_coda_chain (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (chain ?: path);
  g_autofree char *shape = shape_of (numbered, name);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  GPtrArray *set = g_ptr_array_new_null_terminated (1, NULL, true);

  g_ptr_array_add (set, g_build_filename (folder, name, NULL));
  for (const char *other; listing != NULL && (other = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *other_shape = shape_of (numbered, other);

      if (g_strcmp0 (other_shape, shape) == 0 && !g_str_equal (other, name))
        g_ptr_array_add (set, g_build_filename (folder, other, NULL));
    }
  g_ptr_array_sort (set, compare_numbered);
  if (chain != NULL)
    g_ptr_array_insert (set, 0, g_strdup (path));
  return (GStrv) g_ptr_array_free (set, false);
}
