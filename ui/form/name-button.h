/* Lists the names that a parameter may take, as the files have them: columns, or parts such as
 * sheets. Picking one proposes it to the form, or takes it out of a list that has it. It hides
 * itself while there are none. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_NAME_BUTTON (plt_name_button_get_type ())
G_DECLARE_FINAL_TYPE (PltNameButton, plt_name_button, PLT, NAME_BUTTON, AdwBin)

/* @source must outlive the button. It is only an arrow, unless it @shows_choice: "Sheet: Counts".
 */
GtkWidget *plt_name_button_new (PltDataSource *source, const PltParam *param, bool shows_choice);
