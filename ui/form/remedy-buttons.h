/* A button for each setting that a refusal of the files proposes, such as "Header: No". It hides
 * itself while there is none. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_REMEDY_BUTTONS (plt_remedy_buttons_get_type ())
G_DECLARE_FINAL_TYPE (PltRemedyButtons, plt_remedy_buttons, PLT, REMEDY_BUTTONS, AdwBin)

/* @source must outlive them. */
GtkWidget *plt_remedy_buttons_new (PltDataSource *source);
