#include "compare/compared.h"

#include "figures/selection.h"
#include "io/bytes/json.h"
#include "widgets/widgets.h"

#include <math.h>

#define REVIEW_DELAY_MS 200 /* Brief runs end in quick succession. */
#define NOT_SHOWN (-1)

struct _PltCompared
{
  GObject parent_instance;

  PltRunStore *store;
  GPtrArray *entries;
  PltCompareMemory *keeper;
  JsonObject *memory; /* The keeper's. */

  GPtrArray *varied;
  PltRanking ranking;
  const PltParam *usual_colour_param;
  int32_t *colours; /* For each entry: its own colour, which it keeps for as long as it is shown. */
  GArray *looks;
  guint review_source;
  PltStatus *statuses; /* Of the entries, at the last review. */
};

G_DEFINE_FINAL_TYPE (PltCompared, plt_compared, G_TYPE_OBJECT)

static guint results_signal, choice_signal, grown_signal;

static const PltRecord *
record_at (PltCompared *self, size_t index)
{
  return plt_run_entry_get_record (self->entries->pdata[index]);
}

/* Of too many, those that are running and then the best. */
static void
show_by_default (PltCompared *self)
{
  const PltMetric *metric = self->ranking.metric;
  g_autoptr (GArray) order = g_array_new (false, false, sizeof (size_t));
  g_autofree double *scores = g_new (double, self->entries->len);
  int32_t n_shown = 0;

  for (size_t i = 0; i < self->entries->len; i++)
    {
      const double result =
          metric != NULL ? plt_comparison_result (record_at (self, i), metric) : NAN;

      scores[i] = metric != NULL && metric->better == PLT_BETTER_LOWER ? -result : result;
      if (record_at (self, i)->status == PLT_STATUS_RUNNING)
        scores[i] = INFINITY;
      self->colours[i] = NOT_SHOWN;
      g_array_append_val (order, i);
    }
  plt_sort_items (order, scores);
  for (size_t i = 0; i < MIN (order->len, PLT_MOST_SHOWN_AT_FIRST); i++)
    self->colours[g_array_index (order, size_t, i)] = 0;
  for (size_t i = 0; i < self->entries->len; i++)
    if (self->colours[i] != NOT_SHOWN)
      self->colours[i] = n_shown++;
}

static void
recall_shown (PltCompared *self)
{
  JsonObject *shown = plt_json_object (self->memory, "shown");

  if (shown == NULL)
    show_by_default (self);
  for (size_t i = 0; shown != NULL && i < self->entries->len; i++)
    {
      const double colour =
          plt_json_number (json_object_get_member (shown, record_at (self, i)->uuid), NOT_SHOWN);

      self->colours[i] = colour >= 0 && colour <= G_MAXINT16 ? (int32_t) colour : NOT_SHOWN;
    }
}

static void
restyle (PltCompared *self)
{
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (self->entries);
  const PltParam *param = plt_compared_get_colour_param (self);
  g_autoptr (GArray) shown = g_array_new (false, false, sizeof (guint));

  for (guint i = 0; i < records->len; i++)
    if (plt_compared_is_shown (self, i))
      g_array_append_val (shown, i);
  g_clear_pointer (&self->looks, g_array_unref);
  self->looks = param != NULL ? plt_looks_by_param (records, self->varied, param)
                              : plt_looks_by_run (records, shown->len);
  if (param != NULL)
    plt_looks_fit_to_shown (self->looks, records, self->varied, param, shown);
  for (size_t i = 0; param == NULL && i < records->len; i++)
    g_array_index (self->looks, PltRunLook, i).colour = self->colours[i];
  g_signal_emit (self, choice_signal, 0);
}

static void
review (void *compared)
{
  PltCompared *self = compared;
  g_autoptr (GPtrArray) records = plt_run_entries_dup_records (self->entries);

  self->review_source = 0;
  for (size_t i = 0; i < records->len; i++)
    self->statuses[i] = record_at (self, i)->status;
  g_clear_pointer (&self->varied, g_ptr_array_unref);
  plt_ranking_clear (&self->ranking);
  self->varied = plt_comparison_varied (records);
  self->ranking = plt_comparison_rank (records);
  self->usual_colour_param = plt_choose_colour_param (records, self->varied);
  recall_shown (self);
  restyle (self);
  g_signal_emit (self, results_signal, 0);
}

static void
on_entry_changed (PltCompared *self, PltRunEntry *entry)
{
  const size_t index = plt_compared_index_of (self, entry);
  const PltStatus status = record_at (self, index)->status;

  if ((status != self->statuses[index] || plt_status_is_over (status)) && self->review_source == 0)
    self->review_source = g_timeout_add_once (REVIEW_DELAY_MS, review, self);
  if (status == PLT_STATUS_RUNNING && plt_compared_is_shown (self, index))
    g_signal_emit (self, grown_signal, 0);
}

PltRunStore *
plt_compared_get_store (PltCompared *self)
{
  return self->store;
}

GPtrArray *
plt_compared_get_entries (PltCompared *self)
{
  return self->entries;
}

