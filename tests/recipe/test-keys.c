/* That each key of a recipe has its effect. */
#include "plot/math-text.h"
#include "recipe/desk.h"
#include "recipe/keys.h"

#define ONE(panel) "{ 'width': 100, 'panels': [{ " panel " }] }"
#define LOSS ONE ("'run': 1, 'figure': 'loss'")
#define TRACE ONE ("'run': 2, 'figure': 'trace', 'items': 'omegam'")
#define CORNER ONE ("'run': 2, 'figure': 'corner', 'items': ['omegam', 'sigma8', '<b>']")
#define MAP ONE ("'run': 4, 'figure': 'H', 'items': 'rank 2'")
#define PAIR(more, second)                                                                         \
  "{ 'width': 140, " more " 'panels': [{ 'run': 2, 'figure': 'trace' " second " }, "               \
  "{ 'run': 3, 'figure': 'trace', 'x': { 'max': 50 } }] }"
#define ROW PAIR ("'columns': 2,", "")
#define COLUMN PAIR ("'columns': 1,", "")

static const struct
{
  const char *recipe, *path, *value;
} changes[] = {
  { LOSS, "width", "90" },
  { LOSS, "height", "40" },
  { LOSS, "font", "'DejaVu Serif'" },
  { LOSS, "font_size", "10" },
  { LOSS, "line_weight", "2" },
  { LOSS, "style", "'journal'" },
  { LOSS, "titles", "false" },
  { LOSS, "grid", "false" },
  { LOSS, "letters", "true" },
  { TRACE, "legend", "'below'" },
  { MAP, "colour_map", "'greys'" },
  { ONE ("'run': 2, 'figure': 'ranks'"), "footnotes", "false" },
  { ONE ("'run': 2, 'figure': 'ranks'"), "hints", "false" },
  { ROW, "columns", "1" },
  { COLUMN, "share_x", "true" },
  { ROW, "share_y", "true" },
  { TRACE, "panels[0].run", "3" },
  { MAP, "panels[0].items", "3" },
  { TRACE, "panels[0].figure", "'density'" },
  { TRACE, "panels[0].items", "['sigma8']" },
  { ONE ("'run': 1, 'figure': 'over_time'"), "panels[0].picks", "{ 'channels': ['y'] }" },
  { ONE ("'run': 1, 'figure': 'weights'"), "panels[0].colour_map", "'magma'" },
  { LOSS, "panels[0].title", "'Training'" },
  { LOSS, "panels[0].letter", "'(i)'" },
  { LOSS, "panels[0].smoothing", "25" },
  { LOSS, "panels[0].colour", "'#ff00aa'" },
  { LOSS, "panels[0].grid", "false" },
  { ROW, "panels[0].column_span", "2" },
  { ROW, "panels[0].row_span", "2" },
  { PAIR ("'columns': 1,", ", 'share_x': true"), "panels[1].share_x", "true" },
  { PAIR ("'columns': 2,", ", 'share_y': true"), "panels[1].share_y", "true" },
  { LOSS, "panels[0].x.label", "'Epoch'" },
  { LOSS, "panels[0].x.min", "20" },
  { LOSS, "panels[0].y.max", "50" },
  { LOSS, "panels[0].y.log", "false" },
  { CORNER, "panels[0].axes.sigma8.label", "'$\\\\sigma_8$'" },
  { CORNER, "panels[0].frames[\"2\"].title", "'A pair'" },
  { CORNER, "panels[0].frames[\"2\"].x.min", "9" },
  { CORNER, "panels[0].frames[\"2\"].y.max", "20" },
  { MAP, "panels[0].colour_bar.label", "'Loading'" },
  { MAP, "panels[0].colour_bar.min", "-1" },
  { MAP, "panels[0].colour_bar.max", "1000" },
  { TRACE, "panels[0].series[\"Chain 2\"].name", "'Cold'" },
  { TRACE, "panels[0].series[\"Chain 2\"].colour", "'#000000'" },
  { TRACE, "panels[0].series[\"Chain 2\"].dash", "'dotted'" },
  { TRACE, "panels[0].series[\"Chain 2\"].shown", "false" },
};

