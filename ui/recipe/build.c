#include "recipe/build.h"

#include "figures/comparison.h"
#include "figures/figure-files.h"
#include "io/bytes/json.h"
#include "plot/figure-private.h"
#include "recipe/build-comparison.h"
#include "recipe/json-path.h"
#include "run/comparison.h"

#include <glib/gi18n.h>

typedef struct
{
  JsonNode *panel;
  const char *path;
  const PltRun *const *runs;
  size_t n_runs;
  const PltPresenter *presenter;
  const PltFigureSpec *spec;
  bool is_comparison; /* comparison.h builds it. */
} Subject;

/* Sets @error for the panel's @key. Returns: false. */
static bool G_GNUC_PRINTF (4, 5)
    refuse (const Subject *subject, const char *key, GError **error, const char *format, ...)
{
  g_autofree char *place = plt_path_member (subject->path, key);
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *fault = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return plt_refuse_path (error, place, "%s", fault);
}

static bool
has_picks (const Subject *subject)
{
  return plt_json_given (subject->panel, "items") != NULL
         || plt_json_given (subject->panel, "picks") != NULL
         || plt_json_given (subject->panel, "step") != NULL;
}

static void
refuse_key (const Subject *subject, const char *key, GError **error)
{
  const PltKind *kind = subject->runs[0]->record->kind;
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();

  plt_add_figure_keys (keys, kind, false);
  for (const PltFigureSpec *spec = subject->presenter->explored; spec != NULL && spec->key != NULL;
       spec++)
    g_ptr_array_add (keys, (void *) spec->key);
  plt_add_figure_keys (keys, kind, true);

  g_autofree char *list = plt_list_choices (keys);
  refuse (subject, "figure", error, _ ("There is no “%s” for a run of %s. Choose from %s."), key,
          kind->key, list);
}

static bool
check_kinds (const Subject *subject, GError **error)
{
  const PltKind *kind = subject->runs[0]->record->kind;

  for (size_t i = 1; i < subject->n_runs; i++)
    if (subject->runs[i]->record->kind != kind)
      return refuse (subject, "run", error,
                     _ ("A panel’s runs must be of one kind, not %s and %s."), kind->key,
                     subject->runs[i]->record->kind->key);
  return true;
}

static bool
find_spec (Subject *subject, GError **error)
{
  const PltKind *kind = subject->runs[0]->record->kind;
  const char *key = json_node_get_string (plt_json_given (subject->panel, "figure"));
  const PltFigureSpec *own = plt_presenter_find_figure (kind, key);
  g_autoptr (GPtrArray) comparisons = plt_comparison_specs (kind);
  const bool prefers_own =
      own != NULL && (subject->n_runs == 1 || (own->build_picked != NULL && has_picks (subject)));

  subject->presenter = plt_presenter_for (kind);
  subject->spec = own;
  for (size_t i = 0; i < comparisons->len && !prefers_own && !subject->is_comparison; i++)
    if (g_str_equal (((const PltFigureSpec *) comparisons->pdata[i])->key, key))
      {
        subject->spec = comparisons->pdata[i];
        subject->is_comparison = true;
      }
  if (subject->spec == NULL)
    {
      refuse_key (subject, key, error);
      return false;
    }
  return !subject->is_comparison || subject->spec->build_jointly == NULL || subject->n_runs > 1
         || refuse (subject, "run", error, _ ("“%s” compares runs. Give a list of two or more."),
                    key);
}

static bool
takes_picks (const Subject *subject)
{
  return subject->spec->build_picked != NULL && !subject->is_comparison;
}

static bool
refuse_item (const PltList *list, const PltSelection *selection, const char *name, const char *path,
             GError **error)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new ();

  for (size_t item = 0, n_items = list->count (selection); item < n_items; item++)
    g_ptr_array_add (ids, (void *) plt_list_id (list, selection, item));

  g_autofree char *choices = plt_list_choices (ids);
  if (ids->len == 0)
    return plt_refuse_path (error, path, _ ("Run %jd has no %s."),
                            (intmax_t) selection->run->record->id, list->key);
  return plt_refuse_path (error, path, _ ("Run %jd has no “%s” among its %s. Choose from %s."),
                          (intmax_t) selection->run->record->id, name, list->key, choices);
}

