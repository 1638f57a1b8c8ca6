/* That a mistake is named by its path, with the choices, and that size has its limits. */
#include "recipe/desk.h"

#define LOSS "{ 'run': 1, 'figure': 'loss' }"
#define TOP(keys) "{ " keys ", 'panels': [" LOSS "] }"
#define SECOND(panel) "{ 'panels': [" LOSS ", { " panel " }] }"
#define OF_LOSS(keys) SECOND ("'run': 1, 'figure': 'loss', " keys)

static const struct
{
  const char *recipe, *start, *remedy;
} mistakes[] = {
  { "[]", "Give an object", "braces" },
  { "{}", "panels: ", "missing" },
  { "{ 'panels': [] }", "panels: ", "1 to 26" },
  { "{ 'width': 85,\n'panels': [" LOSS ",\n] }", "Line ", "commas" },
  { TOP ("'widht': 85"), "widht: ", "width" },
  { TOP ("'width': '85 mm'"), "width: ", "30 to 500" },
  { TOP ("'height': 1e9"), "height: ", "15 to 1000" },
  { TOP ("'columns': 1.5"), "columns: ", "whole number" },
  { TOP ("'letters': 'yes'"), "letters: ", "true or false" },
  { TOP ("'legend': 'left'"), "legend: ", "above, below, right" },
  { TOP ("'style': 'nature'"), "style: ", "default, journal, slides" },
  { TOP ("'style': { 'columns': 2 }"), "style.columns: ", "font_size" },
  { TOP ("'font': 'No Such Grotesk'"), "font: ", "not installed" },
  { TOP ("'version': 2, 'insets': []"), "version: ", "Update Plateau" },
  { TOP ("'width': 500, 'height': 1000, 'dpi': 1200"), "dpi: ", "at most 359 dpi" },
  { TOP ("'width': 30, 'font_size': 48"), "width: ", "smaller font" },
  { TOP ("'height': 15, 'font_size': 20"), "height: ", "more height" },
  { SECOND ("'figure': 'loss'"), "panels[1].run: ", "missing" },
  { SECOND ("'run': 9, 'figure': 'loss'"), "panels[1].run: ", "no run 9" },
  { SECOND ("'run': [2, 9], 'figure': 'corner'"), "panels[1].run[1]: ", "no run 9" },
  { SECOND ("'run': '00000000-0000-4000-8000-000000000000', 'figure': 'loss'"),
    "panels[1].run: ", "Import the history" },
  { SECOND ("'run': [1, 2], 'figure': 'loss'"), "panels[1].run: ", "one kind" },
  { SECOND ("'run': 4, 'figure': 'matches'"), "panels[1].run: ", "two or more" },
  { SECOND ("'run': [2, 3], 'figure': 'correlation'"), "panels[1].run: ", "each run a panel" },
  { SECOND ("'run': 2, 'figure': 'loss'"), "panels[1].figure: ", "trace, autocorrelation" },
  { SECOND ("'run': 4, 'figure': 'signatures'"), "panels[1].figure: ", "nothing to draw" },
  { SECOND ("'run': 2, 'figure': 'corner', 'items': ['omegam', 'H0']"),
    "panels[1].items[1]: ", "omegam, sigma8" },
  { SECOND ("'run': 4, 'figure': 'W', 'items': [2, 3]"), "panels[1].items: ", "at most 1" },
  { SECOND ("'run': 1, 'figure': 'path', 'picks': { 'joints': 'x' }"),
    "panels[1].picks.joints: ", "channels" },
  { SECOND ("'run': 4, 'figure': 'H', 'x': { 'log': true }"), "panels[1].x.log: ", "cannot" },
  { OF_LOSS ("'items': 'circle'"), "panels[1].items: ", "no items" },
  { OF_LOSS ("'across': 'seed'"), "panels[1].across: ", "sweep" },
  { SECOND ("'run': [2, 3], 'figure': 'sweep', 'result': 'luck'"), "panels[1].result: ", ", time" },
  { SECOND ("'run': [2, 3], 'figure': 'posterior', 'colour_by': 'hue'"),
    "panels[1].colour_by: ", "run" },
  { OF_LOSS ("'step': 3"), "panels[1].step: ", "no steps" },
  { OF_LOSS ("'title': '$\\\\sigmaa$'"), "panels[1].title: ", "sigmaa" },
  { OF_LOSS ("\n'title': '$\\sigma$'"), "Line 2 has a single backslash", "two" },
  { OF_LOSS ("'title': '$\\\\mu\\upsilon$'"), "Line 1 has a single backslash", "two" },
  { OF_LOSS ("'title': '$\\tau$'"), "panels[1].title: ", "backslash twice" },
  { OF_LOSS ("'y': { 'lable': 'a' }"), "panels[1].y.lable: ", "label, min, max, log" },
  { OF_LOSS ("'y': { 'min': 2, 'max': 1 }"), "panels[1].y.min: ", "below the upper limit" },
  { OF_LOSS ("'y': { 'min': 0 }"), "panels[1].y.min: ", "above 0" },
  { OF_LOSS ("'x': { 'min': 1e6 }"), "panels[1].x.min: ", "both min and max" },
  { OF_LOSS ("'series': { 'Held out': { 'colour': 'red' } }"),
    "panels[1].series[\"Held out\"].colour: ", "#0072b2" },

  /* Nothing in a recipe can name a file or a command. */
  { SECOND ("'run': 'low.csv', 'figure': 'trace'"), "panels[1].run: ", "UUID" },
  { SECOND ("'run': 1, 'figure': '../loss'"), "panels[1].figure: ", "Choose from" },
  { OF_LOSS ("'file': 'low.csv'"), "panels[1].file: ", "no such key" },
  { OF_LOSS ("'title': '$\\\\input{low.csv}$'"), "panels[1].title: ", "input" },
  { TOP ("'style': 'style.json'"), "style: ", "no style" },
  { TOP ("'output': 'figure.pdf'"), "output: ", "no such key" },
};

