#include "io/chains/doubts.h"

#include "io/roles/names.h"
#include "io/roles/report.h"

#include <math.h>

/* Held whole, they take less memory than the analysis of one variable. */
#define MAX_HELD 8
#define MAX_WORDS 100000

typedef struct
{
  size_t column;
  bool is_in_doubt; /* Or else it is a group or a counter, by which the others are judged. */
  bool is_held, is_dropped;
  double constant; /* Until it is held. NaN for a word. */
  const char *word;
  GArray *numbers;
  GPtrArray *words; /* For each row, once it is held, if it has words. */
} Watched;

struct PltDoubts
{
  GArray *watched;
  PltColumnVerdict *verdicts;
  GHashTable *words;
  size_t n_rows, n_held;
  bool is_reported;
};

static void
clear_watched (void *data)
{
  Watched *watched = data;

  g_clear_pointer (&watched->numbers, g_array_unref);
  g_clear_pointer (&watched->words, g_ptr_array_unref);
}

static bool
is_constant (const double *values, size_t n_values)
{
  for (size_t i = 1; i < n_values; i++)
    if (values[i] != values[0])
      return false;
  return true;
}

/* Returns: (transfer none): the cell's text, which is at one address wherever it comes. */
static const char *
intern_cell (PltDoubts *doubts, const PltColumnViews *views, size_t row, size_t column)
{
  g_autofree char *text = plt_column_views_text (views, row, column);
  const char *known = g_hash_table_lookup (doubts->words, text);

  if (known != NULL)
    return known;
  g_hash_table_add (doubts->words, text);
  return g_steal_pointer (&text);
}

static void
consider_column (PltDoubts *doubts, const PltColumnViews *views, size_t column, bool is_open)
{
  const PltColumn *cells = &views->columns[column];
  const PltColumnRole role = doubts->verdicts[column].role;
  const PltNameHints hints = is_open ? plt_name_hints (cells->name, PLT_ROWS_ARE_DRAWS) : 0;

  /* Many chains that take turns count, as far as the first rows show. */
  const bool is_context = role == PLT_COLUMN_GROUP
                          || (role == PLT_COLUMN_ORDER && (!is_open || hints & PLT_NAMED_COUNTER));
  const bool has_words = cells->n_words > 0 && isnan (cells->numbers[0]);
  Watched watched = { column, .is_in_doubt = !is_context, .constant = cells->numbers[0] };

  if (!is_context
      && (!is_open || role == PLT_COLUMN_WEIGHT || role == PLT_COLUMN_LABEL
          || plt_has_fractions (cells->numbers, views->n_rows)))
    return;
  if (has_words)
    watched.word = intern_cell (doubts, views, 0, column);
  if (is_context || has_words || hints != 0 || role == PLT_COLUMN_ORDER
      || is_constant (cells->numbers, views->n_rows))
    g_array_append_val (doubts->watched, watched);
}

PltDoubts *
plt_doubts_new (const PltColumnViews *views, const PltColumnVerdict *known,
                const PltColumnRoles *roles, bool is_reported)
{
  g_autoptr (PltDoubts) doubts = g_new0 (PltDoubts, 1);

  doubts->watched = g_array_new (false, false, sizeof (Watched));
  doubts->verdicts = g_memdup2 (roles->columns, roles->n_columns * sizeof *roles->columns);
  doubts->words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  doubts->is_reported = is_reported;
  g_array_set_clear_func (doubts->watched, clear_watched);
  for (size_t i = 0; views->n_rows > 0 && i < views->n_columns; i++)
    consider_column (doubts, views, i, known[i].reason == NULL && !roles->columns[i].is_given);
  for (size_t i = 0; i < doubts->watched->len; i++)
    if (g_array_index (doubts->watched, Watched, i).is_in_doubt)
      return g_steal_pointer (&doubts);
  return NULL;
}

void
plt_doubts_free (PltDoubts *doubts)
{
  g_array_unref (doubts->watched);
  g_hash_table_unref (doubts->words);
  g_free (doubts->verdicts);
  g_free (doubts);
}

static void
append_cell (Watched *watched, double number, const char *word)
{
  g_array_append_val (watched->numbers, number);
  if (watched->words != NULL)
    g_ptr_array_add (watched->words, (void *) word);
}

/* Writes out the @n_rows in which the column was constant. */
static void
start_holding (PltDoubts *doubts, Watched *watched, size_t n_rows)
{
  watched->is_held = true;
  doubts->n_held++;
  watched->numbers = g_array_new (false, false, sizeof (double));
  watched->words = watched->word != NULL ? g_ptr_array_new () : NULL;
  for (size_t row = 0; row < n_rows; row++)
    append_cell (watched, watched->constant, watched->word);
}

static void
watch_column (PltDoubts *doubts, Watched *watched, const PltColumnViews *views,
              const bool *is_header)
{
  const double *numbers = views->columns[watched->column].numbers;

  for (size_t row = 0, n_rows = doubts->n_rows; row < views->n_rows && !watched->is_dropped; row++)
    {
      if (is_header[row])
        continue;

      const char *word =
          watched->word != NULL ? intern_cell (doubts, views, row, watched->column) : NULL;
      const bool changes = word != NULL ? word != watched->word : numbers[row] != watched->constant;

      watched->is_dropped = (watched->is_in_doubt && numbers[row] > floor (numbers[row]))
                            || (word != NULL && g_hash_table_size (doubts->words) > MAX_WORDS)
                            || (changes && !watched->is_held && doubts->n_held >= MAX_HELD);
      if (changes && !watched->is_held && !watched->is_dropped)
        start_holding (doubts, watched, n_rows);
      if (watched->is_held)
        append_cell (watched, numbers[row], word);
      n_rows++;
    }
  if (watched->is_dropped && watched->is_held)
    {
      clear_watched (watched);
      watched->is_held = false;
      doubts->n_held--;
    }
}

