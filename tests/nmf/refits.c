/* A second file is paired with X by label, in any spelling of a mutation class, and never by
 * position. */
#include "nmf/jobs.h"
#include "nmf/labels.h"

static const char *const spellings[][2] = {
  { "A[C>T]G", "A[C>T]G" },
  { "a[c>t]g", "A[C>T]G" },
  { "C>T ACG", "A[C>T]G" },
  { "C>T_ACG", "A[C>T]G" },
  { "ACG C>T", "A[C>T]G" },
  { "ACG>ATG", "A[C>T]G" },
  { "CT A.G", "A[C>T]G" },
  { "C>T ACG A[C>T]G", "A[C>T]G" },
  { "AC>TG", "AC>TG" },
  { "AC TG", "AC>TG" },
  { "AC_TG", "AC>TG" },
  { "1:Del:C:0", "1:DEL:C:0" },
  { "DEL_C_1_0", "1:DEL:C:0" },
  { "INS T 1 5+", "1:INS:T:5" },
  { "DEL:repeats:5+:2", "5:DEL:R:2" },
  { "DEL_MH_3_1", "3:DEL:M:1" },

  /* These are other things, or contradict themselves. */
  { "T:A[C>T]G", "T:A[C>T]G" },
  { "C>T ATG", "C>T ATG" },
  { "ACG>TTG", "ACG>TTG" },
  { "Tp53", "Tp53" },
};

START_TEST (a_class_has_one_standard_spelling)
{
  g_autofree char *standard = plt_nmf_standard_label (spellings[_i][0]);

  ck_assert_str_eq (standard, spellings[_i][1]);
}
END_TEST

/* X has three rows, and W has them in another order. A comma divides label columns. */
static const struct
{
  const char *x_heading, *x[3], *w_heading, *w[3];
} pairs[] = {
  { "type",
    { "A[C>A]A", "A[C>G]T", "T[T>G]C" },
    "type,context",
    { "C>A,ACA", "C>G,ACT", "T>G,TTC" } },
  { "type,context", { "C>A,ACA", "C>G,ACT", "T>G,TTC" }, "", { "ACA>AAA", "ACT>AGT", "TTC>TGC" } },
  { "type", { "AC>CA", "CC>TT", "TT>GG" }, "ref,var", { "AC,CA", "CC,TT", "TT,GG" } },
  { "type",
    { "1:Del:C:0", "2:Ins:R:5", "5:Del:M:1" },
    "type,subtype,size,repeats",
    { "DEL,C,1,0", "INS,repeats,2,5+", "DEL,MH,5+,1" } },
  { "", { "4970", "1005", "3876" }, "gene_id", { "4970", "1005", "3876" } },
  { "group", { "-OH", "=O", "@" }, "group", { "'-OH", "'=O", "'@" } },
};

START_TEST (rows_are_paired_by_what_their_labels_mean)
{
  const char *const *x = pairs[_i].x, *const *w = pairs[_i].w;
  g_autofree char *counts = g_strdup_printf ("%s,a,b\n%s,10,1\n%s,30,3\n%s,7,50\n",
                                             pairs[_i].x_heading, x[0], x[1], x[2]);
  g_autofree char *known = g_strdup_printf ("%s,first,second\n%s,0,1\n%s,0.25,0\n%s,0.75,0\n",
                                            pairs[_i].w_heading, w[2], w[0], w[1]);
  g_autoptr (PltRun) run =
      finish_nmf (plt_test_write ("x.csv", counts),
                  PLT_LIST ("init-w", plt_test_write ("w.csv", known), "fix-w", "true"));

  plt_assert_close ("H", chosen (run, PLT_NMF_FACTOR_H)->values, (double[]){ 40, 4, 7, 50 }, 4,
                    1e-6);
  ck_assert_uint_eq (run->record->notices->len, 0);
}
END_TEST

static const char *const late_labels[][2] = {
  { "id,a,b\np,10,5\nq,30,15\n", "u,id\n3,q\n1,p\n" },
  { "a,id,b\n10,p,5\n30,q,15\n", "id,u\nq,3\np,1\n" },
  { ",a,b,id\n0,10,5,p\n1,30,15,q\n", ",u,id\n0,3,q\n1,1,p\n" },
};

START_TEST (labels_after_the_numbers_pair_the_rows)
{
  g_autoptr (PltRun) run = finish_nmf (
      plt_test_write ("x.csv", late_labels[_i][0]),
      PLT_LIST ("init-w", plt_test_write ("w.csv", late_labels[_i][1]), "fix-w", "true"));

  plt_assert_close ("W", chosen (run, PLT_NMF_FACTOR_W)->values, (double[]){ 0.25, 0.75 }, 2, 1e-7);
}
END_TEST

