#include "targets.h"

#include "base/tex.h"
#include "io/containers/hdf5.h"
#include "io/workbook/writer.h"
#include "plot/canvas.h"
#include "plot/math-text.h"
#include "prepare/row-rules.h"
#include "recipe/proof.h"
#include "recipe/sample-runs.h"
#include "run/kind.h"

#include <glib/gstdio.h>

typedef struct
{
  const char *target, *kind;
  const char *file; /* What the bytes are saved as. */

  /* If they only describe a file: its name and its text. */
  const char *described_file, *described_text;
} Way;

#define SAMPLE_RUN_LENGTH 50
#define COBAYA_CHAIN "# weight minuslogpost x y\n1 9.5 0.5 7\n2 8.5 1.5 6\n"

static const Way ways[] = {
  { "chains", "mcmc", "a.csv", NULL, NULL },
  { "companions", "mcmc", "a.ranges", "a.1.txt", COBAYA_CHAIN },
  { "companions", "mcmc", "a.updated.yaml", "a.1.txt", COBAYA_CHAIN },
  { "companions", "mcmc", "a.properties.ini", "a.1.txt", COBAYA_CHAIN },
  { "dead-birth", "mcmc", "a_dead-birth.txt", NULL, NULL },
  { "mat", "mcmc", "a.mat", NULL, NULL },
  { "mat", "mtrnn", "a.mat", NULL, NULL },
  { "mat", "nmf", "a.mat", NULL, NULL },
  { "matrix", "nmf", "a.csv", NULL, NULL },
  { "names", "mcmc", "a.ind", "a.out", "1 0.5\n2 1.5\n3 2.5\n1 7\n2 6\n3 8\n" },
  { "names", "mcmc", "a.paramnames", "a.txt", "1 9.5 0.5 7\n2 8.5 1.5 6\n" },
  { "names", "nmf", "features.tsv", "matrix.mtx",
    "%%MatrixMarket matrix array real general\n3 2\n1\n2\n3\n4\n5\n6\n" },
  { "network", "generate", "a.safetensors", NULL, NULL },
  { "root", "mcmc", "a.root", NULL, NULL },
  { "sequences", "mtrnn", "a.csv", NULL, NULL },
  { "sequences", "mtrnn", "a.npy", NULL, NULL },
  { "workbook", "mcmc", "a.xlsx", NULL, NULL },
  { "workbook", "nmf", "a.xlsx", NULL, NULL },
};

bool
plt_fuzz_has_target (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (ways); i++)
    if (g_strcmp0 (ways[i].target, name) == 0)
      return true;
  return g_strcmp0 (name, "expression") == 0 || g_strcmp0 (name, "mathematics") == 0
         || g_strcmp0 (name, "recipe") == 0;
}

static char *
save (const char *folder, const char *name, const void *bytes, size_t n_bytes)
{
  char *path = g_build_filename (folder, name, NULL);

  if (!g_file_set_contents_full (path, n_bytes > 0 ? bytes : "", n_bytes, G_FILE_SET_CONTENTS_NONE,
                                 0600, NULL))
    g_error ("Cannot write %s", path);
  return path;
}

static bool
load (const PltKind *kind, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltParams) params = plt_params_new (kind);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  const char *const paths[] = { path, NULL };

  plt_params_set (params, "threads", "1", NULL);

  void *data = plt_kind_load (kind, &(PltReading){ paths, params, .notices = notices }, &error);
  g_assert_true ((data == NULL) == (error != NULL));
  g_assert_true (data != NULL || g_utf8_validate (error->message, -1, NULL));
  for (size_t i = 0; i < notices->len; i++)
    g_assert_true (g_utf8_validate (notices->pdata[i], -1, NULL));
  if (data == NULL)
    return false;

  g_free (kind->describe (data));
  if (kind->preview != NULL)
    plt_matrix_free (kind->preview (data));
  kind->free_data (data);
  return true;
}

static bool
try_way (const Way *way, const char *folder, const void *bytes, size_t n_bytes)
{
  g_autofree char *path = save (folder, way->file, bytes, n_bytes);
  g_autofree char *described =
      way->described_file != NULL
          ? save (folder, way->described_file, way->described_text, strlen (way->described_text))
          : NULL;
  const bool is_read = load (plt_kind_find (way->kind), described ?: path);

  g_remove (path);
  g_remove (described ?: path);
  return is_read;
}

/* No mutation could keep a ZIP archive's checksums right. So bytes that are no archive are taken
 * for the XML of a workbook's parts, with form feeds between. */
static GByteArray *
pack_workbook (const void *bytes, size_t n_bytes)
{
  g_autofree char *text = g_strndup (n_bytes > 0 ? bytes : "", n_bytes);
  g_auto (GStrv) given = g_strsplit (text, "\f", PLT_TEST_N_PARTS);
  const char *parts[PLT_TEST_N_PARTS] = { NULL };

  if (g_str_has_prefix (text, "PK") || g_str_has_prefix (text, "\xd0"))
    return NULL;
  for (size_t i = 0; given[i] != NULL; i++)
    parts[i] = given[i][0] != '\0' ? given[i] : NULL;
  return plt_test_make_workbook (parts, false);
}

