/* A file is decoded one column of one row group at a time, so that Arrow holds little of it. */
#include "io/arrow/flatten.h"

#include "io/bytes/bounds.h"

#include <arrow/array.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <cstdio>
#include <functional>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

struct PltArrowFile
{
  struct Field
  {
    PltArrowShape shape;
    std::vector<std::string> suffixes = {};
    std::vector<const char *> suffix_pointers = {};
  };

  mutable arrow::CappedMemoryPool pool;
  std::unique_ptr<parquet::arrow::FileReader> parquet = nullptr;
  std::shared_ptr<arrow::io::RandomAccessFile> input = nullptr;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> feather = nullptr;
  std::shared_ptr<arrow::RecordBatch> batch = nullptr; /* Feather's current group. */
  bool reads_fields_apart = false;                     /* Then the batch has only the first. */
  int group = -1;

  std::shared_ptr<arrow::Schema> schema = nullptr;
  std::string pandas_metadata = {};
  std::vector<Field> fields = {};
  std::vector<PltArrowField> views = {};
  PltArrowContents contents = {};
};

namespace
{

constexpr int64_t BATCH_ROWS = 4096;
constexpr int64_t BUFFER_BYTES = 1 << 16;

/* To read one field of a Feather file, all of its schema must be read again. */
constexpr int MAX_FIELDS_APART = 1024;
constexpr int64_t MIN_BATCH_BYTES_APART = 1 << 20;

void
check (const arrow::Status &status)
{
  if (status.ok ())
    return;
  throw PltArrowRefusal{ status.IsOutOfMemory ()      ? PLT_ARROW_TOO_LARGE
                         : status.IsNotImplemented () ? PLT_ARROW_UNSUPPORTED
                                                      : PLT_ARROW_DAMAGED,
                         status.message () };
}

template <typename T>
T
unwrap (arrow::Result<T> result)
{
  check (result.status ());
  return std::move (result).ValueUnsafe ();
}

/* Parquet's reader passes on a refused allocation as an error of input. */
void
report (PltArrowFailure *failure, const PltArrowRefusal &refusal)
{
  const bool is_too_large = refusal.detail.find ("cap exceeded") != std::string::npos;

  failure->cause = is_too_large ? PLT_ARROW_TOO_LARGE : refusal.cause;
  failure->row = refusal.row;
  std::snprintf (failure->detail, sizeof failure->detail, "%s", refusal.detail.c_str ());
}

bool
attempt (PltArrowFailure *failure, const std::function<void ()> &work)
{
  try
    {
      work ();
      return true;
    }
  catch (const PltArrowRefusal &refusal)
    {
      report (failure, refusal);
    }
  catch (const std::bad_alloc &)
    {
      report (failure, { PLT_ARROW_TOO_LARGE, "" });
    }
  catch (const std::exception &exception)
    {
      report (failure, { PLT_ARROW_DAMAGED, exception.what () });
    }
  return false;
}

void
list_leaves (const parquet::arrow::SchemaField &field, std::vector<int> &leaves)
{
  if (field.is_leaf ())
    leaves.push_back (field.column_index);
  for (const auto &child : field.children)
    list_leaves (child, leaves);
}

/* With no @fields, it reads all. */
std::shared_ptr<arrow::ipc::RecordBatchFileReader>
open_batches (const PltArrowFile &file, std::vector<int> fields)
{
  arrow::ipc::IpcReadOptions options;

  options.memory_pool = &file.pool;
  options.use_threads = false;
  options.included_fields = std::move (fields);
  return unwrap (arrow::ipc::RecordBatchFileReader::Open (file.input, options));
}

std::shared_ptr<arrow::RecordBatch>
read_batch (arrow::ipc::RecordBatchFileReader &batches, int group)
{
  auto batch = unwrap (batches.ReadRecordBatch (group));

  check (batch->ValidateFull ());
  return batch;
}

/* Calls @visit with the field's values in the current group, a few at a time, while it returns
 * true.
 */
void
visit_arrays (const PltArrowFile &file, size_t field,
              const std::function<bool (const arrow::Array &)> &visit)
{
  if (file.feather != nullptr)
    {
      if (file.reads_fields_apart && field > 0)
        visit (*read_batch (*open_batches (file, { int (field) }), file.group)->column (0));
      else
        visit (*file.batch->column (int (field)));
      return;
    }

  std::vector<int> leaves;
  list_leaves (file.parquet->manifest ().schema_fields.at (field), leaves);

  const auto batches = unwrap (file.parquet->GetRecordBatchReader ({ file.group }, leaves));
  while (const auto batch = unwrap (batches->Next ()))
    {
      const auto array = batch->columns ().at (0);

      check (arrow::is_primitive (array->type_id ())
                     || arrow::is_base_binary_like (array->type_id ())
                 ? array->Validate ()
                 : array->ValidateFull ());
      if (!visit (*array))
        return;
    }
}

size_t
enter (PltArrowFile &file, size_t group)
{
  if (file.feather != nullptr && file.group != int (group))
    {
      file.batch = nullptr;
      file.batch = read_batch (*file.feather, int (group));
    }
  file.group = int (group);
  if (file.feather != nullptr)
    return file.batch->num_rows ();
  return file.parquet->parquet_reader ()->metadata ()->RowGroup (file.group)->num_rows ();
}

void
open_parquet (PltArrowFile &file)
{
  parquet::ReaderProperties reading (&file.pool);
  parquet::ArrowReaderProperties converting;
  parquet::arrow::FileReaderBuilder builder;

  reading.enable_buffered_stream ();
  reading.set_buffer_size (BUFFER_BYTES);
  reading.set_page_checksum_verification (true);
  converting.set_pre_buffer (false);
  converting.set_batch_size (BATCH_ROWS);
  check (builder.Open (file.input, reading));
  file.parquet = unwrap (builder.memory_pool (&file.pool)->properties (converting)->Build ());
  check (file.parquet->GetSchema (&file.schema));
  file.contents.n_groups = file.parquet->num_row_groups ();
  for (size_t group = 0; group < file.contents.n_groups; group++)
    if (__builtin_add_overflow (file.contents.n_rows, enter (file, group), &file.contents.n_rows))
      throw PltArrowRefusal{ PLT_ARROW_TOO_LARGE, "" };
}

void
open_feather (PltArrowFile &file)
{
  file.feather = open_batches (file, {});
  file.schema = file.feather->schema ();
  file.contents.n_groups = file.feather->num_record_batches ();
  file.contents.n_rows = unwrap (file.feather->CountRows ());
  file.reads_fields_apart = file.schema->num_fields () > 1
                            && file.schema->num_fields () <= MAX_FIELDS_APART
                            && unwrap (file.input->GetSize ()) / MIN_BATCH_BYTES_APART
                                   >= file.feather->num_record_batches ();
  if (file.reads_fields_apart)
    file.feather = open_batches (file, { 0 });
}

/* The first lists that have elements settle how many columns a field gets. */
void
measure_lists (PltArrowFile &file, size_t field)
{
  PltArrowShape &shape = file.fields[field].shape;
  bool is_settled = !shape.has_lists ();

  for (size_t group = 0; group < file.contents.n_groups && !is_settled; group++)
    {
      const size_t n_flat = shape.n_columns ();

      enter (file, group);
      visit_arrays (file, field, [&] (const arrow::Array &array) {
        shape.measure (array);
        is_settled = shape.n_columns () > n_flat;
        return !is_settled;
      });
    }
}

void
describe (PltArrowFile &file)
{
  const auto &metadata = file.schema->metadata ();
  size_t n_columns = 0;

  file.fields.reserve (file.schema->num_fields ());
  for (const auto &declared : file.schema->fields ())
    {
      auto &field =
          file.fields.emplace_back (PltArrowFile::Field{ PltArrowShape (*declared->type ()) });

      if (field.shape.is_readable ())
        {
          measure_lists (file, file.fields.size () - 1);
          if ((n_columns += field.shape.n_columns ()) > PLT_MAX_COLUMNS)
            throw PltArrowRefusal{ PLT_ARROW_TOO_WIDE, "" };
          field.shape.list_suffixes ("", field.suffixes);
        }
      for (const std::string &suffix : field.suffixes)
        field.suffix_pointers.push_back (suffix.c_str ());
      file.views.push_back (
          { declared->name ().c_str (), field.suffixes.size (), field.suffix_pointers.data () });
    }
  if (metadata != nullptr)
    file.pandas_metadata = metadata->Get ("pandas").ValueOr ("");
  file.contents.n_fields = file.views.size ();
  file.contents.fields = file.views.data ();
  file.contents.pandas_metadata = file.pandas_metadata.c_str ();
}

PltArrowFile *
open_file (int fd, bool is_parquet, size_t max_bytes, PltArrowFailure *failure)
{
  std::unique_ptr<PltArrowFile> file (
      new PltArrowFile{ { arrow::system_memory_pool (), int64_t (max_bytes) } });
  const bool is_open = attempt (failure, [&] {
    /* Not with the file's own pool, which a buffer on one of Arrow's threads may outlive. */
    file->input = unwrap (arrow::io::ReadableFile::Open (fd, arrow::system_memory_pool ()));

    (is_parquet ? open_parquet : open_feather) (*file);
    if (file->contents.n_rows > max_bytes / sizeof (double))
      throw PltArrowRefusal{ PLT_ARROW_TOO_LARGE, "" };
    describe (*file);
  });

  return is_open ? file.release () : nullptr;
}

void
close_file (PltArrowFile *file)
{
  delete file;
}

const PltArrowContents *
contents_of (const PltArrowFile *file)
{
  return &file->contents;
}

bool
enter_group (PltArrowFile *file, size_t group, size_t *n_rows, PltArrowFailure *failure)
{
  return attempt (failure, [&] { *n_rows = enter (*file, group); });
}

bool
read_field (const PltArrowFile *file, size_t field, size_t first_row, size_t n_rows,
            const PltArrowCells *cells, PltArrowFailure *failure)
{
  const size_t end_row = first_row + n_rows;
  size_t n_seen = 0;

  return attempt (failure, [&] {
    visit_arrays (*file, field, [&] (const arrow::Array &array) {
      const size_t from = std::max (n_seen, first_row);
      const size_t to = std::min (n_seen + array.length (), end_row);

      if (from < to)
        file->fields[field].shape.write (
            *array.Slice (int64_t (from - n_seen), int64_t (to - from)), *cells, from - first_row);
      n_seen += array.length ();
      return n_seen < end_row;
    });
    if (n_seen < end_row)
      throw PltArrowRefusal{ PLT_ARROW_DAMAGED, "a column has too few rows" };
  });
}

}

extern "C" const PltArrowModule plt_arrow_module = {
  PLT_ARROW_ABI, open_file, close_file, contents_of, enter_group, read_field,
};
