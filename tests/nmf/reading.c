/* How a file and the parameters become a matrix, or a refusal. */
#include "nmf/data.h"
#include "nmf/jobs.h"

#define MAX_SETTINGS 9

typedef struct
{
  const char *name, *contents;
  const char *settings[MAX_SETTINGS];
} Input;

static PltParams *
make_params (const char *const *settings)
{
  PltParams *params = plt_params_new (plt_kind_find ("nmf"));

  for (const char *const *pair = settings; *pair != NULL; pair += 2)
    ck_assert (plt_params_set (params, pair[0], pair[1], NULL));
  return params;
}

static PltNmfData *
load (const Input *input, GError **error)
{
  g_autoptr (PltParams) params = make_params (input->settings);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);

  return plt_kind_load (
      plt_params_kind (params),
      &(PltReading){ .paths = PLT_LIST (plt_test_write (input->name, input->contents)),
                     .params = params,
                     .notices = notices },
      error);
}

/* "heading|columns|row: values|..." */
static char *
spell_out (const PltNmfData *data)
{
  g_autofree char *columns = g_strjoinv (",", data->array->column_labels);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s|%s", data->array->row_heading, columns);
  for (size_t i = 0; i < data->x.n_rows; i++)
    {
      size_t cursor = plt_nmf_row_start (&data->x, i);

      g_string_append_printf (text, "|%s:", data->array->row_labels[i]);
      for (size_t j = 0; j < data->x.n_columns; j++)
        g_string_append_printf (text, " %g",
                                fabs (plt_nmf_entry_at (&data->x, i, j, &cursor)) / data->scale);
    }
  return g_string_free (text, false);
}

#define MARKET "%%MatrixMarket matrix coordinate integer general\n"

static const struct
{
  Input input;
  const char *matrix;
} layouts[] = {
  { { "x.csv", "gene,a,b\np,1,2\nq,3,4\n", { NULL } }, "gene|a,b|p: 1 2|q: 3 4" },
  { { "x.tsv", "a\tb\np\t1\t2\nq\t3\t4\n", { NULL } }, "row|a,b|p: 1 2|q: 3 4" },
  { { "x.csv", "5,2\n3,4\n", { NULL } }, "row|column 1,column 2|row 1: 5 2|row 2: 3 4" },
  { { "x.csv", "type,context,a\r\nC>A,ACA,1\r\nC>A,ACC,2\r\n", { NULL } },
    "type|a|C>A ACA: 1|C>A ACC: 2" },
  { { "x.gct", "#1.2\n2\t2\nName\tDescription\ta\tb\n7\tna\t1\t2\n9\tna\t3\t4\n", { NULL } },
    "Name|a,b|7: 1 2|9: 3 4" },
  { { "x.csv", "id,a,b\n70,1,2\n90,3,4\n", { "label-columns", "1" } }, "id|a,b|70: 1 2|90: 3 4" },
  { { "x.csv", "id,a,class,b\np,1,cat,2\nq,3,dog,4\n", { NULL } }, "id|a,b|p: 1 2|q: 3 4" },
  { { "x.csv", "id,a,b,c,d,e\np,-1,2,3,4,5\nq,6,7,8,9,0\n", { "leave-out", "a, 4:5" } },
    "id|b,e|p: 2 5|q: 7 0" },
  { { "x.csv", "id,a,b,c\np,1,2,3\nq,4,5,6\n", { "leave-out", "b", "transpose", "true" } },
    "row|p,q|a: 1 4|c: 3 6" },
  { { "x.csv", "id,a,b\np,,0\nq,3,NA\n", { NULL } }, "id|a,b|p: nan 0|q: 3 nan" },
  { { "x.csv", "id,a,b\np,,0\nq,3,NA\n", { "missing", "none" } }, "id|a,b|p: 0 0|q: 3 0" },
  { { "x.csv", "id,a,b\np,,0\nq,3,4\n", { "missing", "zero", "loss", "is" } },
    "id|a,b|p: nan nan|q: 3 4" },
  { { "x.csv", "id,a,b\np,-1,0\nq,3,-4\n", { "missing", "negative" } },
    "id|a,b|p: nan 0|q: 3 nan" },
  { { "x.csv", "id,a,b\np,-999,0\nq,3,4\n", { "missing", "-999" } }, "id|a,b|p: nan 0|q: 3 4" },
  { { "x.mtx",
      MARKET "2 3 4\n1 1 1\n1 2 -2\n2 2 5\n2 3 6\n",
      { "leave-out", "2", "transpose", "true" } },
    "row|column 1,column 2|row 1: 1 0|row 2: 0 6" },
  { { "x.mtx", MARKET "1 2 1\n1 2 7\n", { "missing", "zero" } },
    "row|column 1,column 2|row 1: nan 7" },
};

