/* Components over the 96 classes of single-base substitution, drawn as is the custom: six kinds of
 * substitution in fixed colours, each with its 16 pairs of neighbouring bases. */
#include "figures/nmf/signatures.h"

#include "figures/nmf/items.h"
#include "nmf/labels.h"

#include <glib/gi18n.h>

#define N_BASES 4
#define N_CONTEXTS 16
#define N_SUBSTITUTIONS 6
#define N_CLASSES 96
#define MAX_PANELS 24

static const char bases[] = "ACGT";

static const struct
{
  const char *name;
  int32_t rgb;
} substitutions[N_SUBSTITUTIONS] = {
  { "C>A", 0x1ebff0 }, { "C>G", 0x404040 }, { "C>T", 0xe62725 },
  { "T>A", 0xbdbdbd }, { "T>C", 0xa1cf64 }, { "T>G", 0xedc8c5 },
};

typedef struct
{
  size_t rows[N_CLASSES];
  char contexts[N_CLASSES][4]; /* "ACA" */
} Classes;

static bool
find_class (Classes *classes, size_t index, GHashTable *rows)
{
  const char *change = substitutions[index / N_CONTEXTS].name;
  const char before = bases[index / N_BASES % N_BASES], after = bases[index % N_BASES];
  g_autofree char *label = g_strdup_printf ("%c[%s]%c", before, change, after);

  g_snprintf (classes->contexts[index], sizeof classes->contexts[index], "%c%c%c", before,
              change[0], after);
  classes->rows[index] = GPOINTER_TO_SIZE (g_hash_table_lookup (rows, label));
  return g_hash_table_contains (rows, label);
}

static bool
find_classes (Classes *classes, const PltMatrix *w)
{
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (size_t i = 0; i < N_CLASSES; i++)
    g_hash_table_insert (rows, plt_nmf_standard_label (plt_matrix_label (w, i)),
                         GSIZE_TO_POINTER (i));
  for (size_t index = 0; index < N_CLASSES; index++)
    if (!find_class (classes, index, rows))
      return false;
  return true;
}

static void
add_signature (PltPanel *panel, const Classes *classes, const PltMatrix *w, size_t k)
{
  for (size_t s = 0; s < N_SUBSTITUTIONS; s++)
    {
      const int32_t colour = PLT_COLOUR_RGB (substitutions[s].rgb);
      const double first = (double) (s * N_CONTEXTS);
      double shares[N_CONTEXTS];

      for (size_t i = 0; i < N_CONTEXTS; i++)
        shares[i] = plt_matrix_row (w, classes->rows[s * N_CONTEXTS + i])[k];
      plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = N_CONTEXTS,
                                                 .at = { .first = first, .step = 1 },
                                                 .length = { .values = shares, .stride = 1 },
                                                 .colour = colour });
      plt_panel_add_heading (panel, first, first + N_CONTEXTS - 1, substitutions[s].name, colour);
    }
}

PltFigure *
plt_nmf_draw_signatures (const PltRun *run, size_t item)
{
  const PltMatrix *w = plt_nmf_item_result (run, item, PLT_NMF_FACTOR_W);
  const char *labels[N_CLASSES + 1] = { 0 };
  Classes classes;

  if (w == NULL || w->n_rows != N_CLASSES || !find_classes (&classes, w))
    return NULL;
  for (size_t index = 0; index < N_CLASSES; index++)
    labels[index] = classes.contexts[index];

  const PltAxisSpec x = { .title = _ ("Context"), .labels = labels, .shared = true };
  PltFigure *figure = plt_nmf_figure_new (run, item, _ ("Mutational signatures"), 1);
  const size_t n_panels = plt_nmf_limit_panels (figure, w, MAX_PANELS);

  for (size_t k = 0; k < n_panels; k++)
    add_signature (plt_figure_add_panel (figure, w->column_names[k], &x,
                                         &(PltAxisSpec){ .title = _ ("Share") }),
                   &classes, w, k);
  return figure;
}
