/* The rules for cards, on the properties of real ones. */
#include "device/choice.h"
#include "device/devices.h"
#include "device/machine.h"

#include <math.h>

#define GIB (UINT64_C (1) << 30)

enum
{
  RTX_3060_LAPTOP,
  RTX_4090,
  T4,
  A100,
  H100,
  N_MODELS
};

/* The rates are the data sheets', in TFLOP/s and GB/s. */
static const struct
{
  PltCard card;
  double float32, float64, bandwidth;
} models[] = {
  [RTX_3060_LAPTOP] = { { { 1 }, 86, 30, 1425000, 7001000, 192, 64, 6 * GIB, 0 },
                        10.9,
                        0.171,
                        336 },
  [RTX_4090] = { { { 2 }, 89, 128, 2520000, 10501000, 384, 64, 24 * GIB, 0 }, 82.6, 1.29, 1008 },
  [T4] = { { { 3 }, 75, 40, 1590000, 5001000, 256, 32, 15 * GIB, 0 }, 8.1, 0.254, 320 },
  [A100] = { { { 4 }, 80, 108, 1410000, 1215000, 5120, 2, 40 * GIB, 0 }, 19.5, 9.7, 1555 },
  [H100] = { { { 5 }, 90, 132, 1980000, 2619000, 5120, 2, 80 * GIB, 0 }, 67, 33.5, 3350 },
};

static PltCard
with_free (size_t model, double free_bytes)
{
  PltCard card = models[model].card;

  card.free_bytes = (uint64_t) free_bytes;
  return card;
}

START_TEST (a_card_is_as_slow_as_its_data_sheet_says)
{
  const double of_memory = models[H100].bandwidth / models[_i].bandwidth;
  const double in_float32 = (models[H100].float32 / models[_i].float32 + of_memory) / 2;
  const double in_float64 = (models[H100].float64 / models[_i].float64 + of_memory) / 2;

  ck_assert_double_eq_tol (plt_card_slowdown (&models[_i].card, PLT_FLOAT32) / in_float32, 1, 0.02);
  ck_assert_double_eq_tol (plt_card_slowdown (&models[_i].card, PLT_FLOAT64) / in_float64, 1, 0.02);
}
END_TEST

START_TEST (float64_leaves_a_small_card_for_the_cpu)
{
  const PltCard *card = &models[_i].card;
  const PltCost chain = { 22, 200, .gpu_seconds = 0.8, .gpu_kernel_seconds = 0.1 };
  const PltCost latencies = { 22, 200, .gpu_seconds = 0.8 };

  ck_assert (plt_is_worth_starting_cuda (chain, 16));
  ck_assert (!plt_is_worth_starting_cuda ((PltCost){ 0.6, 1, .gpu_seconds = 0.01 }, 16));
  ck_assert (plt_card_is_quicker (card, chain, PLT_FLOAT32, 16));
  ck_assert (plt_card_is_quicker (card, chain, PLT_FLOAT64, 16)
             == (_i != RTX_3060_LAPTOP && _i != T4));
  ck_assert (plt_card_is_quicker (card, chain, PLT_FLOAT64, 1));
  ck_assert (plt_card_is_quicker (card, latencies, PLT_FLOAT64, 16));
}
END_TEST

START_TEST (a_budget_is_most_of_what_is_free)
{
  const double total = (double) models[_i].card.total_bytes;
  double last = INFINITY;
  int32_t n_changes = 0;

  for (double free_bytes = total; free_bytes > 1e8; free_bytes -= 1e7)
    {
      const PltCard card = with_free (_i, free_bytes);
      const double budget = plt_card_budget (&card, 1);

      ck_assert (budget <= fmax (free_bytes - 4e8, free_bytes / 2));
      ck_assert (budget >= fmax (free_bytes - 4e8 - total / 16 - 1, free_bytes / 4));
      ck_assert (budget <= last);
      n_changes += budget < last;
      last = budget;
    }
  ck_assert_int_le (n_changes, 24);

  const PltCard full = with_free (_i, 3e6);
  ck_assert_double_eq (plt_card_budget (&full, 1), 0);
}
END_TEST

START_TEST (shards_tell_their_cards_apart_by_uuid)
{
  PltCard cards[3] = { with_free (A100, 39.5 * GIB), with_free (A100, 39.5 * GIB) };

  ck_assert_int_eq (plt_share_cards (cards, 2).n_cards, 1);
  ck_assert_double_eq (plt_share_cards (cards, 2).budget, 37.5 * GIB / 2);

  /* With --gpus-per-task=1 each rank sees one card, and calls it number 0. */
  cards[1] = with_free (A100, 21 * GIB);
  cards[1].uuid[15] = 1;
  ck_assert_int_eq (plt_share_cards (cards, 2).n_cards, 2);
  ck_assert_int_eq (plt_share_cards (cards, 3).n_cards, 2);
  ck_assert_double_eq (plt_share_cards (cards, 3).budget, 20.0 * GIB);
  ck_assert_int_eq (plt_share_cards (cards + 2, 1).n_cards, 0);
}
END_TEST

START_TEST (the_card_that_is_here_describes_itself)
{
  static const PltCard nothing;
  PltCard card;

  ck_assert (plt_cuda_describe (0, &card, NULL));
  ck_assert_mem_ne (card.uuid, nothing.uuid, sizeof card.uuid);
  ck_assert (card.free_bytes > 0 && card.free_bytes < card.total_bytes);
  for (PltPrecision precision = 0; precision < PLT_N_PRECISIONS; precision++)
    ck_assert (plt_card_slowdown (&card, precision) > 0.2
               && plt_card_slowdown (&card, precision) < 500);
}
END_TEST

/* The network fits in the limit, but not beside the workspace of cuBLAS. */
START_TEST (a_job_too_large_for_the_card_goes_to_the_cpu)
{
  const char *const *paths = PLT_LIST (plt_test_path ("../resources/examples/strokes.csv"));
  g_autoptr (PltRun) run = plt_test_run (plt_kind_find ("mtrnn"), paths,
                                         PLT_LIST ("fast", "300", "optimizer", "adam", "iterations",
                                                   "400", "threads", "1", "memory-limit", "32MB"));

  ck_assert_msg (run->record->status == PLT_STATUS_FINISHED, "%s", run->record->verdict);
  ck_assert_str_eq (run->record->device, "cpu");
  ck_assert_uint_gt (run->record->notices->len, 0);
  plt_assert_contains (run->record->notices->pdata[0], "on the GPU and can have 32");
}
END_TEST

void
register_cards (void)
{
  plt_test_add (a_card_is_as_slow_as_its_data_sheet_says, N_MODELS);
  plt_test_add (float64_leaves_a_small_card_for_the_cpu, N_MODELS);
  plt_test_add (a_budget_is_most_of_what_is_free, N_MODELS);
  plt_test_add (shards_tell_their_cards_apart_by_uuid, 1);
  plt_test_add_on_gpu (the_card_that_is_here_describes_itself, 1);
  plt_test_add_on_gpu (a_job_too_large_for_the_card_goes_to_the_cpu, 1);
}