START_TEST (a_key_changes_the_picture_and_not_the_cached_plot)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) value = plt_quoted_json (changes[_i].value);
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (changes[_i].recipe);
  g_autoptr (PltRecipe) changed =
      plt_recipe_set (recipe, changes[_i].path, json_node_copy (value), &error);

  plt_assert_no_error (error);

  g_autoptr (PltProof) before = plt_desk_prove (&desk, recipe);
  g_autoptr (PltProof) after = plt_desk_prove (&desk, changed);
  g_autoptr (PltProof) again = plt_desk_prove (&desk, recipe);
  const bool names_the_plot =
      g_regex_match_simple ("\\.(run|figure|items|picks)$", changes[_i].path, 0, 0);
  JsonNode *effect = plt_proof_get (after, changes[_i].path);
  ck_assert_msg (!plt_proofs_look_alike (before, after), "%s did nothing", changes[_i].path);
  ck_assert_msg (plt_proofs_look_alike (before, again), "%s stayed", changes[_i].path);
  ck_assert_msg (names_the_plot || (effect != NULL && json_node_equal (effect, value)),
                 "%s is not in effect", changes[_i].path);
}
END_TEST

static bool
is_tried (const char *key)
{
  /* These have tests of their own. */
  bool found = g_strv_contains (
      PLT_LIST ("version", "name", "dpi", "step", "across", "result", "colour_by"), key);

  for (size_t i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      g_auto (GStrv) steps = g_strsplit_set (changes[i].path, ".[", -1);

      found |= g_strv_contains ((const char *const *) steps, key);
    }
  return found;
}

START_TEST (each_key_is_tried_and_is_in_the_manual)
{
  const PltRecipeKey *const tables[] = { plt_page_keys,  plt_plot_keys,      plt_recipe_keys,
                                         plt_panel_keys, plt_axis_keys,      plt_series_keys,
                                         plt_frame_keys, plt_colour_bar_keys };
  g_autofree char *manual = NULL;

  ck_assert (g_file_get_contents (plt_test_path ("../docs/recipes.md"), &manual, NULL, NULL));
  for (size_t i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const PltRecipeKey *key = tables[i]; key->key != NULL; key++)
      {
        g_autofree char *quoted = g_strdup_printf ("`%s`", key->key);

        ck_assert_msg (is_tried (key->key), "%s is not tried", key->key);
        ck_assert_msg (strstr (manual, quoted) != NULL, "%s is not in the manual", key->key);
        for (const PltChoice *choice = key->choices; choice != NULL && choice->key != NULL;
             choice++)
          ck_assert_msg (strstr (manual, choice->key) != NULL, "%s is not there", choice->key);
      }
}
END_TEST

START_TEST (sizes_limits_and_scales_are_exact)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'width': 120, 'height': 55, 'panels': [{ 'run': 2, 'figure': 'trace',"
             "  'x': { 'min': 10, 'max': 60 },"
             "  'y': { 'label': '$\\\\sigma^2$', 'min': 1e-5, 'log': true } }] }");
  const PltAxisLayout *axes = plt_proof_frame (proof, 0)->axes;
  g_autofree char *caption = plt_math_to_plain (axes[PLT_AXIS_Y].caption);

  ck_assert_double_eq_tol (proof->size.x, 120, 1e-9);
  ck_assert_double_eq_tol (proof->size.y, 55, 1e-9);
  ck_assert_double_eq (axes[PLT_AXIS_X].scale.range.low, 10);
  ck_assert_double_eq (axes[PLT_AXIS_X].scale.range.high, 60);
  ck_assert_double_eq (axes[PLT_AXIS_Y].scale.range.low, 1e-5);
  ck_assert (axes[PLT_AXIS_Y].scale.logarithmic && !axes[PLT_AXIS_X].scale.logarithmic);
  ck_assert_str_eq (caption, "σ²");
}
END_TEST

START_TEST (a_panel_overrules_the_recipe_and_that_its_style)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk, "{ 'style': 'journal', 'grid': true, 'panels': [{ 'run': 1, 'figure': 'loss' },"
             "  { 'run': 1, 'figure': 'loss', 'grid': false, 'hints': true }] }");
  const PltPlotStyle *first = &proof->layout->plots[0]->state->style;
  const PltPlotStyle *second = &proof->layout->plots[1]->state->style;

  ck_assert (!first->hides_grid && first->hides_hints);
  ck_assert (second->hides_grid && !second->hides_hints);
  ck_assert_double_eq (proof->composition->montage->style.font_size, 7);
}
END_TEST

