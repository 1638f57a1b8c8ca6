/* A view is a JSON object. Its member "place" has "picks", with the ids for each list in which the
 * user has picked, "rows", with where they were, "front" and "step". The others belong to the plots
 * and the tables. */
#include "explore/exploration.h"

#include "io/bytes/json.h"
#include "widgets/widgets.h"

#define SAVE_DELAY_MS 1500

struct _PltExploration
{
  GObject parent_instance;

  PltRunEntry *entry;
  const PltPresenter *presenter;
  JsonNode *view;            /* NULL until the run is first in memory. */
  JsonObject *awaited_place; /* To return to once it is. */
  PltSelection selection;
  uint64_t resolved_revision, announced_revision;
  size_t n_steps;
  guint save_source;
};

G_DEFINE_FINAL_TYPE (PltExploration, plt_exploration, G_TYPE_OBJECT)

static guint changed_signal, played_signal, leaving_signal, arrived_signal;

static JsonObject *
get_place (PltExploration *self)
{
  return plt_json_ensure_object (json_node_get_object (self->view), "place");
}

static void
read_view (PltExploration *self)
{
  const char *text = plt_run_entry_get_view (self->entry);

  self->view = text != NULL ? plt_json_parse (text, strlen (text)) : NULL;
  if (self->view == NULL || !JSON_NODE_HOLDS_OBJECT (self->view))
    {
      g_clear_pointer (&self->view, json_node_unref);
      self->view = json_from_string ("{}", NULL);
    }
  if (self->awaited_place != NULL)
    json_object_set_object_member (json_node_get_object (self->view), "place",
                                   g_steal_pointer (&self->awaited_place));
}

/* Returns: the index that pick @n had in @list when it was made, or -1. */
static double
recall_row (PltExploration *self, const PltList *list, size_t n)
{
  JsonArray *rows = plt_json_array (plt_json_object (get_place (self), "rows"), list->key);

  return rows != NULL && n < json_array_get_length (rows)
             ? plt_json_number (json_array_get_element (rows, (guint) n), -1)
             : -1;
}

/* An item is usually where it was, which spares a long list the search, and tells apart two items
 * of one id. */
static PltPicks
find_picks (PltExploration *self, size_t index)
{
  const PltList *list = self->presenter->lists[index];
  const PltSelection *selection = &self->selection;
  g_auto (GStrv) ids = plt_json_dup_texts (plt_json_object (get_place (self), "picks"), list->key);
  const size_t n_items = list->count (selection);
  PltPicks picks = { 0 };

  for (size_t i = 0; ids[i] != NULL && picks.n_items < MAX (list->most_picks, 1); i++)
    {
      const double row = recall_row (self, list, i);
      const bool has_stayed = row >= 0 && row < (double) n_items
                              && g_str_equal (plt_list_id (list, selection, (size_t) row), ids[i]);
      const ptrdiff_t item = has_stayed ? (ptrdiff_t) row : plt_list_find (list, selection, ids[i]);

      if (item >= 0)
        plt_picks_add (&picks, (size_t) item);
    }
  return picks.n_items > 0 ? picks : plt_list_pick_at_first (list, selection);
}

/* Makes the selection what the place says, in the run as it is now. */
static void
resolve (PltExploration *self)
{
  const PltPresenter *presenter = self->presenter;
  PltSelection *selection = &self->selection;
  const char *front_key = plt_json_text (get_place (self), "front");
  const ptrdiff_t front =
      front_key != NULL ? plt_presenter_find_list (selection->run->record->kind, front_key) : -1;
  const double step = plt_json_number (json_object_get_member (get_place (self), "step"), 0);

  for (size_t i = 0; i < PLT_MAX_LISTS && presenter->lists[i] != NULL; i++)
    selection->picks[i] = find_picks (self, i);
  if (front >= 0 && !presenter->lists[front]->is_pane && selection->picks[front].n_items > 0)
    selection->front = (size_t) front;
  else
    selection->front = presenter->front_list != NULL ? presenter->front_list (selection->run) : 0;
  self->n_steps = presenter->count_steps != NULL ? presenter->count_steps (selection) : 0;
  selection->step = (size_t) CLAMP (step, 0, (double) MAX (self->n_steps, 1) - 1);
}

