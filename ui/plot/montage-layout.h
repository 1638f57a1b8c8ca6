/* Lays a montage out and draws it. The frames of a column have their sides in line, those of a row
 * their tops and bottoms, and the frames of all columns are equally wide. */
#pragma once

#include "plot/layout.h"
#include "plot/montage.h"

typedef struct
{
  PltXY size;
  size_t n_plots;
  PltLayout **plots;           /* Which borrow the montage's states. */
  PltXY *origins;              /* Of each plot on the page. */
  bool is_cramped[PLT_N_AXES]; /* Some plot does not fit its cells, across or down. */
} PltMontageLayout;

/* @size is in the units of @canvas. A height of 0 asks for the one that suits the plots. */
PltMontageLayout *plt_montage_layout_new (const PltMontage *montage, PltCanvas *canvas, PltXY size);
void plt_montage_layout_free (PltMontageLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltMontageLayout, plt_montage_layout_free)

/* The size that the montage asks for, in points. */
static inline PltXY
plt_montage_size (const PltMontage *montage)
{
  return (PltXY){ montage->style.width_mm * PLT_POINTS_PER_MM,
                  montage->height_mm * PLT_POINTS_PER_MM };
}

/* Draws on canvas->cr, without a background. */
void plt_montage_layout_draw (const PltMontageLayout *layout, PltCanvas *canvas);
