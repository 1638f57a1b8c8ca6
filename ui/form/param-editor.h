/* A set of parameters and the rows that edit some of them. It keeps the rows that do not apply out
 * of sight, and marks those that are wrong. Emits "changed" with the PltParam that was edited,
 * and "chosen" when it learns what an automatic value came to. */
#pragma once

#include "base/params.h"

#include <adwaita.h>

#define PLT_TYPE_PARAM_EDITOR (plt_param_editor_get_type ())
G_DECLARE_FINAL_TYPE (PltParamEditor, plt_param_editor, PLT, PARAM_EDITOR, GObject)

/* Edits a copy of @params. */
PltParamEditor *plt_param_editor_new (const PltParams *params);

/* Has the rows that are added from now on put names and expressions on a line of their own. */
void plt_param_editor_use_two_lines (PltParamEditor *self);

/* Returns: (transfer floating): a row for the caller to place. */
GtkWidget *plt_param_editor_add_row (PltParamEditor *self, const PltParam *param);

/* Returns: (transfer none): the row of @param, or NULL if none has been added. */
GtkWidget *plt_param_editor_find_row (PltParamEditor *self, const PltParam *param);

/* Does what the user would do by typing @text into the row, whether or not there is one. */
void plt_param_editor_type (PltParamEditor *self, const char *key, const char *text);

/* Learns from @used, the parameters of a run, what the values that were left to it came to. */
void plt_param_editor_note_chosen (PltParamEditor *self, const PltParams *used);

/* Returns: (transfer none): what a run last chose for @param, or NULL. */
const char *plt_param_editor_get_chosen (PltParamEditor *self, const PltParam *param);

/* Takes over the values that @params, of the same kind, was given, as if the user had typed them.
 */
void plt_param_editor_adopt (PltParamEditor *self, const PltParams *params);

/* Returns: (transfer none): the last valid value of each parameter. */
const PltParams *plt_param_editor_get_params (PltParamEditor *self);

/* Returns: the first thing wrong, as "Rank: Give a whole number."; or NULL. */
const char *plt_param_editor_get_problem (PltParamEditor *self);

/* Marks the row of the first parameter that @message, a refusal of the files, names. NULL clears
 * the mark. It does not count as a problem, since other files may need no change. */
void plt_param_editor_set_refusal (PltParamEditor *self, const char *message);

/* Hides the rows of @params, each a PltParam that has no effect on the files, while they are at
 * their defaults. NULL shows them again. */
void plt_param_editor_set_idle (PltParamEditor *self, GPtrArray *params);

/* Returns: the parameter that a refusal of the values or of the files blames, whether or not it has
 * a row yet; or NULL. */
const PltParam *plt_param_editor_get_marked (PltParamEditor *self);
