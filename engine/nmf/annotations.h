/* What is known of the samples besides X: the columns of a sample sheet, or of AnnData's obs. */
#pragma once

#include "io/matrix/array.h"
#include "io/matrix/frame.h"
#include "nmf/options.h"

/* The run's matrices. The first has a row for each annotation, labelled by its name. */
#define PLT_NMF_ANNOTATIONS "annotations"
#define PLT_NMF_ANNOTATION_VALUES                                                                  \
  "annotation-values"                      /* Its rows, and a column for each sample.              \
                                            */
#define PLT_NMF_LEVELS "annotation-levels" /* A value that samples may have, under its name. */

/* A run has a file of this name if its samples are the observations of an AnnData file. */
#define PLT_NMF_FROM_ANNDATA "from-anndata"

/* The columns of PLT_NMF_ANNOTATIONS. */
enum
{
  PLT_NMF_FIRST_LEVEL, /* Its rows of PLT_NMF_LEVELS, whose values rise. */
  PLT_NMF_N_LEVELS,
  PLT_NMF_IS_TEXT,  /* Its values are 0, 1, ..., and stand for the levels' names. */
  PLT_NMF_N_GROUPS, /* The levels that some sample has; 0 if it does not divide them into groups. */
  PLT_NMF_N_ANNOTATION_COLUMNS
};

typedef struct
{
  GArray *frame; /* PltFrameColumn, with a row for each column of X. */
  bool is_anndata;
} PltNmfAnnotations;

/* Reads obs if X @is_transposed and came from AnnData, and then any sample sheet. */
bool plt_nmf_annotations_load (PltNmfAnnotations *annotations, const PltArray *x,
                               bool is_transposed, const PltNmfOptions *options,
                               const PltReading *reading, GError **error);
void plt_nmf_annotations_clear (PltNmfAnnotations *annotations);

void plt_nmf_report_annotations (PltJob *job, const PltNmfAnnotations *annotations,
                                 size_t n_samples);
