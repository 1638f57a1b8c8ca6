#include "figures/nmf/signatures.h"

#include "nmf/labels.h"

#include <glib/gi18n.h>

#define MAX_CLASSES 96

/* A class's standard label is its block's prefix and then one of the variants. */
typedef struct
{
  const char *heading; /* NULL ends a table. */
  int32_t rgb;
  const char *prefix;
  const char *variants; /* Between spaces. */
  const char *ticks;    /* Likewise; NULL if they are the variants. */
} Block;

struct PltNmfScheme
{
  const char *axis;
  size_t n_classes;
  const Block *blocks;
};

#define AFTER(left, middle) left middle "A " left middle "C " left middle "G " left middle "T"
#define AROUND(middle)                                                                             \
  AFTER ("A", middle) " " AFTER ("C", middle) " " AFTER ("G", middle) " " AFTER ("T", middle)
#define SUBSTITUTION(from, to, rgb)                                                                \
  {                                                                                                \
    from ">" to, rgb, "", AROUND ("[" from ">" to "]"), AROUND (from)                              \
  }

static const Block substitutions[] = {
  SUBSTITUTION ("C", "A", 0x1ebff0),
  SUBSTITUTION ("C", "G", 0x404040),
  SUBSTITUTION ("C", "T", 0xe62725),
  SUBSTITUTION ("T", "A", 0xbdbdbd),
  SUBSTITUTION ("T", "C", 0xa1cf64),
  SUBSTITUTION ("T", "G", 0xedc8c5),
  { NULL },
};

static const Block doublets[] = {
  { "AC>", 0x03bdef, "AC>", "CA CG CT GA GG GT TA TG TT", NULL },
  { "AT>", 0x0366cc, "AT>", "CA CC CG GA GC TA", NULL },
  { "CC>", 0xa2cf63, "CC>", "AA AG AT GA GG GT TA TG TT", NULL },
  { "CG>", 0x016601, "CG>", "AT GC GT TA TC TT", NULL },
  { "CT>", 0xff9999, "CT>", "AA AC AG GA GC GG TA TC TG", NULL },
  { "GC>", 0xe42926, "GC>", "AA AG AT CA CG TA", NULL },
  { "TA>", 0xffb266, "TA>", "AT CG CT GC GG GT", NULL },
  { "TC>", 0xff8001, "TC>", "AA AG AT CA CG CT GA GG GT", NULL },
  { "TG>", 0xcc99ff, "TG>", "AA AC AT CA CC CT GA GC GT", NULL },
  { "TT>", 0x4c0199, "TT>", "AA AC AG CA CC CG GA GC GG", NULL },
  { NULL },
};

/* A deletion's label counts the units that are left, and its tick those that there were. */
#define DELETED "0 1 2 3 4 5", "1 2 3 4 5 6+"
#define INSERTED "0 1 2 3 4 5", "0 1 2 3 4 5+"

static const Block indels[] = {
  { "−C", 0xfdbe6f, "1:DEL:C:", DELETED },
  { "−T", 0xff8002, "1:DEL:T:", DELETED },
  { "+C", 0xb0dd8b, "1:INS:C:", INSERTED },
  { "+T", 0x36a12e, "1:INS:T:", INSERTED },
  { "−2", 0xfdcab5, "2:DEL:R:", DELETED },
  { "−3", 0xfc8a6a, "3:DEL:R:", DELETED },
  { "−4", 0xf14432, "4:DEL:R:", DELETED },
  { "−5+", 0xbc191a, "5:DEL:R:", DELETED },
  { "+2", 0xd0e1f2, "2:INS:R:", INSERTED },
  { "+3", 0x94c4df, "3:INS:R:", INSERTED },
  { "+4", 0x4a98c9, "4:INS:R:", INSERTED },
  { "+5+", 0x1764ab, "5:INS:R:", INSERTED },
  { "M2", 0xe2e2ef, "2:DEL:M:", "1", NULL },
  { "M3", 0xb6b6d8, "3:DEL:M:", "1 2", NULL },
  { "M4", 0x8683bd, "4:DEL:M:", "1 2 3", NULL },
  { "M5+", 0x62409b, "5:DEL:M:", "1 2 3 4 5", "1 2 3 4 5+" },
  { NULL },
};

