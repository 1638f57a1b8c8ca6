/* The top of a run's overview: its key numbers, its verdict, its notices and what to do next. */
#pragma once

#include "history/run-entry.h"

#include <adwaita.h>

#define PLT_TYPE_RUN_SUMMARY (plt_run_summary_get_type ())
G_DECLARE_FINAL_TYPE (PltRunSummary, plt_run_summary, PLT, RUN_SUMMARY, GtkBox)

/* Follows @entry. */
GtkWidget *plt_run_summary_new (PltRunEntry *entry);