/* Returns: the item whose id is a word and @number, as "rank 3" is; or -1. */
static ptrdiff_t
find_numbered (const PltList *list, const PltSelection *selection, const char *number)
{
  g_autofree char *ending = g_strconcat (" ", number, NULL);
  ptrdiff_t found = -1;

  for (size_t item = 0, n_items = list->count (selection); item < n_items; item++)
    if (g_str_has_suffix (plt_list_id (list, selection, item), ending))
      {
        if (found >= 0)
          return -1;
        found = (ptrdiff_t) item;
      }
  return found;
}

static bool
read_picks (const Subject *subject, size_t index, JsonNode *given, const char *path,
            PltSelection *selection, GError **error)
{
  const PltList *list = subject->presenter->lists[index];
  const size_t most = takes_picks (subject) ? MAX (list->most_picks, 1) : 1;
  g_autoptr (GPtrArray) names = plt_json_list_values (given);
  PltPicks picks = { 0 };

  if (names->len > most)
    return plt_refuse_path (error, path, _ ("“%s” shows at most %zu of the %s."),
                            subject->spec->key, most, list->key);
  for (size_t i = 0; i < names->len; i++)
    {
      const bool is_number = json_node_get_value_type (names->pdata[i]) != G_TYPE_STRING;
      g_autofree char *name = is_number ? json_to_string (names->pdata[i], false)
                                        : json_node_dup_string (names->pdata[i]);
      g_autofree char *place =
          JSON_NODE_HOLDS_ARRAY (given) ? plt_path_element (path, i) : g_strdup (path);
      ptrdiff_t item = plt_list_find (list, selection, name);

      if (item < 0 && is_number)
        item = find_numbered (list, selection, name);
      if (item < 0)
        return refuse_item (list, selection, name, place, error);
      plt_picks_add (&picks, (size_t) item);
    }
  selection->picks[index] = picks;
  plt_presenter_reset_picks (selection, index + 1);
  return true;
}

static size_t
list_of_items (const Subject *subject)
{
  return takes_picks (subject) ? subject->spec->list : 0;
}

static bool
check_lists (const Subject *subject, GError **error)
{
  g_autoptr (GPtrArray) given = plt_json_list_names (plt_json_given (subject->panel, "picks"));
  g_autoptr (GPtrArray) keys = g_ptr_array_new ();
  g_autofree char *picks_path = plt_path_member (subject->path, "picks");

  if (plt_json_given (subject->panel, "items") != NULL && !takes_picks (subject)
      && !subject->spec->per_item)
    return refuse (subject, "items", error, _ ("“%s” is of the whole run, and takes no items."),
                   subject->spec->key);
  for (size_t i = 0;
       takes_picks (subject) && i < PLT_MAX_LISTS && subject->presenter->lists[i] != NULL; i++)
    if (i != subject->spec->list)
      g_ptr_array_add (keys, (void *) subject->presenter->lists[i]->key);
  if (given->len > 0 && keys->len == 0)
    return refuse (subject, "picks", error, _ ("“%s” takes no picks."), subject->spec->key);

  g_autofree char *list = plt_list_choices (keys);
  for (size_t i = 0; i < given->len; i++)
    if (!g_ptr_array_find_with_equal_func (keys, given->pdata[i], g_str_equal, NULL))
      {
        g_autofree char *place = plt_path_member (picks_path, given->pdata[i]);

        return plt_refuse_path (error, place, _ ("Choose from %s. The %s are given as `items`."),
                                list, subject->presenter->lists[subject->spec->list]->key);
      }
  return true;
}

