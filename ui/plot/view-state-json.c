#include "plot/view-state-json.h"

#include "io/bytes/json.h"
#include "plot/math-text.h"

#define MOST_ZOOMED_FIGURES 100
#define WIDEST_SMOOTHING 1000000
#define DIGEST_DIGITS 12

static const char *const swap_keys[PLT_N_AXES] = { "swaps_log_x", "swaps_log_y" };

char *
plt_figure_name_subject (const PltFigure *figure)
{
  g_autoptr (GString) titles = g_string_new (figure->title);

  for (size_t i = 0; i < figure->panels->len; i++)
    for (size_t axis = 0; axis < PLT_N_AXES; axis++)
      g_string_append_printf (titles, "\n%s", plt_figure_panel (figure, i)->axes[axis].title ?: "");

  g_autofree char *plain = plt_math_to_plain (titles->str);
  char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, plain, -1);
  digest[DIGEST_DIGITS] = '\0';
  return digest;
}

/* The index of each zoomed axis, and then its two ends. */
static JsonArray *
list_zooms (const PltViewState *state)
{
  JsonArray *numbers = json_array_new ();

  for (guint i = 0; i < state->zooms->len; i++)
    {
      const PltRange range = g_array_index (state->zooms, PltRange, i);

      if (!isfinite (range.low) || !isfinite (range.high))
        continue;
      json_array_add_int_element (numbers, i);
      json_array_add_double_element (numbers, range.low);
      json_array_add_double_element (numbers, range.high);
    }
  return numbers;
}

void
plt_view_state_remember (const PltViewState *state, const PltFigure *figure, JsonObject *memory)
{
  g_autofree char *subject = plt_figure_name_subject (figure);
  g_autoptr (GList) names =
      g_list_sort (g_hash_table_get_keys (state->hidden), (GCompareFunc) strcmp);
  JsonObject *zooms = plt_json_ensure_object (memory, "zooms");
  JsonArray *hidden = json_array_new ();

  for (size_t axis = 0; axis < PLT_N_AXES; axis++)
    json_object_set_boolean_member (memory, swap_keys[axis], state->swaps_logarithmic[axis]);
  json_object_set_int_member (memory, "smoothing", (int64_t) state->smoothing);
  for (const GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *plain = plt_math_to_plain (name->data);

      json_array_add_string_element (hidden, plain);
    }
  json_object_set_array_member (memory, "hidden", hidden);

  json_object_remove_member (zooms, subject);
  if (plt_view_state_is_zoomed (state))
    json_object_set_array_member (zooms, subject, list_zooms (state));
  if (json_object_get_size (zooms) > MOST_ZOOMED_FIGURES)
    {
      g_autoptr (GList) subjects = json_object_get_members (zooms);

      json_object_remove_member (zooms, subjects->data);
    }
}

static void
recall_zooms (PltViewState *state, const PltFigure *figure, JsonArray *numbers)
{
  plt_view_state_reset_zoom (state);
  for (guint i = 0; numbers != NULL && i + 2 < json_array_get_length (numbers); i += 3)
    {
      const double index = plt_json_number (json_array_get_element (numbers, i), -1);
      const PltRange range = { plt_json_number (json_array_get_element (numbers, i + 1), NAN),
                               plt_json_number (json_array_get_element (numbers, i + 2), NAN) };

      if (index >= 0 && index < figure->panels->len * PLT_N_AXES && range.low < range.high)
        plt_view_state_set_zoom (state, figure, (size_t) index / PLT_N_AXES,
                                 (PltAxisId) ((size_t) index % PLT_N_AXES), range);
    }
}

/* Returns: the name of the series of @figure whose formulas read as @plain; else @plain. */
static const char *
find_marked_name (const PltFigure *figure, const char *plain)
{
  for (size_t p = 0; p < figure->panels->len; p++)
    for (size_t i = 0; i < plt_figure_panel (figure, p)->series->len; i++)
      {
        const char *name = plt_panel_series (plt_figure_panel (figure, p), i)->name;
        g_autofree char *read = plt_math_is_marked (name) ? plt_math_to_plain (name) : NULL;

        if (g_strcmp0 (read, plain) == 0)
          return name;
      }
  return plain;
}

void
plt_view_state_recall (PltViewState *state, const PltFigure *figure, JsonObject *memory)
{
  g_autofree char *subject = plt_figure_name_subject (figure);
  g_auto (GStrv) hidden = plt_json_dup_texts (memory, "hidden");
  const double smoothing = plt_json_number (json_object_get_member (memory, "smoothing"), 0);

  for (size_t axis = 0; axis < PLT_N_AXES; axis++)
    state->swaps_logarithmic[axis] = plt_json_is_true (memory, swap_keys[axis]);
  plt_view_state_set_smoothing (state, (size_t) CLAMP (smoothing, 0, WIDEST_SMOOTHING));
  g_hash_table_remove_all (state->hidden);
  for (char **name = hidden; *name != NULL; name++)
    g_hash_table_add (state->hidden, g_strdup (find_marked_name (figure, *name)));
  recall_zooms (state, figure, plt_json_array (plt_json_object (memory, "zooms"), subject));
}
