/* The runs that a recipe names, its styles, and how the history keeps both. */
#include "recipe/desk.h"
#include "recipe/json-path.h"
#include "recipe/references.h"
#include "recipe/styles.h"

#define TRACE(run, keys)                                                                           \
  "{ " keys " 'panels': [{ 'run': " #run ", 'figure': 'trace', 'items': 'sigma8',"                 \
  "  'series': { 'Chain 2': { 'colour': '#000000' } } }] }"

static void
assert_drawn_alike (const PltDesk *desk, const PltRecipe *recipe, const char *expected)
{
  g_autoptr (PltProof) got = plt_desk_prove (desk, recipe);
  g_autoptr (PltProof) want = plt_desk_draw (desk, expected);

  ck_assert (plt_proofs_look_alike (got, want));
}

static void
save_style (const PltDesk *desk, const char *quoted)
{
  g_autoptr (JsonNode) style = plt_quoted_json (quoted);
  g_autoptr (GError) error = NULL;

  plt_style_save (desk->history, style, &error);
  plt_assert_no_error (error);
}

START_TEST (a_run_is_named_by_its_id_or_its_uuid_and_can_be_exchanged)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autofree char *old = plt_history_find_uuid (desk.history, 2);
  g_autofree char *newer = plt_history_find_uuid (desk.history, 3);
  g_autofree char *capitals = g_ascii_strup (old, -1);
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (TRACE (2, ""));
  g_autoptr (PltRecipe) pinned = plt_recipe_pin (recipe, desk.history, NULL);
  g_autoptr (PltRecipe) typed =
      plt_recipe_set (recipe, "panels[0].run", plt_json_new_text (capitals), NULL);
  g_autoptr (PltRecipe) repointed = plt_recipe_repoint (pinned, old, newer, NULL);

  ck_assert_str_eq (json_node_get_string (plt_recipe_get (pinned, "panels[0].run")), old);
  ck_assert_int_eq (json_node_get_int (plt_recipe_get (pinned, "version")), PLT_RECIPE_VERSION);
  assert_drawn_alike (&desk, pinned, TRACE (2, ""));
  assert_drawn_alike (&desk, typed, TRACE (2, ""));
  assert_drawn_alike (&desk, repointed, TRACE (3, ""));
}
END_TEST

START_TEST (saved_text_reads_back_the_same)
{
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (
      "{ 'name': 'σ \\\\ \\' \\n', 'panels': [{ 'run': 1, 'figure': 'loss',"
      "  'y': { 'min': 1e-5, 'max': 0.30000000000000004 }, 'x': { 'max': 1e21 } }] }");
  g_autofree char *text = plt_recipe_to_text (recipe);
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRecipe) read = plt_recipe_parse (text, strlen (text), &error);

  plt_assert_no_error (error);
  ck_assert_msg (json_node_equal (plt_recipe_get (recipe, ""), plt_recipe_get (read, "")), "%s",
                 text);
}
END_TEST

START_TEST (a_kept_figure_has_its_own_copy_of_a_style)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (TRACE (2, "'style': 'thesis', 'name': 'T',"));
  const char *spelt_out = TRACE (2, "'width': 100, 'grid': false,");
  int64_t id = 0;

  save_style (&desk, "{ 'name': 'thesis', 'width': 100, 'grid': false }");
  assert_drawn_alike (&desk, recipe, spelt_out);
  ck_assert (plt_recipe_keep (recipe, desk.history, &id, NULL));
  save_style (&desk, "{ 'name': 'thesis', 'width': 60 }");
  assert_drawn_alike (&desk, recipe, TRACE (2, "'width': 60,"));
  ck_assert (plt_style_delete (desk.history, "thesis", NULL));

  g_autoptr (GPtrArray) figures = plt_history_list_kept (desk.history, PLT_KEPT_FIGURE, NULL);
  g_autoptr (PltRecipe) kept = plt_recipe_of_kept (figures->pdata[0], NULL);
  ck_assert_str_eq (json_node_get_string (plt_recipe_get (kept, "name")), "T");
  assert_drawn_alike (&desk, kept, spelt_out);
}
END_TEST