static const PltNmfScheme schemes[] = {
  { N_ ("Context"), 96, substitutions },
  { N_ ("New doublet"), 78, doublets },
  { N_ ("Repeat units at a deletion (−) or insertion (+); microhomology (M)"), 83, indels },
};

/* @rows leads from a standard label to its place. Returns: how many of them are in @scheme. */
static size_t
place_in_scheme (const PltNmfScheme *scheme, GHashTable *rows)
{
  size_t index = 0, n_placed = 0;

  for (const Block *block = scheme->blocks; block->heading != NULL; block++)
    {
      g_auto (GStrv) variants = g_strsplit (block->variants, " ", 0);

      for (char **variant = variants; *variant != NULL; variant++, index++)
        {
          g_autofree char *label = g_strconcat (block->prefix, *variant, NULL);
          double *place = g_hash_table_lookup (rows, label);

          if (place != NULL)
            *place = (double) index;
          n_placed += place != NULL;
        }
    }
  return n_placed;
}

const PltNmfScheme *
plt_nmf_place_classes (const PltMatrix *w, double *places)
{
  if (w->n_rows > MAX_CLASSES || !plt_nmf_is_mutation_class (plt_matrix_label (w, 0)))
    return NULL;

  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < w->n_rows; i++)
    g_hash_table_insert (rows, plt_nmf_standard_label (plt_matrix_label (w, i)), &places[i]);
  for (const PltNmfScheme *scheme = schemes; scheme < schemes + G_N_ELEMENTS (schemes); scheme++)
    if (2 * w->n_rows > scheme->n_classes && place_in_scheme (scheme, rows) == w->n_rows)
      return scheme;
  return NULL;
}

static GStrv
split_ticks (const Block *block)
{
  return g_strsplit (block->ticks != NULL ? block->ticks : block->variants, " ", 0);
}

static PltPanel *
add_class_panel (PltFigure *figure, const PltNmfScheme *scheme, const char *title,
                 const PltAxisSpec *y, bool hides_contexts)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (const Block *block = scheme->blocks; block->heading != NULL; block++)
    {
      g_auto (GStrv) ticks = split_ticks (block);

      g_strv_builder_addv (all, (const char **) ticks);
    }

  g_auto (GStrv) labels = g_strv_builder_end (all);
  return plt_figure_add_panel (figure, title,
                               &(PltAxisSpec){ .title = _ (scheme->axis),
                                               .labels = (const char *const *) labels,
                                               .no_ticks = hides_contexts,
                                               .shared = true },
                               y);
}

PltPanel *
plt_nmf_add_signature (PltFigure *figure, const PltNmfScheme *scheme, const char *title,
                       const PltAxisSpec *y, const double *places, const double *values, size_t n,
                       bool hides_contexts)
{
  PltPanel *panel = add_class_panel (figure, scheme, title, y, hides_contexts);
  double in_order[MAX_CLASSES] = { 0 };
  size_t first = 0;

  for (size_t i = 0; i < n; i++)
    in_order[(size_t) places[i]] = values[i];
  for (const Block *block = scheme->blocks; block->heading != NULL; block++)
    {
      g_auto (GStrv) ticks = split_ticks (block);
      const size_t n_bars = g_strv_length (ticks);
      const int32_t colour = PLT_COLOUR_RGB (block->rgb);

      plt_panel_add_bars (panel, &(PltBarsSpec){ .n_bars = n_bars,
                                                 .at = { .first = (double) first, .step = 1 },
                                                 .length = { .values = in_order + first },
                                                 .colour = colour });
      plt_panel_add_heading (panel, (double) first, (double) (first + n_bars - 1), block->heading,
                             colour);
      first += n_bars;
    }
  return panel;
}
