/* Asks for the style of a run's report, and for the user's figures that go into it. */
#pragma once

#include "editor/figure-store.h"

typedef struct
{
  char *style;
  GPtrArray *recipes;
} PltReportChoices;

void plt_report_choices_free (PltReportChoices *choices);

/* Takes @choices. */
typedef void (*PltReportChosenFunc) (GtkWidget *window, PltReportChoices *choices);

/* The figures that show the run of @record are ticked at first. */
void plt_ask_about_report (GtkWidget *window, const PltRecord *record,
                           PltReportChosenFunc on_chosen);
