#include "io/workbook/cells.h"

#include "base/format.h"
#include "io/bytes/fast-float.h"
#include "io/bytes/parse-number.h"
#include "io/bytes/reading.h"
#include "io/workbook/dates.h"

#include <glib/gi18n.h>

#define N_LETTERS 26

typedef enum
{
  STORES_NUMBER,
  STORES_SHARED_STRING,
  STORES_BOOLEAN,
  STORES_TEXT,
} Storage;

typedef struct
{
  PltXmlReader xml;
  const PltWorkbook *book;
  const PltSheet *sheet;
  PltCellFunc visit;
  void *data;
  GArray *merged;

  PltCellPlace next;     /* Of a cell that does not say where it is. */
  PltCellPlace earliest; /* Cells must come in order. */

  /* The cell that is open. */
  bool is_in_cell, is_formula, has_value;
  PltCellPlace place;
  Storage storage;
  PltCellDisplay display;
  PltRichText value;
  GString *formula;
} SheetReader;

char *
plt_sheet_name_cell (const char *sheet_name, PltCellPlace place)
{
  g_autofree char *name = plt_excerpt (sheet_name);
  g_autoptr (GString) letters = g_string_new (NULL);

  for (uint32_t rest = place.column + 1; rest > 0; rest = (rest - 1) / N_LETTERS)
    g_string_prepend_c (letters, (char) ('A' + (rest - 1) % N_LETTERS));
  return g_strdup_printf ("%s!%s%u", name, letters->str, place.row);
}

bool
plt_sheet_cell_is_number (const PltSheetCell *cell)
{
  double unused = 0;

  return cell->type != PLT_CELL_TEXT
         || plt_parse_any_number (cell->text, cell->text + cell->length, &unused);
}

/* Reads such as "C12". Returns: the end of it; or NULL if it is not a cell of a sheet. */
static const char *
scan_place (const char *at, PltCellPlace *place)
{
  uint32_t column = 0, row = 0;

  for (; g_ascii_isalpha (*at) && column <= PLT_SHEET_MAX_COLUMNS; at++)
    column = N_LETTERS * column + (uint32_t) ((*at | ('a' - 'A')) - 'a' + 1);
  for (; g_ascii_isdigit (*at) && row <= PLT_SHEET_MAX_ROWS; at++)
    row = 10 * row + (uint32_t) (*at - '0');
  *place = (PltCellPlace){ row, column - 1 };
  return row >= 1 && row <= PLT_SHEET_MAX_ROWS && place->column < PLT_SHEET_MAX_COLUMNS ? at : NULL;
}

static void
refuse_outside (const SheetReader *reader, GError **error)
{
  g_autofree char *name = plt_excerpt (reader->sheet->name);

  plt_refuse_input (error,
                    _ ("sheet “%s” has a cell outside the %d rows and %d columns of a sheet. Save "
                       "so large a table as CSV or Parquet."),
                    name, PLT_SHEET_MAX_ROWS, PLT_SHEET_MAX_COLUMNS);
}

static Storage
storage_of (const char *type)
{
  if (type[0] == '\0' || type[1] != '\0')
    return type[0] == '\0' ? STORES_NUMBER : STORES_TEXT;
  return type[0] == 'n'   ? STORES_NUMBER
         : type[0] == 's' ? STORES_SHARED_STRING
         : type[0] == 'b' ? STORES_BOOLEAN
                          : STORES_TEXT;
}

