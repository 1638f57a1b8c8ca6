/* A small modal window that asks for something, with Cancel and one other button, which Return
 * presses from any field. Emits "accepted", and then closes. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

#define PLT_TYPE_PROMPT (plt_prompt_get_type ())
G_DECLARE_FINAL_TYPE (PltPrompt, plt_prompt, PLT, PROMPT, AdwWindow)

/* @description may be NULL. */
PltPrompt *plt_prompt_new (GtkWindow *parent, const char *title, const char *description,
                           const char *accept_label);
void plt_prompt_add_row (PltPrompt *self, GtkWidget *row);

/* Says what stands in the way of accepting; NULL if nothing does. */
void plt_prompt_set_problem (PltPrompt *self, const char *problem);
void plt_prompt_accept (PltPrompt *self);
