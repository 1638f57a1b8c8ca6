/* A whole run as one PDF. It opens with the verdict, the key numbers and the main figures. */
#pragma once

#include "plot/style.h"
#include "run/run.h"

/* All zero is the usual report. */
typedef struct
{
  const PltFigureStyle *style; /* Of the run's figures. */
  const GPtrArray *figures;    /* PltMontage: the user's own, which follow the main figures. */
} PltReportOptions;

/* Replaces @path whole or not at all. Any thread. */
bool plt_report_write_with (const PltRun *run, const PltReportOptions *options, const char *path,
                            GError **error);

static inline bool
plt_report_write (const PltRun *run, const char *path, GError **error)
{
  return plt_report_write_with (run, &(PltReportOptions){ 0 }, path, error);
}
