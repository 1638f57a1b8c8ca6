/* The commands that draw recipes and keep figures and styles. tests/recipe has the keys. */
#include "cli/program.h"
#include "recipe/sample-runs.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define RUN_LENGTH 100

static const char example[] =
    "{ \"width\": 120, \"height\": 55, \"columns\": 2, \"letters\": true, \"style\": \"journal\",\n"
    "  \"panels\": [ { \"run\": 1, \"figure\": \"loss\", \"title\": \"Training\",\n"
    "                \"y\": { \"label\": \"$\\\\sigma^2$\", \"min\": 1e-5, \"log\": true } },\n"
    "              { \"run\": [2, 3], \"figure\": \"corner\",\n"
    "                \"items\": [\"omegam\", \"sigma8\"] } ] }\n";

/* Makes the sample runs, and "example.json". */
static void
prepare (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltHistory) history = plt_history_open (plt_test_scratch_path ("history.db"), &error);

  plt_assert_no_error (error);

  g_autoptr (GPtrArray) runs =
      plt_make_sample_runs (history, plt_test_scratch_path ("."), RUN_LENGTH, &error);
  plt_assert_no_error (error);
  plt_test_write ("example.json", example);
}

static GBytes *
load (const char *name)
{
  g_autoptr (GFile) file = g_file_new_for_path (plt_test_scratch_path (name));
  GBytes *bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  ck_assert_msg (bytes != NULL, "%s is missing", name);
  return bytes;
}

static bool
are_same (const char *name, const char *other_name)
{
  g_autoptr (GBytes) bytes = load (name);
  g_autoptr (GBytes) other = load (other_name);

  return g_bytes_equal (bytes, other);
}

static void
assert_starts (const char *name, const char *start)
{
  g_autoptr (GBytes) bytes = load (name);

  ck_assert_msg (g_str_has_prefix (g_bytes_get_data (bytes, NULL), start), "%s", name);
}

static int32_t
width_of_png (const char *name)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png (plt_test_scratch_path (name));
  const int32_t width = cairo_image_surface_get_width (image);

  cairo_surface_destroy (image);
  return width;
}

/* Fails unless the program refuses, and says @message. */
#define ASSERT_REFUSED(message, ...)                                                               \
  do                                                                                               \
    {                                                                                              \
      g_auto (Outcome) refusal = CLI (2, __VA_ARGS__);                                             \
      plt_assert_contains (refusal.err, message);                                                  \
    }                                                                                              \
  while (0)

START_TEST (the_ending_chooses_the_format_and_no_input_is_read)
{
  prepare ();
  for (const char *const *name = PLT_LIST ("paths.csv", "low.csv", "high.csv"); *name != NULL;
       name++)
    ck_assert_int_eq (g_remove (plt_test_scratch_path (*name)), 0);

  g_auto (Outcome) outcome = CLI (0, "figure", "example.json", "--output", "f.pdf");
  ck_assert_str_eq (outcome.out, "");
  ck_assert_str_eq (outcome.err, "");
  CLI_QUIETLY (0, "figure", "example.json", "--output=f.svg");
  CLI_QUIETLY (0, "figure", "example.json", "--output=f.PNG");
  CLI_QUIETLY (0, "figure", "example.json", "--output=f.csv");
  assert_starts ("f.pdf", "%PDF");
  assert_starts ("f.svg", "<?xml");
  assert_starts ("f.csv", "letter,panel,series,x,y");
  ck_assert_int_eq (width_of_png ("f.PNG"), 2835); /* 120 mm at 600 dpi. */

  ASSERT_REFUSED (".pdf, .svg, .png or .csv", "figure", "example.json", "--output=f.eps");
  ASSERT_REFUSED ("--output", "figure", "example.json");
  ASSERT_REFUSED ("none.json: ", "figure", "none.json", "--output=f.pdf");
  ASSERT_REFUSED ("no figure 7", "figure", "7", "--output=f.pdf");

  g_autoptr (JsonNode) runs = cli_json (PLT_LIST ("runs", "--json"));
  ck_assert_uint_eq (json_array_get_length (json_node_get_array (runs)), 4);
}
END_TEST

