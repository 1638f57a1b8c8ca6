/* What a run says of its components: their top features, their groups of samples, and the charts of
 * their kind of data. */
#include "figures/nmf/chart.h"
#include "figures/nmf/items.h"
#include "io/matrix/frame.h"
#include "nmf/groups.h"
#include "nmf/jobs.h"
#include "plot/figure-private.h"

/* W is held at the shares 5:4:1:0 and 5:0:1:4. The samples are 100 + 0, 0 + 40, 20 + 60 and 10
 * + 10.
 */
static PltRun *
run_known (const char *sheet)
{
  return run_nmf (
      plt_test_write ("x.csv",
                      "gene,s,t,u,v\na,50,20,40,10\nb,40,0,8,4\nc,10,4,8,2\nd,0,16,24,4\n"),
      PLT_LIST ("fix-w", "true", "precision", "float64", "loss", "frobenius", "init-w",
                plt_test_write ("w.csv", "gene,P,Q\na,5,5\nb,4,0\nc,1,1\nd,0,4\n"), "samples",
                plt_test_write ("sheet.csv", sheet)));
}

#define SHEET "id,kind\ns,=A\nt,B\nu,=A\nv,B\n"

static PltFigure *
draw (const PltSelection *selection, const char *key)
{
  return plt_presenter_build_picked (plt_presenter_find_figure (selection->run->record->kind, key),
                                     selection);
}

START_TEST (a_specific_feature_comes_before_a_heavier_one)
{
  g_autoptr (PltRun) run = run_known (SHEET);
  g_autofree char *text = read_result (run, "top_features.csv");

  ck_assert_str_eq (text,
                    "component,feature,weight,specificity\nP,b,0.4,1\nP,a,0.5,0.5\nP,c,0.1,0.5\n"
                    "Q,d,0.4,1\nQ,a,0.5,0.5\nQ,c,0.1,0.5\n");
}
END_TEST

static const char *const sheets[] = {
  SHEET,
  "s,=A\nt,B\nu,=A\nv,B\n",
  "age;kind;sample\n51,5;B;v\n33;C;other\n60;=A;u\n47;B;t\n72;=A;s\n",
};

START_TEST (groups_get_their_samples_mean_shares)
{
  g_autoptr (PltRun) run = run_known (sheets[_i]);
  g_auto (PltNmfGroups) groups = plt_nmf_groups (run, 0);
  g_autofree double *shares = plt_nmf_share_by_group (&groups, chosen (run, PLT_NMF_FACTOR_H));
  g_autofree char *text = read_result (run, "groups.csv");

  ck_assert_uint_eq (plt_nmf_count_groupings (run), 1);
  plt_assert_close ("shares", shares, (double[]){ 0.625, 0.25, 0.375, 0.75 }, 4, 1e-4);
  ck_assert (g_str_has_prefix (text, "annotation,group,component,share\n"));
  plt_assert_contains (text, ",'=A,Q,0.37");
}
END_TEST

START_TEST (the_picked_annotation_orders_the_samples)
{
  g_autoptr (PltRun) run = run_known ("id,kind,batch\ns,A,2\nt,B,NA\nu,A,1\nv,B,2\n");
  PltSelection selection = plt_presenter_select (run);

  ck_assert (plt_nmf_go_to (&selection, PLT_NMF_LIST_GROUPINGS, 1));

  g_autoptr (PltFigure) figure = draw (&selection, "shares");
  const PltPanel *panel = plt_figure_panel (figure, 0);
  ck_assert_uint_eq (panel->marks->len, 2);
  ck_assert_str_eq (plt_panel_mark (panel, 1)->name, "2");
  ck_assert (plt_presenter_find_figure (run->record->kind, "shares")
                 ->follow (&selection, &(PltHit){ .x = 0 }));
  ck_assert_uint_eq (plt_selection_first (&selection, PLT_NMF_LIST_SAMPLES), 2);
}
END_TEST

static const char *const bad_sheets[][2] = {
  { "id,kind\ns,A\nt,B\nu,A\nV,B\n", "Only the data has “v”. Only sheet.csv has “V”." },
  { "id,kind\ns,A\nt,B\nu,A\nv,B\ns,B\n", "several are called “s”" },
  { "id,age\ns,1.5\nt,2\nu,3\nv,4\n", "No column of sheet.csv divides" },
};

START_TEST (a_sheet_that_does_not_fit_is_refused)
{
  g_autoptr (PltRun) run = run_known (bad_sheets[_i][0]);

  ck_assert_int_eq (run->record->status, PLT_STATUS_FAILED);
  plt_assert_contains (run->record->verdict, bad_sheets[_i][1]);
}
END_TEST

