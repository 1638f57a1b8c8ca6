/* The logs of BEAST and MrBayes: their first column counts the generations. */
#include "io/bytes/text.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>

#define HEAD_BYTES 65536
#define DOUBLED_TAB_IN_HEADER "^(\\[ID:.*\\R)?Gen\\t[^ \\r\\n]*\\t\\t\\S"

/* For some models MrBayes doubles a tab in the header, and not in the rows. None of its names has a
 * space, so any run of blanks can part the cells. */
static void
allow_doubled_tab (const char *path, PltParams *params)
{
  g_autofree char *head =
      plt_read_head (path, PLT_OPTIONS (PltTextOptions, params).encoding, HEAD_BYTES);

  if (head != NULL && PLT_OPTIONS (PltTableOptions, params).delimiter == PLT_DELIMITER_AUTO
      && g_regex_match_simple (DOUBLED_TAB_IN_HEADER, head, G_REGEX_RAW, 0))
    plt_params_set (params, "delimiter", "space", NULL);
}

static bool
has_column (const PltTable *table, const char *name)
{
  return plt_table_find_column (table, name) >= 0;
}

/* Many a table has a column of samples. */
static bool
is_beast (const PltChainFile *file)
{
  const PltTable *table = file->table;

  return (has_column (table, "Sample") || has_column (table, "state"))
         && (has_column (table, "posterior") || has_column (table, "joint")
             || has_column (table, "likelihood")
             || (table->comments->len > 0 && strstr (table->comments->pdata[0], "BEAST") != NULL));
}

static bool
is_mrbayes (const PltChainFile *file)
{
  return has_column (file->table, "Gen")
         && (has_column (file->table, "LnL") || has_column (file->table, "lnLike"));
}

static bool
read_log (PltChainFile *file, GError **error)
{
  return plt_chain_file_read_table (file, NULL, NULL, error)
         && plt_chain_file_add_table (file, error);
}

const PltFormat plt_beast_format = {
  .name = N_ ("BEAST log"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.1,
  .matches_table = is_beast,
  .read_chains = read_log,
};

const PltFormat plt_mrbayes_format = {
  .name = N_ ("MrBayes"),
  .yields = PLT_YIELDS_CHAINS,
  .usual_burn_in = 0.25,
  .matches_table = is_mrbayes,
  .adjust_table_params = allow_doubled_tab,
  .read_chains = read_log,
};
