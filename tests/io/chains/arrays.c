/* Draws in arrays, whatever the order of their axes, and files with an array for each variable,
 * chain or sequence. tests/oracles/draw_arrays.py saved the files, and the same draws as CSV. */
#include "io/formats/load.h"
#include "io/reading.h"

#define ALL "all.csv"
#define FIRST "first.csv"
#define UNNAMED "p0|p1|p2"

static const char *
saved (const char *name)
{
  return plt_test_path ("reference/draw-arrays/%s", name);
}

static PltChains *
load (const char *path, const char *const *settings, GError **error)
{
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mcmc"), PLT_LIST (path), settings);

  return plt_chains_load (&reading, error);
}

static const struct
{
  const char *file;
  const char *table; /* That has the same draws; NULL if it must be refused. */
  const char *text;  /* The variables, or a part of the refusal. */
  const char *settings[5];
} files[] = {
  { "cdv.mat", ALL, UNNAMED, { NULL } },
  { "cvd.mat", ALL, UNNAMED, { NULL } },
  { "dcv.mat", ALL, UNNAMED, { NULL } },
  { "dvc.mat", ALL, UNNAMED, { NULL } },
  { "vcd.mat", ALL, UNNAMED, { NULL } },
  { "vdc.mat", ALL, UNNAMED, { NULL } },
  { "alike.mat", NULL, "(draw, variable, chain), use --draw-axis 0 --chain-axis 2", { NULL } },
  { "turing.npz", NULL, "(draw, variable, chain), use --draw-axis 0 --chain-axis 2", { NULL } },
  { "turing.npz", ALL, UNNAMED, { "chain-axis", "2" } },
  { "turing.npz", NULL, "from 0 to 2", { "chain-axis", "3" } },
  { "wide.mat", NULL, "(variable, draw), use --draw-axis 1 --chain-axis none", { NULL } },
  { "wide.mat", FIRST, UNNAMED, { "chain-axis", "none" } },
  { "cells.mat", ALL, UNNAMED, { NULL } },
  { "chains.npz", ALL, UNNAMED, { NULL } },
  { "many.npz", FIRST, "v15|v1|v17", { "array", "v15,v1,v17" } },
  { "runs.npz", NULL, "several arrays", { NULL } },
  { "numpyro.npz", ALL, "mu|theta[0]|theta[1]", { NULL } },
  { "numpyro.npz", ALL, "mu|theta[0]|theta[1]", { "array", "mu,th*" } },
  { "flat.npz", FIRST, "mu|theta[0]|theta[1]", { NULL } },
  { "flat.npz", NULL, "fit together", { "array", "mu,y" } },
  { "struct.mat", ALL, "mu|theta[1]|theta[2]", { NULL } },
  { "vectors.mat", FIRST, "mu|theta[1]|theta[2]", { NULL } },
  { "columns.mat", NULL, "If those are chains, use --chain-axis 1", { NULL } },
  { "columns.mat", ALL, "a|b|c", { "chain-axis", "1" } },
  { "weight.npz", NULL, "could be a variable", { NULL } },
  { "weight.npz", FIRST, "mu|weight|nu", { "weight-column", "none" } },
  { "bilby-emcee.hdf5.gz", ALL, "a|b|c", { NULL } },
  { "bilby-dynesty.hdf5.gz", FIRST, "a|b|c", { NULL } },
};

START_TEST (the_draws_are_those_of_the_table)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltChains) chains = load (saved (files[_i].file), files[_i].settings, &error);

  if (files[_i].table == NULL)
    {
      plt_assert_refused (error, files[_i].text);
      return;
    }
  plt_assert_no_error (error);

  g_autoptr (PltChains) model = load (saved (files[_i].table), NULL, NULL);
  g_autofree char *got = plt_test_render_chains (chains), *table = plt_test_render_chains (model);
  g_autofree char *want = g_strconcat (files[_i].text, strchr (table, '/'), NULL);

  ck_assert (g_str_equal (got, want));
  ck_assert (chains->is_nested == (strstr (files[_i].file, "dynesty") != NULL));
  ck_assert (chains->is_ensemble == (strstr (files[_i].file, "emcee") != NULL));
}
END_TEST

START_TEST (there_may_be_more_walkers_than_steps)
{
  g_autoptr (PltChains) chains = load (saved ("walkers.npz"), NULL, NULL);

  ck_assert_uint_eq (chains->n_chains, 20);
  ck_assert_uint_eq (chains->chains->n_draws, 16);
}
END_TEST

#define N_AXES 4
#define HEADER_BYTES 128

static const size_t shape[N_AXES] = { 3, 5, 4, 2 };

