/* With the defaults, the closed loop stays near what it learned. Errors are in % of range. */
#include "mtrnn/train/kind.h"
#include "support/test.h"

typedef struct
{
  const char *file, *coding;
  double overall, each_sequence;
} Bar;

static void
assert_reaches (const char *path, Bar bar)
{
  g_autoptr (PltRun) run = plt_test_run (&plt_mtrnn_kind, PLT_LIST (path),
                                         PLT_LIST ("coding", bar.coding, "threads", "2"));

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  ck_assert_double_le (plt_record_metric (run->record, "closed_loop_error"), bar.overall);
  ck_assert_double_le (plt_record_metric (run->record, "worst_sequence_error"), bar.each_sequence);
  ck_assert (!run->record->has_warnings);
}

START_TEST (strokes_are_redrawn)
{
  const Bar bar = { "strokes.csv", "direct", 1, 1.5 };

  assert_reaches (plt_test_path ("../resources/examples/%s", bar.file), bar);
}
END_TEST

static const Bar recordings[] = {
  { "letters.csv", "direct", 0.5, 1.5 },        { "robot_tasks.csv", "direct", 1, 1.5 },
  { "letters.csv", "population", 0.5, 1.5 },    { "robot_tasks.csv", "population", 0.5, 1.5 },
  { "letters_all.csv", "direct", 2.5, 5 },      { "robot_tasks_all.csv", "direct", 2.5, 5 },
  { "robot_tasks_long.csv", "direct", 2.5, 5 },
};

START_TEST (recordings_are_recalled)
{
  assert_reaches (plt_test_shared_path ("data/mtrnn/%s", recordings[_i].file), recordings[_i]);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (strokes_are_redrawn, 1);
  plt_test_add_with_real_data (recordings_are_recalled, G_N_ELEMENTS (recordings));
}