START_TEST (layouts_give_their_matrices)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltNmfData) data = load (&layouts[_i].input, &error);

  plt_assert_no_error (error);
  g_autofree char *matrix = spell_out (data);
  ck_assert_str_eq (matrix, layouts[_i].matrix);
}
END_TEST

#define SMALL "id,a,b\np,1,0\nq,3,4\n"

static const struct
{
  Input input;
  const char *place, *reason;
} refusals[] = {
  { { "x.csv", "id,a,b\np,1,2\nq,3,-4\nr,-5,6\n", { "transpose", "true" } },
    "x.csv: line 3, column 3 (b): row 2 (q) has -4",
    "negative entries, and the file has 2" },
  { { "x.mtx", MARKET "3 3 2\n3 1 1\n2 3 -1\n", { "leave-out", "2" } },
    "row 2 has -1 in column 3",
    "the file has 1" },
  { { "x.csv", "id,a,b\np,1,inf\nq,3,4\n", { NULL } }, "line 2, column 3", "infinite" },
  { { "x.csv", SMALL, { "loss", "is" } }, "line 2, column 3", "--missing zero" },
  { { "x.mtx", MARKET "2 2 1\n1 2 7\n", { "loss", "-1" } },
    "x.mtx",
    "no zeros, and the matrix has 3" },
  { { "x.csv", "id,a,b\np,1,\nq,3,4\n", { "solver", "vb" } },
    "line 2, column 3",
    "no missing entries" },
  { { "x.csv", "id,a,b\np,1,2\n", { "solver", "bld-mirror" } }, "x.csv", "two rows" },
  { { "x.csv", "id,a,b\np,0,0\nq,0,\n", { NULL } }, "x.csv", "nothing to factorise" },
  { { "x.csv", "id,a,b\np,1e308,1e308\nq,1,1\n", { NULL } }, "x.csv", "too large" },
  { { "x.csv", SMALL, { "init", "nndsvd", "rank", "3" } }, "2 × 2", "--init random" },
  { { "x.csv", SMALL, { "leave-out", "c" } }, "“c”", "from 1 to 3" },
  { { "x.csv", SMALL, { "leave-out", "2:3" } }, "x.csv", "no columns of numbers" },
  { { "x.csv", SMALL, { "image-width", "3" } }, "2 rows", "--transpose" },
};

START_TEST (refusals_name_the_place_and_the_remedy)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (load (&refusals[_i].input, &error));
  ck_assert_int_eq (error->code, PLT_ERROR_INPUT);
  plt_assert_contains (error->message, refusals[_i].place);
  plt_assert_contains (error->message, refusals[_i].reason);
}
END_TEST

static const struct
{
  const char *key, *contents, *rank, *reason;
} bad_factors[] = {
  { "init-w", "id,k\np,1\nq,2\nr,3\n", "1", "Only f.csv has “r”." },
  { "init-w", "1\n2\n7\n", "1", "has 3 rows, but the data has 2" },
  { "init-w", "id,k\nv,1\nw,2\nx,3\ny,4\n", "1",
    "has “p”, “q”. Only f.csv has “v”, “w”, “x” and 1 more." },
  { "init-w", "id,k\nq,1\np,2\nq,3\n", "1", "several are called “q”" },
  { "init-h", "id,c,d\nk,1,2\n", "1", "The columns of f.csv do not match" },
  { "init-h", "id,a\nk,1\n", "1", "Only the data has “b”." },
  { "init-w", "id,k\np,1\nq,2\n", "2", "but the rank is 2" },
  { "init-w", "id,k\np,1\nz,2\n", "1", "Only the data has “q”. Only f.csv has “z”." },
  { "init-w", "id,k,l\np,1,1\nq,-2,1\n", "2", "line 3, column 2" },
};

START_TEST (factors_that_do_not_fit_are_refused)
{
  g_autoptr (GError) error = NULL;
  const Input input = { "x.csv",
                        SMALL,
                        { bad_factors[_i].key, plt_test_write ("f.csv", bad_factors[_i].contents),
                          "rank", bad_factors[_i].rank } };

  ck_assert_ptr_null (load (&input, &error));
  plt_assert_contains (error->message, "f.csv");
  plt_assert_contains (error->message, bad_factors[_i].reason);
}
END_TEST