static void
start_cell (SheetReader *reader, PltXmlAttributes attributes, GError **error)
{
  const GByteArray *displays = reader->book->displays;
  bool is_inside = true;
  uint64_t style = 0;

  reader->place = reader->next;
  reader->storage = STORES_NUMBER;
  for (size_t i = 0; attributes.names[i] != NULL; i++)
    {
      const char *name = attributes.names[i], *value = attributes.values[i];
      const char letter = name[1] == '\0' ? name[0] : '\0';

      if (letter == 'r')
        is_inside = scan_place (value, &reader->place) != NULL;
      else if (letter == 't')
        reader->storage = storage_of (value);
      else if (letter == 's')
        style = (uint64_t) plt_xml_count (value);
    }
  reader->display = style < displays->len ? displays->data[style] : PLT_SHOWS_NUMBER;
  reader->is_in_cell = true;
  reader->is_formula = reader->has_value = false;
  reader->next = (PltCellPlace){ reader->place.row, reader->place.column + 1 };
  g_string_truncate (reader->value.text, 0);
  if (!is_inside || reader->place.row < 1 || reader->place.row > PLT_SHEET_MAX_ROWS
      || reader->place.column >= PLT_SHEET_MAX_COLUMNS)
    refuse_outside (reader, error);
}

static void
start_row (SheetReader *reader, PltXmlAttributes attributes)
{
  const int64_t stated = plt_xml_count (plt_xml_attribute (attributes, "r"));
  const int64_t row = stated > 0 ? stated : reader->next.row + 1;

  reader->next = (PltCellPlace){ (uint32_t) MIN (row, PLT_SHEET_MAX_ROWS + 1), 0 };
}

static void
add_merged (const SheetReader *reader, PltXmlAttributes attributes)
{
  PltCellRange range;
  const char *colon = scan_place (plt_xml_attribute (attributes, "ref") ?: "", &range.first);

  if (colon != NULL && *colon == ':' && scan_place (colon + 1, &range.last) != NULL)
    g_array_append_val (reader->merged, range);
}

static void
start_in_sheet (PltXmlReader *xml, const char *name, PltXmlAttributes attributes, GError **error)
{
  SheetReader *reader = (SheetReader *) xml;
  const char letter = name[0] != '\0' && name[1] == '\0' ? name[0] : '\0';

  if (letter == 'c')
    start_cell (reader, attributes, error);
  else if (reader->is_in_cell && letter == 'v')
    {
      xml->text = reader->value.text;
      reader->has_value = true;
    }
  else if (reader->is_in_cell && letter == 'f')
    {
      xml->text = g_string_truncate (reader->formula, 0);
      reader->is_formula = true;
    }
  else if (reader->is_in_cell)
    plt_rich_text_start (&reader->value, xml, name);
  else if (g_str_equal (name, "row"))
    start_row (reader, attributes);
  else if (g_str_equal (name, "mergeCell") && reader->merged != NULL)
    add_merged (reader, attributes);
}

static bool
has_only_digits_and_signs (const GString *text)
{
  bool is_plain = true;

  for (const char *at = text->str; at < text->str + text->len; at++)
    is_plain &= (*at >= '0' && *at <= '9') | (*at == '.') | (*at == '-') | (*at == '+')
                | (*at == 'E') | (*at == 'e');
  return is_plain;
}

/* Excel stores 1.1 as 1.1000000000000001, which would make a poor label. */
static bool
may_have_spare_digits (const GString *text)
{
  const char *end = memchr (text->str, 'E', text->len) ?: text->str + text->len;

  return end - text->str > DBL_DIG + 1
         && (memcmp (end - 7, "00000", 5) == 0 || memcmp (end - 7, "99999", 5) == 0);
}

static PltCellType
spell_number (const SheetReader *reader)
{
  GString *text = reader->value.text;
  double value = 0;

  if (!has_only_digits_and_signs (text))
    {
      plt_rich_text_finish (text);
      if (!has_only_digits_and_signs (text))
        return PLT_CELL_TEXT;
    }
  if ((reader->display == PLT_SHOWS_NUMBER && !may_have_spare_digits (text))
      || plt_scan_double (text->str, text->str + text->len, '.', &value) != text->str + text->len)
    return PLT_CELL_NUMBER;
  if (reader->display != PLT_SHOWS_NUMBER
      && plt_format_days (text, value, reader->display, reader->book->counts_from_1904))
    return PLT_CELL_TEXT;
  g_string_assign (text, plt_format_exact (value).text);
  return PLT_CELL_NUMBER;
}