void
plt_doubts_watch (PltDoubts *doubts, const PltChainFile *file)
{
  const PltColumnViews views = plt_table_views (file->table);
  g_autofree bool *is_header = g_new0 (bool, views.n_rows + 1);
  size_t n_draws = views.n_rows;

  for (size_t i = 0; i < file->headers->len; i++)
    {
      const PltRepeatedHeader header = g_array_index (file->headers, PltRepeatedHeader, i);

      if (!header.is_comment && header.row >= file->n_rows)
        {
          is_header[header.row - file->n_rows] = true;
          n_draws--;
        }
    }
  for (size_t i = 0; i < doubts->watched->len; i++)
    watch_column (doubts, &g_array_index (doubts->watched, Watched, i), &views, is_header);
  doubts->n_rows += n_draws;
}

/* @held has a Watched for each column, or NULL. */
static char *
held_cell_text (const void *held, size_t row, size_t column)
{
  const Watched *watched = ((const Watched *const *) held)[column];

  if (watched == NULL)
    return g_strdup ("");
  if (watched->words != NULL)
    return g_strdup (watched->words->pdata[row]);
  return g_strdup_printf ("%.0f", g_array_index (watched->numbers, double, row));
}

static PltColumn
view_column (char *name, const Watched *watched)
{
  PltColumn view = { .name = name };

  if (watched == NULL)
    return view;
  view.numbers = (void *) watched->numbers->data;
  for (size_t row = 0; row < watched->numbers->len; row++)
    *(watched->words != NULL ? &view.n_words : &view.n_missing) += isnan (view.numbers[row]) != 0;
  return view;
}

/* Decides again, in a reading that has a report and notices of its own. */
static PltColumnRoles *
decide_again (const PltDoubts *doubts, const PltChainFile *file, const Watched *const *held,
              const PltReading *reading, GError **error)
{
  const size_t n_columns = file->table->n_columns;
  g_autofree PltColumn *columns = g_new (PltColumn, n_columns);
  g_autofree PltColumnVerdict *known = g_new0 (PltColumnVerdict, n_columns);
  const PltColumnViews views = { .name = file->table->name,
                                 .n_rows = doubts->n_rows,
                                 .n_columns = n_columns,
                                 .columns = columns,
                                 .n_label_columns = file->table->n_label_columns,
                                 .cell_text = held_cell_text,
                                 .source = held };

  for (size_t i = 0; i < n_columns; i++)
    {
      columns[i] = view_column (file->table->columns[i].name, held[i]);
      if (held[i] == NULL || !held[i]->is_in_doubt)
        known[i] = doubts->verdicts[i];
    }
  return plt_chain_file_decide_roles (file, &views, known, reading, error);
}

static void
update_report (PltColumnReport *report, PltColumnReport *later, const Watched *const *held)
{
  for (size_t i = 0; i < later->n_columns; i++)
    if (held[i] != NULL)
      report->columns[i].verdict = later->columns[i].verdict;
  report->question = g_steal_pointer (&later->question);
}

bool
plt_doubts_settle (PltDoubts *doubts, PltChainFile *file, GError **error)
{
  const size_t n_columns = file->table->n_columns;
  g_autofree const Watched **held = g_new0 (const Watched *, n_columns);
  bool has_doubt = false, has_changed = false;

  for (size_t i = 0; i < doubts->watched->len; i++)
    {
      const Watched *watched = &g_array_index (doubts->watched, Watched, i);

      held[watched->column] = watched->is_held ? watched : NULL;
      has_doubt |= watched->is_held && watched->is_in_doubt;
    }
  if (!has_doubt)
    return true;

  g_autoptr (PltColumnReport) report = plt_column_report_new (false);
  g_autoptr (PltRoleRevision) revision = g_new (PltRoleRevision, 1);
  PltReading reading = *file->reading;

  *revision = (PltRoleRevision){ g_new0 (PltColumnVerdict, n_columns),
                                 g_ptr_array_new_with_free_func (g_free) };
  reading.columns = report;
  reading.notices = revision->notices;

  g_autoptr (PltColumnRoles) roles = decide_again (doubts, file, held, &reading, error);
  if (doubts->is_reported)
    update_report (file->reading->columns, report, held);
  for (size_t i = 0; roles != NULL && i < n_columns; i++)
    if (held[i] != NULL && held[i]->is_in_doubt)
      {
        revision->verdicts[i] = roles->columns[i];
        has_changed |= roles->columns[i].role != doubts->verdicts[i].role;
      }
  if (has_changed)
    file->revision = g_steal_pointer (&revision);
  return roles != NULL && !has_changed;
}

void
plt_role_revision_free (PltRoleRevision *revision)
{
  g_free (revision->verdicts);
  g_ptr_array_unref (revision->notices);
  g_free (revision);
}
