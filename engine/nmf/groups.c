#include "nmf/groups.h"

#include "nmf/annotations.h"
#include "nmf/results.h"
#include "nmf/text-tables.h"

size_t
plt_nmf_count_groupings (const PltRun *run)
{
  const PltMatrix *all = plt_run_matrix (run, PLT_NMF_ANNOTATIONS);
  size_t n = 0;

  for (size_t i = 0; all != NULL && i < all->n_rows; i++)
    n += plt_matrix_row (all, i)[PLT_NMF_N_GROUPS] > 0;
  return n;
}

typedef struct
{
  const char *name;
  size_t n_groups;
  const PltMatrix *levels;
  size_t first_level, n_levels;
  const double *values;
  size_t n_samples;
} Annotation;

static Annotation
find_annotation (const PltRun *run, size_t grouping)
{
  const PltMatrix *all = plt_run_matrix (run, PLT_NMF_ANNOTATIONS);
  const PltMatrix *values = plt_run_matrix (run, PLT_NMF_ANNOTATION_VALUES);
  size_t i = 0;

  while (plt_matrix_row (all, i)[PLT_NMF_N_GROUPS] == 0 || grouping-- > 0)
    i++;

  const double *row = plt_matrix_row (all, i);
  return (Annotation){ .name = plt_matrix_label (all, i),
                       .n_groups = (size_t) row[PLT_NMF_N_GROUPS],
                       .levels = plt_run_matrix (run, PLT_NMF_LEVELS),
                       .first_level = (size_t) row[PLT_NMF_FIRST_LEVEL],
                       .n_levels = (size_t) row[PLT_NMF_N_LEVELS],
                       .values = plt_matrix_row (values, i),
                       .n_samples = values->n_columns };
}

const char *
plt_nmf_grouping_name (const PltRun *run, size_t grouping)
{
  return find_annotation (run, grouping).name;
}

size_t
plt_nmf_count_groups (const PltRun *run, size_t grouping)
{
  return find_annotation (run, grouping).n_groups;
}

/* Returns: n_levels if the sample has none. */
static size_t
find_level (const Annotation *annotation, size_t sample)
{
  const double *levels = annotation->levels->values + annotation->first_level;
  size_t level = 0;

  while (level < annotation->n_levels && levels[level] != annotation->values[sample])
    level++;
  return level;
}

const char *
plt_nmf_name_group_of (const PltRun *run, size_t grouping, size_t sample)
{
  const Annotation annotation = find_annotation (run, grouping);
  const size_t level = find_level (&annotation, sample);

  return level < annotation.n_levels
             ? plt_matrix_label (annotation.levels, annotation.first_level + level)
             : NULL;
}

PltNmfGroups
plt_nmf_groups (const PltRun *run, size_t grouping)
{
  const Annotation annotation = find_annotation (run, grouping);
  g_autofree size_t *sizes = g_new0 (size_t, annotation.n_levels + 1);
  g_autofree size_t *group_of_level = g_new0 (size_t, annotation.n_levels + 1);
  PltNmfGroups groups = { .name = annotation.name,
                          .names = g_new0 (const char *, annotation.n_levels + 1),
                          .group_of = g_new0 (size_t, annotation.n_samples) };

  for (size_t j = 0; j < annotation.n_samples; j++)
    {
      groups.group_of[j] = find_level (&annotation, j);
      sizes[groups.group_of[j]]++;
    }
  for (size_t level = 0; level <= annotation.n_levels; level++)
    {
      group_of_level[level] = groups.n_groups;
      if (level < annotation.n_levels && sizes[level] > 0)
        groups.names[groups.n_groups++] =
            plt_matrix_label (annotation.levels, annotation.first_level + level);
    }
  for (size_t j = 0; j < annotation.n_samples; j++)
    groups.group_of[j] = group_of_level[groups.group_of[j]];
  return groups;
}

void
plt_nmf_groups_clear (PltNmfGroups *groups)
{
  g_free (groups->names);
  g_free (groups->group_of);
}

double *
plt_nmf_share_by_group (const PltNmfGroups *groups, const PltMatrix *h)
{
  const size_t n_groups = groups->n_groups;
  g_autofree double *sizes = g_new0 (double, n_groups);
  double *shares = g_new0 (double, h->n_rows *n_groups);

  for (size_t j = 0; j < h->n_columns; j++)
    {
      const size_t group = groups->group_of[j];
      double total = 0;

      for (size_t k = 0; k < h->n_rows; k++)
        total += plt_matrix_row (h, k)[j];
      if (group == n_groups || !(total > 0))
        continue;
      sizes[group]++;
      for (size_t k = 0; k < h->n_rows; k++)
        shares[k * n_groups + group] += plt_matrix_row (h, k)[j] / total;
    }
  for (size_t k = 0; k < h->n_rows; k++)
    for (size_t group = 0; group < n_groups; group++)
      shares[k * n_groups + group] /= sizes[group] > 0 ? sizes[group] : NAN;
  return shares;
}

bool
plt_nmf_write_groups (const PltRun *run, size_t rank, const char *folder, const char *suffix,
                      GError **error)
{
  if (plt_nmf_count_groupings (run) == 0)
    return true;

  g_autoptr (PltCsvWriter) writer =
      plt_nmf_begin_table (folder, "groups", suffix, "annotation,group,component,share", error);
  if (writer == NULL)
    return false;
  for (size_t grouping = 0; grouping < plt_nmf_count_groupings (run); grouping++)
    {
      g_auto (PltNmfGroups) groups = plt_nmf_groups (run, grouping);
      g_autofree double *shares =
          plt_nmf_share_by_group (&groups, plt_nmf_result (run, PLT_NMF_FACTOR_H, rank));

      for (size_t group = 0; group < groups.n_groups; group++)
        for (size_t k = 0; k < rank; k++)
          {
            plt_csv_writer_text (writer, groups.name);
            plt_csv_writer_text (writer, groups.names[group]);
            plt_csv_writer_text (writer, plt_nmf_shown_name (run, rank, k));
            plt_csv_writer_number (writer, shares[k * groups.n_groups + group]);
            plt_csv_writer_end_row (writer);
          }
    }
  return plt_csv_writer_finish (writer, error);
}
