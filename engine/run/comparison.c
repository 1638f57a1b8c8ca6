#include "run/comparison.h"

#include "error.h"

#include <glib/gi18n.h>
#include <math.h>

GPtrArray *
plt_runs_borrow_records (const PltRun *const *runs, size_t n_runs)
{
  GPtrArray *records = g_ptr_array_new ();

  for (size_t i = 0; i < n_runs; i++)
    g_ptr_array_add (records, runs[i]->record);
  return records;
}

bool
plt_comparison_check (const GPtrArray *records, GError **error)
{
  const PltRecord *first = g_ptr_array_index (records, 0);

  for (size_t i = 1; i < records->len; i++)
    {
      const PltRecord *other = g_ptr_array_index (records, i);

      if (other->kind == first->kind)
        continue;
      g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
                   _ ("Run %jd is %s and run %jd is %s. Compare runs of one kind."),
                   (intmax_t) first->id, _ (first->kind->label), (intmax_t) other->id,
                   _ (other->kind->label));
      return false;
    }
  return true;
}

const char *
plt_comparison_value (const PltRecord *record, const PltParam *param)
{
  return plt_params_applies (record->params, param) ? plt_params_text (record->params, param->key)
                                                    : NULL;
}

double
plt_comparison_number (const PltRecord *record, const PltParam *param)
{
  const char *text = plt_comparison_value (record, param);
  char *end = NULL;

  if (text == NULL || *text == '\0')
    return NAN;

  const double number = g_ascii_strtod (text, &end);
  return *end == '\0' ? number : NAN;
}

static bool
is_given_to_any (const GPtrArray *records, const PltParam *param)
{
  for (size_t i = 0; i < records->len; i++)
    if (plt_params_is_given (((const PltRecord *) records->pdata[i])->params, param->key))
      return true;
  return false;
}

/* Whether the parameter has an effect is not asked, since that is slow to find out. */
static bool
all_agree (const GPtrArray *records, const PltParam *param)
{
  for (size_t i = 1; i < records->len; i++)
    if (!plt_params_agree (((const PltRecord *) records->pdata[0])->params,
                           ((const PltRecord *) records->pdata[i])->params, param))
      return false;
  return true;
}

/* A run without a value, such as one that has yet to choose, is no evidence of a difference, unless
 * another was given one. */
static bool
differ_in (const GPtrArray *records, const PltParam *param)
{
  const PltRecord *model = NULL;
  bool some_lack_it = false, some_were_given = false;

  if (all_agree (records, param))
    return false;
  for (size_t i = 0; i < records->len; i++)
    {
      const PltRecord *record = g_ptr_array_index (records, i);

      if (plt_comparison_value (record, param) == NULL)
        some_lack_it = true;
      else if (model != NULL && !plt_params_agree (model->params, record->params, param))
        return true;
      else
        {
          model = record;
          some_were_given |= plt_params_is_given (record->params, param->key);
        }
    }
  return some_lack_it && some_were_given;
}

static GPtrArray *
list_differences (const GPtrArray *records, bool only_given)
{
  const PltParams *params = ((const PltRecord *) g_ptr_array_index (records, 0))->params;
  GPtrArray *differences = g_ptr_array_new ();

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const PltParam *param = plt_params_nth (params, i);

      if (!g_str_equal (param->key, "name") && (!only_given || is_given_to_any (records, param))
          && differ_in (records, param))
        g_ptr_array_add (differences, (void *) param);
    }
  return differences;
}

GPtrArray *
plt_comparison_differences (const GPtrArray *records)
{
  return list_differences (records, false);
}

GPtrArray *
plt_comparison_varied (const GPtrArray *records)
{
  return list_differences (records, true);
}

/* A start or a mask is a setting, and is compared as one. */
static bool
is_setting (const PltRecord *record, const PltInput *input)
{
  for (size_t i = 0; input->is_implied && i < plt_params_count (record->params); i++)
    {
      const PltParam *param = plt_params_nth (record->params, i);

      if (param->type == PLT_PARAM_FILE
          && g_strcmp0 (plt_params_text (record->params, param->key), input->path) == 0)
        return true;
    }
  return false;
}

