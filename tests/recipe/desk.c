#include "recipe/desk.h"

#include "recipe/sample-runs.h"

#define RUN_LENGTH 100
#define PIXELS_PER_MM 4

static GBytes *
make_history (void)
{
  const char *path = plt_test_scratch_path ("samples.db");
  g_autoptr (GError) error = NULL;
  g_autoptr (PltHistory) history = plt_history_open (path, &error);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  plt_assert_no_error (error);

  g_autoptr (GPtrArray) runs =
      plt_make_sample_runs (history, plt_test_scratch_path ("."), RUN_LENGTH, &error);
  plt_assert_no_error (error);
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

PltDesk
plt_desk_open (const char *name)
{
  static GBytes *made;
  const char *path = plt_test_scratch_path (name);
  g_autoptr (GError) error = NULL;

  made = made != NULL ? made : make_history ();
  ck_assert (g_file_set_contents_full (path, g_bytes_get_data (made, NULL),
                                       (gssize) g_bytes_get_size (made), G_FILE_SET_CONTENTS_NONE,
                                       0600, NULL));

  PltHistory *history = plt_history_open (path, &error);
  plt_assert_no_error (error);
  return (PltDesk){ history, plt_plot_cache_new (history) };
}

void
plt_desk_clear (PltDesk *desk)
{
  plt_plot_cache_free (desk->cache);
  plt_history_close (desk->history);
}

JsonNode *
plt_quoted_json (const char *quoted)
{
  g_autofree char *text = g_strdelimit (g_strdup (quoted), "'", '"');
  g_autoptr (GError) error = NULL;
  JsonNode *node = json_from_string (text, &error);

  plt_assert_no_error (error);
  return node;
}

PltRecipe *
plt_quoted_try_recipe (const char *quoted, GError **error)
{
  g_autofree char *text = g_strdelimit (g_strdup (quoted), "'", '"');

  return plt_recipe_parse (text, strlen (text), error);
}

PltRecipe *
plt_quoted_recipe (const char *quoted)
{
  g_autoptr (GError) error = NULL;
  PltRecipe *recipe = plt_quoted_try_recipe (quoted, &error);

  plt_assert_no_error (error);
  return recipe;
}

PltProof *
plt_desk_prove (const PltDesk *desk, const PltRecipe *recipe)
{
  PltProof *proof = plt_proof_new (recipe, desk->cache, PIXELS_PER_MM);

  plt_assert_no_error (proof->composition->mistake);
  ck_assert_msg (proof->composition->notices->len == 0, "%s",
                 (const char *) proof->composition->notices->pdata[0]);
  return proof;
}

PltProof *
plt_desk_draw (const PltDesk *desk, const char *quoted)
{
  g_autoptr (PltRecipe) recipe = plt_quoted_recipe (quoted);

  return plt_desk_prove (desk, recipe);
}

static size_t
count_bytes (cairo_surface_t *image)
{
  return (size_t) cairo_image_surface_get_stride (image)
         * (size_t) cairo_image_surface_get_height (image);
}

bool
plt_proofs_look_alike (const PltProof *a, const PltProof *b)
{
  return count_bytes (a->image) == count_bytes (b->image)
         && memcmp (cairo_image_surface_get_data (a->image),
                    cairo_image_surface_get_data (b->image), count_bytes (a->image))
                == 0;
}

const PltFrame *
plt_proof_frame (const PltProof *proof, size_t panel)
{
  return proof->layout->plots[panel]->frames;
}

PltBox
plt_proof_frame_box (const PltProof *proof, size_t panel)
{
  return plt_box_move (plt_proof_frame (proof, panel)->box, proof->layout->origins[panel]);
}

void
plt_test_register (void)
{
  plt_add_key_tests ();
  plt_add_mistake_tests ();
  plt_add_panel_tests ();
  plt_add_keeping_tests ();
}
