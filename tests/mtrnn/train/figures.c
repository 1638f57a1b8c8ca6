/* What the window shows of a network: its lists, its first picks, and the plots of what is picked.
 */
#include "base/paths.h"
#include "figures/mtrnn/recall.h"
#include "figures/mtrnn/tasks.h"
#include "figures/presenter.h"
#include "mtrnn/generate/helpers.h"
#include "plot/figure-private.h"

#define N_TAKES 14
#define HELD_OUT 13 /* cup_7 */
#define BRIEF "fast", "6", "slow", "2", "threads", "1", "iterations", "3", "device", "cpu"

enum
{
  GRIP,
  PX,
  PY,
  STILL,
};

static size_t
length_of (size_t take)
{
  return 20 + take;
}

static double
datum (size_t take, size_t step, size_t channel)
{
  const double angle = (double) step / 4 + (double) take / 10;
  const double values[] = { 50 * sin (angle / 2), cos (angle), sin (angle), 7 };

  return channel <= STILL ? values[channel] : cos (angle * (double) channel / 9);
}

/* box_1 to box_7 and cup_1 to cup_7. */
static const char *
write_tasks (size_t n_channels)
{
  g_autoptr (GString) text = g_string_new ("sequence,grip,px,py,still");

  for (size_t c = STILL + 1; c < n_channels; c++)
    g_string_append_printf (text, ",joint%zu", c);
  for (size_t take = 0; take < N_TAKES; take++)
    for (size_t step = 0; step < length_of (take); step++)
      {
        g_string_append_printf (text, "\n%s_%zu", take < 7 ? "box" : "cup", take % 7 + 1);
        for (size_t c = 0; c < n_channels; c++)
          g_string_append_printf (text, ",%.17g", datum (take, step, c));
      }
  return plt_test_write ("tasks.csv", text->str);
}

static PltRun *
train_tasks (size_t n_channels, const char *delay)
{
  return run_well (
      &plt_mtrnn_kind, write_tasks (n_channels),
      PLT_LIST (BRIEF, "hold-out-names", "cup_7", "fit-iterations", "2", "delay", delay));
}

static const PltFigureSpec *
spec_of (const PltRun *run, const char *key)
{
  return plt_presenter_find_figure (run->record->kind, key);
}

static PltFigure *
draw (const PltRun *run, const char *key, PltPicks sequences, PltPicks channels)
{
  const PltSelection selection = { .run = run, .picks = { sequences, channels } };

  return plt_presenter_build_picked (spec_of (run, key), &selection);
}

/* Returns: the series with points that has this name and subject, or NULL. */
static const PltSeries *
find_line (const PltPanel *panel, const char *name, const char *subject)
{
  for (size_t i = 0; i < panel->series->len; i++)
    {
      const PltSeries *series = plt_panel_series (panel, i);

      if (series->n_points > 0 && g_strcmp0 (series->name, name) == 0
          && g_strcmp0 (series->subject, subject) == 0)
        return series;
    }
  return NULL;
}

static const struct
{
  const char *name, *task;
} task_names[] = {
  { "box_7", "box" },
  { "A-03", "A" },
  { "take12", "take" },
  { "pour (2)", "pour" },
  { "03_lid", "lid" },
  { "box_7_left", "box_left" },
  { "task1_demo3", "task1_demo" },
  { "h", "h" },
  { "17", "" },
  { "Löffel 4", "Löffel" },
};

static PltMatrix *
name_rows (const char *const *names)
{
  PltMatrix *sequences = plt_matrix_new (1, NULL, "sequence");

  for (; *names != NULL; names++)
    plt_matrix_add_row (sequences, *names);
  return sequences;
}

START_TEST (a_task_is_a_name_less_its_number)
{
  g_autoptr (PltMatrix) sequences = name_rows (PLT_LIST (task_names[_i].name));
  g_autofree char *task = plt_task_of (sequences, 0);

  ck_assert_str_eq (task, task_names[_i].task);
}

