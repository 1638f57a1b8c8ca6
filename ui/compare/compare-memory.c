#include "compare/compare-memory.h"

#include "io/bytes/json.h"
#include "run/run-json.h"
#include "store/history.h"

#define REST_US (G_USEC_PER_SEC / 4) /* A drag changes the zoom in every frame. */

struct _PltCompareMemory
{
  GObject parent_instance;

  PltHistory *history; /* This and the UUID never change, so any thread may read them. */
  char *uuid;
  JsonNode *node; /* NULL until it is loaded. */
  bool is_saving, has_news;
};

G_DEFINE_FINAL_TYPE (PltCompareMemory, plt_compare_memory, G_TYPE_OBJECT)

typedef struct
{
  PltCompareMemory *memory;
  char *text; /* To save. */
  char *runs; /* A digest of those that are compared; NULL for a sweep. */
  PltRecalledFunc on_recalled;
} Request;

static Request *
request_new (PltCompareMemory *memory)
{
  Request *request = g_new0 (Request, 1);

  request->memory = g_object_ref (memory);
  return request;
}

static void
free_request (void *data)
{
  g_autofree Request *request = data;

  g_object_unref (request->memory);
  g_free (request->text);
  g_free (request->runs);
}

static PltCompareMemory *
ensure_memory (void *keeper, const char *uuid, PltHistory *history)
{
  PltCompareMemory *self = g_object_get_data (keeper, "comparison");

  if (self != NULL)
    return self;
  self = g_object_new (PLT_TYPE_COMPARE_MEMORY, NULL);
  self->history = history;
  self->uuid = g_strdup (uuid);
  g_object_set_data_full (keeper, "comparison", self, g_object_unref);
  return self;
}

static char *
digest_runs (const GPtrArray *entries)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < entries->len; i++)
    g_checksum_update (digest, (const guchar *) plt_run_entry_get_record (entries->pdata[i])->uuid,
                       -1);
  return g_strdup (g_checksum_get_string (digest));
}

static void *
load (void *request, GError **error)
{
  const PltCompareMemory *self = ((const Request *) request)->memory;
  g_autofree char *text = plt_history_load_sweep_view (self->history, self->uuid);
  g_autoptr (JsonNode) node = text != NULL ? plt_json_parse (text, strlen (text)) : NULL;

  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? g_steal_pointer (&node)
                                                       : json_from_string ("{}", NULL);
}

/* The choice of plots may suit other runs too, but the checks and the zoom do not. */
static void
on_loaded (void *owner, void *data, void *result, const GError *error)
{
  const Request *request = data;
  g_autoptr (JsonNode) node = result;

  if (request->memory->node == NULL)
    request->memory->node = g_steal_pointer (&node);

  JsonObject *object = plt_compare_memory_get_object (request->memory);
  if (request->runs != NULL && g_strcmp0 (request->runs, plt_json_text (object, "runs")) != 0)
    {
      json_object_remove_member (object, "shown");
      json_object_remove_member (object, "plots");
      json_object_set_string_member (object, "runs", request->runs);
    }
  request->on_recalled (owner, request->memory);
}

void
plt_compare_memory_recall (PltRunStore *store, const GPtrArray *entries, PltSweepEntry *sweep,
                           PltRecalledFunc on_recalled, void *owner)
{
  PltRunEntry *newest = entries->pdata[entries->len - 1];
  PltHistory *history = plt_run_store_get_history (store);
  Request *request = request_new (
      sweep != NULL ? ensure_memory (sweep, plt_sweep_entry_get_uuid (sweep), history)
                    : ensure_memory (newest, plt_run_entry_get_record (newest)->uuid, history));

  request->on_recalled = on_recalled;
  request->runs = sweep == NULL ? digest_runs (entries) : NULL;
  if (request->memory->node == NULL)
    {
      plt_in_background (owner, load, on_loaded, request, free_request);
      return;
    }
  on_loaded (owner, request, NULL, NULL);
  free_request (request);
}

JsonObject *
plt_compare_memory_get_object (PltCompareMemory *self)
{
  return json_node_get_object (self->node);
}

/* A view is a convenience, so a history that cannot take it is no cause for a message. */
static void *
save (void *data, GError **error)
{
  const Request *request = data;

  plt_history_save_sweep_view (request->memory->history, request->memory->uuid, request->text,
                               NULL);
  g_usleep (REST_US);
  return NULL;
}

static void
on_saved (void *memory, void *request, void *result, const GError *error)
{
  PltCompareMemory *self = memory;

  self->is_saving = false;
  if (self->has_news)
    plt_compare_memory_save (self);
}

void
plt_compare_memory_save (PltCompareMemory *self)
{
  self->has_news = self->is_saving;
  if (self->is_saving)
    return;

  Request *request = request_new (self);
  request->text = plt_json_to_text (self->node);
  self->is_saving = true;
  plt_in_background (self, save, on_saved, request, free_request);
}

static void
plt_compare_memory_finalize (GObject *object)
{
  g_free (PLT_COMPARE_MEMORY (object)->uuid);
  g_clear_pointer (&PLT_COMPARE_MEMORY (object)->node, json_node_unref);
  G_OBJECT_CLASS (plt_compare_memory_parent_class)->finalize (object);
}

static void
plt_compare_memory_class_init (PltCompareMemoryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_compare_memory_finalize;
}

static void
plt_compare_memory_init (PltCompareMemory *self)
{
}