START_TEST (another_style_replaces_the_choices_that_it_makes)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (PltRecipe) recipe =
      plt_quoted_recipe (TRACE (2, "'width': 127, 'font_size': 9, 'legend': 'below',"));
  g_autoptr (PltRecipe) low = plt_recipe_set (recipe, "height", plt_json_new_number (50), NULL);

  save_style (&desk, "{ 'name': 'wide', 'width': 180, 'font_size': 7 }");

  /* Only larger text changes the size. */
  g_autoptr (PltRecipe) smaller = plt_recipe_restyle (low, desk.history, "wide", NULL);
  g_autoptr (PltRecipe) larger = plt_recipe_restyle (low, desk.history, "slides", NULL);
  assert_drawn_alike (&desk, smaller,
                      TRACE (2, "'width': 127, 'height': 50, 'font_size': 7, 'legend': 'below',"));
  assert_drawn_alike (&desk, larger,
                      TRACE (2, "'style': 'slides', 'height': 100, 'legend': 'below',"));
  ck_assert (plt_recipe_save_style (recipe, desk.history, "small", NULL));
  assert_drawn_alike (&desk, recipe, TRACE (2, "'style': 'small',"));
}
END_TEST

START_TEST (the_shipped_styles_cannot_be_changed)
{
  g_auto (PltDesk) desk = plt_desk_open ("history.db");
  g_autoptr (JsonNode) style = plt_quoted_json ("{ 'name': 'journal', 'grid': true }");
  g_autoptr (GError) error = NULL;

  ck_assert (!plt_style_save (desk.history, style, &error));
  plt_assert_contains (error->message, "Choose another name");
  ck_assert (!plt_style_delete (desk.history, "journal", NULL));
}
END_TEST

static void
keep (const PltDesk *desk, const char *json)
{
  ck_assert (plt_history_keep_figure (desk->history, &(int64_t){ 1 }, "F", json, NULL));
}

/* @expected has the name and the JSON of each figure that @home then has. */
static void
assert_import (const PltDesk *home, const PltDesk *other, const char *expected)
{
  g_autoptr (GHashTable) no_runs = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GString) found = g_string_new (NULL);

  ck_assert (plt_import_kept (home->history, other->history, no_runs, &(size_t){ 0 }, NULL));

  g_autoptr (GPtrArray) figures = plt_history_list_kept (home->history, PLT_KEPT_FIGURE, NULL);
  for (size_t i = 0; i < figures->len; i++)
    g_string_append_printf (found, "%s=%s ", ((const PltKept *) figures->pdata[i])->name,
                            ((const PltKept *) figures->pdata[i])->json);
  ck_assert_str_eq (g_strchomp (found->str), expected);
}

START_TEST (an_import_loses_no_edit_of_a_figure)
{
  g_auto (PltDesk) home = plt_desk_open ("home.db");
  g_auto (PltDesk) other = plt_desk_open ("other.db");

  keep (&other, "1");
  assert_import (&home, &other, "F=1");
  assert_import (&home, &other, "F=1");
  keep (&other, "2");
  assert_import (&home, &other, "F=2");
  keep (&home, "3");
  assert_import (&home, &other, "F=3");
  keep (&other, "4");
  assert_import (&home, &other, "F=3 F-2=4");
  keep (&other, "5");
  assert_import (&home, &other, "F=3 F-2=5");
}
END_TEST

void
plt_add_keeping_tests (void)
{
  plt_test_add (a_run_is_named_by_its_id_or_its_uuid_and_can_be_exchanged, 1);
  plt_test_add (saved_text_reads_back_the_same, 1);
  plt_test_add (a_kept_figure_has_its_own_copy_of_a_style, 1);
  plt_test_add (another_style_replaces_the_choices_that_it_makes, 1);
  plt_test_add (the_shipped_styles_cannot_be_changed, 1);
  plt_test_add (an_import_loses_no_edit_of_a_figure, 1);
}
