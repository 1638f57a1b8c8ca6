/* The parameters that steer the reader of tables. Every kind has them. */
#pragma once

#include "base/params.h"

/* The enums are in the order of their parameters' choices. */
typedef enum
{
  PLT_DELIMITER_AUTO,
  PLT_DELIMITER_COMMA,
  PLT_DELIMITER_SEMICOLON,
  PLT_DELIMITER_TAB,
  PLT_DELIMITER_SPACE,
  PLT_DELIMITER_BAR,
} PltDelimiterChoice;

typedef enum
{
  PLT_HEADER_AUTO,
  PLT_HEADER_YES,
  PLT_HEADER_NO,
} PltHeaderChoice;

typedef enum
{
  PLT_DECIMAL_AUTO,
  PLT_DECIMAL_POINT,
  PLT_DECIMAL_COMMA,
} PltDecimalChoice;

/* The encoding is in PltTextOptions, since text that is no table has one too. */
typedef struct
{
  PltDelimiterChoice delimiter;
  PltHeaderChoice header;
  PltDecimalChoice decimal;
  uint32_t is_plain; /* Not 0 if a header of several rows is to stay as it is. */
  const char *sheet; /* A name or a number; or NULL. */
} PltTableOptions;

extern const PltParam plt_table_params[];
