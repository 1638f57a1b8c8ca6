/* The questions that the window asks about one run. */
#pragma once

#include "history/run-store.h"

void plt_ask_to_rename (GtkWindow *parent, PltRunEntry *entry);

/* Offers the parameters that may change when a run carries on. */
void plt_ask_to_resume (GtkWindow *parent, PltRunStore *store, PltRunEntry *entry);
