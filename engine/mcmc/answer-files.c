#include "mcmc/answer-files.h"

#include "base/contours.h"
#include "base/latex.h"
#include "io/bytes/csv-writer.h"
#include "io/bytes/save.h"
#include "mcmc/constraint.h"
#include "mcmc/posterior.h"
#include "mcmc/regions.h"
#include "mcmc/stored-run.h"
#include "mcmc/tex-labels.h"

/* Besides those of the corner plot. */
#define MAX_SMOOTHED_VARIABLES ((size_t) 100)
#define N_CONTOUR_BINS 160

#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  const PltRun *run;
  PltMasses masses;
  PltKeptDraws *draws;
  size_t n_variables;
  PltCurve **curves; /* For each variable; NULL for those that are not smoothed. */
  PltCsvWriter *csv;
} Answers;

static void
clear_answers (Answers *answers)
{
  for (size_t variable = 0; variable < answers->n_variables; variable++)
    g_clear_pointer (&answers->curves[variable], plt_curve_free);
  g_free (answers->curves);
  g_clear_pointer (&answers->draws, plt_kept_draws_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Answers, clear_answers)

static int
compare_concerns (const void *a, const void *b, void *run)
{
  const double first = plt_mcmc_finding (run, *(const size_t *) a, PLT_FINDING_CONCERN);
  const double second = plt_mcmc_finding (run, *(const size_t *) b, PLT_FINDING_CONCERN);

  return (floor (first) < floor (second)) - (floor (first) > floor (second));
}

typedef struct
{
  const Answers *answers;
  const GArray *chosen;
} CurveWork;

static void
smooth_variable (const void *data, size_t index)
{
  const CurveWork *work = data;
  const size_t variable = plt_index_at (work->chosen, index);

  work->answers->curves[variable] =
      plt_posterior_curve (work->answers->run, work->answers->draws, variable);
}

static void
smooth_variables (const Answers *answers)
{
  const PltRun *run = answers->run;
  const PltMatrix *corner = plt_run_matrix (run, PLT_MCMC_CORNER);
  g_autoptr (GArray) chosen = plt_indices_new ();

  for (size_t variable = 0; variable < answers->n_variables; variable++)
    if (plt_mcmc_summary (run, variable, PLT_SUMMARY_SD) > 0
        && plt_detail_find (corner, variable) < 0)
      g_array_append_val (chosen, variable);
  g_array_sort_with_data (chosen, compare_concerns, (void *) run);
  g_array_set_size (chosen, MIN (chosen->len, MAX_SMOOTHED_VARIABLES));
  for (size_t row = 0; corner != NULL && row < corner->n_rows; row++)
    g_array_append_vals (chosen, &(size_t){ plt_detail_variable (corner, row) }, 1);
  plt_mcmc_share_out (run, chosen->len, smooth_variable, &(CurveWork){ answers, chosen });
}

static void
write_name (const Answers *answers, size_t variable)
{
  plt_csv_writer_text (answers->csv, plt_mcmc_name (answers->run, variable));
}

static void
end_with_two (const Answers *answers, double first, double second)
{
  plt_csv_writer_number (answers->csv, first);
  plt_csv_writer_number (answers->csv, second);
  plt_csv_writer_end_row (answers->csv);
}

static void
write_intervals (const Answers *answers)
{
  for (size_t variable = 0; variable < answers->n_variables; variable++)
    for (size_t i = 0; i < answers->masses.n; i++)
      {
        const PltCredibleInterval interval = plt_mcmc_interval (answers->run, variable, i);

        write_name (answers, variable);
        plt_csv_writer_number (answers->csv, interval.mass);
        plt_csv_writer_text (answers->csv, plt_interval_kind_key (interval.kind));
        end_with_two (answers, interval.ends.low, interval.ends.high);
      }
}

static void
write_densities (const Answers *answers)
{
  for (size_t variable = 0; variable < answers->n_variables; variable++)
    {
      const PltCurve *curve = answers->curves[variable];

      for (size_t i = 0; curve != NULL && i < curve->n_points; i++)
        {
          write_name (answers, variable);
          end_with_two (answers, curve->x[i], curve->density[i]);
        }
    }
}

/* A variable that is not smoothed has the regions of its histogram. */
static void
write_regions (const Answers *answers)
{
  for (size_t variable = 0; variable < answers->n_variables; variable++)
    for (size_t i = 0; i < answers->masses.n; i++)
      {
        const PltCurve *curve = answers->curves[variable];
        g_autoptr (GArray) pieces =
            curve != NULL ? plt_curve_pieces (curve, i)
                          : plt_region_pieces (plt_mcmc_stored_marginal (answers->run, variable),
                                               answers->masses.values[i]);

        for (size_t j = 0; j < pieces->len; j++)
          {
            write_name (answers, variable);
            plt_csv_writer_number (answers->csv, answers->masses.values[i]);
            end_with_two (answers, g_array_index (pieces, PltInterval, j).low,
                          g_array_index (pieces, PltInterval, j).high);
          }
      }
}

/* A contour that passes beyond the outer bins' centres runs along the edge. */
static double
place_in (PltInterval box, double bin)
{
  if (bin < 0 || bin > N_CONTOUR_BINS - 1)
    return bin < 0 ? box.low : box.high;
  return box.low + (box.high - box.low) * ((bin + 0.5) / N_CONTOUR_BINS);
}

static void
write_pair (const Answers *answers, const PltDensity *density, size_t x, size_t y)
{
  const PltPatch *patches = (const void *) density->patches->data;
  g_autoptr (GPtrArray) grids = g_ptr_array_new_with_free_func (g_free);

  for (size_t i = 0; i < density->patches->len; i++)
    g_ptr_array_add (grids, plt_density_sample (density, patches[i].box, N_CONTOUR_BINS));
  for (size_t mass = 0; mass < answers->masses.n; mass++)
    for (size_t i = 0, piece = 1; i < grids->len; i++)
      {
        g_autoptr (GPtrArray) contours = plt_trace_contours (grids->pdata[i], N_CONTOUR_BINS,
                                                             N_CONTOUR_BINS, density->levels[mass]);

        for (size_t j = 0; j < contours->len; j++, piece++)
          {
            const GArray *points = contours->pdata[j];

            for (size_t k = 0; k <= points->len; k++)
              {
                const PltGridPoint point = g_array_index (points, PltGridPoint, k % points->len);

                write_name (answers, x);
                write_name (answers, y);
                plt_csv_writer_number (answers->csv, answers->masses.values[mass]);
                plt_csv_writer_number (answers->csv, (double) piece);
                end_with_two (answers, place_in (patches[i].box[0], point.column),
                              place_in (patches[i].box[1], point.row));
              }
          }
      }
}

static void
write_contours (const Answers *answers)
{
  size_t variables[PLT_MAX_CORNER_VARIABLES];
  const size_t n_variables = plt_mcmc_list_corner (answers->run, variables);
  g_autoptr (GPtrArray) pairs =
      plt_posterior_pairs (answers->run, answers->draws, variables, n_variables);

  for (size_t i = 0; i < pairs->len; i++)
    if (pairs->pdata[i] != NULL)
      write_pair (answers, pairs->pdata[i], variables[plt_nth_pair (i).x],
                  variables[plt_nth_pair (i).y]);
}

static void
append_table_row (GString *table, const Answers *answers, size_t variable)
{
  const char *tex = plt_mcmc_tex (answers->run, variable);
  const double median = plt_mcmc_summary (answers->run, variable, PLT_SUMMARY_MEDIAN);

  /* The braces keep a first [ or * from the \\ before it. */
  g_string_append_c (table, '{');
  if (tex == NULL || strchr (tex, '$') != NULL || !plt_latex_append_formula (table, tex))
    plt_latex_append_text (table, plt_mcmc_label (answers->run, variable));
  g_string_append_c (table, '}');
  for (size_t i = 0; i < answers->masses.n; i++)
    {
      g_autofree char *constraint =
          plt_constraint_to_tex (plt_mcmc_interval (answers->run, variable, i), median);

      g_string_append_printf (table, constraint != NULL ? " & $%s$" : " & %s", constraint ?: "---");
    }
  g_string_append (table, " \\\\[3pt]\n");
}

static bool
write_table (const Answers *answers, const char *folder, GError **error)
{
  const PltMcmcOptions options = PLT_OPTIONS (PltMcmcOptions, answers->run->record->params);
  g_autofree char *columns = g_strnfill (answers->masses.n, 'c');
  g_autofree char *path = g_build_filename (folder, "summary.tex", NULL);
  g_autoptr (GString) table = g_string_new (NULL);

  g_string_printf (table,
                   "%% Medians with %s intervals, or one-sided limits. A dash is no constraint.\n"
                   "\\begin{tabular}{l%s}\n\\hline\nVariable",
                   options.interval_kind == PLT_INTERVAL_HDI ? "highest-density" : "equal-tailed",
                   columns);
  for (size_t i = 0; i < answers->masses.n; i++)
    g_string_append_printf (table, " & %s\\,\\%%",
                            plt_format_brief (100 * answers->masses.values[i], 8).text);
  g_string_append (table, " \\\\\n\\hline\n\\noalign{\\smallskip}\n");
  for (size_t variable = 0; variable < answers->n_variables; variable++)
    append_table_row (table, answers, variable);
  g_string_append (table, "\\hline\n\\end{tabular}\n");
  return plt_save_file (path, table->str, table->len, error);
}

bool
plt_mcmc_write_answers (const PltRun *run, const char *folder, GError **error)
{
  const struct
  {
    const char *name, *const *headings;
    void (*write) (const Answers *answers);
  } files[] = {
    { "intervals.csv", TEXTS ("variable", "mass", "kind", "low", "high"), write_intervals },
    { "densities.csv", TEXTS ("variable", "x", "density"), write_densities },
    { "regions.csv", TEXTS ("variable", "mass", "low", "high"), write_regions },
    { "contours.csv", TEXTS ("x_variable", "y_variable", "mass", "piece", "x", "y"),
      write_contours },
  };

  if (plt_run_matrix (run, PLT_MCMC_INTERVALS) == NULL)
    return true;

  const size_t n_variables = plt_mcmc_n_variables (run);
  g_auto (Answers) answers = { run, plt_mcmc_masses (run), plt_kept_draws_new (run), n_variables,
                               .curves = g_new0 (PltCurve *, n_variables) };
  smooth_variables (&answers);
  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = g_build_filename (folder, files[i].name, NULL);
      g_autoptr (PltCsvWriter) csv = answers.csv = plt_csv_writer_new (path, error);

      if (csv == NULL)
        return false;
      for (const char *const *heading = files[i].headings; *heading != NULL; heading++)
        plt_csv_writer_text (csv, *heading);
      plt_csv_writer_end_row (csv);
      files[i].write (&answers);
      if (!plt_csv_writer_finish (csv, error))
        return false;
    }
  return write_table (&answers, folder, error);
}
