#include "mtrnn/train/verdict.h"

#include "base/format.h"
#include "mtrnn/camera/predicted-frames.h"
#include "mtrnn/network/speed.h"
#include "mtrnn/train/results.h"

#include <glib/gi18n.h>

void
plt_summary_add (PltSummary *summary, const char *name, PltScore score)
{
  summary->total = plt_score_sum (summary->total, score);
  if (score.n_values == 0)
    summary->unscored_name = summary->unscored_name != NULL ? summary->unscored_name : name;
  else if (summary->worst_name == NULL
           || plt_score_percent (score) > plt_score_percent (summary->worst))
    {
      summary->worst = score;
      summary->worst_name = name;
    }
}

static PltNumberText
percent (PltScore score)
{
  return plt_format_rounded (plt_score_percent (score), 2);
}

/* judge_recall(), judge_forecast() and name_unjudged() add their sentences to @text, and return
 * whether they are a warning. */

static bool
judge_recall (const PltFindings *findings, GString *text)
{
  const PltSummary *recall = &findings->recall;

  if (recall->worst_name == NULL)
    g_string_append (
        text, _ ("No channel changes in training, so there is nothing to judge the network by."));
  else if (isinf (recall->total.squares))
    g_string_append (text, _ ("In closed loop the network’s activity grows without bound: train it "
                              "with more feedback, or with tanh units."));
  else if (plt_score_percent (recall->worst) > PLT_MTRNN_POOR_ERROR)
    g_string_append_printf (text,
                            _ ("In closed loop the network strays from “%s” by %s %% of the range, "
                               "and by %s %% overall. %s"),
                            recall->worst_name, percent (recall->worst).text,
                            percent (recall->total).text, findings->recall_advice);
  else
    g_string_append_printf (text,
                            _ ("In closed loop the network follows its training to %s %% of the "
                               "range; the worst sequence is “%s”, at %s %%."),
                            percent (recall->total).text, recall->worst_name,
                            percent (recall->worst).text);
  return !(plt_score_percent (recall->worst) <= PLT_MTRNN_POOR_ERROR);
}

/* Returns: a sentence on why a network that recalls its training forecasts poorly. */
static const char *
advise_on_forecast (const PltFindings *findings)
{
  if (plt_score_percent (findings->forecast.total) <= PLT_MTRNN_POOR_ERROR)
    return _ (" They are so like the training that replay serves as well.");
  if (plt_score_percent (findings->reconstruction.total) > PLT_MTRNN_POOR_ERROR)
    return _ (" No state of the network gives these sequences, so train it on more that are like "
              "them.");
  return _ (" It can produce these sequences, but does not tell them from their first steps: try a "
            "longer ⟦--prefix⟧, or more recordings.");
}

static bool
judge_forecast (const PltFindings *findings, GString *text)
{
  const PltSummary *forecast = &findings->forecast;
  const double error = plt_score_percent (forecast->total);
  const bool beats_baseline = error < plt_score_percent (findings->baseline.total);

  if (forecast->worst_name == NULL)
    return false;
  g_string_append_c (text, ' ');
  g_string_append_printf (
      text,
      !beats_baseline
          ? _ ("Its forecast of the held-out sequences is off by %s %%, no better than replaying "
               "the nearest training sequence (%s %%); the worst is “%s”, at %s %%.")
      : error > PLT_MTRNN_POOR_FORECAST
          ? _ ("Its forecast of the held-out sequences is poor: off by %s %%, against %s %% for "
               "replaying the nearest training sequence; the worst is “%s”, at %s %%.")
          : _ ("It forecasts the held-out sequences to %s %%, against %s %% for replaying the "
               "nearest training sequence; the worst is “%s”, at %s %%."),
      percent (forecast->total).text, percent (findings->baseline.total).text, forecast->worst_name,
      percent (forecast->worst).text);

  const bool is_poor = !beats_baseline || error > PLT_MTRNN_POOR_FORECAST;
  if (is_poor && plt_score_percent (findings->recall.worst) <= PLT_MTRNN_POOR_ERROR)
    g_string_append (text, advise_on_forecast (findings));
  if (findings->chose_by_held_out)
    g_string_append (text,
                     _ (" These sequences also chose the network, which flatters the forecast."));
  return is_poor;
}

static bool
name_unjudged (const PltFindings *findings, GString *text)
{
  const char *sequence = findings->recall.unscored_name != NULL ? findings->recall.unscored_name
                                                                : findings->forecast.unscored_name;

  if (sequence != NULL && findings->recall.worst_name != NULL)
    g_string_append_printf (
        text, _ (" Sequence “%s” was not judged: the values to predict are all missing."),
        sequence);
  if (findings->unscored_channel != NULL)
    g_string_append_printf (text,
                            _ (" Channel “%s” was not judged: it is constant in training, but "
                               "takes other values in the held-out sequences."),
                            findings->unscored_channel);
  return sequence != NULL || findings->unscored_channel != NULL;
}

bool
plt_verdict_judge_frames (double frame_error, GString *text)
{
  if (!(frame_error > PLT_POOR_FRAME_ERROR))
    return false;
  g_string_append_printf (
      text, _ (" Its frames are poor: their error is %s %% of that of the mean frame."),
      plt_format_rounded (frame_error, 2).text);
  return true;
}

void
plt_mtrnn_give_verdict (PltJob *job, const PltFindings *findings)
{
  g_autoptr (GString) text = g_string_new (NULL);
  bool has_warnings = judge_recall (findings, text);

  has_warnings |= judge_forecast (findings, text);
  if (findings->missed_movement != NULL)
    g_string_append_printf (text, " %s", findings->missed_movement);
  has_warnings |= findings->missed_movement != NULL;
  has_warnings |= plt_verdict_judge_frames (findings->frame_error, text);
  has_warnings |= name_unjudged (findings, text);
  if (findings->uneven_time != NULL)
    g_string_append_printf (text, " %s", findings->uneven_time);
  has_warnings |= findings->uneven_time != NULL;
  plt_speed_judge (findings->step_ratio, text);
  if (!has_warnings)
    g_string_append (text, findings->holds ? _ (" It holds its pose after a sequence’s last step.")
                                           : _ (" It runs on after a sequence’s last step."));
  plt_job_set_verdict (job, has_warnings, "%s", text->str);
}