/* A recipe that is pointed at another run may well name a series that is no longer there. */
START_TEST (a_choice_with_no_effect_gets_a_notice)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (
      ONE ("'run': 2, 'figure': 'trace', 'series': { 'Chain 9': { 'shown': false } },"
           "'axes': { 'Mass': { 'min': 0 } }, 'frames': { '2': { 'title': '' } },"
           "'colour_bar': { 'min': 0 }"));
  g_autoptr (GPtrArray) notices = g_ptr_array_new_null_terminated (1, g_free, true);
  g_autoptr (PltMontage) montage = plt_recipe_compose (recipe, desk.cache, notices, NULL);
  g_autofree char *all = g_strjoinv ("\n", (GStrv) notices->pdata);

  ck_assert_ptr_nonnull (montage);
  ck_assert_uint_eq (notices->len, 4);
  plt_assert_contains (all, "panels[0].series[\"Chain 9\"]: ");
  plt_assert_contains (all, "It has Chain 1, Chain 2, Chain 3, Chain 4");
  plt_assert_contains (all, "panels[0].axes.Mass: ");
  plt_assert_contains (all, "panels[0].frames[\"2\"]: ");
  plt_assert_contains (all, "panels[0].colour_bar: ");
}
END_TEST

START_TEST (a_step_picks_a_camera_frame)
{
  const PltKind *kind = plt_kind_find ("mtrnn");
  g_autofree char *arm = plt_example_unpack (kind, &kind->examples[1], NULL);
  g_autoptr (PltParams) camera = plt_example_params (kind, &kind->examples[1]);
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRun) run = plt_test_run (
      kind, PLT_LIST (arm),
      PLT_LIST ("frames", plt_params_text (camera, "frames"), "frame-size", "16",
                "frame-iterations", "2", "iterations", "2", "code-size", "2", "device", "cpu"));
  g_autoptr (PltProof) first =
      plt_desk_draw (&desk, ONE ("'run': 5, 'figure': 'frame', 'step': 0"));
  g_autoptr (PltProof) later =
      plt_desk_draw (&desk, ONE ("'run': 5, 'figure': 'frame', 'step': 15"));

  ck_assert (!plt_proofs_look_alike (first, later));
}
END_TEST

static size_t
count_entries (const PltProof *proof, size_t panel)
{
  return proof->layout->plots[panel]->legend.entries->len;
}

START_TEST (a_comparison_takes_its_parameter_its_result_and_its_colours)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  const char *path = plt_test_write ("x.csv", "a,b,c,d\n1,2,3,4\n2,1,4,4\n5,1,1,2\n3,3,9,1\n");

  for (size_t i = 0; i < 4; i++)
    plt_run_free (
        plt_test_run (plt_kind_find ("nmf"), PLT_LIST (path),
                      PLT_LIST ("rank", i < 2 ? "1" : "2", "seed", i % 2 == 0 ? "1" : "2")));

  g_autoptr (PltProof) proof = plt_desk_draw (
      &desk,
      "{ 'panels': [{ 'run': [5, 6, 7, 8], 'figure': 'sweep', 'across': 'seed', 'result': 'time' },"
      "  { 'run': [5, 6, 7, 8], 'figure': 'objective', 'colour_by': 'rank', 'legend': 'below' },"
      "  { 'run': [5, 6, 7, 8], 'figure': 'objective', 'colour_by': 'run' }] }");
  plt_assert_contains (plt_proof_frame (proof, 0)->axes[PLT_AXIS_X].caption, "eed");
  plt_assert_contains (plt_proof_frame (proof, 0)->axes[PLT_AXIS_Y].caption, "(s)");
  ck_assert_uint_eq (count_entries (proof, 1), 2);
  ck_assert_uint_eq (count_entries (proof, 2), 4);
}
END_TEST

void
plt_add_key_tests (void)
{
  plt_test_add (a_key_changes_the_picture_and_not_the_cached_plot, G_N_ELEMENTS (changes));
  plt_test_add (each_key_is_tried_and_is_in_the_manual, 1);
  plt_test_add (sizes_limits_and_scales_are_exact, 1);
  plt_test_add (a_panel_overrules_the_recipe_and_that_its_style, 1);
  plt_test_add (a_choice_with_no_effect_gets_a_notice, 1);
  plt_test_add (a_comparison_takes_its_parameter_its_result_and_its_colours, 1);
  plt_test_add (a_step_picks_a_camera_frame, 1);
}
