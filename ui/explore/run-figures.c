#include "explore/run-figures.h"

#include "explore/scrubber.h"
#include "recipe/capture.h"
#include "widgets/widgets.h"

struct _PltRunFigures
{
  PltFigureSource parent_instance;

  PltExploration *exploration;
  PltFigureScope scope;
  GPtrArray *entries; /* The one. */
};

G_DEFINE_FINAL_TYPE (PltRunFigures, plt_run_figures, PLT_TYPE_FIGURE_SOURCE)

static guint adjusted_signal;

static PltExploration *
exploration_of (PltFigureSource *source)
{
  return PLT_RUN_FIGURES (source)->exploration;
}

static bool
is_of_picks (PltFigureSource *source)
{
  return PLT_RUN_FIGURES (source)->scope == PLT_FIGURES_OF_PICKS;
}

static PltStamp
stamp (PltFigureSource *source, const PltFigureSpec *spec)
{
  PltExploration *exploration = exploration_of (source);
  const PltSelection *selection = plt_exploration_get_selection (exploration);

  if (selection == NULL)
    return (PltStamp){ 0 };

  PltStamp stamp = { plt_run_entry_get_revision (plt_exploration_get_entry (exploration)), 0 };
  if (is_of_picks (source) && spec->build_picked != NULL)
    stamp.choice = plt_exploration_hash_picks (exploration, PLT_MAX_LISTS) + selection->front
                   + (spec->follows_playhead ? PLT_MAX_LISTS * selection->step : 0);
  else if (spec->per_item)
    stamp.choice = plt_selection_first (selection, 0);
  return stamp;
}

static PltFigure *
build_of_picks (PltFigureRequest *request)
{
  return plt_presenter_build_picked (request->spec, request->data);
}

static PltFigure *
build_as_written (PltFigureRequest *request)
{
  const PltFigureSpec *spec = request->spec;
  const PltSelection *selection = request->data;
  const size_t item = spec->per_item ? plt_selection_first (selection, 0) : 0;

  if (spec->per_item && selection->picks[0].n_items == 0)
    return NULL;
  if (spec->build_step == NULL)
    return spec->build (selection->run, item);
  request->n_steps = spec->count_steps (selection->run, item);
  return request->n_steps > 0
             ? spec->build_step (selection->run, item, MIN (request->step, request->n_steps - 1))
             : NULL;
}

static PltFigureRequest *
request (PltFigureSource *source, const PltFigureSpec *spec)
{
  const PltSelection *selection = plt_exploration_get_selection (exploration_of (source));

  return plt_figure_request_new (PLT_RUN_FIGURES (source)->entries, spec,
                                 is_of_picks (source) ? build_of_picks : build_as_written,
                                 g_memdup2 (selection, sizeof *selection), g_free);
}

static const GPtrArray *
get_entries (PltFigureSource *source)
{
  return PLT_RUN_FIGURES (source)->entries;
}

static JsonNode *
capture (PltFigureSource *source, const PltFigureSpec *spec, ptrdiff_t step)
{
  const PltSelection *selection = plt_exploration_get_selection (exploration_of (source));
  JsonNode *panel =
      plt_capture_panel ((const char *const[]){ selection->run->record->uuid, NULL }, spec->key);

  if (is_of_picks (source))
    plt_capture_picks (panel, spec, selection);
  else
    plt_capture_item (panel, spec, selection->run, plt_selection_first (selection, 0), step);
  return panel;
}

static bool
has_links (PltFigureSource *source, const PltFigureSpec *spec)
{
  return spec->follow != NULL;
}

static void
follow (PltFigureSource *source, const PltFigureSpec *spec, const PltHit *hit)
{
  if (plt_exploration_get_selection (exploration_of (source)) != NULL)
    plt_exploration_follow (exploration_of (source), spec, hit);
}

static JsonObject *
get_memory (PltFigureSource *source, const PltFigureSpec *spec)
{
  g_autofree char *key = g_strconcat (is_of_picks (source) ? "plot " : "figure ", spec->key, NULL);

  return plt_exploration_get_memory (exploration_of (source), key);
}

static void
remembered (PltFigureSource *source)
{
  plt_exploration_save_soon (exploration_of (source));
}

static ptrdiff_t
get_playhead (PltFigureSource *source)
{
  return is_of_picks (source) && plt_exploration_count_steps (exploration_of (source)) > 1
             ? (ptrdiff_t) plt_exploration_get_selection (exploration_of (source))->step
             : -1;
}

static void
set_playhead (PltFigureSource *source, size_t step)
{
  plt_exploration_set_step (exploration_of (source), step);
}

static GtkWidget *
new_scrubber (PltFigureSource *source)
{
  return is_of_picks (source) ? plt_scrubber_new (exploration_of (source)) : NULL;
}

static void
adjust (PltFigureSource *source, const char *key, const char *text)
{
  g_signal_emit (source, adjusted_signal, 0, (const char *[]){ key, text, NULL });
}

PltFigureSource *
plt_run_figures_new (PltExploration *exploration, PltFigureScope scope)
{
  PltRunFigures *self = g_object_new (PLT_TYPE_RUN_FIGURES, NULL);

  self->exploration = g_object_ref (exploration);
  self->scope = scope;
  self->entries = g_ptr_array_new ();
  g_ptr_array_add (self->entries, plt_exploration_get_entry (exploration));
  plt_connect (exploration, "changed", plt_figure_source_changed, self);
  plt_connect (exploration, "played", plt_figure_source_changed, self);
  return PLT_FIGURE_SOURCE (self);
}

static void
plt_run_figures_finalize (GObject *object)
{
  g_ptr_array_unref (PLT_RUN_FIGURES (object)->entries);
  g_object_unref (PLT_RUN_FIGURES (object)->exploration);
  G_OBJECT_CLASS (plt_run_figures_parent_class)->finalize (object);
}

static void
plt_run_figures_class_init (PltRunFiguresClass *klass)
{
  PltFigureSourceClass *source = PLT_FIGURE_SOURCE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_run_figures_finalize;
  source->stamp = stamp;
  source->request = request;
  source->get_entries = get_entries;
  source->capture = capture;
  source->has_links = has_links;
  source->follow = follow;
  source->get_memory = get_memory;
  source->remembered = remembered;
  source->get_playhead = get_playhead;
  source->set_playhead = set_playhead;
  source->new_scrubber = new_scrubber;
  source->adjust = adjust;
  adjusted_signal = plt_signal_new_with (klass, "adjusted", G_TYPE_STRV);
}

static void
plt_run_figures_init (PltRunFigures *self)
{
}
