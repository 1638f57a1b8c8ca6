/* Packs XML into a workbook, for the tests, the fuzzer and the benchmark. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum
{
  PLT_TEST_SHEET,
  PLT_TEST_STRINGS,
  PLT_TEST_STYLES,
  PLT_TEST_MAIN_PART,
  PLT_TEST_SECOND_SHEET,
  PLT_TEST_THIRD_SHEET,
  PLT_TEST_RELATIONSHIPS,
  PLT_TEST_N_PARTS
};

/* Each of @parts is the whole of its XML, or NULL for the usual: one sheet, called Data, and no
 * strings or styles. The sheets' ids are s1 to s3. Returns: (transfer full): the file's bytes. */
GByteArray *plt_test_make_workbook (const char *const parts[PLT_TEST_N_PARTS], bool is_compressed);
