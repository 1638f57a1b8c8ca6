#include "compare/compare-source.h"

#include "figures/sweep.h"
#include "io/bytes/json.h"
#include "recipe/capture.h"
#include "recipe/json-path.h"
#include "run/comparison.h"
#include "widgets/widgets.h"

struct _PltCompareSource
{
  PltFigureSource parent_instance;

  PltCompared *compared;
  GPtrArray *specs;
  PltPartCache *cache;
  PltSurvey *survey;
  const PltParam *usual_across;
  uint64_t n_results, n_growths, n_choices; /* Counts of changes. */
};

G_DEFINE_FINAL_TYPE (PltCompareSource, plt_compare_source, PLT_TYPE_FIGURE_SOURCE)

static guint opened_signal;

static const GPtrArray *
get_entries (PltFigureSource *source)
{
  return plt_compared_get_entries (PLT_COMPARE_SOURCE (source)->compared);
}

static bool
is_sweep (PltFigureSource *source, const PltFigureSpec *spec)
{
  return spec == PLT_COMPARE_SOURCE (source)->specs->pdata[0];
}

ptrdiff_t
plt_compare_source_get_item (PltCompareSource *self)
{
  const char *const *ids = plt_survey_get_ids (self->survey);
  const char *chosen = plt_compared_get_choice (self->compared, "item");

  if (ids == NULL || ids[0] == NULL)
    return -1;
  for (ptrdiff_t i = 0; chosen != NULL && ids[i] != NULL; i++)
    if (g_str_equal (ids[i], chosen))
      return i;
  return 0;
}

static const char *
get_item_id (PltCompareSource *self)
{
  const ptrdiff_t item = plt_compare_source_get_item (self);

  return item >= 0 ? plt_survey_get_ids (self->survey)[item] : NULL;
}

const PltParam *
plt_compare_source_get_across (PltCompareSource *self)
{
  return plt_compared_get_chosen_param (self->compared, "across") ?: self->usual_across;
}

const PltMetric *
plt_compare_source_get_result (PltCompareSource *self)
{
  const GPtrArray *entries = plt_compared_get_entries (self->compared);
  const char *chosen = plt_compared_get_choice (self->compared, "result");
  const PltMetric *metric = plt_compared_get_ranking (self->compared)->metric;

  if (chosen != NULL)
    {
      for (metric = plt_run_entry_get_record (entries->pdata[0])->kind->metrics;
           metric->key != NULL; metric++)
        if (g_str_equal (metric->key, chosen))
          return metric;
      return NULL;
    }
  for (guint i = 0; i < entries->len && metric == NULL; i++)
    metric = plt_record_key_metric (plt_run_entry_get_record (entries->pdata[i]));
  return metric;
}

static PltStamp
stamp (PltFigureSource *source, const PltFigureSpec *spec)
{
  const PltCompareSource *self = PLT_COMPARE_SOURCE (source);

  return (PltStamp){ 1 + self->n_results + (spec->build_jointly == NULL ? self->n_growths : 0),
                     self->n_choices };
}

typedef struct
{
  GPtrArray *records;
  const PltParam *across;
  const PltMetric *result;
} SweepRequest;

static void
free_sweep_request (void *request)
{
  g_ptr_array_unref (((SweepRequest *) request)->records);
  g_free (request);
}

static PltFigure *
build_sweep (PltFigureRequest *request)
{
  const SweepRequest *sweep = request->data;

  return sweep->across != NULL ? plt_sweep_figure_of (sweep->records, sweep->across, sweep->result)
                               : NULL;
}

static PltFigureRequest *
request_sweep (PltCompareSource *self, const PltFigureSpec *spec)
{
  const GPtrArray *entries = plt_compared_get_entries (self->compared);
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  SweepRequest *sweep = g_new (SweepRequest, 1);

  *sweep =
      (SweepRequest){ g_ptr_array_new_with_free_func ((GDestroyNotify) plt_record_free),
                      plt_compare_source_get_across (self), plt_compare_source_get_result (self) };
  for (guint i = 0; i < entries->len; i++)
    g_ptr_array_add (sweep->records,
                     plt_record_copy (plt_run_entry_get_record (entries->pdata[i])));
  return plt_figure_request_new (none, spec, build_sweep, sweep, free_sweep_request);
}

typedef struct
{
  PltPartCache *cache;
  GArray *wanted, *looks;
  char *item_id;
} RunsRequest;