static const struct
{
  const char *names[4];
  bool are_tasks;
  size_t groups[3];
} groupings[] = {
  { { "a_1", "b_1", "a_2" }, true, { 0, 1, 0 } },
  { { "ep_0", "ep_1", "ep_2" }, false, { 0, 1, 2 } },
  { { "h", "e", "l" }, false, { 0, 1, 2 } },
  { { "1", "2", "rest" }, false, { 0, 1, 2 } },
};

START_TEST (without_tasks_each_sequence_is_a_group)
{
  g_autoptr (PltMatrix) sequences = name_rows (groupings[_i].names);
  g_auto (PltSequenceGroups) groups = plt_group_sequences (sequences);

  ck_assert (groups.are_tasks == groupings[_i].are_tasks);
  ck_assert_mem_eq (groups.group_of, groupings[_i].groups, sizeof groupings[_i].groups);
}

START_TEST (the_first_picks_have_each_task_a_held_out_sequence_and_the_coordinates)
{
  g_autoptr (PltRun) run = train_tasks (4, "1");

  /* While it runs no sequence is of concern, so they are in the file's order. */
  run->record->status = PLT_STATUS_RUNNING;

  const PltSelection first = plt_presenter_select (run);
  ck_assert_mem_eq (first.picks, (&(PltPicks){ 3, { 0, 7, HELD_OUT } }), sizeof (PltPicks));
  ck_assert_mem_eq (first.picks + 1, (&(PltPicks){ 2, { PX, PY } }), sizeof (PltPicks));
  ck_assert_uint_eq (plt_presenter_for (&plt_mtrnn_kind)->count_steps (&first),
                     length_of (HELD_OUT));
}

START_TEST (a_copy_of_a_picked_channel_and_a_constant_one_tell_least)
{
  g_autoptr (GString) text = g_string_new ("still,wide,copy,narrow,other\n");

  for (int32_t t = 0; t < 60; t++)
    g_string_append_printf (text, "7,%f,%f,%f,%f\n", 9 * sin (t / 3.0), 8 * sin (t / 3.0),
                            cos (t / 3.0), sin (t / 1.5));

  g_autoptr (PltRun) run =
      run_well (&plt_mtrnn_kind, plt_test_write ("copies.csv", text->str), PLT_LIST (BRIEF));
  const PltSelection first = plt_presenter_select (run);
  ck_assert_mem_eq (first.picks + 1, (&(PltPicks){ 3, { 1, 3, 4 } }), sizeof (PltPicks));
}

START_TEST (a_path_is_of_the_first_two_picked_channels_that_move)
{
  g_autoptr (PltRun) run = train_tasks (4, "1");
  g_autoptr (PltFigure) figure = draw (run, "path", (PltPicks){ 4, { 12, 0, 1, HELD_OUT } },
                                       (PltPicks){ 4, { PY, STILL, GRIP, PX } });
  const PltPanel *panel = plt_figure_panel (figure, 0);
  const PltSeries *target = find_line (panel, "Target", "cup_6");
  const PltSeries *forecast = find_line (panel, "Held-out forecast", "cup_7");
  const PltMatrix *forecasts = plt_run_matrix (run, PLT_MTRNN_FORECAST);

  ck_assert (target->is_played && target->n_points == length_of (12) && !panel->keep_aspect);
  ck_assert_double_eq (plt_sample (&target->at, 5), datum (12, 5, PY));
  ck_assert_double_eq (plt_sample (&target->value, 5), datum (12, 5, GRIP));

  /* The network reads 9 of the 33 steps, and point i is step i. */
  ck_assert (forecast->look.dashed && isnan (plt_sample (&forecast->at, 7)));
  ck_assert_double_eq_tol (plt_sample (&forecast->at, 8), datum (HELD_OUT, 8, PY), 1e-6);
  ck_assert_double_eq (plt_sample (&forecast->value, 20), plt_matrix_row (forecasts, 20)[GRIP]);

  const int32_t box = find_line (panel, "box", "box_1")->look.colour;
  ck_assert_int_eq (find_line (panel, "box", "box_2")->look.colour, box);
  ck_assert_int_eq (find_line (panel, "cup", "cup_6")->look.colour, forecast->look.colour);
  ck_assert_int_ne (forecast->look.colour, box);
}