/* @items stands in for the panel's, and may be NULL. */
static bool
select_in (const Subject *subject, const PltRun *run, JsonNode *items, PltSelection *selection,
           GError **error)
{
  JsonNode *picks = plt_json_given (subject->panel, "picks");
  g_autofree char *picks_path = plt_path_member (subject->path, "picks");

  *selection = plt_presenter_select (run);
  selection->step = (size_t) plt_json_number (plt_json_given (subject->panel, "step"), 0);
  for (size_t i = 0; i < PLT_MAX_LISTS && subject->presenter->lists[i] != NULL; i++)
    {
      const char *key = subject->presenter->lists[i]->key;
      const bool are_items = i == list_of_items (subject);
      JsonNode *given = are_items ? items : plt_json_given (picks, key);
      g_autofree char *path =
          are_items ? plt_path_member (subject->path, "items") : plt_path_member (picks_path, key);

      if (given != NULL && !read_picks (subject, i, given, path, selection, error))
        return false;
    }
  return true;
}

static bool
follows_playhead (const Subject *subject)
{
  return subject->spec->follows_playhead && subject->presenter->count_steps != NULL;
}

static size_t
item_of (const Subject *subject, const PltSelection *selection)
{
  return subject->spec->per_item ? plt_selection_first (selection, 0) : 0;
}

static bool
check_step (const Subject *subject, const PltSelection *selection, GError **error)
{
  const PltFigureSpec *spec = subject->spec;
  size_t n_steps = 0;

  if (plt_json_given (subject->panel, "step") == NULL)
    return true;
  if (follows_playhead (subject))
    n_steps = subject->presenter->count_steps (selection);
  else if (spec->count_steps != NULL && !subject->is_comparison
           && (!spec->per_item || selection->picks[0].n_items > 0))
    n_steps = spec->count_steps (selection->run, item_of (subject, selection));
  if (n_steps == 0)
    return refuse (subject, "step", error, _ ("“%s” has no steps."), spec->key);
  return selection->step < n_steps
         || refuse (subject, "step", error, _ ("Give a whole number from 0 to %zu."), n_steps - 1);
}

static PltFigure *
build_one (const Subject *subject, const PltSelection *selection, bool is_picked)
{
  const PltFigureSpec *spec = subject->spec;

  if (plt_json_given (subject->panel, "step") != NULL && !follows_playhead (subject))
    return spec->build_step (selection->run, item_of (subject, selection), selection->step);
  if (!is_picked && !spec->per_item && spec->build != NULL)
    return spec->build (selection->run, 0);
  return plt_presenter_build_picked (spec, selection);
}

/* Returns: (transfer full): the ids of the items in @selection, for the other runs to show; or NULL
 * if each run has its own, as it has its chosen rank. */
static JsonNode *
name_items (const Subject *subject, const PltSelection *selection, GHashTable *item_names)
{
  const PltList *list = subject->presenter->lists[list_of_items (subject)];
  const PltPicks *picks = &selection->picks[list_of_items (subject)];
  g_autoptr (JsonArray) ids = json_array_new ();

  for (size_t i = 0; i < (takes_picks (subject) ? picks->n_items : MIN (picks->n_items, 1)); i++)
    {
      const char *id = plt_list_id (list, selection, picks->items[i]);

      json_array_add_string_element (ids, id);
      g_hash_table_replace (item_names, g_strdup (id),
                            g_strdup (list->name (selection, picks->items[i])));
    }
  if (picks->n_items == 0 || (!takes_picks (subject) && !subject->spec->per_item)
      || (list->preferred != NULL && plt_json_given (subject->panel, "items") == NULL))
    return NULL;
  return json_node_init_array (json_node_alloc (), ids);
}

static bool
refuse_blank (const Subject *subject, const PltRun *run, GError **error)
{
  return refuse (subject, "figure", error, _ ("Run %jd has nothing to draw for “%s”."),
                 (intmax_t) run->record->id, subject->spec->key);
}

/* Whether @figure has its frames where @overlay has, and only what can be drawn over others. */
static bool
can_overlay (const PltFigure *overlay, const PltFigure *figure)
{
  bool has_curves = false;

  if (overlay->panels->len > 0 && overlay->panels->len != figure->panels->len)
    return false;
  for (size_t p = 0; p < figure->panels->len; p++)
    {
      const PltPanel *panel = plt_figure_panel (figure, p);

      if (plt_panel_has_map (panel) || panel->axes[PLT_AXIS_X].labels != NULL
          || panel->axes[PLT_AXIS_Y].labels != NULL)
        return false;
      has_curves |= plt_panel_can_be_overlaid (panel);
    }
  return has_curves;
}

