#include "nmf/text-tables.h"

#include "nmf/component-names.h"
#include "nmf/results.h"

PltCsvWriter *
plt_nmf_begin_table (const char *folder, const char *stem, const char *suffix, const char *headings,
                     GError **error)
{
  g_autofree char *name = g_strconcat (stem, suffix, ".csv", NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_auto (GStrv) names = g_strsplit (headings, ",", 0);
  PltCsvWriter *writer = plt_csv_writer_new (path, error);

  if (writer == NULL)
    return NULL;
  for (char **heading = names; *heading != NULL; heading++)
    plt_csv_writer_text (writer, *heading);
  plt_csv_writer_end_row (writer);
  return writer;
}

const char *
plt_nmf_shown_name (const PltRun *run, size_t rank, size_t k)
{
  return plt_nmf_name_component (run, rank, k,
                                 plt_nmf_result (run, PLT_NMF_FACTOR_W, rank)->column_names[k]);
}
