/* Picks the names that a parameter takes from what a run offers: by check boxes if there are a few
 * with colours, or else from a list under a button. */
#pragma once

#include "figures/controls.h"
#include "form/param-editor.h"

#define PLT_TYPE_CONTROL_LIST (plt_control_list_get_type ())
G_DECLARE_FINAL_TYPE (PltControlList, plt_control_list, PLT, CONTROL_LIST, GtkBox)

/* Takes @title, a floating label. */
GtkWidget *plt_control_list_new (PltParamEditor *editor, const PltControl *control,
                                 GtkLabel *title);

/* Takes @offer, which was made by a run whose parameter was @text. It is dropped if the user has
 * picked otherwise since. */
void plt_control_list_offer (PltControlList *self, PltOffer *offer, const char *text);
bool plt_control_list_has_offer (PltControlList *self);
