#include "figures/figure-files.h"

#include "figures/comparison.h"
#include "figures/shared-items.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#define MAX_ITEM_NAME_BYTES 60

typedef struct
{
  const PltFigureSpec *spec;
  size_t item;
  bool is_absent; /* The run has nothing for it. */
  GError *error;
} File;

struct PltFigureFiles
{
  const PltRun *const *runs;
  size_t n_runs;
  const PltFigureChoice *choice;
  const char *folder;
  PltExportFormat format;
  const PltFigureStyle *style;
  GArray *list;       /* Of File. Each belongs to the thread that took its index. */
  atomic_size_t next; /* Moved to the end by a failure or a stop. */
};

/* Returns: (transfer container): a PltFigureSpec for each figure. */
static GPtrArray *
list_specs (const PltKind *kind, bool of_comparison)
{
  if (of_comparison)
    return plt_comparison_specs (kind);

  GPtrArray *specs = g_ptr_array_new ();
  for (const PltFigureSpec *spec = plt_presenter_for (kind)->figures; spec->key != NULL; spec++)
    g_ptr_array_add (specs, (void *) spec);
  return specs;
}

void
plt_add_figure_keys (GPtrArray *keys, const PltKind *kind, bool of_comparison)
{
  g_autoptr (GPtrArray) specs = list_specs (kind, of_comparison);

  for (size_t i = 0; i < specs->len; i++)
    {
      const char *key = ((const PltFigureSpec *) specs->pdata[i])->key;

      if (!g_ptr_array_find_with_equal_func (keys, key, g_str_equal, NULL))
        g_ptr_array_add (keys, (void *) key);
    }
}

bool
plt_has_item_figures (const PltKind *kind, bool of_comparison)
{
  g_autoptr (GPtrArray) specs = list_specs (kind, of_comparison);

  for (size_t i = 0; i < specs->len; i++)
    if (((const PltFigureSpec *) specs->pdata[i])->per_item)
      return true;
  return false;
}

static void
add_files (PltFigureFiles *files, const GPtrArray *specs, bool per_item, size_t item)
{
  const char *const *keys = files->choice->keys;

  /* The costliest figures tend to be listed last, and should be begun first. */
  for (size_t i = specs->len; i-- > 0;)
    {
      const File file = { .spec = specs->pdata[i], .item = item };

      if (file.spec->per_item == per_item
          && (keys == NULL || g_strv_contains (keys, file.spec->key)))
        g_array_append_val (files->list, file);
    }
}

static void
clear_file (void *file)
{
  g_clear_error (&((File *) file)->error);
}

PltFigureFiles *
plt_figure_files_new (const PltRun *const *runs, size_t n_runs, const PltFigureChoice *choice,
                      const char *folder, PltExportFormat format, const PltFigureStyle *style)
{
  g_autoptr (GPtrArray) specs = list_specs (runs[0]->record->kind, n_runs > 1);
  g_autoptr (GArray) order = plt_order_shared_items (runs, n_runs);
  PltFigureFiles *files = g_new (PltFigureFiles, 1);

  *files = (PltFigureFiles){
    runs, n_runs, choice, folder, format, style, g_array_new (false, false, sizeof (File)), 0
  };
  g_array_set_clear_func (files->list, clear_file);
  add_files (files, specs, false, 0);
  for (size_t i = 0; i < MIN (order->len, choice->max_items ?: SIZE_MAX); i++)
    add_files (files, specs, true, g_array_index (order, size_t, i));
  return files;
}

void
plt_figure_files_free (PltFigureFiles *files)
{
  g_array_unref (files->list);
  g_free (files);
}

/* "trace-3-theta_1": the number keeps apart names that differ only in punctuation. */
static char *
item_stem (const PltRun *run, const PltFigureSpec *spec, size_t item)
{
  const PltList *items = plt_presenter_for (run->record->kind)->lists[0];

  if (!spec->per_item || items->count (PLT_NO_PICKS (run)) == 1)
    return g_strdup (spec->key);

  g_autofree char *ascii = g_str_to_ascii (items->name (PLT_NO_PICKS (run), item), "C");
  g_strcanon (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
  return g_strdup_printf ("%s-%zu-%.*s", spec->key, item + 1, MAX_ITEM_NAME_BYTES, ascii);
}

static bool
write_file (const PltFigureFiles *files, File *file)
{
  const PltRun *run = files->runs[0];
  g_autoptr (PltFigure) figure =
      files->n_runs > 1 ? plt_comparison_build (file->spec, files->runs, files->n_runs, file->item)
                        : file->spec->build (run, file->item);
  g_autofree char *stem = item_stem (run, file->spec, file->item);
  g_autofree char *path =
      g_strdup_printf ("%s/%s.%s", files->folder, stem, plt_export_extension (files->format));

  file->is_absent = figure == NULL;
  return figure == NULL
         || plt_figure_export_in_style (figure, files->format, files->style, path, &file->error);
}

void
plt_figure_files_write (PltFigureFiles *files)
{
  const PltFigureChoice *choice = files->choice;

  for (size_t i = files->next++; i < files->list->len; i = files->next++)
    {
      const bool stops = choice->should_stop != NULL && choice->should_stop (choice->stop_data);

      if (stops || !write_file (files, &g_array_index (files->list, File, i)))
        files->next = files->list->len;
    }
}

bool
plt_figure_files_finish (PltFigureFiles *files, GError **error)
{
  for (size_t i = 0; i < files->list->len; i++)
    {
      File *file = &g_array_index (files->list, File, i);

      if (file->error != NULL)
        {
          g_propagate_error (error, g_steal_pointer (&file->error));
          return false;
        }
    }
  return true;
}

static bool
is_absent (const PltFigureFiles *files, const PltFigureSpec *spec)
{
  for (size_t i = 0; i < files->list->len; i++)
    {
      const File *file = &g_array_index (files->list, File, i);

      if (file->spec == spec && !file->is_absent)
        return false;
    }
  return true;
}

char *
plt_figure_files_tell_of_absent (const PltFigureFiles *files)
{
  g_autoptr (GPtrArray) specs = list_specs (files->runs[0]->record->kind, files->n_runs > 1);
  g_autoptr (GString) list = g_string_new (NULL);

  for (size_t i = 0; files->choice->keys != NULL && i < specs->len; i++)
    {
      const PltFigureSpec *spec = specs->pdata[i];

      if (g_strv_contains (files->choice->keys, spec->key) && is_absent (files, spec))
        g_string_append_printf (list, list->len > 0 ? ", %s" : "%s", spec->key);
    }
  return list->len > 0
             ? g_strdup_printf (_ ("These results have nothing to draw for: %s."), list->str)
             : NULL;
}