/* As --derive and as --where, on a row of a few columns. */
static bool
try_expression (const void *bytes, size_t n_bytes)
{
  const PltRowColumns columns = { .names =
                                      (const char *const[]){ "a", "b", "t[1,2]", "x y", NULL } };
  g_autofree char *text = g_utf8_make_valid (n_bytes > 0 ? bytes : "", (gssize) n_bytes);
  const PltRowRuleOptions uses[] = { { .derivations = text }, { .conditions = text } };
  bool is_read = false;

  for (size_t i = 0; i < G_N_ELEMENTS (uses); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PltRowRules) rules = plt_row_rules_new (uses[i], columns, &error);

      g_assert_true (rules != NULL ? error == NULL : g_utf8_validate (error->message, -1, NULL));
      if (rules == NULL)
        continue;

      g_autofree double *row = g_new0 (double, plt_row_rules_width (rules) + 1);
      plt_row_rules_apply (rules, row);
      is_read = true;
    }
  return is_read;
}

/* As a title that a user typed and as a sampler's label: set, and read back as plain text. */
static bool
try_mathematics (const void *bytes, size_t n_bytes)
{
  g_autofree char *typed = g_strndup (n_bytes > 0 ? bytes : "", n_bytes);
  g_autofree char *valid = g_utf8_make_valid (typed, -1);
  g_autofree char *from_root = plt_tex_from_root (valid);
  g_auto (GStrv) texts = g_new0 (char *, 4);
  g_autoptr (PltCanvas) canvas = plt_canvas_new_for_paper ();
  g_autoptr (GError) error = NULL;

  /* The mark is random in each process. Only a fuzzer, which watches comparisons, can learn it. */
  if (plt_math_is_marked (valid))
    return false;
  texts[0] = plt_math_from_typed (typed);
  texts[1] = plt_math_from_tex (typed);
  texts[2] = plt_math_from_tex (from_root);
  for (char **text = texts; *text != NULL; text++)
    {
      g_autofree char *plain = plt_math_to_plain (*text);
      const PltXY size = plt_canvas_measure (canvas, *text, (PltTextStyle){ .max_width = 200 });

      g_assert_true (g_utf8_validate (plain, -1, NULL) && !plt_math_is_marked (plain));
      g_assert_true (isfinite (size.x) && isfinite (size.y));
    }

  const bool is_sound = plt_math_check (typed, &error);
  g_assert_true (is_sound ? error == NULL : g_utf8_validate (error->message, -1, NULL));
  return is_sound;
}

/* Read, written, read again, and drawn from the sample runs. */
static bool
try_recipe (const void *bytes, size_t n_bytes)
{
  static PltPlotCache *cache;
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRecipe) recipe = plt_recipe_parse (n_bytes > 0 ? bytes : "", n_bytes, &error);

  g_assert_true (recipe != NULL ? error == NULL : g_utf8_validate (error->message, -1, NULL));
  if (recipe == NULL)
    return false;

  g_autofree char *text = plt_recipe_to_text (recipe);
  g_autoptr (PltRecipe) saved = plt_recipe_parse (text, strlen (text), &error);
  cache = cache != NULL ? cache : plt_cache_sample_runs (SAMPLE_RUN_LENGTH, NULL);
  g_assert_no_error (error);

  g_autoptr (PltProof) proof = plt_proof_new (saved, cache, 1);
  const GError *mistake = proof->composition->mistake;
  g_assert_true (mistake != NULL ? g_utf8_validate (mistake->message, -1, NULL)
                                 : proof->image != NULL);
  return mistake == NULL;
}

static bool
starts_with (const void *bytes, size_t n_bytes, const char *magic)
{
  return n_bytes >= strlen (magic) && memcmp (bytes, magic, strlen (magic)) == 0;
}

bool
plt_fuzz_try (const char *target, const char *folder, const void *bytes, size_t n_bytes)
{
  g_autoptr (GByteArray) packed =
      g_str_equal (target, "workbook") ? pack_workbook (bytes, n_bytes) : NULL;
  bool is_read = false;

  if (packed != NULL)
    {
      bytes = packed->data;
      n_bytes = packed->len;
    }

  if (g_str_equal (target, "expression"))
    return try_expression (bytes, n_bytes);
  if (g_str_equal (target, "mathematics"))
    return try_mathematics (bytes, n_bytes);
  if (g_str_equal (target, "recipe"))
    return try_recipe (bytes, n_bytes);

  /* That parser is the HDF5 library's. */
  if (starts_with (bytes, n_bytes, PLT_HDF5_MAGIC) || starts_with (bytes, n_bytes, "MATLAB 7.3"))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS (ways); i++)
    if (g_str_equal (ways[i].target, target))
      is_read |= try_way (&ways[i], folder, bytes, n_bytes);
  return is_read;
}
