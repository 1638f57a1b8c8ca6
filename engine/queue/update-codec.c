#include "queue/update-codec.h"

#include "base/params-private.h"

/* Texts travel as arrays of optional byte strings, since a path need not be UTF-8. */
#define TEXTS "amay"
#define MATRIX "(tt" TEXTS TEXTS TEXTS "ad)"
#define CHANGE "(ayum" MATRIX "may)"
#define RECORD "(sxxiibbb(ddd)(msxxdb)" TEXTS TEXTS "ada(bms)a(xb" TEXTS "))"
#define UPDATE "(" RECORD "ba" CHANGE ")"

#define N_RECORD_TEXTS 13

typedef struct
{
  char **each[N_RECORD_TEXTS];
} RecordTexts;

static RecordTexts
texts_of (PltRecord *record)
{
  return (RecordTexts){ { &record->uuid, &record->name, &record->notes, &record->sweep,
                          &record->version, &record->device, &record->device_model, &record->ending,
                          &record->verdict, &record->data_description, &record->lineage,
                          &record->columns, &record->origin } };
}

static GVariant *
pack_texts (char *const *texts, size_t n_texts)
{
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE (TEXTS));

  for (size_t i = 0; i < n_texts; i++)
    g_variant_builder_add (&builder, "m@ay",
                           texts[i] != NULL ? g_variant_new_bytestring (texts[i]) : NULL);
  return g_variant_builder_end (&builder);
}

static char *
unpack_text (GVariant *texts, size_t index)
{
  g_autoptr (GVariant) text = NULL;

  g_variant_get_child (texts, index, "m@ay", &text);
  return text != NULL ? g_variant_dup_bytestring (text, NULL) : NULL;
}

static void
unpack_texts (GVariant *texts, GPtrArray *list)
{
  for (size_t i = 0; i < g_variant_n_children (texts); i++)
    g_ptr_array_add (list, unpack_text (texts, i));
}

static GVariant *
pack_doubles (const void *values, size_t n_values)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, values, n_values, sizeof (double));
}

static GVariant *
pack_matrix (const PltMatrix *matrix)
{
  const GPtrArray *labels = matrix->row_labels;

  return g_variant_new (
      "(tt@" TEXTS "@" TEXTS "@" TEXTS "@ad)", (uint64_t) matrix->n_rows,
      (uint64_t) matrix->n_columns,
      pack_texts (matrix->column_names, matrix->column_names != NULL ? matrix->n_columns : 0),
      pack_texts (&matrix->label_heading, 1),
      labels != NULL ? pack_texts ((char **) labels->pdata, matrix->n_rows) : pack_texts (NULL, 0),
      pack_doubles (matrix->values, matrix->n_rows * matrix->n_columns));
}

static PltMatrix *
unpack_matrix (GVariant *packed)
{
  g_autoptr (GVariant) names = NULL, heading = NULL, labels = NULL, numbers = NULL;
  g_autoptr (GPtrArray) column_names = g_ptr_array_new_null_terminated (0, g_free, true);
  uint64_t n_rows, n_columns;
  size_t n_values;

  g_variant_get (packed, "(tt@" TEXTS "@" TEXTS "@" TEXTS "@ad)", &n_rows, &n_columns, &names,
                 &heading, &labels, &numbers);
  unpack_texts (names, column_names);

  const double *values = g_variant_get_fixed_array (numbers, &n_values, sizeof (double));
  g_autofree char *label_heading = unpack_text (heading, 0);
  PltMatrix *matrix = plt_matrix_new (
      n_columns, column_names->len > 0 ? (const char *const *) column_names->pdata : NULL,
      label_heading);

  for (size_t row = 0; row < n_rows; row++)
    {
      g_autofree char *label = label_heading != NULL ? unpack_text (labels, row) : NULL;

      plt_matrix_add_row (matrix, label);
    }
  if (n_values > 0)
    memcpy (matrix->values, values, n_values * sizeof (double));
  return matrix;
}

static GVariant *
pack_change (const PltChange *change)
{
  return g_variant_new ("(^ayum@" MATRIX "m@ay)", change->name, (uint32_t) change->flags,
                        change->rows != NULL ? pack_matrix (change->rows) : NULL,
                        change->file != NULL
                            ? g_variant_new_from_bytes (G_VARIANT_TYPE ("ay"), change->file, true)
                            : NULL);
}

static PltChange
unpack_change (GVariant *changes, size_t index)
{
  g_autoptr (GVariant) rows = NULL, file = NULL;
  uint32_t flags;
  char *name;

  g_variant_get_child (changes, index, "(^ayum@" MATRIX "m@ay)", &name, &flags, &rows, &file);
  return (PltChange){ .name = name,
                      .flags = flags,
                      .rows = rows != NULL ? unpack_matrix (rows) : NULL,
                      .file = file != NULL ? g_variant_get_data_as_bytes (file) : NULL };
}

static GVariant *
pack_params (const PltParams *params)
{
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(bms)"));

  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const char *key = plt_params_nth (params, i)->key;

      g_variant_builder_add (&builder, "(bms)", plt_params_is_given (params, key),
                             plt_params_own_text (params, key));
    }
  return g_variant_builder_end (&builder);
}

static void
unpack_params (GVariant *packed, PltParams *params)
{
  for (size_t i = 0; i < plt_params_count (params); i++)
    {
      const char *text;
      gboolean is_given;

      g_variant_get_child (packed, i, "(bm&s)", &is_given, &text);
      plt_params_restore (params, plt_params_nth (params, i)->key, text, is_given);
    }
}

