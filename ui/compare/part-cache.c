#include "compare/part-cache.h"

#include "base/message.h"
#include "store/history.h"

#include <glib/gi18n.h>
#include <pthread.h>
#include <stdatomic.h>

#define MOST_WHOLE_RUNS 7

struct PltPartCache
{
  atomic_int n_references;
  atomic_bool is_abandoned;
  PltHistory *history;
  GPtrArray *specs;

  pthread_mutex_t lock; /* Held while runs are loaded too, so that two plots share the loading. */
  GHashTable *parts;    /* A run's id to its Parts. */
};

typedef struct
{
  int64_t id;
  char *version, *item_id;
  GHashTable *figures; /* By PltFigureSpec. */
  double seconds;
} Parts;

static void
free_parts (void *data)
{
  g_autofree Parts *parts = data;

  g_free (parts->version);
  g_free (parts->item_id);
  g_hash_table_unref (parts->figures);
}

static GHashTable *
new_table (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_parts);
}

PltPartCache *
plt_part_cache_new (PltHistory *history, GPtrArray *specs)
{
  PltPartCache *cache = g_new (PltPartCache, 1);

  *cache = (PltPartCache){
    1, false, history, g_ptr_array_ref (specs), PTHREAD_MUTEX_INITIALIZER, new_table ()
  };
  return cache;
}

PltPartCache *
plt_part_cache_ref (PltPartCache *cache)
{
  cache->n_references++;
  return cache;
}

void
plt_part_cache_unref (PltPartCache *cache)
{
  if (--cache->n_references > 0)
    return;
  g_hash_table_unref (cache->parts);
  g_ptr_array_unref (cache->specs);
  g_free (cache);
}

void
plt_part_cache_abandon (PltPartCache *cache)
{
  cache->is_abandoned = true;
}

PltRun *
plt_part_cache_load (PltPartCache *cache, int64_t id, GError **error)
{
  return cache->is_abandoned ? NULL : plt_history_load (cache->history, id, error);
}

/* A stored run is drawn in every way at once, since loading is most of the work. */
static Parts *
draw_parts (PltPartCache *cache, const PltFigureSpec *asked, const PltWantedRun *wanted,
            const char *item_id, GError **error)
{
  g_autoptr (PltRun) loaded =
      wanted->run == NULL ? plt_part_cache_load (cache, wanted->id, error) : NULL;
  const PltRun *run = wanted->run ?: loaded;

  if (run == NULL)
    return NULL;

  Parts *parts = g_new (Parts, 1);
  *parts =
      (Parts){ wanted->id, loaded != NULL ? g_strdup (wanted->version) : NULL, g_strdup (item_id),
               g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) plt_figure_free),
               run->record->compute_seconds };
  for (guint i = 0; i < cache->specs->len; i++)
    {
      PltFigureSpec *spec = cache->specs->pdata[i];

      if (spec->build_jointly == NULL && (loaded != NULL || spec == asked))
        g_hash_table_insert (parts->figures, spec, plt_comparison_build_part (spec, run, item_id));
    }
  return parts;
}

/* Returns: (transfer full): the parts, from the cache if they are there. */
static Parts *
take_parts (PltPartCache *cache, const PltFigureSpec *spec, const PltWantedRun *wanted,
            const char *item_id, GError **error)
{
  Parts *parts = g_hash_table_lookup (cache->parts, &wanted->id);

  if (parts == NULL || wanted->run != NULL || g_strcmp0 (parts->version, wanted->version) != 0
      || (spec->per_item && g_strcmp0 (parts->item_id, item_id) != 0))
    return draw_parts (cache, spec, wanted, item_id, error);
  g_hash_table_steal (cache->parts, &wanted->id);
  return parts;
}

static PltFigure *
with_failure (PltFigure *figure, const GError *error)
{
  if (figure != NULL && error != NULL)
    {
      g_autofree char *reason = plt_message_with_labels (error->message, NULL);
      g_autofree char *note = g_strdup_printf (_ ("Not every run could be loaded. %s"), reason);

      plt_figure_set_note (figure, note);
    }
  return figure;
}

PltFigure *
plt_part_cache_overlay (PltPartCache *cache, const PltFigureSpec *spec, const GArray *wanted,
                        const char *item_id)
{
  g_autoptr (GArray) found = g_array_new (false, false, sizeof (PltComparedPart));
  g_autoptr (GError) error = NULL;
  GHashTable *kept = new_table ();

  pthread_mutex_lock (&cache->lock);
  for (guint i = 0; i < wanted->len; i++)
    {
      const PltWantedRun *run = &g_array_index (wanted, PltWantedRun, i);
      Parts *parts = take_parts (cache, spec, run, item_id, error == NULL ? &error : NULL);

      if (parts == NULL)
        continue;
      g_hash_table_insert (kept, &parts->id, parts);
      g_array_append_vals (found,
                           (&(PltComparedPart){ g_hash_table_lookup (parts->figures, spec),
                                                run->look, parts->seconds }),
                           1);
    }
  g_hash_table_unref (cache->parts);
  cache->parts = kept;

  PltFigure *figure = plt_comparison_join_parts (spec, found);
  pthread_mutex_unlock (&cache->lock);
  return with_failure (figure, error);
}

PltFigure *
plt_part_cache_build_jointly (PltPartCache *cache, const PltFigureSpec *spec, const GArray *wanted)
{
  g_autoptr (GPtrArray) loaded = g_ptr_array_new_with_free_func ((GDestroyNotify) plt_run_free);
  g_autoptr (GError) error = NULL;
  const PltRun *runs[MOST_WHOLE_RUNS];
  size_t n_runs = 0, next = 0;

  for (; next < wanted->len && n_runs < MOST_WHOLE_RUNS; next++)
    {
      const PltWantedRun *run = &g_array_index (wanted, PltWantedRun, next);
      PltRun *stored = run->run == NULL
                           ? plt_part_cache_load (cache, run->id, error == NULL ? &error : NULL)
                           : NULL;

      if (stored != NULL)
        g_ptr_array_add (loaded, stored);
      if (stored != NULL || run->run != NULL)
        runs[n_runs++] = stored ?: run->run;
    }

  PltFigure *figure = n_runs > 1 ? spec->build_jointly (runs, n_runs) : NULL;
  g_autofree char *note =
      g_strdup_printf (_ ("The first %zu of the %u runs that are checked."), n_runs, wanted->len);
  if (figure != NULL && next < wanted->len)
    plt_figure_set_note (figure, note);
  return with_failure (figure, error);
}
