/* A whole run as one PDF. It opens with the verdict, the key numbers and the main figures. */
#pragma once

#include "figures/selection.h"
#include "plot/style.h"

/* All zero is the usual report. */
typedef struct
{
  const PltFigureStyle *style;   /* Of the run's figures. */
  const GPtrArray *figures;      /* PltMontage: the user's own, which follow the main figures. */
  const PltSelection *selection; /* What the user has picked in the run, which it opens with. */
} PltReportOptions;

/* Replaces @path whole or not at all. Any thread. */
bool plt_report_write (const PltRun *run, const PltReportOptions *options, const char *path,
                       GError **error);