START_TEST (a_mistake_is_named_by_its_path_and_nothing_is_written)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  const char *path = plt_test_scratch_path ("figure.png");
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRecipe) recipe = plt_quoted_try_recipe (mistakes[_i].recipe, &error);

  ck_assert (recipe == NULL
             || !plt_recipe_export (recipe, desk.cache, PLT_EXPORT_PNG, path, NULL, &error));
  ck_assert_msg (g_str_has_prefix (error->message, mistakes[_i].start), "%s", error->message);
  plt_assert_contains (error->message, mistakes[_i].remedy);
  ck_assert (!g_file_test (path, G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST (a_proof_shows_the_panels_beside_a_mistake)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (SECOND ("'run': 9, 'figure': 'loss'"));
  g_autoptr (PltProof) proof = plt_proof_new (recipe, desk.cache, 2);

  ck_assert_ptr_nonnull (proof->image);
  ck_assert_uint_gt (plt_proof_frame (proof, 0)->panel->series->len, 0);
  ck_assert_str_eq (proof->layout->plots[1]->note, proof->composition->mistake->message);
}
END_TEST

/* Each is @start, then @n_repeats times @repeated, with its number for "#", and then @end. */
static const struct
{
  const char *start, *repeated;
  size_t n_repeats;
  const char *end, *message;
} excesses[] = {
  { "{ 'panels': [", LOSS ",", 26, LOSS "] }", "panels: Give a list of 1 to 26" },
  { "{ 'panels': [{ 'figure': 'loss', 'run': [", "#,", 200, "201] }] }", "up to 200" },
  { "{ 'panels': [{ 'figure': 'loss', 'run': 201 }, { 'figure': 'loss', 'run': [", "#,", 199,
    "202] }] }", "at most 200 runs" },
  { "{ 'panels': [{ 'run': 2, 'figure': 'corner', 'items': [", "'v#',", 1000, "'v'] }] }",
    "panels[0].items: Give a list of 1 to " },
  { "{ 'panels': [{ 'run': 1, 'figure': 'loss', 'series': {", "'#': {},", 1000, "'a': {} } }] }",
    "at most 1000 members" },
  { "{ 'panels': [{ 'run': 1, 'figure': 'loss', 'title': '", "a", 501, "' }] }", "500 bytes" },
  { "{ 'panels': [" LOSS "] }", " ", 256 << 10, "", "at most 256 KiB" },
  { "{ 'panels': ", "[", 100000, "", "not valid JSON" },
};

/* With no history at hand, so before any run could be loaded. */
START_TEST (too_much_is_refused_as_it_is_read)
{
  g_autoptr (GString) text = g_string_new (excesses[_i].start);
  g_autoptr (GError) error = NULL;

  for (size_t i = 1; i <= excesses[_i].n_repeats; i++)
    for (const char *c = excesses[_i].repeated; *c != '\0'; c++)
      if (*c == '#')
        g_string_append_printf (text, "%zu", i);
      else
        g_string_append_c (text, *c);
  ck_assert_ptr_null (
      plt_quoted_try_recipe (g_string_append (text, excesses[_i].end)->str, &error));
  plt_assert_contains (error->message, excesses[_i].message);
}
END_TEST

void
plt_add_mistake_tests (void)
{
  plt_test_add (a_mistake_is_named_by_its_path_and_nothing_is_written, G_N_ELEMENTS (mistakes));
  plt_test_add (a_proof_shows_the_panels_beside_a_mistake, 1);
  plt_test_add (too_much_is_refused_as_it_is_read, G_N_ELEMENTS (excesses));
}
