/* Matrix Market: a banner, comments that start with %, a line of sizes, and a line for each entry.
 *
 *   %%MatrixMarket matrix coordinate real general
 *   rows columns entries
 *   row column value              (counting from 1; a pattern has no value)
 *
 * An "array" has no count and no indices, and goes down each column in turn. A symmetric matrix
 * lists one triangle, and a skew-symmetric one leaves out the diagonal too. */
#include "base/format.h"
#include "io/bytes/fast-float.h"
#include "io/bytes/parse-number.h"
#include "io/bytes/reading.h"
#include "io/bytes/text.h"
#include "io/matrix/reader.h"
#include "io/matrix/sparse.h"

#include <glib/gi18n.h>
#include <math.h>

#define BLANKS " \t"
#define PEEK_BYTES ((size_t) 1 << 16)
#define LINES_PER_LOOK 65536           /* At the cancellable. */
#define PIECE_BYTES ((size_t) 1 << 20) /* Of the lines that a thread takes at once. */

typedef struct
{
  const char *at; /* In a line that ends in a line feed, or at the NUL after the last. */
  intmax_t line;
  GCancellable *cancellable;
  bool ends_in_mid_line;

  bool is_dense, is_pattern;
  int32_t mirror; /* What an entry is multiplied by across the diagonal; 0 if it stands alone. */
  size_t n_rows, n_columns;
  double n_promised;
  size_t n_found;
} MtxParser;

static void
end_line (MtxParser *parser)
{
  parser->at = strchr (parser->at, '\n') + 1;
  parser->line++;
}

/* Moves to the first word of a line that starts with none of @skipped. Returns: false at the end.
 */
static bool
find_line (MtxParser *parser, const char *skipped)
{
  for (; *(parser->at += strspn (parser->at, BLANKS)) != '\0'; end_line (parser))
    if (strchr (skipped, *parser->at) == NULL)
      return true;
  return false;
}

/* Returns: whether the line is @n numbers, which it then leaves behind. */
static bool
read_numbers (MtxParser *parser, double *numbers, size_t n)
{
  const char *at = parser->at;

  for (size_t i = 0; i < n; i++)
    {
      const char *end = at + strcspn (at, BLANKS "\n");

      if (!plt_parse_number (at, end, (PltNotation){ '.', false }, &numbers[i]))
        return false;
      at = end + strspn (end, BLANKS);
    }
  if (*at != '\n' && *at != '%')
    return false;
  end_line (parser);
  return true;
}

static bool
refuse_line (const MtxParser *parser, const char *expected, GError **error)
{
  g_autofree char *excerpt = plt_excerpt (parser->at);

  return plt_refuse_input (error, _ ("line %jd is “%s”, but should be %s. Correct that line."),
                           parser->line, excerpt, expected);
}

static bool
read_banner (MtxParser *parser, GError **error)
{
  find_line (parser, "\n");

  g_autofree char *line = g_ascii_strdown (parser->at, (gssize) strcspn (parser->at, "\n"));
  g_autoptr (GRegex) banner = g_regex_new (
      "^%+ *matrixmarket\\s+matrix\\s+(coordinate|array)\\s+(real|double|(?:unsigned-)?integer|"
      "pattern|complex)\\s+(general|symmetric|skew-symmetric|hermitian)\\b",
      G_REGEX_RAW, 0, NULL);

  if (!g_regex_match (banner, line, 0, NULL))
    return refuse_line (parser, _ ("like “%%MatrixMarket matrix coordinate real general”"), error);
  if (strstr (line, "complex") != NULL)
    return plt_refuse_input (error, _ ("the entries are complex. Save their magnitudes instead."));
  parser->is_dense = strstr (line, "array") != NULL;
  parser->is_pattern = strstr (line, "pattern") != NULL && !parser->is_dense;
  parser->mirror = strstr (line, "general") != NULL ? 0 : strstr (line, "skew") != NULL ? -1 : 1;
  return true;
}

static bool
read_sizes (MtxParser *parser, GError **error)
{
  double sizes[3] = { 0 };

  find_line (parser, "%\n");

  const MtxParser before = *parser;

  if (!read_numbers (parser, sizes, parser->is_dense ? 2 : 3)
      || !plt_is_whole (sizes[2], 0, 0x1p53))
    return refuse_line (&before,
                        parser->is_dense ? _ ("the numbers of rows and columns")
                                         : _ ("the numbers of rows, columns and entries"),
                        error);
  if (!plt_check_shape (sizes[0], sizes[1], error))
    return false;
  if (parser->mirror != 0 && sizes[0] != sizes[1])
    return refuse_line (&before, _ ("the sizes of a square, since the matrix is symmetric"), error);

  parser->n_rows = (size_t) sizes[0];
  parser->n_columns = (size_t) sizes[1];
  parser->n_promised = !parser->is_dense     ? sizes[2]
                       : parser->mirror == 0 ? sizes[0] * sizes[1]
                                             : sizes[0] * (sizes[0] + parser->mirror) / 2;
  return true;
}

