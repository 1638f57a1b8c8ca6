/* plateau-bench: times the product's solvers on one device and prints the result as JSON, which
 * bench.py sets beside the peers'. */
#include "cpu/device.h"
#include "device/devices.h"
#include "workload.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <stdlib.h>

#define EXIT_USAGE 2
#define TF32_SUFFIX "/tf32"

static const PltWorkload *const families[] = {
  plt_mtrnn_workloads, plt_nmf_workloads,  plt_bld_workloads,
  plt_mcmc_workloads,  plt_plot_workloads, plt_reading_workloads,
};

static GPtrArray *
list_workloads (void)
{
  GPtrArray *all = g_ptr_array_new ();

  for (size_t i = 0; i < G_N_ELEMENTS (families); i++)
    for (const PltWorkload *workload = families[i]; workload->key != NULL; workload++)
      g_ptr_array_add (all, (void *) workload);
  return all;
}

/* A workload as the command line asks for it: "M2", "M2/tf32" or "bld:400,16". */
typedef struct
{
  const char *key;
  const PltWorkload *workload;
  PltBench bench;
} Request;

/* Whether @name is the workload's key, with a number in place of each size that it takes. */
static bool
match (const PltWorkload *workload, const char *name, size_t *sizes)
{
  g_auto (GStrv) wanted = g_strsplit_set (workload->key, ":,", -1);
  g_auto (GStrv) given = g_strsplit_set (name, ":,", -1);
  bool matches = g_strv_length (given) == g_strv_length (wanted) && g_str_equal (*given, *wanted);

  for (size_t i = 1; matches && given[i] != NULL; i++)
    {
      guint64 size = 0;

      matches = g_ascii_string_to_unsigned (given[i], 10, 1, G_MAXINT32, &size, NULL);
      sizes[i - 1] = size;
    }
  return matches;
}

static bool
parse_request (const GPtrArray *all, const char *key, Request *request)
{
  const bool is_tf32 = g_str_has_suffix (key, TF32_SUFFIX);
  g_autofree char *name = g_strndup (key, strlen (key) - (is_tf32 ? strlen (TF32_SUFFIX) : 0));

  for (size_t i = 0; i < all->len; i++)
    {
      *request = (Request){ key,
                            all->pdata[i],
                            { .products = is_tf32 ? PLT_PRODUCTS_TF32 : PLT_PRODUCTS_EXACT } };
      if (match (request->workload, name, request->bench.sizes))
        return true;
    }
  return false;
}

static void
refuse_key (const GPtrArray *all, const char *key, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (size_t i = 0; i < all->len; i++)
    g_string_append_printf (known, " %s", ((const PltWorkload *) all->pdata[i])->key);
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, "There is no workload %s. Choose from:%s", key,
               known->str);
}

/* Returns: (transfer full): a Request for each of @keys or, if it is NULL, for each workload that
 * takes no sizes. */
static GArray *
choose_workloads (char *const *keys, GError **error)
{
  g_autoptr (GPtrArray) all = list_workloads ();
  g_autoptr (GArray) requests = g_array_new (false, false, sizeof (Request));
  Request request;

  for (size_t i = 0; keys == NULL && i < all->len; i++)
    if (parse_request (all, ((const PltWorkload *) all->pdata[i])->key, &request))
      g_array_append_val (requests, request);

  for (; keys != NULL && *keys != NULL; keys++)
    {
      if (!parse_request (all, *keys, &request))
        {
          refuse_key (all, *keys, error);
          return NULL;
        }
      g_array_append_val (requests, request);
    }
  return g_steal_pointer (&requests);
}

/* With no @name, opens the GPU if there is one. */
static PltDevice *
open_device (const char *name, int32_t n_threads, GError **error)
{
  g_autoptr (GError) absence = NULL;
  int32_t n_gpus;

  if (name == NULL && !plt_cuda_count (&n_gpus, &absence))
    g_printerr ("%s Timing the CPU instead.\n", absence->message);

  if (absence != NULL || g_strcmp0 (name, "cpu") == 0)
    return plt_cpu_open (plt_cpu_best_isa (), n_threads);
  if (name == NULL || g_str_equal (name, "cuda"))
    return plt_cuda_open (0, error);

  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, "--device is cpu or cuda, not %s", name);
  return NULL;
}

static bool
measure (const Request *request, JsonArray *results)
{
  g_autoptr (GError) error = NULL;
  JsonObject *result = json_object_new ();
  double milliseconds;
  const int64_t start_us = g_get_monotonic_time ();
  const bool ok = request->workload->measure (&request->bench, &milliseconds, &error);

  json_object_set_string_member (result, "key", request->key);
  json_object_set_string_member (result, "description", request->workload->description);
  if (ok)
    json_object_set_double_member (result, "milliseconds", milliseconds);
  else
    json_object_set_string_member (result, "error", error->message);
  json_array_add_object_element (results, result);
  if (!request->bench.toy)
    g_printerr ("%s: %.3f ms (%.1f s in all)\n", request->key, ok ? milliseconds : NAN,
                (double) (g_get_monotonic_time () - start_us) / G_USEC_PER_SEC);
  return ok;
}

/* A workload that fails is reported, and the rest still run. */
static bool
report (const GArray *requests, PltDevice *device, bool toy)
{
  g_autoptr (JsonObject) object = json_object_new ();
  JsonArray *results = json_array_new ();
  bool ok = true;

  for (size_t i = 0; i < requests->len; i++)
    {
      Request request = g_array_index (requests, Request, i);

      request.bench.device = device;
      request.bench.toy = toy;
      ok = measure (&request, results) && ok;
    }

  json_object_set_string_member (object, "device", device->id);
  json_object_set_string_member (object, "model", device->model);
  json_object_set_boolean_member (object, "toy", toy);
  json_object_set_array_member (object, "workloads", results);

  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (root, true);

  g_print ("%s\n", text);
  return ok;
}

int
main (int argc, char **argv)
{
  g_autofree char *device_name = NULL;
  g_auto (GStrv) keys = NULL;
  gboolean toy = false, hurries = false;
  int32_t n_threads = 0;
  const GOptionEntry entries[] = {
    { "device", 0, 0, G_OPTION_ARG_STRING, &device_name,
      "What to time (default: the GPU, if there is one)", "cpu|cuda" },
    { "toy", 0, 0, G_OPTION_ARG_NONE, &toy, "Use tiny sizes, which measure nothing", NULL },
    { "threads", 0, 0, G_OPTION_ARG_INT, &n_threads, "CPU threads (default: all)", "N" },
    { "hurry", 0, 0, G_OPTION_ARG_NONE, &hurries, "Time fewer calls, as for a sweep", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &keys, NULL, "[KEY[/tf32]...]" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) requests = NULL;
  g_autoptr (PltDevice) device = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)
      || (requests = choose_workloads (keys, &error)) == NULL
      || (device = open_device (device_name, n_threads, &error)) == NULL)
    {
      g_printerr ("plateau-bench: %s\n", error->message);
      return EXIT_USAGE;
    }
  if (hurries)
    plt_bench_hurry ();
  return report (requests, device, toy) ? EXIT_SUCCESS : EXIT_FAILURE;
}
