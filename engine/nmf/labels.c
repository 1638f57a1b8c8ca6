#include "nmf/labels.h"

#include "base/format.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define MAX_QUOTED_LABELS 3

#define BASE "([ACGT])"
#define GAP "[ _:,.-]"
#define INDEL(kind, subtype) "(" kind ")" GAP "(" subtype ")" GAP "(\\d)\\+?" GAP "(\\d)\\+?"

/* Label columns are joined by spaces, so a gap may be where two of them met. */
static const struct
{
  const char *pattern, *standard;
} spellings[] = {
  /* A[C>A]G, C>A ACG, ACG C>A, ACG>AAG, CA A.G, and C>A ACG A[C>A]G */
  { BASE "\\[" BASE ">" BASE "\\]" BASE, "\\U\\1[\\2>\\3]\\4" },
  { BASE ">" BASE GAP BASE "\\1" BASE, "\\U\\3[\\1>\\2]\\4" },
  { BASE BASE BASE GAP "\\2>" BASE, "\\U\\1[\\2>\\4]\\3" },
  { BASE BASE BASE ">\\1" BASE "\\3", "\\U\\1[\\2>\\4]\\3" },
  { BASE ">?" BASE GAP BASE "\\." BASE, "\\U\\3[\\1>\\2]\\4" },
  { BASE ">" BASE " " BASE "\\1" BASE " \\3\\[\\1>\\2\\]\\4", "\\U\\3[\\1>\\2]\\4" },

  /* AC>TG and AC TG */
  { "([ACGT]{2})(?:>|" GAP ")([ACGT]{2})", "\\U\\1>\\2" },

  /* 1:Del:C:0, DEL_C_1_0, INS_repeats_5+_2 and DEL_MH_2_1 */
  { "(\\d)" GAP "(Del|Ins)" GAP "([CTRM])" GAP "(\\d)", "\\1:\\U\\2:\\3:\\4" },
  { INDEL ("Del|Ins", "[CT]"), "\\3:\\U\\1:\\2:\\4" },
  { INDEL ("Del|Ins", "repeats"), "\\3:\\U\\1:R:\\4" },
  { INDEL ("Del", "MH"), "\\3:\\U\\1:M:\\4" },
};

/* Returns: (transfer none): a compiled pattern for each of the spellings. */
static GRegex *const *
compile_spellings (void)
{
  static GRegex *compiled[G_N_ELEMENTS (spellings)];
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
        {
          g_autofree char *whole = g_strconcat ("^", spellings[i].pattern, "$", NULL);

          compiled[i] = g_regex_new (whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        }
      g_once_init_leave (&is_ready, true);
    }
  return compiled;
}

char *
plt_nmf_standard_label (const char *label)
{
  GRegex *const *compiled = compile_spellings ();

  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (g_regex_match (compiled[i], label, 0, &match))
        return g_match_info_expand_references (match, spellings[i].standard, NULL);
    }
  return g_strdup (label);
}

bool
plt_nmf_is_mutation_class (const char *label)
{
  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (g_regex_match (compile_spellings ()[i], label, 0, NULL))
      return true;
  return false;
}

GStrv
plt_nmf_make_up_labels (const char *noun, size_t n)
{
  GStrv labels = g_new0 (char *, n + 1);

  for (size_t i = 0; i < n; i++)
    labels[i] = g_strdup_printf ("%s %zu", noun, i + 1);
  return labels;
}

static GStrv
standardise (GStrv labels)
{
  GStrv standard = g_new0 (char *, g_strv_length (labels) + 1);

  for (size_t i = 0; labels[i] != NULL; i++)
    standard[i] = plt_nmf_standard_label (labels[i]);
  return standard;
}

/* Returns: (transfer full): a table from each label to its last place in @labels, which it borrows.
 */
static GHashTable *
index_labels (GStrv labels)
{
  GHashTable *places = g_hash_table_new (g_str_hash, g_str_equal);

  for (char **place = labels; *place != NULL; place++)
    g_hash_table_insert (places, *place, place);
  return places;
}

size_t
plt_nmf_count_shared_labels (GStrv labels, GStrv wanted)
{
  g_auto (GStrv) own = standardise (labels), others = standardise (wanted);
  g_autoptr (GHashTable) places = index_labels (own);
  size_t n_shared = 0;

  for (char **label = others; *label != NULL; label++)
    n_shared += g_hash_table_contains (places, *label);
  return n_shared;
}

/* Returns: (transfer full): those of @labels whose @standard spelling @others lacks, as in
 * “a”, “b”, “c” and 4 more; or NULL if there are none. */