static double
count_most_entries (const MtxParser *parser)
{
  return parser->n_promised * (parser->mirror != 0 ? 2 : 1);
}

/* Looks at the header alone, since reading a file that is too large could take many minutes. Any
 * other fault is left for the full reading to report. */
static bool
check_memory (const char *path, const char *encoding, GError **error)
{
  g_auto (PltText) start = { 0 };

  if (!plt_text_load_lines (&start, path, encoding, PEEK_BYTES, NULL, NULL))
    return true;

  MtxParser parser = { .at = start.bytes };

  return !read_banner (&parser, NULL) || !read_sizes (&parser, NULL) || parser.is_dense
         || plt_entries_check_memory (count_most_entries (&parser), error);
}

static bool
refuse_count (const MtxParser *parser, GError **error)
{
  return plt_refuse_input (error,
                           (double) parser->n_found < parser->n_promised
                               ? _ ("the header promises %.0f entries, but there are %s. The file "
                                    "was cut short: copy or download it again.")
                               : _ ("the header promises %.0f entries, but there are %s. Correct "
                                    "the header, or save the matrix again."),
                           parser->n_promised, plt_format_count (parser->n_found).text);
}

static bool
read_entry (MtxParser *parser, double *numbers, GError **error)
{
  const size_t n_numbers = parser->is_dense ? 1 : parser->is_pattern ? 2 : 3;

  if (parser->n_found % LINES_PER_LOOK == 0
      && g_cancellable_set_error_if_cancelled (parser->cancellable, error))
    return false;
  if (!find_line (parser, "%\n"))
    return refuse_count (parser, error);
  if (read_numbers (parser, numbers, n_numbers))
    {
      parser->n_found++;
      return true;
    }
  if (parser->ends_in_mid_line && strchr (parser->at, '\n')[1] == '\0')
    return refuse_count (parser, error);
  return refuse_line (parser,
                      parser->is_dense     ? _ ("one number")
                      : parser->is_pattern ? _ ("a row and a column")
                                           : _ ("a row, a column and a number"),
                      error);
}

static bool
check_end (MtxParser *parser, GError **error)
{
  for (; find_line (parser, "%\n"); end_line (parser))
    parser->n_found++;
  return (double) parser->n_found == parser->n_promised || refuse_count (parser, error);
}

static PltArray *
read_dense (MtxParser *parser, GError **error)
{
  const size_t n_rows = parser->n_rows, n_columns = parser->n_columns;
  g_autoptr (PltArray) array = g_new0 (PltArray, 1);

  array->n_rows = n_rows;
  array->n_columns = n_columns;
  array->values = plt_input_realloc (NULL, n_rows * n_columns, sizeof (double), error);
  if (array->values == NULL)
    return NULL;

  for (size_t j = 0; j < n_columns; j++)
    for (size_t i = parser->mirror != 0 ? j : 0; i < n_rows; i++)
      {
        double value = 0;

        if ((parser->mirror >= 0 || i != j) && !read_entry (parser, &value, error))
          return NULL;
        if (parser->mirror != 0)
          array->values[j * n_columns + i] = parser->mirror * value;
        array->values[i * n_columns + j] = value;
      }
  return check_end (parser, error) ? g_steal_pointer (&array) : NULL;
}

static void
add_entry (PltSparseEntries *entries, double row, double column, double value)
{
  entries->rows[entries->n_entries] = (uint32_t) row - 1;
  entries->columns[entries->n_entries] = (uint32_t) column - 1;
  entries->values[entries->n_entries++] = value;
}

static bool
read_entries (MtxParser *parser, PltSparseEntries *entries, GError **error)
{
  bool has_triangle[2] = { false, false };

  while ((double) parser->n_found < parser->n_promised)
    {
      double numbers[3] = { 0, 0, 1 };

      if (!read_entry (parser, numbers, error))
        return false;

      const double row = numbers[0], column = numbers[1];

      if (!plt_is_whole (row, 1, (double) parser->n_rows)
          || !plt_is_whole (column, 1, (double) parser->n_columns))
        return plt_refuse_input (error,
                                 _ ("line %jd: row %.15g, column %.15g is not in a matrix of %s × "
                                    "%s. Correct that line; rows and columns count from 1."),
                                 parser->line - 1, row, column,
                                 plt_format_count (parser->n_rows).text,
                                 plt_format_count (parser->n_columns).text);
      add_entry (entries, row, column, numbers[2]);
      if (parser->mirror == 0 || row == column)
        continue;

      add_entry (entries, column, row, parser->mirror * numbers[2]);
      has_triangle[row < column] = true;
      if (has_triangle[0] && has_triangle[1])
        return plt_refuse_input (error,
                                 _ ("line %jd: a symmetric matrix lists one triangle, but this has "
                                    "entries in both. Call it “general” in the first line."),
                                 parser->line - 1);
    }
  return check_end (parser, error);
}

