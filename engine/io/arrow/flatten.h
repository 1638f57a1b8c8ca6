/* Lays Arrow's arrays, however nested, out as flat columns. C++, and part of the module. */
#pragma once

#include "io/arrow/module.h"

#include <arrow/type_fwd.h>
#include <string>
#include <vector>

/* Thrown within the module, and caught where it returns to C. */
struct PltArrowRefusal
{
  PltArrowCause cause;
  std::string detail;
  size_t row = 0;
};

/* How the values of one type are spread over columns. */
class PltArrowShape
{
public:
  explicit PltArrowShape (const arrow::DataType &type, bool is_nested = false);

  /* Until measure() has seen a list with elements, a type with lists has no columns. */
  bool has_lists () const;
  bool is_readable () const;
  size_t n_columns () const;

  /* Makes room for the longest lists of @array. */
  void measure (const arrow::Array &array);
  void list_suffixes (const std::string &start, std::vector<std::string> &suffixes) const;

  /* Writes all of @array from @first_row of @cells on. */
  void write (const arrow::Array &array, const PltArrowCells &cells, size_t first_row) const;

private:
  enum class Kind
  {
    VALUE,
    LIST,
    STRUCT,
    OPAQUE,
  };

  void measure_value (const arrow::Array &array, int64_t index);
  void count_columns ();
  void write_value (const arrow::Array &array, int64_t index, const PltArrowCells &cells,
                    size_t column, size_t row) const;

  Kind kind = Kind::VALUE;
  std::string member;                  /* Its name within a struct. */
  std::vector<PltArrowShape> children; /* A list's element, or a struct's members. */
  size_t length = 0;                   /* Of a list. */
  size_t width = 0;
};