START_TEST (a_mistake_names_its_file_and_leaves_the_old_figure)
{
  prepare ();
  plt_test_write ("old.pdf", "%PDF old");
  plt_test_write ("wrong.json", "{ \"panels\": [{ \"run\": 1, \"figure\": \"loss\" },"
                                "{ \"run\": 2, \"figure\": \"tarce\" }] }");
  plt_test_write ("later.json", "{ \"version\": 2, \"sheets\": [] }");
  ASSERT_REFUSED ("wrong.json: panels[1].figure: There is no “tarce” for a run of mcmc. Choose "
                  "from trace, ",
                  "figure", "wrong.json", "--output=old.pdf", "--keep");
  ASSERT_REFUSED ("later.json: version: A newer Plateau", "figure", "later.json",
                  "--output=old.pdf");
  ASSERT_REFUSED ("--style: There is no style “jurnal”", "figure", "example.json",
                  "--output=old.pdf", "--style=jurnal");
  assert_starts ("old.pdf", "%PDF old");

  g_autoptr (JsonNode) figures = cli_json (PLT_LIST ("figures", "--json"));
  ck_assert_uint_eq (json_array_get_length (json_node_get_array (figures)), 0);
}
END_TEST

START_TEST (a_recipe_is_read_as_windows_saves_it_or_the_encoding_is_named)
{
  g_autoptr (GString) text = g_string_new (example);
  size_t n_bytes = 0;

  prepare ();
  g_string_replace (g_string_prepend (text, "\ufeff"), "\n", "\r\n", 0);
  plt_test_write ("marked.json", text->str);
  CLI_QUIETLY (0, "figure", "example.json", "--output=plain.json");
  CLI_QUIETLY (0, "figure", "marked.json", "--output=read.json");
  ck_assert (are_same ("plain.json", "read.json"));

  g_autofree char *wide = g_convert (text->str, -1, "UTF-16LE", "UTF-8", NULL, &n_bytes, NULL);
  ck_assert (g_file_set_contents (plt_test_scratch_path ("w.json"), wide, (gssize) n_bytes, NULL));
  plt_test_write ("latin.json", "{\n\"name\": \"5 \xb5m\" }");
  ASSERT_REFUSED ("Line 1 is not UTF-8", "figure", "w.json", "--output=f.pdf");
  ASSERT_REFUSED ("Line 2 is not UTF-8", "figure", "latin.json", "--output=f.pdf");
}
END_TEST

START_TEST (no_output_replaces_the_history_an_input_or_another_file)
{
  prepare ();
  plt_test_write ("notes.pdf", "My notes");
  plt_test_write ("run.json", "{ \"id\": 1 }");
  ck_assert_int_eq (symlink ("history.db", plt_test_scratch_path ("link.pdf")), 0);
  ck_assert_int_eq (symlink ("history.db", plt_test_scratch_path ("link.json")), 0);
  ASSERT_REFUSED ("is the history", "figure", "example.json", "--output=link.pdf");
  ASSERT_REFUSED ("is the history", "figure", "example.json", "--output=link.json");
  ASSERT_REFUSED ("is an input", "figure", "example.json", "--output=low.csv");
  ASSERT_REFUSED ("is an input", "figure", "example.json", "--output=./counts.csv");
  ASSERT_REFUSED ("not replaced", "figure", "example.json", "--output=notes.pdf");
  ASSERT_REFUSED ("not replaced", "figure", "example.json", "--output=run.json");
  assert_starts ("history.db", "SQLite");
  assert_starts ("low.csv", "chain,");
  assert_starts ("counts.csv", "gene,");
  assert_starts ("notes.pdf", "My notes");
  assert_starts ("run.json", "{ \"id\"");
}
END_TEST

START_TEST (a_kept_figure_guards_its_runs)
{
  prepare ();

  g_auto (Outcome) kept = CLI (0, "figure", "example.json", "--keep");
  g_auto (Outcome) listed = CLI (0, "figures");
  plt_assert_contains (kept.out, "figure 1");
  ck_assert (g_regex_match_simple ("1 +example +2 +1 2 3", listed.out, 0, 0));

  CLI_QUIETLY (0, "delete", "4");
  ASSERT_REFUSED ("The figure “example” uses this run", "delete", "3");
  CLI_QUIETLY (0, "delete", "3", "--force");
  ASSERT_REFUSED ("figure 1: panels[1].run[1]: ", "figure", "1", "--output=f.pdf");
  CLI_QUIETLY (0, "figures", "--delete=1");
  CLI_QUIETLY (0, "delete", "2");
}
END_TEST

