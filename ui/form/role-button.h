/* Shows a column's role, and opens a menu that says why and offers the job's other roles. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_ROLE_BUTTON (plt_role_button_get_type ())
G_DECLARE_FINAL_TYPE (PltRoleButton, plt_role_button, PLT, ROLE_BUTTON, AdwBin)

/* @source must outlive the button. */
PltRoleButton *plt_role_button_new (PltDataSource *source);

/* @column is one of the source's preview, whose columns must have roles. */
void plt_role_button_show (PltRoleButton *self, size_t column);

/* Returns: (transfer full): "Label: whole numbers that never repeat". */
char *plt_explain_role (const PltColumnReport *report, size_t column);
