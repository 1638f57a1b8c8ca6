#include "io/arrow/flatten.h"

#include "io/bytes/bounds.h"

#include <algorithm>
#include <array>
#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>
#include <cmath>

namespace
{

using arrow::Type;

constexpr double MAX_EXACT_INTEGER = 0x1p53;

/* A value, once dictionaries and extensions are seen through. */
struct Value
{
  const arrow::Array *array;
  int64_t index;
};

struct Elements
{
  const arrow::Array &array;
  int64_t first, length;
};

template <typename ArrayType>
const ArrayType &
as (const arrow::Array &array)
{
  return static_cast<const ArrayType &> (array);
}

Value
look_up (const arrow::Array &array, int64_t index)
{
  if (array.type_id () == Type::EXTENSION)
    return look_up (*as<arrow::ExtensionArray> (array).storage (), index);
  if (array.type_id () != Type::DICTIONARY || array.IsNull (index))
    return { &array, index };

  const auto &codes = as<arrow::DictionaryArray> (array);
  return look_up (*codes.dictionary (), codes.GetValueIndex (index));
}

template <typename ArrayType>
Elements
elements_as (Value list)
{
  const auto &lists = as<ArrayType> (*list.array);

  return { *lists.values (), lists.value_offset (list.index), lists.value_length (list.index) };
}

Elements
elements_of (Value list)
{
  switch (list.array->type_id ())
    {
    case Type::LIST:
      return elements_as<arrow::ListArray> (list);
    case Type::LARGE_LIST:
      return elements_as<arrow::LargeListArray> (list);
    case Type::LIST_VIEW:
      return elements_as<arrow::ListViewArray> (list);
    case Type::LARGE_LIST_VIEW:
      return elements_as<arrow::LargeListViewArray> (list);
    default:
      return elements_as<arrow::FixedSizeListArray> (list);
    }
}

/* One cell on its way into the columns. */
struct Cell
{
  Value value;
  const PltArrowCells &cells;
  size_t column, row;

  void set_number (double number) const { cells.numbers[column * cells.stride + row] = number; }

  void set_text (std::string_view text) const
  {
    if (!cells.add_text (cells.data, column, row, text.data (), text.size ()))
      throw PltArrowRefusal{ PLT_ARROW_TOO_LARGE, "" };
  }

  template <typename ArrayType> auto get () const
  {
    return as<ArrayType> (*value.array).GetView (value.index);
  }

  /* Long identifiers must stay apart. */
  template <typename Integer> void set_long (Integer number) const
  {
    if (std::fabs (static_cast<double> (number)) < MAX_EXACT_INTEGER)
      set_number (static_cast<double> (number));
    else
      set_text (std::to_string (number));
  }

  /* Dates, times and decimals, as Arrow spells them. */
  void spell () const
  {
    const auto scalar = value.array->GetScalar (value.index);

    if (!scalar.ok ())
      throw PltArrowRefusal{ PLT_ARROW_UNSUPPORTED, scalar.status ().message () };

    std::string text = (*scalar)->ToString ();
    if (value.array->type_id () == Type::DURATION)
      text += std::string (" ")
              + std::array{ "s", "ms", "us", "ns" }.at (
                  static_cast<const arrow::DurationType &> (*value.array->type ()).unit ());
    set_text (text);
  }

  void write () const
  {
    switch (value.array->type_id ())
      {
      /* clang-format off */
      case Type::DOUBLE: return set_number (get<arrow::DoubleArray> ());
      case Type::FLOAT: return set_number (get<arrow::FloatArray> ());
      case Type::INT8: return set_number (get<arrow::Int8Array> ());
      case Type::INT16: return set_number (get<arrow::Int16Array> ());
      case Type::INT32: return set_number (get<arrow::Int32Array> ());
      case Type::INT64: return set_long (get<arrow::Int64Array> ());
      case Type::UINT8: return set_number (get<arrow::UInt8Array> ());
      case Type::UINT16: return set_number (get<arrow::UInt16Array> ());
      case Type::UINT32: return set_number (get<arrow::UInt32Array> ());
      case Type::UINT64: return set_long (get<arrow::UInt64Array> ());
      case Type::BOOL: return set_text (get<arrow::BooleanArray> () ? "True" : "False");
      case Type::STRING: case Type::BINARY: return set_text (get<arrow::BinaryArray> ());
      case Type::LARGE_STRING: case Type::LARGE_BINARY:
        return set_text (get<arrow::LargeBinaryArray> ());
      case Type::STRING_VIEW: case Type::BINARY_VIEW:
        return set_text (get<arrow::BinaryViewArray> ());
      /* clang-format on */
      case Type::HALF_FLOAT:
        return set_number (
            arrow::util::Float16::FromBits (get<arrow::HalfFloatArray> ()).ToDouble ());
      default:
        return spell ();
      }
  }
};

template <typename ArrayType>
void
copy_as (Elements elements, double *numbers, size_t stride)
{
  const auto *values = as<ArrayType> (elements.array).raw_values () + elements.first;

  for (int64_t i = 0; i < elements.length; i++)
    numbers[i * stride] = values[i];
}

/* The common case. Returns: false if the elements must be taken one by one. */
bool
copy_reals (Elements elements, double *numbers, size_t stride)
{
  const Type::type id = elements.array.type_id ();

  if ((id != Type::DOUBLE && id != Type::FLOAT) || elements.array.null_count () > 0)
    return false;
  if (id == Type::DOUBLE)
    copy_as<arrow::DoubleArray> (elements, numbers, stride);
  else
    copy_as<arrow::FloatArray> (elements, numbers, stride);
  return true;
}

void
write_nulls (const PltArrowCells &cells, size_t first, size_t end, size_t row)
{
  for (size_t column = first; column < end; column++)
    {
      cells.numbers[column * cells.stride + row] = NAN;
      cells.n_nulls[column]++;
    }
}

const arrow::DataType &
plain_type (const arrow::DataType &type)
{
  if (type.id () == Type::EXTENSION)
    return plain_type (*static_cast<const arrow::ExtensionType &> (type).storage_type ());
  if (type.id () == Type::DICTIONARY)
    return plain_type (*static_cast<const arrow::DictionaryType &> (type).value_type ());
  return type;
}

}

