#include "run/record.h"

#include "base/paths.h"

#include <glib/gi18n.h>
#include <math.h>

static void
clear_input (void *data)
{
  PltInput *input = data;

  g_free (input->path);
  g_free (input->sha256);
}

PltRecord *
plt_record_new_blank (const PltKind *kind)
{
  PltRecord *record = g_new0 (PltRecord, 1);
  const double no_value = NAN;

  record->kind = kind;
  record->params = plt_params_new (kind);
  record->inputs = g_array_new (false, false, sizeof (PltInput));
  g_array_set_clear_func (record->inputs, clear_input);
  record->metrics = g_array_new (false, false, sizeof (double));
  for (const PltMetric *metric = kind->metrics; metric->key != NULL; metric++)
    g_array_append_val (record->metrics, no_value);
  record->notices = g_ptr_array_new_with_free_func (g_free);
  record->progress.seconds_left = NAN;
  return record;
}

/* Returns: (transfer full): "planck" for planck_1.txt and planck_2.txt; NULL unless the names
 * differ only in a number at the end. */
static char *
find_shared_stem (const char *const *paths)
{
  g_autoptr (GRegex) numbered =
      g_regex_new ("^(.*?[^-_. 0-9].*?)"                            /* The stem. */
                   "(?:[-_. ]+(?:chain|run))?[-_. ]*[0-9]+"         /* The number. */
                   "(?:\\.(?!chain|run)[[:alpha:]][[:alnum:]]*)*$", /* The endings. */
                   0, 0, NULL);
  g_autofree char *stem = NULL;

  for (const char *const *path = paths; *path != NULL; path++)
    {
      g_autofree char *name = g_filename_display_basename (*path);
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (numbered, name, 0, &match))
        return NULL;

      g_autofree char *own = g_match_info_fetch (match, 1);
      if (stem == NULL)
        stem = g_steal_pointer (&own);
      else if (!g_str_equal (stem, own))
        return NULL;
    }
  return g_steal_pointer (&stem);
}

static char *
name_after_files (const char *const *paths)
{
  g_autofree char *first = g_filename_display_basename (paths[0]);
  const uint32_t n_others = g_strv_length ((GStrv) paths) - 1;

  if (plt_run_of_path (paths[0]) != 0)
    return g_strdup_printf (_ ("From run %jd"), (intmax_t) plt_run_of_path (paths[0]));
  if (n_others == 0)
    return g_steal_pointer (&first);
  return find_shared_stem (paths) ?: g_strdup_printf (_ ("%s and %u more"), first, n_others);
}

PltRecord *
plt_record_new (const PltParams *params, const char *const *paths)
{
  PltRecord *record = plt_record_new_blank (plt_params_kind (params));
  const char *name = PLT_OPTIONS (PltCommonOptions, params).name;

  plt_params_free (record->params);
  record->params = plt_params_copy_given (params);
  record->uuid = g_uuid_string_random ();
  record->name = name != NULL && *name != '\0' ? g_strdup (name) : name_after_files (paths);
  record->created_us = g_get_real_time ();
  record->version = g_strdup (PLT_VERSION);

  for (const char *const *path = paths; *path != NULL; path++)
    {
      const PltInput input = { .path = plt_run_of_path (*path) != 0 ? g_strdup (*path)
                                                                    : plt_absolute_path (*path) };

      g_array_append_val (record->inputs, input);
    }
  return record;
}

static void *
copy_text (const void *text, void *unused)
{
  return g_strdup (text);
}

PltRecord *
plt_record_copy (const PltRecord *record)
{
  PltRecord *copy = g_memdup2 (record, sizeof *record);
  char **const texts[] = { &copy->uuid,         &copy->name,
                           &copy->notes,        &copy->sweep,
                           &copy->version,      &copy->device,
                           &copy->device_model, &copy->ending,
                           &copy->verdict,      &copy->data_description,
                           &copy->lineage,      &copy->columns,
                           &copy->origin,       &copy->continued_as,
                           &copy->sweep_name };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_strdup (*texts[i]);
  copy->tags = g_strdupv (record->tags);
  copy->aliases = g_strdupv (record->aliases);
  copy->params = plt_params_copy (record->params);
  copy->metrics = g_array_copy (record->metrics);
  copy->notices = g_ptr_array_copy (record->notices, copy_text, NULL);
  copy->inputs = g_array_copy (record->inputs);
  g_array_set_clear_func (copy->inputs, clear_input);
  for (size_t i = 0; i < copy->inputs->len; i++)
    {
      PltInput *input = &g_array_index (copy->inputs, PltInput, i);

      input->path = g_strdup (input->path);
      input->sha256 = g_strdup (input->sha256);
    }
  return copy;
}

void
plt_record_free (PltRecord *record)
{
  if (record == NULL)
    return;
  g_free (record->uuid);
  g_free (record->name);
  g_free (record->notes);
  g_strfreev (record->aliases);
  g_strfreev (record->tags);
  g_free (record->sweep);
  g_free (record->sweep_name);
  g_free (record->origin);
  g_free (record->continued_as);
  g_free (record->lineage);
  g_free (record->columns);
  g_free (record->version);
  g_free (record->device);
  g_free (record->device_model);
  g_free (record->data_description);
  g_free (record->ending);
  g_free (record->verdict);
  plt_params_free (record->params);
  g_array_unref (record->inputs);
  g_array_unref (record->metrics);
  g_ptr_array_unref (record->notices);
  g_free (record);
}

