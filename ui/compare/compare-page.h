/* Sets runs of one kind side by side. */
#pragma once

#include "history/run-store.h"

/* @entries are two or more. */
GtkWidget *plt_compare_page_new (PltRunStore *store, GPtrArray *entries);