/* Each value has its indices for digits. */
static const char *
write_digits (bool is_fortran_order)
{
  g_autoptr (GString) file = g_string_new_len ("\x93NUMPY\1\0\x76\0", 10);

  g_string_append_printf (file, "{'descr': '<f8', 'fortran_order': %s, 'shape': (3, 5, 4, 2)}",
                          is_fortran_order ? "True" : "False");
  g_string_append_printf (file, "%*s", (int) (HEADER_BYTES - file->len), "\n");
  for (size_t i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; i++)
    {
      double value = 0.5;

      for (size_t k = 0, rest = i; k < N_AXES; k++)
        {
          const size_t axis = is_fortran_order ? k : N_AXES - 1 - k;

          value += (double) (rest % shape[axis] << 4 * axis);
          rest /= shape[axis];
        }
      g_string_append_len (file, (char *) &value, sizeof value);
    }
  return plt_test_write_bytes ("x.npy", file->str, file->len);
}

START_TEST (the_axes_may_come_in_any_order)
{
  const size_t draw_axis = (size_t) _i / 2 % 3, chain_axis = (draw_axis + 1 + _i / 6) % N_AXES;
  const char *const numbers[] = { "0", "1", "2", "3" };
  g_autoptr (PltChains) chains =
      load (write_digits (_i % 2),
            PLT_LIST ("draw-axis", numbers[draw_axis], "chain-axis", numbers[chain_axis]), NULL);

  ck_assert_uint_eq (chains->n_chains, shape[chain_axis]);
  ck_assert_uint_eq (chains->n_variables * shape[chain_axis] * shape[draw_axis], 120);
  for (size_t chain = 0; chain < chains->n_chains; chain++)
    for (size_t variable = 0; variable < chains->n_variables; variable++)
      for (size_t draw = 0; draw < shape[draw_axis]; draw++)
        {
          size_t digits = chain << 4 * chain_axis | draw << 4 * draw_axis;

          for (size_t axis = N_AXES, rest = variable; axis-- > 0;)
            if (axis != chain_axis && axis != draw_axis)
              {
                digits |= rest % shape[axis] << 4 * axis;
                rest /= shape[axis];
              }
          ck_assert_double_eq (
              plt_test_draw (&chains->chains[chain], chains->chains[chain].draws[variable], draw),
              (double) digits + 0.5);
        }
}
END_TEST

static const struct
{
  const char *file, *array;
  const char *second; /* The name of the second sequence, or a part of the refusal. */
  size_t n_first;     /* The steps of the first; 0 if it must be refused. */
} recordings[] = {
  { "episodes.npz", NULL, "episode_10", 3 }, { "unnamed.npz", NULL, "arr_1", 2 },
  { "trials.mat", NULL, "a2", 2 },           { "sensors.npz", NULL, "If each is a sequence", 0 },
  { "sensors.npz", "*", "imu2", 3 },         { "stack.mat", NULL, "permute(x, [3 1 2])", 0 },
};

START_TEST (each_array_may_be_a_sequence)
{
  const char *const *paths = PLT_LIST (saved (recordings[_i].file));
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mtrnn"), paths, PLT_LIST ("array", recordings[_i].array));
  g_autoptr (GError) error = NULL;
  g_autoptr (PltSequences) sequences = plt_sequences_load (paths, 2, &reading, &error);

  if (recordings[_i].n_first == 0)
    {
      plt_assert_refused (error, recordings[_i].second);
      return;
    }
  plt_assert_no_error (error);
  ck_assert_uint_eq (sequences->n_sequences, 2);
  ck_assert_uint_eq (plt_sequences_length (sequences, 0), recordings[_i].n_first);
  ck_assert_str_eq (plt_sequences_name (sequences, 1), recordings[_i].second);
  for (size_t i = 0; i < 12; i++)
    ck_assert_double_eq (sequences->steps->values[i], (double) (i * i));
}
END_TEST

static const struct
{
  const char *file, *roles;
  size_t n_sequences; /* 0 if it must be refused. */
} stacks[] = { { "cdv.mat", "auto", 4 }, { "vdc.mat", "auto", 0 }, { "vdc.mat", "plain", 3 } };

START_TEST (channels_on_the_first_axis_are_not_taken_for_sequences)
{
  const char *const *paths = PLT_LIST (saved (stacks[_i].file));
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mtrnn"), paths, PLT_LIST ("roles", stacks[_i].roles));
  g_autoptr (GError) error = NULL;
  g_autoptr (PltSequences) sequences = plt_sequences_load (paths, 2, &reading, &error);

  if (stacks[_i].n_sequences == 0)
    {
      plt_assert_refused (error, "permute(x, [3 2 1])");
      return;
    }
  plt_assert_no_error (error);
  ck_assert_uint_eq (sequences->n_sequences, stacks[_i].n_sequences);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (the_draws_are_those_of_the_table, G_N_ELEMENTS (files));
  plt_test_add (there_may_be_more_walkers_than_steps, 1);
  plt_test_add (the_axes_may_come_in_any_order, 18);
  plt_test_add (each_array_may_be_a_sequence, G_N_ELEMENTS (recordings));
  plt_test_add (channels_on_the_first_axis_are_not_taken_for_sequences, G_N_ELEMENTS (stacks));
}
