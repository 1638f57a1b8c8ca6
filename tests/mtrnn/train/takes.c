#include "mtrnn/train/takes.h"

#include "base/format.h"

PltSequences *
takes_new (size_t n_takes)
{
  PltMatrix *steps = plt_steps_new (PLT_LIST ("x", "y", "still"));

  for (size_t s = 0; s < n_takes; s++)
    for (size_t t = 0; t < N_STEPS; t++)
      {
        const double angle = 0.1 * (double) t + 0.2 * (double) s, radius = 1 + 0.1 * (double) s;
        g_autofree char *name = g_strdup_printf ("take%zu", s);

        memcpy (plt_matrix_add_row (steps, name),
                (double[]){ radius * cos (angle), radius * sin (angle), 7 }, 3 * sizeof (double));
      }
  return plt_sequences_new (steps);
}

const char *
write_takes (const PltSequences *takes)
{
  const PltMatrix *steps = takes->steps;
  g_autoptr (GString) text = g_string_new ("sequence,x,y,still");

  for (size_t row = 0; row < steps->n_rows; row++)
    {
      const double *values = plt_matrix_row (steps, row);

      g_string_append_printf (text, "\n%s", plt_matrix_label (steps, row));
      for (size_t c = 0; c < steps->n_columns; c++)
        g_string_append_printf (
            text, ",%s",
            isnan (values[c]) && row % 2 == 0 ? "" : plt_format_exact (values[c]).text);
    }
  return plt_test_write ("takes.csv", g_string_append_c (text, '\n')->str);
}

PltRun *
train_on (const PltSequences *takes, const char *const *settings)
{
  return run_well (&plt_mtrnn_kind, write_takes (takes), settings);
}

PltMtrnn *
stored_network (const PltRun *run)
{
  PltMtrnn *network = plt_mtrnn_from_bytes (plt_run_file (run, PLT_NETWORK_FILE), NULL);

  ck_assert_ptr_nonnull (network);
  return network;
}