START_TEST (one_channel_gives_its_phase_plane_and_a_constant_one_no_path)
{
  g_autoptr (PltRun) run = train_tasks (4, "1");
  g_autoptr (PltFigure) figure =
      draw (run, "path", (PltPicks){ 1, { 2 } }, (PltPicks){ 1, { PX } });
  const PltSeries *target = find_line (plt_figure_panel (figure, 0), "Target", "box_3");

  ck_assert_double_eq (plt_sample (&target->at, 4), datum (2, 4, PX));
  ck_assert_double_eq (plt_sample (&target->value, 4), datum (2, 4, PX) - datum (2, 3, PX));
  ck_assert_ptr_null (draw (run, "path", (PltPicks){ 1, { 2 } }, (PltPicks){ 1, { STILL } }));
}

START_TEST (many_channels_are_traces_that_rise_with_their_values)
{
  g_autoptr (PltRun) run = train_tasks (9, "1");
  g_autoptr (PltFigure) figure =
      draw (run, "over_time", (PltPicks){ 1, { 0 } }, (PltPicks){ 8, { PX, 0, 2, 3, 4, 5, 6, 8 } });
  const PltPanel *panel = plt_figure_panel (figure, 0);
  const PltSeries *px = find_line (panel, "Target", "box_1");

  ck_assert (figure->panels->len == 1 && panel->axes[PLT_AXIS_Y].downwards);
  ck_assert_str_eq (plt_axis_label (&panel->axes[PLT_AXIS_Y], 7), "joint8");

  /* The cosine is greatest at step 0, and least at step 13. */
  ck_assert_double_eq_tol (plt_sample (&px->value, 0), -0.4, 1e-12);
  ck_assert_double_eq_tol (plt_sample (&px->value, 13), 0.4, 1e-12);
}

START_TEST (the_pages_have_every_sequence_and_every_channel_once)
{
  g_autoptr (PltRun) run = train_tasks (26, "1");
  const PltFigureSpec *paths = spec_of (run, "paths"), *over_time = spec_of (run, "closed_loop");
  size_t take = 0, channel = 0;

  for (size_t page = 0; page < paths->count_steps (run, 0); page++)
    {
      g_autoptr (PltFigure) figure = paths->build_step (run, 0, page);

      for (size_t i = 0; i < figure->panels->len; i++, take++)
        {
          g_autofree char *name =
              g_strdup_printf ("%s_%zu", take < 7 ? "box" : "cup", take % 7 + 1);
          const PltSeries *target = find_line (plt_figure_panel (figure, i), "Target", name);

          ck_assert_double_eq (plt_sample (&target->value, 3), datum (take, 3, PY));
        }
    }
  for (size_t page = 0; page < over_time->count_steps (run, 12); page++)
    {
      g_autoptr (PltFigure) figure = over_time->build_step (run, 12, page);

      for (size_t i = 0; i < figure->panels->len; i++, channel++)
        ck_assert_double_eq (
            plt_sample (&find_line (plt_figure_panel (figure, i), "Target", "cup_6")->value, 3),
            datum (12, 3, channel));
    }
  ck_assert_uint_eq (take, N_TAKES);
  ck_assert_uint_eq (channel, 26);
}