static void
add_note (PltFigure *overlay, const char *name, const char *note)
{
  g_autofree char *joined = g_strdup_printf ("%s%s%s: %s", overlay->note ?: "",
                                             overlay->note != NULL ? " " : "", name, note);

  plt_figure_set_note (overlay, joined);
}

/* A note that all runs have is given once, and any other with its run's name. */
static void
gather_notes (PltFigure *overlay, const GPtrArray *figures, const char *const *names)
{
  const char *first = ((const PltFigure *) figures->pdata[0])->note;
  bool are_alike = true;

  for (size_t i = 1; i < figures->len; i++)
    are_alike &= g_strcmp0 (first, ((const PltFigure *) figures->pdata[i])->note) == 0;
  if (are_alike && first != NULL)
    {
      g_autofree char *joined = g_strjoin (" ", overlay->note ?: "", first, NULL);

      plt_figure_set_note (overlay, g_strchug (joined));
    }
  for (size_t i = 0; i < figures->len && !are_alike; i++)
    if (((const PltFigure *) figures->pdata[i])->note != NULL)
      add_note (overlay, names[i], ((const PltFigure *) figures->pdata[i])->note);
}

/* Fills @figures with the plot of @items in each run. */
static bool
build_each (const Subject *subject, JsonNode *items, GPtrArray *figures, GError **error)
{
  for (size_t i = 0; i < subject->n_runs; i++)
    {
      PltSelection selection;

      if (!select_in (subject, subject->runs[i], items, &selection, error)
          || !check_step (subject, &selection, error))
        return false;

      PltFigure *figure = build_one (subject, &selection, true);
      if (figure == NULL)
        return refuse_blank (subject, subject->runs[i], error);
      g_ptr_array_add (figures, figure);
    }
  return true;
}

static PltFigure *
build_overlay (const Subject *subject, JsonNode *items, GError **error)
{
  g_autoptr (GPtrArray) figures = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_figure_free);
  g_autoptr (GPtrArray) records = plt_runs_borrow_records (subject->runs, subject->n_runs);
  g_auto (GStrv) names = plt_word_differences (records, false);

  if (!build_each (subject, items, figures, error))
    return NULL;

  const PltFigure *first = figures->pdata[0];
  g_autoptr (PltFigure) overlay = plt_figure_new (first->title, first->n_columns);
  for (size_t i = 0; i < figures->len; i++)
    {
      if (!can_overlay (overlay, figures->pdata[i]))
        {
          refuse (subject, "run", error,
                  _ ("These runs’ “%s” cannot be drawn over each other. Give each run a panel."),
                  subject->spec->key);
          return NULL;
        }
      plt_figure_overlay (overlay, figures->pdata[i],
                          &(PltOverlay){ .name = names[i], .colour = (int32_t) i });
    }
  gather_notes (overlay, figures, (const char *const *) names);
  return g_steal_pointer (&overlay);
}

PltFigure *
plt_recipe_build_plot (JsonNode *panel, const char *path, const PltRun *const *runs, size_t n_runs,
                       GHashTable *item_names, GError **error)
{
  Subject subject = { .panel = panel, .path = path, .runs = runs, .n_runs = n_runs };
  PltSelection selection;

  if (!check_kinds (&subject, error) || !find_spec (&subject, error)
      || !check_lists (&subject, error)
      || !plt_recipe_check_comparing (panel, path, subject.is_comparison ? subject.spec : NULL,
                                      error)
      || !select_in (&subject, runs[0], plt_json_given (panel, "items"), &selection, error)
      || !check_step (&subject, &selection, error))
    return NULL;

  g_autoptr (JsonNode) items = name_items (&subject, &selection, item_names);
  if (n_runs > 1 && !subject.is_comparison)
    return build_overlay (&subject, items, error);

  PltFigure *figure = subject.is_comparison
                          ? plt_recipe_build_comparison (panel, path, subject.spec, runs, n_runs,
                                                         item_of (&subject, &selection), error)
                          : build_one (&subject, &selection, has_picks (&subject));
  if (figure == NULL)
    refuse_blank (&subject, runs[0], error);
  return figure;
}