const GPtrArray *
plt_compared_get_varied (PltCompared *self)
{
  return self->varied;
}

const PltRanking *
plt_compared_get_ranking (PltCompared *self)
{
  return &self->ranking;
}

JsonObject *
plt_compared_get_memory (PltCompared *self)
{
  return self->memory;
}

GArray *
plt_compared_get_looks (PltCompared *self)
{
  return self->looks;
}

void
plt_compared_remember (PltCompared *self)
{
  plt_compare_memory_save (self->keeper);
}

const char *
plt_compared_get_choice (PltCompared *self, const char *name)
{
  return plt_json_text (self->memory, name);
}

void
plt_compared_choose (PltCompared *self, const char *name, const char *value)
{
  if (g_strcmp0 (value, plt_compared_get_choice (self, name)) == 0)
    return;
  json_object_set_string_member (self->memory, name, value);
  plt_compared_remember (self);
  restyle (self);
}

const PltParam *
plt_compared_get_chosen_param (PltCompared *self, const char *name)
{
  for (guint i = 0; i < self->varied->len; i++)
    if (g_strcmp0 (((const PltParam *) self->varied->pdata[i])->key,
                   plt_compared_get_choice (self, name))
        == 0)
      return self->varied->pdata[i];
  return NULL;
}

const PltParam *
plt_compared_get_colour_param (PltCompared *self)
{
  return plt_compared_get_choice (self, "colour") != NULL
             ? plt_compared_get_chosen_param (self, "colour")
             : self->usual_colour_param;
}

size_t
plt_compared_index_of (PltCompared *self, PltRunEntry *entry)
{
  guint index = 0;

  g_ptr_array_find (self->entries, entry, &index);
  return index;
}

bool
plt_compared_is_shown (PltCompared *self, size_t index)
{
  return self->colours[index] != NOT_SHOWN;
}

size_t
plt_compared_count_shown (PltCompared *self)
{
  size_t n_shown = 0;

  for (size_t i = 0; i < self->entries->len; i++)
    n_shown += plt_compared_is_shown (self, i);
  return n_shown;
}

/* Shows or hides the runs from @first up to @end. Each that appears takes the first free colour. */
static void
show_range (PltCompared *self, size_t first, size_t end, bool is_shown)
{
  g_autoptr (GtkBitset) taken = gtk_bitset_new_empty ();
  JsonObject *shown = json_object_new ();
  guint next = 0;

  for (size_t i = 0; i < self->entries->len; i++)
    if (plt_compared_is_shown (self, i))
      gtk_bitset_add (taken, (guint) self->colours[i]);
  for (size_t i = first; i < end; i++)
    if (is_shown != plt_compared_is_shown (self, i))
      {
        while (!gtk_bitset_add (taken, next))
          next++;
        self->colours[i] = is_shown ? (int32_t) next : NOT_SHOWN;
      }
  for (size_t i = 0; i < self->entries->len; i++)
    if (plt_compared_is_shown (self, i))
      json_object_set_int_member (shown, record_at (self, i)->uuid, self->colours[i]);
  json_object_set_object_member (self->memory, "shown", shown);
  plt_compared_remember (self);
  restyle (self);
}

void
plt_compared_set_shown (PltCompared *self, size_t index, bool is_shown)
{
  if (is_shown != plt_compared_is_shown (self, index))
    show_range (self, index, index + 1, is_shown);
}

void
plt_compared_show_all (PltCompared *self, bool is_shown)
{
  show_range (self, 0, self->entries->len, is_shown);
}

PltCompared *
plt_compared_new (PltRunStore *store, GPtrArray *entries, PltCompareMemory *memory)
{
  PltCompared *self = g_object_new (PLT_TYPE_COMPARED, NULL);

  self->store = g_object_ref (store);
  self->entries = g_ptr_array_ref (entries);
  self->keeper = g_object_ref (memory);
  self->memory = plt_compare_memory_get_object (memory);
  self->colours = g_new (int32_t, entries->len);
  self->statuses = g_new (PltStatus, entries->len);
  for (guint i = 0; i < entries->len; i++)
    plt_connect (entries->pdata[i], "changed", on_entry_changed, self);
  review (self);
  return self;
}

static void
plt_compared_finalize (GObject *object)
{
  PltCompared *self = PLT_COMPARED (object);

  g_clear_handle_id (&self->review_source, g_source_remove);
  g_ptr_array_unref (self->entries);
  g_object_unref (self->keeper);
  g_ptr_array_unref (self->varied);
  plt_ranking_clear (&self->ranking);
  g_free (self->colours);
  g_free (self->statuses);
  g_array_unref (self->looks);
  g_object_unref (self->store);
  G_OBJECT_CLASS (plt_compared_parent_class)->finalize (object);
}

static void
plt_compared_class_init (PltComparedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_compared_finalize;
  results_signal = plt_signal_new (klass, "results-changed");
  choice_signal = plt_signal_new (klass, "choice-changed");
  grown_signal = plt_signal_new (klass, "grown");
}

static void
plt_compared_init (PltCompared *self)
{
}
