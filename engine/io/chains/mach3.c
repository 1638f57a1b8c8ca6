/* A ROOT tree with an entry for each step, such as MaCh3's "posteriors". */
#include "io/chains/format.h"
#include "io/input.h"
#include "io/root/tree.h"

#include <glib/gi18n.h>

#define USUAL_TREE "posteriors"
#define MODEL_MACRO "CovarianceFolder/Config_xsec_cov"
#define FANCY_NAME "^[ -]*FancyName: *(?|\"(.*?)\"|'(.*?)'|(.*?) *(?: #.*)?$)"

/* The model's YAML lists the parameters in the order of their branches. */
static void
label_parameters (PltChainColumns *columns, const PltRootFile *root)
{
  g_autofree char *yaml = plt_root_file_read_macro (root, MODEL_MACRO);
  g_autoptr (GRegex) regex = g_regex_new (FANCY_NAME, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_regex_match (regex, yaml, 0, &match);
  for (size_t i = 0; g_match_info_matches (match); i++, g_match_info_next (match, NULL))
    {
      g_autofree char *label = g_match_info_fetch (match, 1);
      g_autofree char *old_name = g_strdup_printf ("xsec_%zu", i);
      g_autofree char *new_name = g_strdup_printf ("param_%zu", i);

      plt_chain_columns_label (columns, old_name, label);
      plt_chain_columns_label (columns, new_name, label);
    }
}

static void
note_losses (const PltChainFile *file, const PltRootTree *tree)
{
  g_autofree char *skipped = plt_list_names (tree->skipped);

  if (tree->file->is_recovered)
    plt_reading_notice (file->reading,
                        ngettext ("%s was never closed, or is cut short or damaged. %zu entry was "
                                  "recovered, and there may have been more.",
                                  "%s was never closed, or is cut short or damaged. %zu entries "
                                  "were recovered, and there may have been more.",
                                  tree->n_entries),
                        file->name, tree->n_entries);
  if (tree->skipped->len > 0)
    plt_reading_notice (file->reading, _ ("%s: left out what is not a plain number: %s."),
                        file->name, skipped);
}

static bool
read_columns (PltChainFile *file, const PltRootTree *tree, GError **error)
{
  const size_t n_columns = tree->columns->len, n_entries = tree->n_entries;
  double *values = plt_chains_take_columns (file->chains, n_columns, n_entries, error);

  if (values == NULL
      || !plt_root_tree_read (tree, values, plt_reading_threads (file->reading, tree->file->size),
                              file->reading->cancellable, error))
    return false;
  for (size_t i = 0; i < n_columns; i++)
    {
      const char *name = tree->columns->pdata[i];
      const size_t entry =
          plt_chain_columns_add (&file->columns, name, values + i * n_entries, n_entries);

      if (entry < n_entries)
        return plt_refuse_input (
            error,
            _ ("branch “%s”, entry %zu: a weight is a number of at least 0. If "
               "this branch is a variable, give it another name."),
            name, entry);
    }
  return true;
}

static PltRootTree *
open_tree (const PltRootFile *root, const PltParams *params, GError **error)
{
  const PltRootKey *key =
      plt_root_find_tree (root, plt_params_text (params, "tree"), USUAL_TREE, error);

  return key != NULL ? plt_root_tree_open (root, key, error) : NULL;
}

static bool
read_root (PltChainFile *file, GError **error)
{
  g_autoptr (PltRootFile) root = plt_root_file_open (file->path, file->reading->cancellable, error);
  g_autoptr (PltRootTree) tree =
      root != NULL ? open_tree (root, file->reading->params, error) : NULL;

  if (tree == NULL || !read_columns (file, tree, error))
    return plt_chain_file_blame (file, error);
  note_losses (file, tree);
  label_parameters (&file->columns, root);
  return plt_chain_file_add (file, file->name, NULL, 0, tree->n_entries, error);
}

const PltChainFormat plt_root_chain_format = {
  .name = N_ ("ROOT"),
  .usual_burn_in = 0.2,
  .magic = PLT_ROOT_MAGIC,
  .magic_bytes = sizeof PLT_ROOT_MAGIC - 1,
  .read = read_root,
};
