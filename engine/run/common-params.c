#include "run/common-params.h"

#include "device/devices.h"
#include "device/memory.h"
#include "device/processes.h"
#include "error.h"
#include "io/roles/options.h"
#include "io/table/table.h"
#include "run/kind.h"

#include <glib/gi18n.h>

static bool
accepts_device_list (const char *text, GError **error)
{
  if (plt_device_list (text).n_entries > 0)
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("Give auto, cpu, cuda, or GPUs by number, such as cuda:1 or cuda:0,1."));
  return false;
}

static bool
has_choice_of_precision (const PltParams *params)
{
  return !plt_params_kind (params)->always_float64;
}

PltProducts
plt_params_products (const PltParams *params)
{
  const PltAskedPrecision asked = PLT_OPTIONS (PltCommonOptions, params).precision;

  if (!has_choice_of_precision (params))
    return PLT_PRODUCTS_EXACT;
  if (asked == PLT_ASKS_TF32)
    return PLT_PRODUCTS_TF32;
  return asked == PLT_ASKS_FP16 ? PLT_PRODUCTS_FP16 : PLT_PRODUCTS_EXACT;
}

static bool
check_precision (const PltParams *params, const char **blamed_key, GError **error)
{
  const PltKind *kind = plt_params_kind (params);
  const PltCommonOptions options = PLT_OPTIONS (PltCommonOptions, params);

  if (plt_params_products (params) == PLT_PRODUCTS_EXACT)
    return true;
  if (!kind->uses_tensor_cores)
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                 _ ("%s has no %s products. Choose float32 or float64."), _ (kind->label),
                 options.precision_name);
  else if (g_str_has_prefix (options.device, "cpu"))
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                 _ ("The CPU has no %s products. Choose float32 or float64, or a GPU."),
                 options.precision_name);
  else
    return true;
  *blamed_key = "precision";
  return false;
}

static bool
check_team (const PltParams *params, const char **blamed_key, GError **error)
{
  const PltKind *kind = plt_params_kind (params);
  const PltCommonOptions options = PLT_OPTIONS (PltCommonOptions, params);

  if (plt_processes () == NULL && plt_device_list (options.device).n_entries <= 1)
    return true;
  if (!kind->shares_work)
    g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                 _ ("%s cannot be shared out. Run it as one process on one device."),
                 _ (kind->label));
  else if (options.follows_files)
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                         _ ("Files can be followed only by one process on one device."));
  else if (plt_processes () != NULL && g_str_has_prefix (options.device, "cpu:"))
    g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                         _ ("Each rank is a shard already. Give ⟦--device cpu⟧."));
  else
    return true;
  *blamed_key = "device";
  return false;
}

bool
plt_params_check (const PltParams *params, const char **blamed_key, GError **error)
{
  const PltKind *kind = plt_params_kind (params);
  const char *unused = NULL;

  if (blamed_key == NULL)
    blamed_key = &unused;
  return check_precision (params, blamed_key, error) && check_team (params, blamed_key, error)
         && (kind->check_params == NULL || kind->check_params (params, blamed_key, error));
}

static const PltChoice devices[] = {
  { "auto", N_ ("Automatic") },
  { "cpu", N_ ("CPU") },
  { "cuda", N_ ("GPU (CUDA)") },
  { NULL },
};

static const PltChoice precisions[] = {
  { "float32", N_ ("Single (float32)") },
  { "float64", N_ ("Double (float64)") },
  { "tf32", N_ ("TF32 products (GPU)") },
  { "fp16", N_ ("FP16 products (GPU)") },
  { NULL },
};

static const PltParam common_params[] = {
  { .key = "name",
    .field = PLT_FIELD (PltCommonOptions, name),
    .label = N_ ("Name"),
    .help = N_ ("What the run is called in the history"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("the file’s name") },
  { .key = "seed",
    .field = PLT_FIELD (PltCommonOptions, seed),
    .label = N_ ("Seed"),
    .help = N_ ("Picks the random start, where there is one"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .initial = "1",
    .max = UINT32_MAX },
  { .key = "device",
    .field = PLT_FIELD (PltCommonOptions, device),
    .label = N_ ("Device"),
    .help = N_ ("Where to compute; small jobs finish sooner on the CPU"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "auto",
    .choices = devices,
    .accepts = accepts_device_list,
    .on_resume = true },
  { .key = "precision",
    .field = PLT_FIELD (PltCommonOptions, precision),
    .second_field = PLT_FIELD (PltCommonOptions, precision_name),
    .label = N_ ("Precision"),
    .help = N_ ("The number type of the solver"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_ADVANCED,
    .initial = "float32",
    .choices = precisions,
    .applies = has_choice_of_precision },
  { .key = "threads",
    .field = PLT_FIELD (PltCommonOptions, n_threads),
    .given_field = PLT_FIELD (PltCommonOptions, gave_threads),
    .label = N_ ("Threads"),
    .help = N_ ("How many CPU threads to use; results do not depend on it"),
    .type = PLT_PARAM_INT,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("one for each processor allotted"),
    .min = 1,
    .max = 1024,
    .on_resume = true },
  { .key = "memory-limit",
    .field = PLT_FIELD (PltCommonOptions, memory_limit),
    .label = N_ ("Memory limit"),
    .help =
        N_ ("The most memory that each device may use, such as 2GB; larger work is done in parts"),
    .type = PLT_PARAM_TEXT,
    .group = PLT_GROUP_ADVANCED,
    .automatic = N_ ("all that there is"),
    .accepts = plt_accepts_memory_size,
    .on_resume = true },
  { NULL },
};

static const PltParam follow_params[] = {
  { .key = "follow",
    .field = PLT_FIELD (PltCommonOptions, follows_files),
    .label = N_ ("Follow Files"),
    .help = N_ ("Keep the results up to date while the files grow, until stopped"),
    .type = PLT_PARAM_SWITCH,
    .group = PLT_GROUP_METHOD,
    .initial = "false",
    .adjustable = true },
  { NULL },
};

PltParams *
plt_params_new (const PltKind *kind)
{
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();

  for (const PltParam *const *table = kind->param_tables; *table != NULL; table++)
    g_ptr_array_add (tables, (void *) *table);
  if (kind->refresh != NULL)
    g_ptr_array_add (tables, (void *) follow_params);
  g_ptr_array_add (tables, (void *) plt_column_params);
  g_ptr_array_add (tables, (void *) plt_table_params);
  g_ptr_array_add (tables, (void *) common_params);
  g_ptr_array_add (tables, NULL);
  return plt_params_new_from_tables (kind, (const PltParam *const *) tables->pdata,
                                     kind->preset_default);
}