START_TEST (figures_and_styles_survive_an_import)
{
  prepare ();
  plt_test_write ("thesis.json", "{ \"name\": \"thesis\", \"font_size\": 6, \"dpi\": 100 }");
  CLI_QUIETLY (0, "styles", "--add=thesis.json");
  CLI_QUIETLY (0, "figure", "example.json", "--style=thesis", "--keep", "--output=before.png");
  CLI_QUIETLY (0, "figure", "1", "--output=saved.json");

  /* Here every run gets another id. */
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--history=home.db");
  CLI_QUIETLY (0, "import", "history.db", "--history=home.db");
  CLI_QUIETLY (0, "import", "history.db", "--history=home.db");
  CLI_QUIETLY (0, "figure", "1", "--output=kept.png", "--history=home.db");
  CLI_QUIETLY (0, "figure", "saved.json", "--output=saved.png", "--history=home.db");
  ck_assert (are_same ("before.png", "kept.png") && are_same ("before.png", "saved.png"));

  g_auto (Outcome) figures = CLI (0, "figures", "--history=home.db");
  g_auto (Outcome) styles = CLI (0, "styles", "--history=home.db");
  ck_assert (g_regex_match_simple ("Runs\n *1 +example +2 +2 3 4\n$", figures.out, 0, 0));
  ck_assert_str_eq (styles.out, "default\njournal\nslides\nthesis\n");
}
END_TEST

static char *
inspect (const char *program, const char *name, const char *last)
{
  const char *words[] = { program, plt_test_scratch_path (name), last, NULL };
  char *output = NULL;

  ck_assert (g_spawn_sync (NULL, (char **) words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                           NULL, NULL, NULL));
  return output;
}

START_TEST (a_style_applies_to_a_folder_and_to_a_report)
{
  prepare ();
  plt_test_write (
      "mine.json",
      "{ \"name\": \"mine\", \"width\": 127, \"dpi\": 100, \"font\": \"DejaVu Serif\" }");
  plt_test_write ("nameless.json", "{ \"width\": 127 }");
  ASSERT_REFUSED ("nameless.json: name: ", "styles", "--add=nameless.json");
  ASSERT_REFUSED ("default, journal, slides", "nmf", "counts.csv", "--out=o", "--style=mine");
  CLI_QUIETLY (2, "show", "5");

  CLI_QUIETLY (0, "styles", "--add=mine.json");
  CLI_QUIETLY (0, "nmf", "counts.csv", "--rank=2", "--out=o", "--format=png", "--figures=objective",
               "--style=mine");
  CLI_QUIETLY (0, "compare", "2", "3", "--out=c", "--format=png", "--figures=burn-in",
               "--style=mine");
  CLI_QUIETLY (0, "export", "1", "--out=s", "--format=png", "--figures=loss", "--style=slides");
  ck_assert_int_eq (width_of_png ("o/objective.png"), 500);
  ck_assert_int_eq (width_of_png ("c/burn-in.png"), 500);
  ck_assert_int_eq (width_of_png ("s/loss.png"), 3000);

  CLI_QUIETLY (0, "export", "1", "--report=r.pdf", "--style=mine", "--report-figure=example.json");

  g_autofree char *fonts = inspect ("pdffonts", "r.pdf", NULL);
  g_autofree char *text = inspect ("pdftotext", "r.pdf", "-");
  plt_assert_contains (fonts, "DejaVuSerif");
  plt_assert_contains (text, "omegam");

  CLI_QUIETLY (0, "styles", "--delete=mine");
  ASSERT_REFUSED ("no style “mine”", "styles", "mine");
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_ending_chooses_the_format_and_no_input_is_read, 1);
  plt_test_add (a_mistake_names_its_file_and_leaves_the_old_figure, 1);
  plt_test_add (a_recipe_is_read_as_windows_saves_it_or_the_encoding_is_named, 1);
  plt_test_add (no_output_replaces_the_history_an_input_or_another_file, 1);
  plt_test_add (a_kept_figure_guards_its_runs, 1);
  plt_test_add (figures_and_styles_survive_an_import, 1);
  plt_test_add (a_style_applies_to_a_folder_and_to_a_report, 1);
}