START_TEST (a_click_on_a_path_picks_its_sequence_and_step)
{
  g_autoptr (PltRun) run = train_tasks (4, "1");
  PltSelection selection = plt_presenter_select (run);
  const PltFigureSpec *paths = spec_of (run, "paths");

  ck_assert (!paths->follow (&selection, &(PltHit){ .series = "Target" }));
  ck_assert (paths->follow (&selection, &(PltHit){ .index = 11, .subject = "cup_6" }));
  ck_assert_uint_eq (selection.picks[PLT_SEQUENCE_LIST].n_items, 1);
  ck_assert_uint_eq (selection.picks[PLT_SEQUENCE_LIST].items[0], 12);
  ck_assert_uint_eq (selection.step, 11);
}

START_TEST (the_playhead_meets_the_activity_that_produced_its_step)
{
  g_autoptr (PltRun) run = train_tasks (4, "3");
  g_autoptr (PltFigure) units = draw (run, "units", (PltPicks){ 1, { 1 } }, (PltPicks){ 0 });
  const PltPanel *slow = plt_figure_panel (units, 1);
  const PltMatrix *activity = plt_run_matrix (run, PLT_ACTIVITY_BY_STEP);
  const size_t last_step = length_of (1) - 1, last_row = length_of (0) + length_of (1) - 2 * 2 - 1;

  ck_assert_double_eq (slow->playhead_first + (double) last_step,
                       (double) slow->map.grid.n_columns - 1);
  for (size_t row = 0; row < 2; row++)
    {
      g_autofree char *unit =
          g_strconcat ("slow_", plt_axis_label (&slow->axes[PLT_AXIS_Y], (double) row), NULL);

      ck_assert_double_eq (
          slow->map.grid.values[(row + 1) * slow->map.grid.n_columns - 1],
          plt_matrix_row (activity, last_row)[plt_matrix_find_column (activity, unit)]);
    }
}

START_TEST (a_channels_error_is_of_the_trained_sequences_in_its_range)
{
  g_autoptr (PltRun) run = train_tasks (4, "1");
  const PltList *channels = plt_presenter_for (&plt_mtrnn_kind)->lists[PLT_CHANNEL_LIST];
  const PltMatrix *outputs = plt_run_matrix (run, PLT_MTRNN_CLOSED_LOOP);
  double squares = 0, count = 0, least = INFINITY, greatest = -INFINITY;

  for (size_t take = 0, row = 0; take < HELD_OUT; take++)
    for (size_t step = 0; step < length_of (take); step++, row++)
      {
        least = fmin (least, datum (take, step, GRIP));
        greatest = fmax (greatest, datum (take, step, GRIP));
        squares +=
            step > 0 ? pow (plt_matrix_row (outputs, row)[GRIP] - datum (take, step, GRIP), 2) : 0;
        count += step > 0;
      }

  const double percent = 100 * sqrt (squares / count) / (greatest - least);
  g_autofree char *want = g_strdup_printf ("%.2f", percent);
  g_autofree char *cell = channels->cell (PLT_NO_PICKS (run), GRIP, 1);
  ck_assert_double_eq_tol (channels->value (PLT_NO_PICKS (run), GRIP, 1), percent, 1e-9);
  ck_assert_str_eq (cell, want);
  ck_assert (isnan (channels->value (PLT_NO_PICKS (run), STILL, 1)));
}

/* Returns: the share of the page that the pane @key has, or the largest of any other's. */
static double
area_of (const PltSelection *selection, const char *key, bool of_others)
{
  const PltArrangement page = plt_presenter_for (selection->run->record->kind)->arrange (selection);
  double largest = 0, all_bands = 0;

  for (const PltBand *band = page.bands; band < page.bands + PLT_MAX_BANDS; band++)
    {
      double all_panes = 0, most = 0;

      for (size_t i = 0; i < PLT_MAX_PANES && band->panes[i].key != NULL; i++)
        {
          ck_assert_ptr_nonnull (spec_of (selection->run, band->panes[i].key));
          all_panes += band->panes[i].share;
          if (g_str_equal (band->panes[i].key, key) != of_others)
            most = fmax (most, band->panes[i].share);
        }
      all_bands += band->share;
      largest = fmax (largest, band->share * most / all_panes);
    }
  return largest / all_bands;
}

