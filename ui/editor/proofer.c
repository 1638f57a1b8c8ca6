#include "editor/proofer.h"

#include "run/sources.h"
#include "widgets/widgets.h"

struct _PltProofer
{
  GObject parent_instance;

  PltFigureStore *store;
  PltFigureEntry *entry;
  PltSources *sources;
  GMutex lock; /* Guards the cache, which proofs and exports share. */
  PltPlotCache *cache;

  double pixels_per_mm;
  PltProof *proof;
  PltRecipe *proved; /* The recipe of the proof. */
  bool is_drawing, is_stale, must_reload;
};

G_DEFINE_FINAL_TYPE (PltProofer, plt_proofer, G_TYPE_OBJECT)

static guint drawn_signal, settled_signal;

typedef struct
{
  PltProofer *proofer;
  PltRecipe *recipe;

  double pixels_per_mm;
  bool reloads;

  PltExportFormat format;
  char *path;
  PltExportedFunc on_exported;
} Request;

static Request *
request_new (PltProofer *self)
{
  Request *request = g_new0 (Request, 1);

  request->proofer = g_object_ref (self);
  request->recipe = plt_recipe_ref (plt_proofer_get_recipe (self));
  return request;
}

static void
free_request (void *data)
{
  g_autofree Request *request = data;

  plt_recipe_unref (request->recipe);
  g_free (request->path);
  g_object_unref (request->proofer);
}

static void *
draw (void *data, GError **error)
{
  const Request *request = data;
  PltProofer *self = request->proofer;

  g_mutex_lock (&self->lock);
  if (request->reloads)
    plt_plot_cache_clear (self->cache);

  PltProof *proof = plt_proof_new (request->recipe, self->cache, request->pixels_per_mm);
  g_mutex_unlock (&self->lock);
  return proof;
}

static void redraw (PltProofer *self);

static void
on_drawn (void *proofer, void *request, void *proof, const GError *error)
{
  PltProofer *self = proofer;

  g_clear_pointer (&self->proof, plt_proof_free);
  g_clear_pointer (&self->proved, plt_recipe_unref);
  self->proof = proof;
  self->proved = plt_recipe_ref (((Request *) request)->recipe);
  self->is_drawing = false;
  if (self->is_stale)
    redraw (self);
  g_signal_emit (self, drawn_signal, 0);
  if (plt_proofer_is_settled (self))
    g_signal_emit (self, settled_signal, 0);
}

static void
redraw (PltProofer *self)
{
  self->is_stale = true;
  if (self->is_drawing || self->pixels_per_mm <= 0)
    return;

  Request *request = request_new (self);
  request->pixels_per_mm = self->pixels_per_mm;
  request->reloads = self->must_reload;
  self->is_stale = self->must_reload = false;
  self->is_drawing = true;
  plt_in_background (self, draw, on_drawn, request, free_request);
}

void
plt_proofer_set_resolution (PltProofer *self, double pixels_per_mm)
{
  if (pixels_per_mm == self->pixels_per_mm)
    return;
  self->pixels_per_mm = pixels_per_mm;
  redraw (self);
}

void
plt_proofer_reload (PltProofer *self)
{
  self->must_reload = true;
  redraw (self);
}

static void *
write_file (void *data, GError **error)
{
  const Request *request = data;
  PltProofer *self = request->proofer;

  g_mutex_lock (&self->lock);
  if (plt_sources_check_output (self->sources, request->path, error))
    plt_recipe_export (request->recipe, self->cache, request->format, request->path, NULL, error);
  g_mutex_unlock (&self->lock);
  return NULL;
}

static void
on_written (void *widget, void *data, void *result, const GError *error)
{
  const Request *request = data;

  request->on_exported (widget, request->path, error);
}

void
plt_proofer_export (PltProofer *self, PltExportFormat format, const char *path, GtkWidget *widget,
                    PltExportedFunc on_exported)
{
  Request *request = request_new (self);

  if (!plt_export_format_of_path (path, &request->format, NULL))
    request->format = format;
  request->path = g_strdup (path);
  request->on_exported = on_exported;
  plt_in_background (widget, write_file, on_written, request, free_request);
}

void
plt_proofer_protect (PltProofer *self, const GPtrArray *records)
{
  for (size_t i = 0; i < records->len; i++)
    plt_sources_add_run (self->sources, records->pdata[i]);
}

void
plt_proofer_lend (PltProofer *self, JsonNode *panel, const PltFigure *figure)
{
  g_return_if_fail (!self->is_drawing);

  plt_plot_cache_lend (self->cache, panel, figure);
}

const PltProof *
plt_proofer_get_proof (PltProofer *self)
{
  return self->proof;
}

bool
plt_proofer_is_settled (PltProofer *self)
{
  return self->proved == plt_proofer_get_recipe (self);
}

const PltPart *
plt_proofer_find_part (PltProofer *self, const char *path)
{
  const GArray *parts = self->proof != NULL ? self->proof->composition->parts : NULL;

  for (guint i = 0; parts != NULL && i < parts->len; i++)
    if (g_str_equal (g_array_index (parts, PltPart, i).path, path))
      return &g_array_index (parts, PltPart, i);
  return NULL;
}

PltFigureStore *
plt_proofer_get_store (PltProofer *self)
{
  return self->store;
}

PltFigureEntry *
plt_proofer_get_entry (PltProofer *self)
{
  return self->entry;
}

const PltRecipe *
plt_proofer_get_recipe (PltProofer *self)
{
  return plt_figure_entry_get_recipe (self->entry);
}

PltProofer *
plt_proofer_new (PltFigureStore *store, PltFigureEntry *entry)
{
  PltProofer *self = g_object_new (PLT_TYPE_PROOFER, NULL);

  self->store = g_object_ref (store);
  self->entry = g_object_ref (entry);
  self->cache = plt_plot_cache_new (plt_run_store_get_history (plt_figure_store_get_runs (store)));
  plt_connect (entry, "changed", redraw, self);
  return self;
}

static void
plt_proofer_finalize (GObject *object)
{
  PltProofer *self = PLT_PROOFER (object);

  g_clear_pointer (&self->proof, plt_proof_free);
  g_clear_pointer (&self->proved, plt_recipe_unref);
  plt_plot_cache_free (self->cache);
  plt_sources_free (self->sources);
  g_mutex_clear (&self->lock);
  g_object_unref (self->entry);
  g_object_unref (self->store);
  G_OBJECT_CLASS (plt_proofer_parent_class)->finalize (object);
}

static void
plt_proofer_class_init (PltProoferClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_proofer_finalize;
  drawn_signal = plt_signal_new (klass, "drawn");
  settled_signal = plt_signal_new (klass, "settled");
}

static void
plt_proofer_init (PltProofer *self)
{
  g_mutex_init (&self->lock);
  self->sources = plt_sources_new (NULL);
}