/* Old writers store words as bytes. Within a struct or a list, bytes are pictures or sounds. */
PltArrowShape::PltArrowShape (const arrow::DataType &type, bool is_nested)
{
  const arrow::DataType &plain = plain_type (type);
  const Type::type id = plain.id ();
  const bool is_bytes = id == Type::BINARY || id == Type::LARGE_BINARY || id == Type::BINARY_VIEW;

  if (id == Type::MAP || arrow::is_union (id) || (is_bytes && is_nested))
    kind = Kind::OPAQUE;
  else if (id == Type::STRUCT)
    kind = Kind::STRUCT;
  else if (arrow::is_list (id) || arrow::is_list_view (id))
    kind = Kind::LIST;
  if (kind == Kind::STRUCT || kind == Kind::LIST)
    for (const auto &field : plain.fields ())
      children.emplace_back (*field->type (), true).member = field->name ();
  count_columns ();
}

bool
PltArrowShape::has_lists () const
{
  return kind == Kind::LIST || std::ranges::any_of (children, &PltArrowShape::has_lists);
}

bool
PltArrowShape::is_readable () const
{
  return kind != Kind::OPAQUE && std::ranges::all_of (children, &PltArrowShape::is_readable);
}

size_t
PltArrowShape::n_columns () const
{
  return width;
}

void
PltArrowShape::count_columns ()
{
  width = kind == Kind::VALUE ? 1 : 0;
  for (PltArrowShape &child : children)
    {
      child.count_columns ();
      width += child.width * (kind == Kind::LIST ? length : 1);
    }
  if (width > PLT_MAX_COLUMNS)
    throw PltArrowRefusal{ PLT_ARROW_TOO_WIDE, "" };
}

void
PltArrowShape::measure_value (const arrow::Array &array, int64_t index)
{
  const Value value = look_up (array, index);

  if (!has_lists () || value.array->IsNull (value.index))
    return;
  if (kind == Kind::STRUCT)
    {
      for (size_t i = 0; i < children.size (); i++)
        children[i].measure_value (*as<arrow::StructArray> (*value.array).field (int (i)),
                                   value.index);
      return;
    }

  const Elements elements = elements_of (value);
  if (elements.length > PLT_MAX_COLUMNS)
    throw PltArrowRefusal{ PLT_ARROW_TOO_WIDE, "" };
  length = std::max (length, size_t (elements.length));
  for (int64_t i = 0; i < elements.length && children[0].has_lists (); i++)
    children[0].measure_value (elements.array, elements.first + i);
}

void
PltArrowShape::measure (const arrow::Array &array)
{
  for (int64_t index = 0; index < array.length (); index++)
    measure_value (array, index);
  count_columns ();
}

void
PltArrowShape::list_suffixes (const std::string &start, std::vector<std::string> &suffixes) const
{
  if (kind == Kind::VALUE)
    suffixes.push_back (start);
  for (size_t i = 0; i < length; i++)
    children[0].list_suffixes (start + '[' + std::to_string (i) + ']', suffixes);
  for (size_t i = 0; kind == Kind::STRUCT && i < children.size (); i++)
    children[i].list_suffixes (start + '.' + children[i].member, suffixes);
}

void
PltArrowShape::write_value (const arrow::Array &array, int64_t index, const PltArrowCells &cells,
                            size_t column, size_t row) const
{
  const Value value = look_up (array, index);

  if (value.array->IsNull (value.index))
    write_nulls (cells, column, column + width, row);
  else if (kind == Kind::VALUE)
    Cell{ value, cells, column, row }.write ();
  else if (kind == Kind::STRUCT)
    for (size_t i = 0; i < children.size (); column += children[i++].width)
      children[i].write_value (*as<arrow::StructArray> (*value.array).field (int (i)), value.index,
                               cells, column, row);
  else
    {
      const Elements elements = elements_of (value);
      const size_t n_elements = elements.length, step = children[0].width;

      if (n_elements > length)
        throw PltArrowRefusal{ PLT_ARROW_LONG_LIST, "", row };
      if (!copy_reals (elements, cells.numbers + column * cells.stride + row, cells.stride))
        for (size_t i = 0; i < n_elements; i++)
          children[0].write_value (elements.array, elements.first + int64_t (i), cells,
                                   column + i * step, row);
      write_nulls (cells, column + n_elements * step, column + width, row);
    }
}

void
PltArrowShape::write (const arrow::Array &array, const PltArrowCells &cells, size_t first_row) const
{
  if (!copy_reals ({ array, 0, array.length () }, cells.numbers + first_row, 1))
    for (int64_t index = 0; index < array.length (); index++)
      write_value (array, index, cells, 0, first_row + index);
}
