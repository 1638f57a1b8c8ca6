#include "compare/sweep-memory.h"

#include "io/bytes/json.h"
#include "run/run-json.h"
#include "store/history.h"

#define REST_US (G_USEC_PER_SEC / 4) /* A drag changes the zoom in every frame. */

typedef struct
{
  JsonNode *node;
  bool is_saving, has_news;
} Memory;

typedef struct
{
  PltSweepEntry *sweep;
  PltHistory *history;
  char *uuid, *text;
  PltRecalledFunc on_recalled;
} Request;

static void
free_memory (void *memory)
{
  json_node_unref (((Memory *) memory)->node);
  g_free (memory);
}

static Memory *
memory_of (PltSweepEntry *sweep)
{
  return g_object_get_data (G_OBJECT (sweep), "memory");
}

static Request *
request_new (PltSweepEntry *sweep, PltHistory *history)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ g_object_ref (sweep), history,
                        .uuid = g_strdup (plt_sweep_entry_get_uuid (sweep)) };
  return request;
}

static void
free_request (void *data)
{
  g_autofree Request *request = data;

  g_object_unref (request->sweep);
  g_free (request->uuid);
  g_free (request->text);
}

static void *
load (void *data, GError **error)
{
  const Request *request = data;
  g_autofree char *text = plt_history_load_sweep_view (request->history, request->uuid);
  g_autoptr (JsonNode) node = text != NULL ? plt_json_parse (text, strlen (text)) : NULL;

  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? g_steal_pointer (&node)
                                                       : json_from_string ("{}", NULL);
}

static void
on_loaded (void *owner, void *data, void *result, const GError *error)
{
  const Request *request = data;
  g_autoptr (JsonNode) node = result;

  if (memory_of (request->sweep) == NULL)
    g_object_set_data_full (
        G_OBJECT (request->sweep), "memory",
        g_memdup2 ((&(Memory){ .node = json_node_ref (node) }), sizeof (Memory)), free_memory);
  request->on_recalled (owner, json_node_get_object (memory_of (request->sweep)->node));
}

void
plt_sweep_memory_recall (PltSweepEntry *sweep, PltHistory *history, PltRecalledFunc on_recalled,
                         void *owner)
{
  if (memory_of (sweep) != NULL)
    {
      on_recalled (owner, json_node_get_object (memory_of (sweep)->node));
      return;
    }

  Request *request = request_new (sweep, history);
  request->on_recalled = on_recalled;
  plt_in_background (owner, load, on_loaded, request, free_request);
}

/* A view is a convenience, so a history that cannot take it is no cause for a message. */
static void *
save (void *data, GError **error)
{
  const Request *request = data;

  plt_history_save_sweep_view (request->history, request->uuid, request->text, NULL);
  g_usleep (REST_US);
  return NULL;
}

static void
on_saved (void *sweep, void *request, void *result, const GError *error)
{
  memory_of (sweep)->is_saving = false;
  if (memory_of (sweep)->has_news)
    plt_sweep_memory_save (sweep, ((const Request *) request)->history);
}

void
plt_sweep_memory_save (PltSweepEntry *sweep, PltHistory *history)
{
  Memory *memory = memory_of (sweep);

  memory->has_news = memory->is_saving;
  if (memory->is_saving)
    return;

  Request *request = request_new (sweep, history);
  request->text = plt_json_to_text (memory->node);
  memory->is_saving = true;
  plt_in_background (sweep, save, on_saved, request, free_request);
}
