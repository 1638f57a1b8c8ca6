/* CODA, from BUGS and JAGS. A chain's file has lines of "iteration value", one variable after
 * another, and an index has lines of "name first last" that say where each lies. */
#include "base/format.h"
#include "io/bytes/reading.h"
#include "io/bytes/text.h"
#include "io/chains/names.h"
#include "io/chains/reader.h"

#include <glib/gi18n.h>

#define SPAN "^\\s*\"?(.*?[^\\s\",;])\"?[\\s,;]+\"?(\\d{1,15})\"?[\\s,;]+\"?(\\d{1,15})[\"\\s,;]*$"
#define FIRST_SPAN                                                                                 \
  "^(\xef\xbb\xbf)?\\s*\"?[A-Za-z][^\\r\\n]*[ \\t,;\"]1[ \\t,;\"]+\\d+[ \\t,;\"]*(\\r|\\n|$)"
#define HEAD_BYTES 512

typedef struct
{
  char *name;
  size_t first, end; /* Rows, from 0. */
} Span;

static void
clear_span (void *span)
{
  g_free (((Span *) span)->name);
}

static bool
parse_span (const GRegex *regex, const char *line, Span *span)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, line, 0, &match))
    return false;

  g_autofree char *first = g_match_info_fetch (match, 2), *last = g_match_info_fetch (match, 3);
  *span = (Span){ g_match_info_fetch (match, 1), g_ascii_strtoull (first, NULL, 10) - 1,
                  g_ascii_strtoull (last, NULL, 10) };
  return true;
}

/* Returns: (transfer full): the spans, which follow one another from row 0; or NULL. */
static GArray *
read_index (const char *path, const PltReading *reading, GError **error)
{
  g_auto (GStrv) lines = plt_read_lines (path, reading, error);
  g_autoptr (GRegex) regex = g_regex_new (SPAN, 0, 0, NULL);
  g_autoptr (GArray) spans = g_array_new (false, false, sizeof (Span));
  g_autofree char *name = g_filename_display_basename (path);
  size_t n_rows = 0;

  g_array_set_clear_func (spans, clear_span);
  for (size_t i = 0; lines != NULL && lines[i] != NULL; i++)
    {
      Span span = { 0 };

      if (lines[i][strspn (lines[i], " \t,;")] == '\0')
        continue;

      const bool is_span = parse_span (regex, lines[i], &span);
      g_array_append_val (spans, span);
      if (!is_span || span.first != n_rows || span.end <= span.first)
        {
          plt_refuse_input (error,
                            _ ("%s: line %zu should be a name, then %zu, then the variable’s last "
                               "line. Use the CODA index that the sampler wrote."),
                            name, i + 1, n_rows + 1);
          return NULL;
        }
      n_rows = span.end;
    }
  return lines != NULL ? g_steal_pointer (&spans) : NULL;
}

/* The first line spares reading every chain twice. The rest tells an index from a header such as
 * "x,1,2". */
static bool
is_index (const char *path, const PltReading *reading)
{
  g_autofree char *head = plt_read_head (path, plt_reading_encoding (reading), HEAD_BYTES);

  if (head == NULL || !g_regex_match_simple (FIRST_SPAN, head, G_REGEX_RAW, G_REGEX_MATCH_DEFAULT))
    return false;

  g_autoptr (GArray) spans = read_index (path, reading, NULL);
  return spans != NULL;
}

/* Whether the first column counts up and then starts again, as it does for each variable. */
static bool
restarts_its_count (const PltTable *table)
{
  const double *counts = table->columns[0].numbers;
  size_t row = 1;

  while (row < table->n_rows && counts[row] - counts[row - 1] == counts[1] - counts[0])
    row++;
  return row > 2 && row < table->n_rows && counts[1] > counts[0] && counts[row] == counts[0];
}

static bool
is_coda (const PltChainFile *file)
{
  g_autofree char *beside = plt_find_coda_index (file->path);

  return !file->table->has_header && file->table->n_columns == 2
         && (file->coda_index != NULL || beside != NULL || restarts_its_count (file->table));
}

typedef struct
{
  const GArray *spans;
  size_t n_kept;     /* The last draws of each span. */
  size_t next;       /* The first span that is not done. */
  double last_count; /* In the row before. */
} VariableCutter;