const PltSelection *
plt_exploration_get_selection (PltExploration *self)
{
  const PltRun *run = plt_run_entry_get_run (self->entry);

  if (run == NULL)
    return NULL;
  if (self->view == NULL)
    read_view (self);
  if (run != self->selection.run
      || plt_run_entry_get_revision (self->entry) != self->resolved_revision)
    {
      self->selection.run = run;
      self->resolved_revision = plt_run_entry_get_revision (self->entry);
      resolve (self);
    }
  return &self->selection;
}

uint64_t
plt_exploration_hash_picks (PltExploration *self, size_t n_lists)
{
  const PltSelection *selection = plt_exploration_get_selection (self);
  const uint64_t prime = 1099511628211;
  uint64_t hash = 1;

  for (size_t list = 0; selection != NULL && list < n_lists; list++)
    {
      for (size_t i = 0; i < selection->picks[list].n_items; i++)
        hash = (hash ^ (selection->picks[list].items[i] + 1)) * prime;
      hash *= prime;
    }
  return hash;
}

void
plt_exploration_save (PltExploration *self)
{
  if (self->save_source == 0)
    return;

  g_autofree char *text = json_to_string (self->view, FALSE);
  g_clear_handle_id (&self->save_source, g_source_remove);
  plt_run_entry_set_view (self->entry, text);
}

static void
on_save_due (void *exploration)
{
  plt_exploration_save (exploration);
}

void
plt_exploration_save_soon (PltExploration *self)
{
  g_clear_handle_id (&self->save_source, g_source_remove);
  self->save_source = g_timeout_add_once (SAVE_DELAY_MS, on_save_due, self);
}

static void
take_up_place (PltExploration *self)
{
  resolve (self);
  plt_exploration_save_soon (self);
  g_signal_emit (self, changed_signal, 0);
}

/* @selection has the picks, and those of the lists before it. */
static void
note_picks (PltExploration *self, const PltSelection *selection, size_t index)
{
  const PltList *list = self->presenter->lists[index];
  const PltPicks *picks = &selection->picks[index];
  JsonArray *ids = json_array_new (), *rows = json_array_new ();

  for (const size_t *item = picks->items; item < picks->items + picks->n_items; item++)
    {
      json_array_add_string_element (ids, plt_list_id (list, selection, *item));
      json_array_add_int_element (rows, (int64_t) *item);
    }
  json_object_set_array_member (plt_json_ensure_object (get_place (self), "picks"), list->key, ids);
  json_object_set_array_member (plt_json_ensure_object (get_place (self), "rows"), list->key, rows);
}

void
plt_exploration_pick (PltExploration *self, size_t list, const PltPicks *picks)
{
  PltSelection selection = *plt_exploration_get_selection (self);

  selection.picks[list] = *picks;
  note_picks (self, &selection, list);
  take_up_place (self);
}

void
plt_exploration_set_front (PltExploration *self, size_t list)
{
  if (plt_exploration_get_selection (self)->front == list)
    return;
  json_object_set_string_member (get_place (self), "front", self->presenter->lists[list]->key);
  take_up_place (self);
}

void
plt_exploration_set_step (PltExploration *self, size_t step)
{
  step = MIN (step, MAX (plt_exploration_count_steps (self), 1) - 1);
  if (step == self->selection.step)
    return;
  self->selection.step = step;
  json_object_set_int_member (get_place (self), "step", (int64_t) step);
  plt_exploration_save_soon (self);
  g_signal_emit (self, played_signal, 0);
}

