#include "figures/nmf/signatures.h"

#include "nmf/labels.h"

#include <glib/gi18n.h>

#define N_BASES 4
#define N_CONTEXTS 16
#define N_SUBSTITUTIONS 6
#define N_CLASSES 96

static const char bases[] = "ACGT";

static const struct
{
  const char *name;
  int32_t rgb;
} substitutions[N_SUBSTITUTIONS] = {
  { "C>A", 0x1ebff0 }, { "C>G", 0x404040 }, { "C>T", 0xe62725 },
  { "T>A", 0xbdbdbd }, { "T>C", 0xa1cf64 }, { "T>G", 0xedc8c5 },
};

/* "A[C>A]G" */
static char *
name_class (size_t index)
{
  return g_strdup_printf ("%c[%s]%c", bases[index / N_BASES % N_BASES],
                          substitutions[index / N_CONTEXTS].name, bases[index % N_BASES]);
}

bool
plt_nmf_place_classes (const PltMatrix *w, double *places)
{
  if (w->n_rows != N_CLASSES)
    return false;

  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < N_CLASSES; i++)
    g_hash_table_insert (rows, plt_nmf_standard_label (plt_matrix_label (w, i)), &places[i]);
  for (size_t index = 0; index < N_CLASSES; index++)
    {
      g_autofree char *label = name_class (index);
      double *place = g_hash_table_lookup (rows, label);

      if (place == NULL)
        return false;
      *place = (double) index;
    }
  return true;
}

static PltPanel *
add_class_panel (PltFigure *figure, const char *title, const PltAxisSpec *y, bool hides_contexts)
{
  char contexts[N_CLASSES][4]; /* "ACA" */
  const char *labels[N_CLASSES + 1] = { 0 };

  for (size_t index = 0; index < N_CLASSES; index++)
    {
      g_autofree char *name = name_class (index);

      g_snprintf (contexts[index], sizeof contexts[index], "%c%c%c", name[0], name[2], name[6]);
      labels[index] = contexts[index];
    }
  return plt_figure_add_panel (
      figure, title,
      &(PltAxisSpec){
          .title = _ ("Context"), .labels = labels, .no_ticks = hides_contexts, .shared = true },
      y);
}

PltPanel *
plt_nmf_add_signature (PltFigure *figure, const char *title, const PltAxisSpec *y,
                       const double *places, const double *values, bool hides_contexts)
{
  PltPanel *panel = add_class_panel (figure, title, y, hides_contexts);
  double in_order[N_CLASSES];

  for (size_t i = 0; i < N_CLASSES; i++)
    in_order[(size_t) places[i]] = values[i];
  for (size_t s = 0; s < N_SUBSTITUTIONS; s++)
    {
      const int32_t colour = PLT_COLOUR_RGB (substitutions[s].rgb);
      const double first = (double) (s * N_CONTEXTS);

      plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = N_CONTEXTS,
                                                 .at = { .first = first, .step = 1 },
                                                 .length = { .values = in_order + s * N_CONTEXTS },
                                                 .colour = colour });
      plt_panel_add_heading (panel, first, first + N_CONTEXTS - 1, substitutions[s].name, colour);
    }
  return panel;
}