void
plt_record_copy_annotation (PltRecord *to, const PltRecord *from)
{
  const PltRecord earlier = *to;

  to->name = g_strdup (from->name);
  to->notes = g_strdup (from->notes);
  to->sweep_name = g_strdup (from->sweep_name);
  to->starred = from->starred;
  to->tags = g_strdupv (from->tags);
  to->aliases = g_strdupv (from->aliases);
  g_free (earlier.name);
  g_free (earlier.notes);
  g_free (earlier.sweep_name);
  g_strfreev (earlier.tags);
  g_strfreev (earlier.aliases);
}

static const char *const *
or_empty (GStrv texts)
{
  static const char *const empty[] = { NULL };

  return texts != NULL ? (const char *const *) texts : empty;
}

bool
plt_record_has_same_annotation (const PltRecord *a, const PltRecord *b)
{
  return g_str_equal (a->name, b->name) && g_strcmp0 (a->notes, b->notes) == 0
         && g_strcmp0 (a->sweep_name, b->sweep_name) == 0 && a->starred == b->starred
         && g_strv_equal (or_empty (a->tags), or_empty (b->tags))
         && g_strv_equal (or_empty (a->aliases), or_empty (b->aliases));
}

bool
plt_record_has_tag (const PltRecord *record, const char *tag)
{
  return g_strv_contains (or_empty (record->tags), tag);
}

void
plt_record_set_tag (PltRecord *record, const char *tag, bool is_tagged)
{
  g_auto (GStrv) earlier = record->tags;
  g_autoptr (GStrvBuilder) tags = g_strv_builder_new ();
  const char *const *next = or_empty (earlier);

  for (; *next != NULL && strcmp (*next, tag) < 0; next++)
    g_strv_builder_add (tags, *next);
  if (is_tagged)
    g_strv_builder_add (tags, tag);
  g_strv_builder_addv (tags, (const char **) next + (g_strcmp0 (*next, tag) == 0));
  record->tags = g_strv_builder_end (tags);
}

const char *
plt_record_alias (const PltRecord *record, const char *key)
{
  for (char **pair = record->aliases; pair != NULL && *pair != NULL; pair += 2)
    if (g_str_equal (pair[0], key))
      return pair[1];
  return NULL;
}

void
plt_record_set_alias (PltRecord *record, const char *key, const char *name)
{
  g_auto (GStrv) earlier = record->aliases;
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();

  for (char **pair = earlier; pair != NULL && *pair != NULL; pair += 2)
    for (size_t i = 0; i < 2 && !g_str_equal (pair[0], key); i++)
      g_strv_builder_add (pairs, pair[i]);
  if (name != NULL)
    {
      g_strv_builder_add (pairs, key);
      g_strv_builder_add (pairs, name);
    }
  record->aliases = g_strv_builder_end (pairs);
}

static double *
find_metric (const PltRecord *record, const char *key)
{
  for (size_t i = 0; i < record->metrics->len; i++)
    if (g_str_equal (record->kind->metrics[i].key, key))
      return &g_array_index (record->metrics, double, i);
  return NULL;
}

double
plt_record_metric (const PltRecord *record, const char *key)
{
  const double *metric = find_metric (record, key);

  return metric != NULL ? *metric : NAN;
}

const PltMetric *
plt_record_key_metric (const PltRecord *record)
{
  const PltMetric *chosen = NULL;

  for (size_t i = 0; i < record->metrics->len; i++)
    if (record->kind->metrics[i].precedence > (chosen != NULL ? chosen->precedence : 0)
        && !isnan (g_array_index (record->metrics, double, i)))
      chosen = &record->kind->metrics[i];
  return chosen;
}

bool
plt_record_set_metric (PltRecord *record, const char *key, double value)
{
  double *metric = find_metric (record, key);

  if (metric != NULL)
    *metric = value;
  return metric != NULL;
}

static bool
has_limit_to_raise (const PltParams *params)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    if (plt_params_nth (params, i)->on_resume
        && plt_params_nth (params, i)->group == PLT_GROUP_STOPPING)
      return true;
  return false;
}

bool
plt_record_can_resume (const PltRecord *record)
{
  return record->kind->resumes && plt_status_is_over (record->status)
         && (record->status != PLT_STATUS_FINISHED || has_limit_to_raise (record->params));
}

uint32_t
plt_record_count_named (const PltRecord *record)
{
  uint32_t n_named = 0;

  while (n_named < record->inputs->len
         && !g_array_index (record->inputs, PltInput, n_named).is_implied)
    n_named++;
  return n_named;
}

GStrv
plt_record_paths (const PltRecord *record)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (size_t i = 0, n_named = plt_record_count_named (record); i < n_named; i++)
    g_strv_builder_add (paths, g_array_index (record->inputs, PltInput, i).path);
  return g_strv_builder_end (paths);
}