/* Returns: (transfer container): a PltInput for each file of the data. */
static GPtrArray *
list_data (const PltRecord *record, bool with_implied)
{
  GPtrArray *data = g_ptr_array_new ();

  for (size_t i = 0; i < record->inputs->len; i++)
    {
      PltInput *input = &g_array_index (record->inputs, PltInput, i);

      if ((with_implied || !input->is_implied) && !is_setting (record, input))
        g_ptr_array_add (data, input);
    }
  return data;
}

static bool
have_same_data (const PltRecord *a, const PltRecord *b)
{
  g_autoptr (GPtrArray) of_a = list_data (a, b->has_all_inputs);
  g_autoptr (GPtrArray) of_b = list_data (b, a->has_all_inputs);

  if (of_a->len != of_b->len)
    return false;
  for (size_t i = 0; i < of_a->len; i++)
    {
      const PltInput *first = g_ptr_array_index (of_a, i), *second = g_ptr_array_index (of_b, i);

      if (first->sha256 != NULL && second->sha256 != NULL
              ? !g_str_equal (first->sha256, second->sha256)
              : !g_str_equal (first->path, second->path))
        return false;
    }
  return true;
}

bool
plt_comparison_data_differ (const GPtrArray *records)
{
  for (size_t i = 1; i < records->len; i++)
    if (!have_same_data (records->pdata[0], records->pdata[i]))
      return true;
  return false;
}

static bool
objectives_differ (const GPtrArray *records)
{
  const PltParams *params = ((const PltRecord *) records->pdata[0])->params;

  for (size_t i = 0; i < plt_params_count (params); i++)
    if (plt_params_nth (params, i)->alters_objective
        && differ_in (records, plt_params_nth (params, i)))
      return true;
  return false;
}

GPtrArray *
plt_comparison_caveats (const GPtrArray *records)
{
  GPtrArray *caveats = g_ptr_array_new ();

  if (plt_comparison_data_differ (records))
    g_ptr_array_add (caveats, _ ("These runs were made from different data."));
  if (objectives_differ (records))
    g_ptr_array_add (
        caveats,
        _ ("These runs may minimise different objectives, whose values cannot be compared."));
  return caveats;
}

double
plt_comparison_result (const PltRecord *record, const PltMetric *metric)
{
  return record->status == PLT_STATUS_FINISHED || record->status == PLT_STATUS_STOPPED
             ? plt_record_metric (record, metric->key)
             : NAN;
}

static double
find_best (const GPtrArray *records, const PltMetric *metric)
{
  double lowest = INFINITY, highest = -INFINITY;

  for (size_t i = 0; i < records->len; i++)
    {
      lowest = fmin (lowest, plt_comparison_result (records->pdata[i], metric));
      highest = fmax (highest, plt_comparison_result (records->pdata[i], metric));
    }
  return lowest >= highest ? NAN : metric->better == PLT_BETTER_LOWER ? lowest : highest;
}

PltRanking
plt_comparison_rank (const GPtrArray *records)
{
  const PltRecord *first = records->pdata[0];
  const bool has_one_data = !plt_comparison_data_differ (records);
  const bool has_one_objective = !objectives_differ (records);
  PltRanking ranking = { .best = g_new (double, first->metrics->len) };
  double deciding_best = NAN;

  for (size_t i = 0; i < first->metrics->len; i++)
    {
      const PltMetric *metric = &first->kind->metrics[i];
      const bool is_fair = has_one_data && (has_one_objective || !metric->follows_objective);

      ranking.best[i] =
          is_fair && metric->better != PLT_BETTER_NEITHER ? find_best (records, metric) : NAN;
      if (isnan (ranking.best[i])
          || metric->precedence <= (ranking.metric != NULL ? ranking.metric->precedence : 0))
        continue;
      ranking.metric = metric;
      deciding_best = ranking.best[i];
    }
  for (size_t i = records->len; ranking.metric != NULL && i-- > 0;)
    if (plt_comparison_result (records->pdata[i], ranking.metric) == deciding_best)
      ranking.winner = i;
  return ranking;
}

void
plt_ranking_clear (PltRanking *ranking)
{
  g_clear_pointer (&ranking->best, g_free);
}