static void
free_runs_request (void *data)
{
  g_autofree RunsRequest *request = data;

  for (guint i = 0; i < request->wanted->len; i++)
    g_free (g_array_index (request->wanted, PltWantedRun, i).version);
  g_array_unref (request->wanted);
  g_array_unref (request->looks);
  g_free (request->item_id);
  plt_part_cache_unref (request->cache);
}

static PltFigure *
build_from_runs (PltFigureRequest *request)
{
  const RunsRequest *runs = request->data;

  return request->spec->build_jointly != NULL
             ? plt_part_cache_build_jointly (runs->cache, request->spec, runs->wanted)
             : plt_part_cache_overlay (runs->cache, request->spec, runs->wanted, runs->item_id);
}

/* Only the runs that the history lacks, or has yet to catch up with, are read where they are. */
static PltFigureRequest *
request_runs (PltCompareSource *self, const PltFigureSpec *spec)
{
  const GPtrArray *entries = plt_compared_get_entries (self->compared);
  g_autoptr (GPtrArray) in_memory = g_ptr_array_new ();
  RunsRequest *runs = g_new (RunsRequest, 1);

  *runs = (RunsRequest){ plt_part_cache_ref (self->cache),
                         g_array_new (false, false, sizeof (PltWantedRun)),
                         g_array_ref (plt_compared_get_looks (self->compared)),
                         g_strdup (get_item_id (self)) };
  for (guint i = 0; i < entries->len; i++)
    {
      PltRunEntry *entry = entries->pdata[i];
      const PltRecord *record = plt_run_entry_get_record (entry);

      if (!plt_compared_is_shown (self->compared, i) || record->status == PLT_STATUS_QUEUED)
        continue;

      const PltWantedRun wanted = {
        record->id, g_strdup_printf ("%d %s", record->status, record->lineage ?: ""),
        plt_run_entry_is_live (entry) || plt_run_entry_is_only_copy (entry)
            ? plt_run_entry_get_run (entry)
            : NULL,
        &g_array_index (runs->looks, PltRunLook, i)
      };
      g_array_append_val (runs->wanted, wanted);
      if (wanted.run != NULL)
        g_ptr_array_add (in_memory, entry);
    }
  return plt_figure_request_new (in_memory, spec, build_from_runs, runs, free_runs_request);
}

static PltFigureRequest *
request (PltFigureSource *source, const PltFigureSpec *spec)
{
  return (is_sweep (source, spec) ? request_sweep : request_runs) (PLT_COMPARE_SOURCE (source),
                                                                   spec);
}

/* A recipe knows only the parameters that its own runs vary. */
static void
capture_colours (PltCompareSource *self, JsonNode *panel, const GPtrArray *records)
{
  g_autoptr (GPtrArray) varied = plt_comparison_varied (records);
  const PltParam *param = plt_compared_get_colour_param (self->compared);

  if (param != NULL && g_ptr_array_find (varied, param, NULL))
    plt_path_set (panel, "colour_by", plt_json_new_text (param->key));
  else if (plt_compared_get_choice (self->compared, "colour") != NULL)
    plt_path_set (panel, "colour_by", plt_json_new_text ("run"));
}

/* The sweep has all the runs, and the other figures those that are ticked. */
static JsonNode *
capture (PltFigureSource *source, const PltFigureSpec *spec, ptrdiff_t step)
{
  PltCompareSource *self = PLT_COMPARE_SOURCE (source);
  const GPtrArray *entries = get_entries (source);
  g_autoptr (GPtrArray) records = g_ptr_array_new ();
  g_autofree const char **uuids = g_new0 (const char *, entries->len + 1);

  for (guint i = 0; i < entries->len; i++)
    {
      const PltRecord *record = plt_run_entry_get_record (entries->pdata[i]);

      if (!is_sweep (source, spec)
          && (!plt_compared_is_shown (self->compared, i) || record->status == PLT_STATUS_QUEUED))
        continue;
      uuids[records->len] = record->uuid;
      g_ptr_array_add (records, (void *) record);
    }

  JsonNode *panel = plt_capture_panel (uuids, spec->key);
  const PltMetric *result = plt_compare_source_get_result (self);
  if (spec->per_item && get_item_id (self) != NULL)
    plt_path_set (panel, "items", plt_json_new_text (get_item_id (self)));
  if (spec->build_jointly == NULL && records->len > 1)
    capture_colours (self, panel, records);
  if (!is_sweep (source, spec) || plt_compare_source_get_across (self) == NULL)
    return panel;
  plt_path_set (panel, "across", plt_json_new_text (plt_compare_source_get_across (self)->key));
  plt_path_set (panel, "result", plt_json_new_text (result != NULL ? result->key : "time"));
  return panel;
}

