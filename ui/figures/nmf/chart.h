/* Draws a value for each feature, a component's or a sample's, in the form that suits the features.
 */
#pragma once

#include "figures/nmf/signatures.h"
#include "figures/presenter.h"

typedef enum
{
  PLT_NMF_FORM_IMAGE,     /* Pixels. */
  PLT_NMF_FORM_SIGNATURE, /* Classes of mutation. */
  PLT_NMF_FORM_BARS,      /* Few enough to be named. */
  PLT_NMF_FORM_LINE,      /* Steps along an axis, as in a spectrum. */
  PLT_NMF_FORM_CLOUD,     /* Many, in no order, such as genes: the caller plots them as points. */
} PltNmfForm;

typedef struct
{
  const PltMatrix *w; /* NULL while the rank has no factors. */
  PltNmfForm form;
  const PltNmfScheme *scheme; /* Of a signature. */
  size_t image_width;
  double *places;  /* Of each feature on the x axis. */
  bool is_crowded; /* Its panels are too small to name a signature's contexts. */
} PltNmfChart;

PltNmfChart plt_nmf_chart (const PltRun *run, size_t item);
void plt_nmf_chart_clear (PltNmfChart *chart);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltNmfChart, plt_nmf_chart_clear)

typedef struct
{
  const char *title;    /* Of its panel. */
  const char *name;     /* In the legend. */
  const char *quantity; /* The title of the y axis. */
  const double *values;
  int32_t colour;
  double brightest; /* The value that is white in an image; 0 for its own largest. */
} PltNmfSeries;

/* Returns: (transfer none): a new panel that shows @series. The form is not a cloud. */
PltPanel *plt_nmf_chart_add (const PltNmfChart *chart, PltFigure *figure,
                             const PltNmfSeries *series);

/* Adds @series to the panel of another, if the form is a line. */
void plt_nmf_chart_add_line (const PltNmfChart *chart, PltPanel *panel, const PltNmfSeries *series);

/* Marks @feature, which has @value, in such a panel. */
void plt_nmf_chart_mark (const PltNmfChart *chart, PltPanel *panel, size_t feature, double value);

/* Returns: the feature that was clicked in a panel of any form, or SIZE_MAX. */
size_t plt_nmf_chart_find (const PltNmfChart *chart, const PltHit *hit);

/* Returns: the largest of @n @values, or a tiny positive number if that is more. */
double plt_nmf_largest (const double *values, size_t n);

/* Whether one feature outweighs most others by far, as the total mass does trace elements. */
bool plt_nmf_has_dwarfing_feature (const PltMatrix *w);

/* Returns: an axis for @n @values, none negative. A logarithmic one spans five decades at most. */
PltAxisSpec plt_nmf_value_axis (const char *title, const double *values, size_t n,
                                bool is_logarithmic);

/* The marker of what the user has picked, under its @name in the legend. */
void plt_nmf_add_mark (PltPanel *panel, const char *name, double x, double y);