START_TEST (the_loss_is_largest_while_it_falls_and_then_gives_way)
{
  g_autoptr (PltRun) run = train_tasks (6, "1");
  PltSelection selection = plt_presenter_select (run);

  selection.picks[PLT_CHANNEL_LIST] = (PltPicks){ _i == 0 ? 2 : 6, { 0, 1, 2, 3, 4, 5 } };
  if (_i == 0)
    ck_assert_double_gt (area_of (&selection, "loss", false), 0.1);
  else
    ck_assert_double_gt (area_of (&selection, "over_time", false), 0.5);
  ck_assert_double_lt (area_of (&selection, "loss", false), area_of (&selection, "loss", true));
  run->record->status = PLT_STATUS_RUNNING;
  ck_assert_double_gt (area_of (&selection, "loss", false), area_of (&selection, "loss", true));
}

START_TEST (a_blend_has_every_plot_without_targets)
{
  g_autoptr (PltRun) trained = train_tasks (4, "1");
  g_autofree char *source = plt_path_of_run (trained->record->id);
  g_autoptr (PltRun) run =
      run_well (&plt_generate_kind, source,
                PLT_LIST ("state", "box_1", "blend-with", "cup_1", "steps", "50"));
  const PltSelection first = plt_presenter_select (run);

  ck_assert_uint_eq (plt_presenter_for (&plt_generate_kind)->count_steps (&first), 50);
  for (const char *const *key = PLT_LIST ("path", "over_time", "units", "context"); *key != NULL;
       key++)
    {
      g_autoptr (PltFigure) figure = plt_presenter_build_picked (spec_of (run, *key), &first);

      ck_assert_msg (figure != NULL && area_of (&first, *key, false) > 0.1, "no %s", *key);
    }
}

START_TEST (a_run_that_has_nothing_has_no_plots)
{
  g_autoptr (PltRecord) record =
      plt_record_new_blank (_i == 0 ? &plt_mtrnn_kind : &plt_generate_kind);
  g_autoptr (PltRun) run = plt_run_new (record);
  const PltPresenter *presenter = plt_presenter_for (record->kind);
  const PltSelection first = plt_presenter_select (run);

  ck_assert_uint_eq (presenter->count_steps (&first), 0);
  for (const PltFigureSpec *spec = presenter->explored; spec->key != NULL; spec++)
    ck_assert_ptr_null (spec->build_picked (&first));
  for (const PltFigureSpec *spec = presenter->figures; spec->key != NULL; spec++)
    ck_assert_ptr_null (spec->build (run, 0));
}

void
plt_test_register (void)
{
  plt_test_add (a_task_is_a_name_less_its_number, G_N_ELEMENTS (task_names));
  plt_test_add (without_tasks_each_sequence_is_a_group, G_N_ELEMENTS (groupings));
  plt_test_add (the_first_picks_have_each_task_a_held_out_sequence_and_the_coordinates, 1);
  plt_test_add (a_copy_of_a_picked_channel_and_a_constant_one_tell_least, 1);
  plt_test_add (a_path_is_of_the_first_two_picked_channels_that_move, 1);
  plt_test_add (one_channel_gives_its_phase_plane_and_a_constant_one_no_path, 1);
  plt_test_add (many_channels_are_traces_that_rise_with_their_values, 1);
  plt_test_add (the_pages_have_every_sequence_and_every_channel_once, 1);
  plt_test_add (a_click_on_a_path_picks_its_sequence_and_step, 1);
  plt_test_add (the_playhead_meets_the_activity_that_produced_its_step, 1);
  plt_test_add (a_channels_error_is_of_the_trained_sequences_in_its_range, 1);
  plt_test_add (the_loss_is_largest_while_it_falls_and_then_gives_way, 2);
  plt_test_add (a_blend_has_every_plot_without_targets, 1);
  plt_test_add (a_run_that_has_nothing_has_no_plots, 2);
}
