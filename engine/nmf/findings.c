#include "nmf/findings.h"

#include "io/bytes/csv-writer.h"
#include "nmf/anndata.h"
#include "nmf/groups.h"
#include "nmf/reference.h"
#include "nmf/results.h"
#include "nmf/top-features.h"

static bool
has_factors (const PltRun *run, double rank)
{
  return !isnan (rank) && plt_nmf_result (run, PLT_NMF_FACTOR_H, (size_t) rank) != NULL;
}

static bool
write_tables (const PltRun *run, size_t rank, const char *folder, const char *suffix,
              GError **error)
{
  return plt_nmf_write_top_features (run, rank, folder, suffix, error)
         && plt_nmf_write_matches (run, rank, folder, suffix, error)
         && plt_nmf_write_groups (run, rank, folder, suffix, error);
}

bool
plt_nmf_write_findings (const PltRun *run, const char *folder, GError **error)
{
  const PltNmfOptions options = plt_nmf_options (run->record->params);
  const double chosen = plt_record_metric (run->record, "rank");

  for (size_t rank = options.ranks.first;
       plt_nmf_is_survey (&options) && rank <= options.ranks.last; rank++)
    {
      g_autofree char *suffix = g_strdup_printf ("_rank%zu", rank);

      if (has_factors (run, (double) rank) && !write_tables (run, rank, folder, suffix, error))
        return false;
    }
  return !has_factors (run, chosen)
         || (write_tables (run, (size_t) chosen, folder, "", error)
             && plt_csv_write_result (plt_nmf_result (run, PLT_NMF_COSINES, (size_t) chosen),
                                      folder, "fit", error)
             && plt_nmf_write_anndata (run, (size_t) chosen, folder, error));
}