static char *
quote_absent (GStrv labels, GStrv standard, GHashTable *others)
{
  g_autoptr (GString) text = g_string_new (NULL);
  size_t n_absent = 0;

  for (size_t i = 0; labels[i] != NULL; i++)
    if (!g_hash_table_contains (others, standard[i]) && n_absent++ < MAX_QUOTED_LABELS)
      {
        g_autofree char *excerpt = plt_excerpt (labels[i]);

        g_string_append_printf (text, n_absent > 1 ? _ (", “%s”") : _ ("“%s”"), excerpt);
      }
  if (n_absent > MAX_QUOTED_LABELS)
    g_string_append_printf (text, _ (" and %zu more"), n_absent - MAX_QUOTED_LABELS);
  return n_absent > 0 ? g_strdup (text->str) : NULL;
}

/* Returns: (transfer full): a sentence for each side that has labels of its own, after a space. */
static char *
describe_differences (const char *only_own, const char *only_other, PltNmfPairing pairing)
{
  GString *text = g_string_new (NULL);

  if (only_other != NULL)
    g_string_append_printf (text, _ (" Only %s has %s."), pairing.other, only_other);
  if (only_own != NULL)
    g_string_append_printf (text, _ (" Only %s has %s."), pairing.file, only_own);
  return g_string_free (text, false);
}

/* Returns: the first of @labels whose @standard spelling is among the @others and comes again later
 * in its own @places; or NULL. */
static const char *
find_repeated (GStrv labels, GStrv standard, GHashTable *places, GHashTable *others)
{
  for (size_t i = 0; labels[i] != NULL; i++)
    if (g_hash_table_lookup (places, standard[i]) != &standard[i]
        && g_hash_table_contains (others, standard[i]))
      return labels[i];
  return NULL;
}

static bool
check_unique (const char *repeated, PltNmfPairing pairing, GError **error)
{
  g_autofree char *excerpt = repeated != NULL ? plt_excerpt (repeated) : NULL;

  return repeated == NULL
         || plt_refuse_input (
             error,
             _ ("The %s of %s cannot be paired with those of %s, since several are called "
                "“%s”. Make the labels unique, or list them in the same order."),
             pairing.items, pairing.file, pairing.other, excerpt);
}

size_t *
plt_nmf_share_labels (GStrv labels, GStrv wanted, PltNmfPairing pairing, PltNmfLikeness likeness,
                      const PltReading *reading, GError **error)
{
  g_auto (GStrv) own = standardise (labels), others = standardise (wanted);
  g_autoptr (GHashTable) own_places = index_labels (own), other_places = index_labels (others);
  g_autofree char *only_own = quote_absent (labels, own, other_places);
  g_autofree char *only_other = quote_absent (wanted, others, own_places);
  g_autofree char *differences = describe_differences (only_own, only_other, pairing);
  const bool are_same = g_strv_equal ((const char *const *) own, (const char *const *) others);
  const size_t n_wanted = g_strv_length (wanted);
  g_autofree size_t *order = g_new (size_t, n_wanted);
  size_t n_shared = 0;

  for (size_t i = 0; i < n_wanted; i++)
    {
      char **place = g_hash_table_lookup (own_places, others[i]);

      order[i] = are_same ? i : place != NULL ? (size_t) (place - own) : SIZE_MAX;
      n_shared += place != NULL;
    }

  const bool are_alike[] = {
    [PLT_NMF_SAME] = only_own == NULL && only_other == NULL,
    [PLT_NMF_NESTED] = only_own == NULL || only_other == NULL,
    [PLT_NMF_OVERLAPPING] = 2 * n_shared > MIN (n_wanted, g_strv_length (labels)),
  };
  if (!are_alike[likeness])
    {
      plt_refuse_input (error,
                        _ ("The %s of %s do not match those of %s.%s Give both the same labels."),
                        pairing.items, pairing.file, pairing.other, differences);
      return NULL;
    }
  if (!are_same
      && !check_unique (find_repeated (labels, own, own_places, other_places)
                            ?: find_repeated (wanted, others, other_places, own_places),
                        pairing, error))
    return NULL;
  if (!are_alike[PLT_NMF_SAME])
    plt_reading_notice (reading, _ ("%s is matched with %s on the %s %s that both have.%s"),
                        pairing.file, pairing.other, plt_format_count (n_shared).text,
                        pairing.items, differences);
  return g_steal_pointer (&order);
}

size_t *
plt_nmf_match_labels (GStrv labels, GStrv wanted, PltNmfPairing pairing, GError **error)
{
  return plt_nmf_share_labels (labels, wanted, pairing, PLT_NMF_SAME, NULL, error);
}

bool
plt_nmf_labels_are_names (GStrv labels)
{
  g_autoptr (GHashTable) distinct = g_hash_table_new (g_str_hash, g_str_equal);

  for (char **label = labels; *label != NULL; label++)
    g_hash_table_add (distinct, *label);
  return 2 * g_hash_table_size (distinct) > g_strv_length (labels);
}