static bool
check_length (const PltChainFile *file, const GArray *spans, GError **error)
{
  const size_t n_listed = spans->len > 0 ? g_array_index (spans, Span, spans->len - 1).end : 0;
  const size_t n_rows = file->n_rows + file->table->n_rows;

  return plt_table_has_more (file->table) || n_listed == n_rows
         || plt_refuse_input (error,
                              _ ("%s has %zu lines of draws, but its index lists %zu. Get the "
                                 "whole file again, or use the index that was written with it."),
                              file->name, n_rows, n_listed);
}

/* Takes the part of the next span that the piece has, up to row @end of the file. With the index of
 * another run, the variables would be cut at the wrong lines. */
static bool
cut_span (PltChainFile *file, VariableCutter *cutter, size_t end, GError **error)
{
  const PltTable *table = file->table;
  const Span *span = &g_array_index (cutter->spans, Span, cutter->next);
  PltStoredColumn *stored = file->columns.draws->pdata[cutter->next];
  const size_t start = file->n_rows, first_kept = span->end - cutter->n_kept;

  for (size_t row = MAX (span->first, start); row < end; row++)
    {
      const double count = table->columns[0].numbers[row - start];

      if (row > span->first && !(count > cutter->last_count))
        return plt_table_refuse_cell (table, row - start, 0, error,
                                      _ ("the iterations start again in the middle of “%s”. Use "
                                         "the index that was written with this file."),
                                      span->name);
      cutter->last_count = count;
    }

  const size_t first = MAX (first_kept, start);
  return stored == NULL || first >= end
         || plt_column_store_take (
             file->chains->store, &stored, 1, first - first_kept, end - first,
             g_memdup2 (table->columns[1].numbers + first - start, (end - first) * sizeof (double)),
             error);
}

static bool
cut_piece (PltChainFile *file, void *data, GError **error)
{
  VariableCutter *cutter = data;
  const size_t end = file->n_rows + file->table->n_rows;

  if (!check_length (file, cutter->spans, error))
    return false;
  for (; cutter->next < cutter->spans->len; cutter->next++)
    {
      const size_t span_end = g_array_index (cutter->spans, Span, cutter->next).end;

      if (!cut_span (file, cutter, MIN (span_end, end), error))
        return false;
      if (span_end > end)
        break;
    }
  return plt_table_require_numbers (file->table, 1, true, error);
}

/* Variables may be monitored from different iterations on, but end together. */
static bool
add_spans (PltChainFile *file, const GArray *spans, GError **error)
{
  size_t shortest = SIZE_MAX, longest = 0;

  for (size_t i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);

      shortest = MIN (shortest, span->end - span->first);
      longest = MAX (longest, span->end - span->first);
      plt_chain_columns_add_variable (&file->columns, span->name);
    }
  if (!plt_chain_file_visit (file, cut_piece,
                             &(VariableCutter){ .spans = spans, .n_kept = shortest }, error))
    return false;
  if (shortest < longest)
    plt_reading_notice (file->reading,
                        _ ("%s: the variables differ in length, so the last %s draws of each were "
                           "kept."),
                        file->name, plt_format_count (shortest).text);

  const size_t n_cut = file->n_rows - plt_chain_file_count_rows (file);
  return plt_chain_file_add (file, file->name, 0, shortest - n_cut, error);
}

static bool
read_coda (PltChainFile *file, GError **error)
{
  g_autofree char *beside = plt_find_coda_index (file->path);

  if (file->coda_index == NULL && beside == NULL)
    return plt_refuse_input (error,
                             _ ("%s looks like a CODA chain. Give its index file too; or, if it is "
                                "a plain table, add a header."),
                             file->name);

  g_autoptr (GArray) spans = read_index (file->coda_index ?: beside, file->reading, error);
  return spans != NULL && add_spans (file, spans, error);
}

const PltFormat plt_coda_format = {
  .name = N_ ("CODA"),
  .yields = PLT_YIELDS_CHAINS,
  .matches_table = is_coda,
  .read_chains = read_coda,
};

const PltFormat plt_coda_index_format = {
  .name = N_ ("CODA"),
  .yields = PLT_YIELDS_CHAINS,
  .matches_file = is_index,
  .is_index = true,
};
