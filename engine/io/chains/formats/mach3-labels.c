/* Each model is YAML in a macro, whose name the user chooses, and lists its parameters in the order
 * of their numbers. Those of oscillation have branches under their own names instead. */
#include "io/chains/formats/mach3-labels.h"

#include "base/tex.h"

#define FANCY_NAME "^[ -]*FancyName: *(?|\"(.*?)\"|'(.*?)'|(.*?) *(?: #.*)?$)"
#define MAX_MACROS 64

/* How well a model's parameters match the branches that are numbered under one prefix. */
typedef enum
{
  FIT_NONE,
  FIT_COVERS, /* It names them all, and some more, as if branches had been removed. */
  FIT_EXACT,
  FIT_BY_NAME, /* Config_xsec_cov, for xsec_0. */
} Fit;

typedef struct
{
  Fit fit;
  bool is_tied; /* With a model that would give other labels. */
  GArray *labels;
} BestModel;

/* Returns: (transfer full): a PltVariable for each parameter that has no branch of its own name. */
static GArray *
number_parameters (const char *yaml, const char *prefix, GHashTable *branches)
{
  g_autoptr (GRegex) regex = g_regex_new (FANCY_NAME, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GArray *labels = plt_variables_new ();

  g_regex_match (regex, yaml, 0, &match);
  for (size_t i = 0; g_match_info_matches (match); i++, g_match_info_next (match, NULL))
    {
      g_autofree char *label = g_match_info_fetch (match, 1);

      if (g_hash_table_contains (branches, label))
        continue;

      char *tex = plt_tex_from_root (label);
      const PltVariable variable = { .name = g_strdup_printf ("%s%zu", prefix, i),
                                     .label = tex != NULL ? plt_tex_to_text (tex)
                                                          : g_steal_pointer (&label),
                                     .tex = tex };
      g_array_append_val (labels, variable);
    }
  return labels;
}

static size_t
count_numbered (const GPtrArray *names, const char *prefix)
{
  size_t n_numbered = 0;

  for (size_t i = 0; i < names->len; i++)
    if (g_str_has_prefix (names->pdata[i], prefix))
      n_numbered += g_ascii_string_to_unsigned ((char *) names->pdata[i] + strlen (prefix), 10, 0,
                                                G_MAXUINT64, NULL, NULL);
  return n_numbered;
}

static Fit
measure_fit (const GArray *labels, GHashTable *branches, size_t n_numbered)
{
  size_t n_named = 0;

  for (size_t i = 0; i < labels->len; i++)
    n_named += g_hash_table_contains (branches, g_array_index (labels, PltVariable, i).name);
  return n_named < n_numbered ? FIT_NONE : n_named < labels->len ? FIT_COVERS : FIT_EXACT;
}

static bool
have_same_labels (const GArray *first, const GArray *second)
{
  bool are_same = first->len == second->len;

  for (size_t i = 0; are_same && i < first->len; i++)
    are_same = g_str_equal (g_array_index (first, PltVariable, i).label,
                            g_array_index (second, PltVariable, i).label);
  return are_same;
}

/* A wrong label is worse than none, so a tie gives none. */
static void
label_by_prefix (PltChainColumns *columns, const PltRootTree *tree, GHashTable *branches,
                 const GPtrArray *macros, const char *prefix)
{
  const size_t n_numbered = count_numbered (tree->columns, prefix);
  g_autofree char *own_name = g_strconcat ("Config_", prefix, NULL);
  BestModel best = { FIT_NONE, false, plt_variables_new () };

  for (size_t i = 0; n_numbered > 0 && i < MIN (macros->len, MAX_MACROS); i++)
    {
      g_autofree char *yaml = plt_root_file_read_macro (tree->file, macros->pdata[i]);
      g_autoptr (GArray) labels = number_parameters (yaml, prefix, branches);
      const Fit fit = labels->len > 0 && strstr (macros->pdata[i], own_name) != NULL
                          ? FIT_BY_NAME
                          : measure_fit (labels, branches, n_numbered);

      best.is_tied |= fit == best.fit && !have_same_labels (labels, best.labels);
      if (fit > best.fit)
        {
          g_array_unref (best.labels);
          best = (BestModel){ fit, false, g_steal_pointer (&labels) };
        }
    }
  if (!best.is_tied)
    plt_chain_columns_describe (columns, best.labels);
  g_array_unref (best.labels);
}

void
plt_mach3_label_parameters (PltChainColumns *columns, const PltRootTree *tree)
{
  g_autoptr (GPtrArray) macros = plt_root_file_list_macros (tree->file);
  g_autoptr (GHashTable) branches = g_hash_table_new (g_str_hash, g_str_equal);

  for (size_t i = 0; i < tree->columns->len; i++)
    g_hash_table_add (branches, tree->columns->pdata[i]);
  label_by_prefix (columns, tree, branches, macros, "xsec_");
  label_by_prefix (columns, tree, branches, macros, "param_");
}