static void
follow (PltFigureSource *source, const PltFigureSpec *spec, const PltHit *hit)
{
  PltCompareSource *self = PLT_COMPARE_SOURCE (source);
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (get_entries (source));
  const PltParam *across = plt_compare_source_get_across (self);
  const ptrdiff_t index =
      across != NULL
          ? plt_sweep_find_run (records, across, plt_compare_source_get_result (self), hit)
          : -1;

  if (index >= 0)
    g_signal_emit (self, opened_signal, 0, get_entries (source)->pdata[index]);
}

static JsonObject *
get_memory (PltFigureSource *source, const PltFigureSpec *spec)
{
  JsonObject *memory = plt_compared_get_memory (PLT_COMPARE_SOURCE (source)->compared);

  return plt_json_ensure_object (plt_json_ensure_object (memory, "plots"), spec->key);
}

static void
remembered (PltFigureSource *source)
{
  plt_compared_remember (PLT_COMPARE_SOURCE (source)->compared);
}

static void
on_results_changed (PltCompareSource *self)
{
  g_autoptr (GPtrArray) records =
      plt_run_entries_dup_records (plt_compared_get_entries (self->compared));

  self->usual_across = plt_find_main_param (records, plt_compared_get_varied (self->compared));
  self->n_results++;
  plt_survey_update (self->survey);
  plt_figure_source_changed (PLT_FIGURE_SOURCE (self));
}

static void
on_choice_changed (PltCompareSource *self)
{
  self->n_choices++;
  plt_figure_source_changed (PLT_FIGURE_SOURCE (self));
}

static void
on_grown (PltCompareSource *self)
{
  self->n_growths++;
  plt_figure_source_changed (PLT_FIGURE_SOURCE (self));
}

static void
on_surveyed (PltCompareSource *self)
{
  if (plt_survey_get_ids (self->survey) != NULL)
    on_choice_changed (self);
}

PltCompareSource *
plt_compare_source_new (PltCompared *compared)
{
  PltCompareSource *self = g_object_new (PLT_TYPE_COMPARE_SOURCE, NULL);
  GPtrArray *entries = plt_compared_get_entries (compared);

  self->compared = g_object_ref (compared);
  self->specs = plt_comparison_specs (plt_run_entry_get_record (entries->pdata[0])->kind);
  self->cache = plt_part_cache_new (plt_run_store_get_history (plt_compared_get_store (compared)),
                                    self->specs);
  self->survey = plt_survey_new (self->cache, self->specs, entries);
  plt_connect (compared, "results-changed", on_results_changed, self);
  plt_connect (compared, "choice-changed", on_choice_changed, self);
  plt_connect (compared, "grown", on_grown, self);
  plt_connect (self->survey, "changed", on_surveyed, self);
  on_results_changed (self);
  return self;
}

void
plt_compare_source_abandon (PltCompareSource *self)
{
  plt_part_cache_abandon (self->cache);
}

PltCompared *
plt_compare_source_get_compared (PltCompareSource *self)
{
  return self->compared;
}

PltSurvey *
plt_compare_source_get_survey (PltCompareSource *self)
{
  return self->survey;
}

const GPtrArray *
plt_compare_source_get_specs (PltCompareSource *self)
{
  return self->specs;
}

static void
plt_compare_source_finalize (GObject *object)
{
  PltCompareSource *self = PLT_COMPARE_SOURCE (object);

  g_object_unref (self->survey);
  plt_part_cache_unref (self->cache);
  g_ptr_array_unref (self->specs);
  g_object_unref (self->compared);
  G_OBJECT_CLASS (plt_compare_source_parent_class)->finalize (object);
}

static void
plt_compare_source_class_init (PltCompareSourceClass *klass)
{
  PltFigureSourceClass *methods = PLT_FIGURE_SOURCE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = plt_compare_source_finalize;
  methods->stamp = stamp;
  methods->request = request;
  methods->get_entries = get_entries;
  methods->capture = capture;
  methods->has_links = is_sweep;
  methods->follow = follow;
  methods->get_memory = get_memory;
  methods->remembered = remembered;
  opened_signal = plt_signal_new_with (klass, "opened", PLT_TYPE_RUN_ENTRY);
}

static void
plt_compare_source_init (PltCompareSource *self)
{
}
