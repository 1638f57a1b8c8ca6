#include "compare/survey.h"

#include "figures/shared-items.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define MOST_SAMPLED_RUNS 4

/* What only the thread in hand touches. */
typedef struct
{
  PltPartCache *cache;
  GPtrArray *specs;
  PltSharedItems *items; /* NULL if no figure needs any. */
  size_t n_runs;
  GArray *ids;      /* In: the runs to take in. */
  uint64_t figures; /* A bit for each spec that a run has. */
  GStrv item_ids, item_names;
} Findings;

struct _PltSurvey
{
  GObject parent_instance;

  GPtrArray *entries;
  bool *is_seen; /* For each entry. */
  size_t n_seen;
  bool is_working;
  Findings findings;
  uint64_t figures;
  GStrv ids, names;
};

G_DEFINE_FINAL_TYPE (PltSurvey, plt_survey, G_TYPE_OBJECT)

static guint changed_signal;

static void
take_in (Findings *findings, const PltRun *run)
{
  const PltList *list = plt_presenter_for (run->record->kind)->lists[0];
  const char *any_item =
      list->count (PLT_NO_PICKS (run)) > 0 ? plt_list_id (list, PLT_NO_PICKS (run), 0) : NULL;

  findings->n_runs++;
  if (findings->items != NULL)
    plt_shared_items_add (findings->items, run);
  for (guint i = 0; i < findings->specs->len; i++)
    {
      const PltFigureSpec *spec = findings->specs->pdata[i];
      const bool is_known =
          spec->build_jointly != NULL || spec->per_item || (findings->figures >> i & 1);
      g_autoptr (PltFigure) figure =
          is_known ? NULL : plt_comparison_build_part (spec, run, any_item);

      findings->figures |= (uint64_t) (is_known || figure != NULL) << i;
    }
}

static void
list_items (Findings *findings)
{
  g_autoptr (GPtrArray) items = plt_shared_items_list (findings->items);

  findings->item_ids = g_new0 (char *, items->len + 1);
  findings->item_names = g_new0 (char *, items->len + 1);
  for (guint i = 0; i < items->len; i++)
    {
      const PltSharedItem *item = items->pdata[i];

      if (item->n_runs < MIN (findings->n_runs, 2))
        break;
      findings->item_ids[i] = g_strdup (item->id);
      findings->item_names[i] = item->n_runs >= findings->n_runs
                                    ? g_strdup (item->name)
                                    : g_strdup_printf (_ ("%s (%zu of %zu runs)"), item->name,
                                                       item->n_runs, findings->n_runs);
    }
}

static void *
look_at_runs (void *request, GError **error)
{
  Findings *findings = request;

  for (guint i = 0; i < findings->ids->len; i++)
    {
      g_autoptr (PltRun) run =
          plt_part_cache_load (findings->cache, g_array_index (findings->ids, int64_t, i), NULL);

      if (run != NULL)
        take_in (findings, run);
    }
  if (findings->items != NULL)
    list_items (findings);
  return NULL;
}

static void
on_looked (void *survey, void *request, void *result, const GError *error)
{
  PltSurvey *self = survey;

  g_strfreev (self->ids);
  g_strfreev (self->names);
  self->ids = g_steal_pointer (&self->findings.item_ids);
  self->names = g_steal_pointer (&self->findings.item_names);
  self->figures = self->findings.n_runs > 0 ? self->findings.figures : UINT64_MAX;
  self->is_working = false;
  g_signal_emit (self, changed_signal, 0);
  plt_survey_update (self);
}

/* Without items to count, a few runs tell what figures there are. */
void
plt_survey_update (PltSurvey *self)
{
  const size_t most_seen = self->findings.items != NULL ? SIZE_MAX : MOST_SAMPLED_RUNS;

  if (self->is_working)
    return;
  g_array_set_size (self->findings.ids, 0);
  for (guint i = 0; i < self->entries->len && self->n_seen < most_seen; i++)
    {
      const PltRecord *record = plt_run_entry_get_record (self->entries->pdata[i]);

      if (self->is_seen[i]
          || !(record->status == PLT_STATUS_FINISHED
               || (self->findings.items != NULL
                   && (record->status == PLT_STATUS_STOPPED || record->progress.is_following))))
        continue;
      self->is_seen[i] = true;
      self->n_seen++;
      g_array_append_val (self->findings.ids, record->id);
    }
  self->is_working = self->findings.ids->len > 0;
  if (self->is_working)
    plt_in_background (self, look_at_runs, on_looked, &self->findings, NULL);
}

bool
plt_survey_has_figure (PltSurvey *self, const PltFigureSpec *spec)
{
  guint index = 0;

  return g_ptr_array_find (self->findings.specs, spec, &index) && (self->figures >> index & 1);
}

bool
plt_survey_needs_item (PltSurvey *self, const PltFigureSpec *spec)
{
  return spec->per_item
         && plt_presenter_for (plt_run_entry_get_record (self->entries->pdata[0])->kind)
                    ->lists[0]
                    ->preferred
                == NULL;
}

const char *const *
plt_survey_get_ids (PltSurvey *self)
{
  return (const char *const *) self->ids;
}

const char *const *
plt_survey_get_names (PltSurvey *self)
{
  return (const char *const *) self->names;
}

PltSurvey *
plt_survey_new (PltPartCache *cache, GPtrArray *specs, GPtrArray *entries)
{
  PltSurvey *self = g_object_new (PLT_TYPE_SURVEY, NULL);

  self->entries = g_ptr_array_ref (entries);
  self->is_seen = g_new0 (bool, entries->len);
  self->figures = UINT64_MAX;
  self->findings = (Findings){ plt_part_cache_ref (cache), g_ptr_array_ref (specs),
                               .ids = g_array_new (false, false, sizeof (int64_t)) };
  for (guint i = 0; i < specs->len && self->findings.items == NULL; i++)
    if (plt_survey_needs_item (self, specs->pdata[i]))
      self->findings.items = plt_shared_items_new ();
  return self;
}

static void
plt_survey_finalize (GObject *object)
{
  PltSurvey *self = PLT_SURVEY (object);

  plt_part_cache_unref (self->findings.cache);
  g_ptr_array_unref (self->findings.specs);
  g_clear_pointer (&self->findings.items, plt_shared_items_free);
  g_array_unref (self->findings.ids);
  g_ptr_array_unref (self->entries);
  g_free (self->is_seen);
  g_strfreev (self->ids);
  g_strfreev (self->names);
  G_OBJECT_CLASS (plt_survey_parent_class)->finalize (object);
}

static void
plt_survey_class_init (PltSurveyClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_survey_finalize;
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_survey_init (PltSurvey *self)
{
}