START_TEST (ids_read_as_data_are_not_paired_by_position)
{
  const char *x = plt_test_write ("x.csv", "og,a,b\n71,1,2\n15,2,4\n38,3,6\n94,4,8\n20,0,0\n");
  const char *w = plt_test_write ("w.csv", _i ? "og,u\n94,4\n71,1\n20,0\n15,2\n38,3\n"
                                              : ",u\n94,4\n71,1\n20,0\n15,2\n38,3\n");
  g_autoptr (PltRun) refused = run_nmf (x, PLT_LIST ("init-w", w, "fix-w", "true"));
  g_autoptr (PltRun) run =
      finish_nmf (x, PLT_LIST ("init-w", w, "fix-w", "true", "label-columns", "1"));

  ck_assert_int_eq (refused->record->status, PLT_STATUS_FAILED);
  plt_assert_close ("H", chosen (run, PLT_NMF_FACTOR_H)->values, (double[]){ 10, 20 }, 2, 1e-6);
}
END_TEST

START_TEST (made_up_labels_put_sorted_rows_back)
{
  const char *w = plt_test_write ("w.csv", "row,C1\nrow 2,3\nrow 1,1\n");
  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", "10,5\n30,15\n"),
                                       PLT_LIST ("init-w", w, "fix-w", "true"));

  plt_assert_close ("W", chosen (run, PLT_NMF_FACTOR_W)->values, (double[]){ 0.25, 0.75 }, 2, 1e-7);
}
END_TEST

/* X is exactly W H, so the start is perfect only if H's rows and columns are both put in order. */
START_TEST (a_given_h_is_paired_with_the_samples_and_with_w)
{
  const char *w = plt_test_write ("w.csv", "id,u,v\np,1,0\nq,2,1\n");
  const char *h = plt_test_write ("h.csv", "component,b,a\nv,4,3\nu,2,1\n");
  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", "id,a,b\np,1,2\nq,5,8\n"),
                                       PLT_LIST ("init-w", w, "init-h", h));

  ck_assert_double_eq (chosen (run, PLT_NMF_CURVES)->values[PLT_NMF_CURVE_OBJECTIVE], 0);
}
END_TEST

static const char *const awkward_tables[] = {
  "group,+a,=b,c\n-OH,1,2,3\n=O,4,1,6\n@x,2,8,1\n''-NH,3,3,9\n'tis,5,1,1\n",
  ",2019,2020,2021\n4970,1,2,3\n1005,4,1,6\n3876,2,8,1\n",
  "gene,a,b,c\nx,1,2,3\ny,4,1,6\nx,2,8,1\n",
};

START_TEST (written_factors_read_back_whatever_the_labels)
{
  g_autoptr (GError) error = NULL;
  const char *x = plt_test_write ("x.csv", awkward_tables[_i / 2]),
             *transposes = _i % 2 ? "true" : "false";
  g_autoptr (PltRun) first =
      finish_nmf (x, PLT_LIST ("rank", "2", "header", "yes", "transpose", transposes));

  plt_run_write_results (first, plt_test_scratch_path ("out"), &error);
  plt_assert_no_error (error);

  g_autoptr (PltRun) second =
      finish_nmf (x, PLT_LIST ("header", "yes", "transpose", transposes, "init-w",
                               plt_test_scratch_path ("out/W.csv"), "init-h",
                               plt_test_scratch_path ("out/H.csv")));
  ck_assert_double_eq_tol (chosen (second, PLT_NMF_CURVES)->values[PLT_NMF_CURVE_OBJECTIVE]
                               / metric (first, "objective"),
                           1, 1e-4);
  ck_assert_uint_eq (second->record->notices->len, 0);
}
END_TEST

/* A start with zeros where the fit needs none. */
START_TEST (multiplicative_updates_move_the_zeros_of_a_given_start)
{
  const char *w = plt_test_write ("w.csv", "id,u\np,1\nq,0\n");
  g_autoptr (PltRun) run = finish_nmf (plt_test_write ("x.csv", "id,a,b\np,1,2\nq,3,6\n"),
                                       PLT_LIST ("init-w", w, "loss", "kl"));

  plt_assert_close ("W", chosen (run, PLT_NMF_FACTOR_W)->values, (double[]){ 0.25, 0.75 }, 2, 1e-5);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_class_has_one_standard_spelling, N_CASES (spellings));
  plt_test_add (rows_are_paired_by_what_their_labels_mean, N_CASES (pairs));
  plt_test_add (labels_after_the_numbers_pair_the_rows, N_CASES (late_labels));
  plt_test_add (ids_read_as_data_are_not_paired_by_position, 2);
  plt_test_add (made_up_labels_put_sorted_rows_back, 1);
  plt_test_add (a_given_h_is_paired_with_the_samples_and_with_w, 1);
  plt_test_add (written_factors_read_back_whatever_the_labels, 2 * N_CASES (awkward_tables));
  plt_test_add (multiplicative_updates_move_the_zeros_of_a_given_start, 1);
}