static void
assert_stored (PltHdf5 *file, const char *name, const PltMatrix *want, bool is_transposed)
{
  g_autofree double *got = plt_hdf5_read_numbers (file, name, NULL, NULL, NULL);
  const size_t m = want->n_rows, n = want->n_columns;

  ck_assert_uint_eq (plt_hdf5_inspect (file, name, NULL).shape[0], is_transposed ? n : m);
  for (size_t i = 0; i < m * n; i++)
    ck_assert_double_eq (got[is_transposed ? i % n * m + i / n : i], want->values[i]);
}

/* tests/oracles/array_files.py made the file. The components are T, B and NK, by falling size. */
START_TEST (anndata_gives_groups_and_gets_the_factors_back)
{
  g_autoptr (PltRun) run = finish_nmf (plt_test_path ("reference/array-files/annotated.h5ad.gz"),
                                       PLT_LIST ("rank", "3"));
  g_auto (PltNmfGroups) types = plt_nmf_groups (run, 0);
  g_autofree double *shares = plt_nmf_share_by_group (&types, chosen (run, PLT_NMF_FACTOR_H));

  ck_assert_uint_eq (plt_nmf_count_groupings (run), 2);
  ck_assert (g_strv_equal (types.names, PLT_LIST ("B", "NK", "T")));
  plt_assert_close_above ("shares", shares, (double[]){ 0, 0, 1, 1, 0, 0, 0, 1, 0 }, 9, 1e-4, 1e-4);
  ck_assert_ptr_null (plt_nmf_name_group_of (run, 1, 0));
  ck_assert_str_eq (plt_nmf_name_group_of (run, 1, 29), "1");

  plt_test_export (run, "out");

  g_autoptr (PltHdf5) file = plt_hdf5_open (plt_test_scratch_path ("out/result.h5ad"), NULL, NULL);
  g_autoptr (GArray) obs = plt_frame_new ();
  assert_stored (file, "obsm/X_nmf", chosen (run, PLT_NMF_FACTOR_H), true);
  assert_stored (file, "varm/nmf", chosen (run, PLT_NMF_FACTOR_W), false);
  plt_frame_read_obs (obs, file, 30);
  ck_assert_uint_eq (obs->len, 4);

  const PltFrameColumn *columns = (const PltFrameColumn *) obs->data;
  ck_assert_str_eq (columns[0].categories[(size_t) columns[0].values[2]], "NK");
  ck_assert_double_nan (columns[0].values[29]);
  ck_assert_double_eq (columns[1].values[0], 90.0 / 7);
}
END_TEST

static const struct
{
  const char *file;
  size_t n_blocks;
} real_classes[] = { { "id83_counts.tsv", 16 }, { "dbs78_counts.tsv", 10 } };

/* SigProfiler's files list the classes in the customary order. */
START_TEST (indels_and_doublets_have_their_charts)
{
  g_autoptr (PltRun) run = finish_nmf (plt_test_shared_path ("data/nmf/%s", real_classes[_i].file),
                                       PLT_LIST ("rank", "2"));
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, 0);
  const PltSelection selection = plt_presenter_select (run);
  g_autoptr (PltFigure) figure = draw (&selection, "signatures");

  ck_assert_uint_eq (plt_figure_panel (figure, 0)->marks->len, real_classes[_i].n_blocks);
  for (size_t i = 0; i < chart.w->n_rows; i++)
    ck_assert_double_eq (chart.places[i], (double) i);
}
END_TEST

static const struct
{
  const char *before, *after;
  bool is_spectrum;
} band_labels[] = {
  { "", " nm", true }, { "X", "", true }, { "Band_", "", true }, { "gene", "", false }
};

START_TEST (bands_are_drawn_as_lines)
{
  g_autoptr (GString) text = g_string_new ("id,a,b\n");

  for (int32_t i = 0; i < 30; i++)
    g_string_append_printf (text, "%s%d%s,%d,%d\n", band_labels[_i].before, 400 + 5 * i,
                            band_labels[_i].after, 1 + i, 40 - i);

  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", text->str), PLT_LIST ("rank", "2"));
  g_auto (PltNmfChart) chart = plt_nmf_chart (run, 0);
  const PltSelection selection = plt_presenter_select (run);
  g_autoptr (PltFigure) figure = draw (&selection, "spectra");

  ck_assert_int_eq (figure != NULL, band_labels[_i].is_spectrum);
  ck_assert_double_eq (chart.places[2], band_labels[_i].is_spectrum ? 410 : 2);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_specific_feature_comes_before_a_heavier_one, 1);
  plt_test_add (groups_get_their_samples_mean_shares, N_CASES (sheets));
  plt_test_add (the_picked_annotation_orders_the_samples, 1);
  plt_test_add (a_sheet_that_does_not_fit_is_refused, N_CASES (bad_sheets));
  plt_test_add (anndata_gives_groups_and_gets_the_factors_back, 1);
  plt_test_add_with_real_data (indels_and_doublets_have_their_charts, N_CASES (real_classes));
  plt_test_add (bands_are_drawn_as_lines, N_CASES (band_labels));
}