/* Returns: false if the cell refers to a string that the workbook lacks. */
static bool
spell_cell (const SheetReader *reader, PltSheetCell *cell)
{
  const GPtrArray *strings = reader->book->strings;
  GString *text = reader->value.text;

  if (reader->storage == STORES_NUMBER)
    cell->type = spell_number (reader);
  else
    plt_rich_text_finish (text);
  if (reader->storage == STORES_BOOLEAN && text->len > 0)
    g_string_assign (text, strchr ("0fF", text->str[0]) != NULL ? "FALSE" : "TRUE");
  if (reader->storage == STORES_SHARED_STRING && text->len > 0)
    {
      const uint64_t index = (uint64_t) plt_xml_count (text->str);

      if (index >= strings->len)
        return false;
      g_string_assign (text, strings->pdata[index]);
    }

  /* Only a formula that gives text may give nothing. */
  if (reader->is_formula && text->len == 0
      && (!reader->has_value || reader->storage == STORES_NUMBER))
    cell->type = PLT_CELL_UNCALCULATED;
  cell->text = text->str;
  cell->length = text->len;
  return true;
}

/* Whether the formula is one function of cells above it in its own column, such as AVERAGE(B2:B20),
 * STDEV.S(B$2:B$20) or SUBTOTAL(109,B2:B20). */
static bool
sums_up_column (GString *formula, PltCellPlace place)
{
  PltCellRange range;

  g_string_replace (formula, "$", "", 0);

  const char *colon = strchr (formula->str, ':'), *start = colon;
  while (start != NULL && start > formula->str && g_ascii_isalnum (start[-1]))
    start--;
  if (start == NULL || start == formula->str || strchr ("(,", start[-1]) == NULL
      || scan_place (start, &range.first) != colon)
    return false;

  const char *end = scan_place (colon + 1, &range.last);
  return end != NULL && end[strspn (end, "),.0123456789")] == '\0'
         && strpbrk (formula->str, "+-*/") == NULL && range.first.column == place.column
         && range.last.column == place.column && range.last.row < place.row;
}

static void
end_cell (SheetReader *reader, GError **error)
{
  const PltCellPlace place = reader->place, earliest = reader->earliest;
  PltSheetCell cell = { .place = place, .type = PLT_CELL_TEXT, .is_formula = reader->is_formula };

  cell.sums_up_column = cell.is_formula && sums_up_column (reader->formula, place);
  reader->is_in_cell = false;
  reader->xml.text = NULL;
  reader->earliest = reader->next;
  if (place.row < earliest.row || (place.row == earliest.row && place.column < earliest.column)
      || !spell_cell (reader, &cell))
    plt_package_refuse_damage (reader->sheet->part, error);
  else if (cell.length > 0 || cell.type == PLT_CELL_UNCALCULATED)
    reader->xml.has_enough = !reader->visit (&cell, reader->data, error);
}

static void
end_in_sheet (PltXmlReader *xml, const char *name, GError **error)
{
  SheetReader *reader = (SheetReader *) xml;

  if (reader->is_in_cell && name[0] == 'c' && name[1] == '\0')
    end_cell (reader, error);
  else
    plt_rich_text_end (&reader->value, xml, name);
}

bool
plt_sheet_visit (PltWorkbook *book, const PltSheet *sheet, PltCellFunc visit, void *data,
                 GArray *merged, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL), formula = g_string_new (NULL);
  SheetReader reader = { .xml = { .start = start_in_sheet, .end = end_in_sheet },
                         .book = book,
                         .sheet = sheet,
                         .visit = visit,
                         .data = data,
                         .merged = merged,
                         .value.text = text,
                         .formula = formula };

  return plt_xml_read (&book->package, sheet->part, &reader.xml, error);
}
