/* plateau-bench: times the product's solvers on one device and prints the result as JSON, which
 * bench.py sets beside the peers'. */
#include "core/devices.h"
#include "cpu/device.h"
#include "workload.h"

#include <json-glib/json-glib.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static const PltWorkload *const families[] = {
  plt_mtrnn_workloads, plt_nmf_workloads, plt_bld_workloads, plt_mcmc_workloads, plt_plot_workloads,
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

static gboolean
has_key (const void *workload, const void *key)
{
  return g_str_equal (((const PltWorkload *) workload)->key, key);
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

/* Returns: (transfer container): the workloads that @keys names, or all of them if it is NULL. */
static GPtrArray *
choose_workloads (char *const *keys, GError **error)
{
  g_autoptr (GPtrArray) all = list_workloads ();
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();

  if (keys == NULL)
    return g_steal_pointer (&all);

  for (; *keys != NULL; keys++)
    {
      guint index;

      if (!g_ptr_array_find_with_equal_func (all, *keys, has_key, &index))
        {
          refuse_key (all, *keys, error);
          return NULL;
        }
      g_ptr_array_add (chosen, all->pdata[index]);
    }
  return g_steal_pointer (&chosen);
}

/* With no @name, opens the GPU if there is one. */
static PltDevice *
open_device (const char *name, GError **error)
{
  g_autoptr (GError) absence = NULL;
  int32_t n_gpus;

  if (name == NULL && !plt_cuda_count (&n_gpus, &absence))
    g_printerr ("%s Timing the CPU instead.\n", absence->message);

  if (absence != NULL || g_strcmp0 (name, "cpu") == 0)
    return plt_cpu_open (plt_cpu_best_isa (), 0);
  if (name == NULL || g_str_equal (name, "cuda"))
    return plt_cuda_open (0, error);

  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE, "--device is cpu or cuda, not %s", name);
  return NULL;
}

static bool
measure (const PltWorkload *workload, const PltBench *bench, JsonArray *results)
{
  g_autoptr (GError) error = NULL;
  JsonObject *result = json_object_new ();
  double milliseconds;
  const bool ok = workload->measure (bench, &milliseconds, &error);

  json_object_set_string_member (result, "key", workload->key);
  json_object_set_string_member (result, "description", workload->description);
  if (ok)
    json_object_set_double_member (result, "milliseconds", milliseconds);
  else
    json_object_set_string_member (result, "error", error->message);
  json_array_add_object_element (results, result);
  return ok;
}

/* A workload that fails is reported, and the rest still run. */
static bool
report (const GPtrArray *workloads, const PltBench *bench)
{
  g_autoptr (JsonObject) object = json_object_new ();
  JsonArray *results = json_array_new ();
  bool ok = true;

  for (size_t i = 0; i < workloads->len; i++)
    ok = measure (workloads->pdata[i], bench, results) && ok;

  json_object_set_string_member (object, "device", bench->device->id);
  json_object_set_string_member (object, "model", bench->device->model);
  json_object_set_boolean_member (object, "toy", bench->toy);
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
  gboolean toy = false;
  const GOptionEntry entries[] = {
    { "device", 0, 0, G_OPTION_ARG_STRING, &device_name,
      "What to time (default: the GPU, if there is one)", "cpu|cuda" },
    { "toy", 0, 0, G_OPTION_ARG_NONE, &toy, "Use tiny sizes, which measure nothing", NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &keys, NULL, "[KEY...]" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) workloads = NULL;
  g_autoptr (PltDevice) device = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error)
      || (workloads = choose_workloads (keys, &error)) == NULL
      || (device = open_device (device_name, &error)) == NULL)
    {
      g_printerr ("plateau-bench: %s\n", error->message);
      return EXIT_USAGE;
    }
  return report (workloads, &(PltBench){ device, toy }) ? EXIT_SUCCESS : EXIT_FAILURE;
}