/* Reads a number from 1 to @limit and the blank after it. Returns: what follows, or NULL. */
static const char *
scan_index (const char *at, size_t limit, uint32_t *index)
{
  uint64_t number = 0;

  for (; *at >= '0' && *at <= '9' && number <= limit; at++)
    number = 10 * number + (uint64_t) (*at - '0');
  *index = (uint32_t) number - 1;
  return number >= 1 && number <= limit && (*at == ' ' || *at == '\t') ? at + 1 : NULL;
}

/* Fills @entries from @index on. Returns: whether each line is just a row, a column and a number.
 */
static bool
scan_lines (const char *at, const char *end, const PltSparseEntries *entries, size_t index)
{
  for (; at < end; at++, index++)
    if ((at = scan_index (at, entries->n_rows, &entries->rows[index])) == NULL
        || (at = scan_index (at, entries->n_columns, &entries->columns[index])) == NULL
        || (at = plt_scan_double (at, end, '.', &entries->values[index])) == NULL || *at != '\n')
      return false;
  return true;
}

/* Reads the lines up to @end on @n_threads, if all are as programs write those of a general matrix.
 * Returns: whether they are. Any others are left to read_entries(), which can name a fault. */
static bool
scan_entries (const MtxParser *parser, const char *end, PltSparseEntries *entries,
              int32_t n_threads)
{
  const size_t n_pieces = (size_t) (end - parser->at) / PIECE_BYTES + 1;
  g_autofree const char **cuts = g_new (const char *, n_pieces + 1);
  g_autofree size_t *firsts = g_new0 (size_t, n_pieces + 1);
  bool ok = parser->mirror == 0 && !parser->is_pattern;

  cuts[0] = parser->at;
  for (size_t i = 1; i <= n_pieces; i++)
    cuts[i] =
        i < n_pieces ? strchr (MAX (parser->at + i * PIECE_BYTES, cuts[i - 1]) - 1, '\n') + 1 : end;
#pragma omp parallel for num_threads(n_threads)
  for (size_t i = 0; i < n_pieces; i++)
    firsts[i + 1] = (size_t) plt_count_lines (cuts[i], cuts[i + 1]);
  for (size_t i = 0; i < n_pieces; i++)
    firsts[i + 1] += firsts[i];
  if (!ok || (double) firsts[n_pieces] != parser->n_promised)
    return false;

#pragma omp parallel for num_threads(n_threads) schedule(dynamic) reduction(&& : ok)
  for (size_t i = 0; i < n_pieces; i++)
    ok = ok && !g_cancellable_is_cancelled (parser->cancellable)
         && scan_lines (cuts[i], cuts[i + 1], entries, firsts[i]);
  entries->n_entries = ok ? firsts[n_pieces] : 0;
  return ok;
}

PltArray *
plt_mtx_load (const PltArrayLoad *load, GError **error)
{
  const PltReading *reading = load->reading;
  const char *encoding = plt_reading_encoding (reading);
  g_auto (PltText) text = { 0 };

  if (!check_memory (load->path, encoding, error)
      || !plt_text_load (&text, load->path, encoding, reading->cancellable, error))
    return NULL;

  MtxParser parser = { .at = text.bytes,
                       .line = 1,
                       .cancellable = reading->cancellable,
                       .ends_in_mid_line = text.ends_in_mid_line };

  if (!read_banner (&parser, error) || !read_sizes (&parser, error))
    return NULL;
  if (parser.is_dense)
    return read_dense (&parser, error);

  g_auto (PltSparseEntries) entries = { .n_rows = parser.n_rows, .n_columns = parser.n_columns };
  const int32_t n_threads = plt_reading_threads (reading, text.length);

  if (!plt_entries_reserve (&entries, count_most_entries (&parser), error)
      || !(scan_entries (&parser, text.bytes + text.length, &entries, n_threads)
           || read_entries (&parser, &entries, error)))
    return NULL;
  plt_text_clear (&text);

  PltArray *array =
      plt_check_not_mostly_empty (entries.n_rows, entries.n_columns, entries.n_entries, error)
          ? plt_entries_to_array (&entries, n_threads, error)
          : NULL;
  const size_t n_repeats = array != NULL ? entries.n_entries - array->row_starts[array->n_rows] : 0;

  if (n_repeats > 0)
    plt_reading_notice (reading, _ ("%s: entries in the same place were added up (%zu in all)."),
                        load->name, n_repeats);
  return array;
}