static bool
are_equal (const PltPicks *a, const PltPicks *b)
{
  return a->n_items == b->n_items
         && memcmp (a->items, b->items, a->n_items * sizeof *a->items) == 0;
}

void
plt_exploration_follow (PltExploration *self, const PltFigureSpec *spec, const PltHit *hit)
{
  const PltSelection before = *plt_exploration_get_selection (self);
  PltSelection after = before;

  if (!spec->follow (&after, hit))
    return;
  g_signal_emit (self, leaving_signal, 0);
  for (size_t i = 0; i < PLT_MAX_LISTS; i++)
    if (!are_equal (&before.picks[i], &after.picks[i]))
      note_picks (self, &after, i);
  json_object_set_string_member (get_place (self), "front",
                                 self->presenter->lists[after.front]->key);
  json_object_set_int_member (get_place (self), "step", (int64_t) after.step);
  take_up_place (self);
  g_signal_emit (self, arrived_signal, 0);
}

size_t
plt_exploration_count_steps (PltExploration *self)
{
  return plt_exploration_get_selection (self) != NULL ? self->n_steps : 0;
}

/* Returns: (transfer full): a copy that shares nothing with @object. */
static JsonObject *
copy_deeply (JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (node, FALSE);
  g_autoptr (JsonNode) copy = json_from_string (text, NULL);

  return json_node_dup_object (copy);
}

JsonObject *
plt_exploration_dup_place (PltExploration *self)
{
  return plt_exploration_get_selection (self) != NULL ? copy_deeply (get_place (self)) : NULL;
}

void
plt_exploration_return_to (PltExploration *self, JsonObject *place)
{
  if (plt_exploration_get_selection (self) == NULL)
    {
      g_clear_pointer (&self->awaited_place, json_object_unref);
      self->awaited_place = copy_deeply (place);
      return;
    }
  json_object_set_object_member (json_node_get_object (self->view), "place", copy_deeply (place));
  take_up_place (self);
}

JsonObject *
plt_exploration_get_memory (PltExploration *self, const char *key)
{
  return plt_exploration_get_selection (self) != NULL
             ? plt_json_ensure_object (json_node_get_object (self->view), key)
             : NULL;
}

PltRunEntry *
plt_exploration_get_entry (PltExploration *self)
{
  return self->entry;
}

const PltPresenter *
plt_exploration_get_presenter (PltExploration *self)
{
  return self->presenter;
}

static void
follow_entry (PltExploration *self)
{
  const uint64_t revision = plt_run_entry_get_revision (self->entry);

  if (revision == self->announced_revision && plt_run_entry_get_run (self->entry) != NULL)
    return;
  self->announced_revision = plt_run_entry_get_run (self->entry) != NULL ? revision : 0;
  g_signal_emit (self, changed_signal, 0);
}

PltExploration *
plt_exploration_new (PltRunEntry *entry)
{
  PltExploration *self = g_object_new (PLT_TYPE_EXPLORATION, NULL);

  self->entry = g_object_ref (entry);
  self->presenter = plt_presenter_for (plt_run_entry_get_record (entry)->kind);
  plt_connect (entry, "changed", follow_entry, self);
  return self;
}

static void
plt_exploration_finalize (GObject *object)
{
  PltExploration *self = PLT_EXPLORATION (object);

  g_clear_handle_id (&self->save_source, g_source_remove);
  g_clear_pointer (&self->view, json_node_unref);
  g_clear_pointer (&self->awaited_place, json_object_unref);
  g_object_unref (self->entry);
  G_OBJECT_CLASS (plt_exploration_parent_class)->finalize (object);
}

static void
plt_exploration_class_init (PltExplorationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_exploration_finalize;
  changed_signal = plt_signal_new (klass, "changed");
  played_signal = plt_signal_new (klass, "played");
  leaving_signal = plt_signal_new (klass, "leaving");
  arrived_signal = plt_signal_new (klass, "arrived");
}

static void
plt_exploration_init (PltExploration *self)
{
}
