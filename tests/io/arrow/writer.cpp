#include "writer.h"

#include <arrow/array/array_primitive.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

GByteArray *
plt_test_make_parquet (const double *values, size_t n_columns, size_t n_rows)
{
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;

  for (size_t i = 0; i < n_columns; i++)
    {
      fields.push_back (arrow::field (std::string ("x") += std::to_string (i), arrow::float64 ()));
      arrays.push_back (std::make_shared<arrow::DoubleArray> (
          n_rows, arrow::Buffer::Wrap (values + i * n_rows, n_rows)));
    }

  const auto table = arrow::Table::Make (arrow::schema (fields), arrays);
  const auto stream = arrow::io::BufferOutputStream::Create ().ValueOrDie ();
  const auto settings =
      parquet::WriterProperties::Builder ().compression (parquet::Compression::SNAPPY)->build ();
  const arrow::Status status =
      parquet::arrow::WriteTable (*table, arrow::default_memory_pool (), stream,
                                  parquet::DEFAULT_MAX_ROW_GROUP_LENGTH, settings);

  g_assert_true (status.ok ());

  const auto bytes = stream->Finish ().ValueOrDie ();
  return g_byte_array_append (g_byte_array_new (), bytes->data (), bytes->size ());
}
