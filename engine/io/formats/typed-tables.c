/* The formats of tables that are not text. plt_table_load() knows them by the same tests. */
#include "io/arrow/file.h"
#include "io/arrow/lerobot.h"
#include "io/chains/formats/plain.h"
#include "io/sequences/reader.h"
#include "io/workbook/book.h"

#include <glib/gi18n.h>

#define READ_AS_A_TABLE                                                                            \
  .is_table = true, .read_chains = plt_table_read_chains, .read_sequences = plt_sequence_table_read

#define FOR_ANY_JOB                                                                                \
  .yields = PLT_YIELDS_MATRIX | PLT_YIELDS_CHAINS | PLT_YIELDS_SEQUENCES, .is_general = true

static bool
matches_workbook (const char *path, const PltReading *reading)
{
  return plt_is_workbook (path);
}

const PltFormat plt_workbook_format = {
  .name = N_ ("Excel workbook"),
  .matches_file = matches_workbook,
  FOR_ANY_JOB,
  READ_AS_A_TABLE,
};

static bool
matches_lerobot (const char *path, const PltReading *reading)
{
  return plt_is_lerobot (path);
}

const PltFormat plt_lerobot_format = {
  .name = N_ ("LeRobot data set"),
  .matches_file = matches_lerobot,
  FOR_ANY_JOB,
  .suggests = PLT_YIELDS_SEQUENCES,
  READ_AS_A_TABLE,
};

static bool
matches_parquet (const char *path, const PltReading *reading)
{
  return plt_is_parquet (path);
}

const PltFormat plt_parquet_format = {
  .name = N_ ("Parquet"),
  .matches_file = matches_parquet,
  FOR_ANY_JOB,
  READ_AS_A_TABLE,
};

static bool
matches_feather (const char *path, const PltReading *reading)
{
  return plt_is_feather (path);
}

const PltFormat plt_feather_format = {
  .name = N_ ("Feather"),
  .matches_file = matches_feather,
  FOR_ANY_JOB,
  READ_AS_A_TABLE,
};
