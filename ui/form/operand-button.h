/* Lists the names that an expression may use, and puts the one that is picked at the cursor of its
 * entry. It hides itself while there are none. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_OPERAND_BUTTON (plt_operand_button_get_type ())
G_DECLARE_FINAL_TYPE (PltOperandButton, plt_operand_button, PLT, OPERAND_BUTTON, AdwBin)

/* @source and @entry, which edits @param, must outlive the button. */
GtkWidget *plt_operand_button_new (PltDataSource *source, const PltParam *param, GtkEntry *entry);
