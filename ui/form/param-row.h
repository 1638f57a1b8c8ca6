/* The row of a form that edits one parameter. Emits "changed" at every edit by the user. */
#pragma once

#include "base/params.h"

#include <adwaita.h>

#define PLT_TYPE_PARAM_ROW (plt_param_row_get_type ())
G_DECLARE_FINAL_TYPE (PltParamRow, plt_param_row, PLT, PARAM_ROW, AdwActionRow)

/* @param is one of @params, whose labels word the help and the problems that the row shows. If it
 * @may_take_two_lines, a field for names or an expression lies under the title. */
PltParamRow *plt_param_row_new (const PltParams *params, const PltParam *param,
                                bool may_take_two_lines);
const PltParam *plt_param_row_get_param (PltParamRow *self);

/* Returns: (transfer none): the value as it would be typed, or NULL for the default. */
const char *plt_param_row_get_text (PltParamRow *self);
void plt_param_row_set_text (PltParamRow *self, const char *text);

/* Marks the row as invalid and says why; NULL clears the mark. */
void plt_param_row_set_problem (PltParamRow *self, const char *problem);

/* Has the empty field say what the automatic value came to, unless @chosen is NULL. */
void plt_param_row_set_chosen (PltParamRow *self, const char *chosen);

/* Replaces the line under the title. */
void plt_param_row_set_help (PltParamRow *self, const char *help);

/* Returns: (transfer none): the field that is typed into, or NULL. */
GtkEditable *plt_param_row_get_entry (PltParamRow *self);

/* Puts @button after the row's entry. */
void plt_param_row_add_button (PltParamRow *self, GtkWidget *button);

/* Offers one more choice, unless it is there already. */
void plt_param_row_add_choice (PltParamRow *self, const char *key, const char *label);