static GVariant *
pack_inputs (const GArray *inputs)
{
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(xb" TEXTS ")"));

  for (size_t i = 0; i < inputs->len; i++)
    {
      const PltInput *input = &g_array_index (inputs, PltInput, i);

      g_variant_builder_add (&builder, "(xb@" TEXTS ")", input->n_bytes, input->is_implied,
                             pack_texts ((char *[]){ input->path, input->sha256 }, 2));
    }
  return g_variant_builder_end (&builder);
}

static void
unpack_inputs (GVariant *packed, GArray *inputs)
{
  for (size_t i = 0; i < g_variant_n_children (packed); i++)
    {
      g_autoptr (GVariant) texts = NULL;
      PltInput input;
      gboolean is_implied;

      g_variant_get_child (packed, i, "(xb@" TEXTS ")", &input.n_bytes, &is_implied, &texts);
      input.is_implied = is_implied;
      input.path = unpack_text (texts, 0);
      input.sha256 = unpack_text (texts, 1);
      g_array_append_val (inputs, input);
    }
}

static GVariant *
pack_record (PltRecord *record)
{
  const PltProgress *progress = &record->progress;
  char *texts[N_RECORD_TEXTS];

  for (size_t i = 0; i < N_RECORD_TEXTS; i++)
    texts[i] = *texts_of (record).each[i];
  return g_variant_new (
      "(sxxiibbb(ddd)(msxxdb)@" TEXTS "@" TEXTS "@ad@a(bms)@a(xb" TEXTS "))", record->kind->key,
      record->id, record->created_us, (int32_t) record->status, record->error_code, record->starred,
      record->has_warnings, record->has_all_inputs, record->read_seconds, record->compute_seconds,
      record->total_seconds, progress->unit, progress->done, progress->total,
      progress->seconds_left, progress->is_following, pack_texts (texts, N_RECORD_TEXTS),
      pack_texts ((char **) record->notices->pdata, record->notices->len),
      pack_doubles (record->metrics->data, record->metrics->len), pack_params (record->params),
      pack_inputs (record->inputs));
}

static PltRecord *
unpack_record (GVariant *packed)
{
  g_autoptr (GVariant) texts = NULL, notices = NULL, metrics = NULL, params = NULL, inputs = NULL;
  const char *kind, *unit;
  gboolean starred, has_warnings, has_all_inputs, is_following;
  int32_t status;

  g_variant_get_child (packed, 0, "&s", &kind);

  PltRecord *record = plt_record_new_blank (plt_kind_find (kind));
  PltProgress *progress = &record->progress;
  g_variant_get (packed, "(&sxxiibbb(ddd)(m&sxxdb)@" TEXTS "@" TEXTS "@ad@a(bms)@a(xb" TEXTS "))",
                 &kind, &record->id, &record->created_us, &status, &record->error_code, &starred,
                 &has_warnings, &has_all_inputs, &record->read_seconds, &record->compute_seconds,
                 &record->total_seconds, &unit, &progress->done, &progress->total,
                 &progress->seconds_left, &is_following, &texts, &notices, &metrics, &params,
                 &inputs);
  record->status = status;
  record->starred = starred;
  record->has_warnings = has_warnings;
  record->has_all_inputs = has_all_inputs;
  progress->unit = g_intern_string (unit);
  progress->is_following = is_following;
  for (size_t i = 0; i < N_RECORD_TEXTS; i++)
    *texts_of (record).each[i] = unpack_text (texts, i);
  for (size_t i = 0; i < record->metrics->len; i++)
    g_variant_get_child (metrics, i, "d", &g_array_index (record->metrics, double, i));
  unpack_texts (notices, record->notices);
  unpack_params (params, record->params);
  unpack_inputs (inputs, record->inputs);
  return record;
}

GBytes *
plt_update_encode (const PltUpdate *update)
{
  GVariantBuilder changes = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" CHANGE));

  for (size_t i = 0; i < update->changes->len; i++)
    g_variant_builder_add_value (&changes,
                                 pack_change (&g_array_index (update->changes, PltChange, i)));

  g_autoptr (GVariant) packed =
      g_variant_ref_sink (g_variant_new ("(@" RECORD "b@a" CHANGE ")", pack_record (update->record),
                                         update->starts_afresh, g_variant_builder_end (&changes)));
  return g_variant_get_data_as_bytes (packed);
}

PltUpdate *
plt_update_decode (GBytes *encoded)
{
  g_autoptr (GVariant) packed =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (UPDATE), encoded, true));
  g_autoptr (GVariant) record = NULL, changes = NULL;
  PltUpdate *update = plt_update_new ();
  gboolean starts_afresh;

  g_variant_get (packed, "(@" RECORD "b@a" CHANGE ")", &record, &starts_afresh, &changes);
  update->record = unpack_record (record);
  update->starts_afresh = starts_afresh;
  for (size_t i = 0; i < g_variant_n_children (changes); i++)
    {
      const PltChange change = unpack_change (changes, i);

      g_array_append_val (update->changes, change);
    }
  return update;
}

GBytes *
plt_run_encode (const PltRun *run)
{
  g_autoptr (GArray) borrowed = plt_run_borrow_changes (run);

  return plt_update_encode (&(PltUpdate){ .record = run->record, .changes = borrowed });
}