static const struct
{
  const char *settings[MAX_SETTINGS];
  const char *blamed; /* NULL if they are sound. */
} combinations[] = {
  { { "rank", "2:4", "rank-by", "consensus", "restarts", "1" }, "restarts" },
  { { "rank", "2:4", "restarts", "1" }, NULL },
  { { "rank", "2:4", "rank-by", "cross-validation", "solver", "vb" }, "rank-by" },
  { { "solver", "gibbs", "preset", "single-cell" }, "solver" },
  { { "image-width", "4", "min-count", "1" }, "image-width" },
  { { "rank", "2:4", "rank-by", "consensus", "init", "nndsvda" }, "init" },
  { { "rank", "2:4", "init-w", "w.csv" }, "rank" },
  { { "init-w", "w.csv", "select", "true" }, "select" },
  { { "init-w", "w.csv", "fix-w", "true", "select", "true", "loss", "frobenius" }, "loss" },
  { { "rank", "2:4", "rank-by", "elbo" }, "rank-by" },
  { { "rank", "2:4", "rank-by", "held-out", "solver", "vb" }, "rank-by" },
  { { "rank", "2:4", "rank-by", "held-out", "init", "nndsvda" }, NULL },
  { { "rank", "2:4", "solver", "vb", "restarts", "1" }, NULL },
  { { "restarts", "3", "init", "nndsvd" }, "restarts" },
  { { "solver", "hals", "loss", "kl" }, "solver" },
  { { "solver", "hals", "loss", "2" }, NULL },
  { { "loss", "kl", "init", "nndsvd" }, "init" },
  { { "solver", "bld-mult", "prior-beta", "0.05" }, "prior-beta" },
  { { "solver", "bld-mirror", "prior-beta", "0.05" }, NULL },
  { { "fix-w", "true" }, "fix-w" },
  { { "solver", "vb", "fix-w", "true" }, "fix-w" },
  { { "solver", "vb", "init-w", "w.csv" }, "init-w" },
  { { "solver", "gibbs", "init-w", "w.csv", "fix-w", "true" }, NULL },
  { { "solver", "bld-mult", "init-w", "w.csv", "fix-w", "true" }, "solver" },
  { { "solver", "vb", "init-h", "h.csv" }, "init-h" },
  { { "solver", "vb", "loss", "frobenius" }, "loss" },
  { { "solver", "vb", "loss", "kl", "l1-h", "0.0" }, NULL },
  { { "solver", "gibbs", "l1-h", "1" }, "l1-h" },
  { { "solver", "bld-mirror", "l2-w", "1" }, "l2-w" },
  { { "prior-alpha", "0.1" }, "prior-alpha" },
  { { "loss", "kl", "prior-beta-file", "b.csv" }, "prior-beta-file" },
  { { "init-w", "w.csv", "fix-w", "true", "l1-w", "1" }, "l1-w" },
  { { "solver", "vb", "init-w", "w.csv", "fix-w", "true", "prior-alpha", "2" }, "prior-alpha" },
  { { "solver", "vb", "prior-alpha-file", "a.csv", "prior-alpha", "2" }, "prior-alpha" },
  { { "solver", "vb", "prior-beta-file", "b.csv", "prior-beta", "2" }, "prior-beta" },
  { { "rank", "2:4", "masks", "3" }, "masks" },
};

START_TEST (parameters_are_checked_against_each_other)
{
  g_autoptr (PltParams) params = make_params (combinations[_i].settings);
  const char *blamed = NULL;

  ck_assert_int_eq (plt_params_check (params, &blamed, NULL), combinations[_i].blamed == NULL);
  ck_assert_pstr_eq (blamed, combinations[_i].blamed);
}
END_TEST

static const char *const bad_ranks[] = { "",   "0",  "-1",    "2.5", "5:2",
                                         "2:", ":4", "1:2:3", "513", "two" };

START_TEST (a_rank_is_a_number_or_a_range)
{
  g_autoptr (PltParams) params = make_params (PLT_LIST ("rank", " 2 : 512 "));

  ck_assert (!plt_params_set (params, "rank", bad_ranks[_i], NULL));
}
END_TEST

START_TEST (a_number_is_the_same_however_it_is_written)
{
  g_autoptr (PltParams) params = make_params (
      PLT_LIST ("restarts", "1.0", "loss", "1.0", "rank", "2:3", "rank-by", "consensus"));
  const PltNmfOptions options = plt_nmf_options (params);
  const char *blamed = NULL;

  ck_assert_int_eq (options.n_restarts, 1);
  ck_assert_double_eq (options.beta, 1);
  ck_assert_int_eq (options.solver, PLT_NMF_SOLVER_MU);
  ck_assert (!plt_params_check (params, &blamed, NULL));
  ck_assert_str_eq (blamed, "restarts");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_number_is_the_same_however_it_is_written, 1);
  plt_test_add (layouts_give_their_matrices, N_CASES (layouts));
  plt_test_add (refusals_name_the_place_and_the_remedy, N_CASES (refusals));
  plt_test_add (factors_that_do_not_fit_are_refused, N_CASES (bad_factors));
  plt_test_add (parameters_are_checked_against_each_other, N_CASES (combinations));
  plt_test_add (a_rank_is_a_number_or_a_range, N_CASES (bad_ranks));
}
