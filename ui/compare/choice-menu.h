/* A list that makes one of the choices of a comparison. */
#pragma once

#include "compare/compared.h"

/* @name is the choice's, and is static. @label is for a screen reader. */
GtkWidget *plt_choice_menu_new (PltCompared *compared, const char *name, const char *label);

/* Takes @options: value, label, value, label... Chooses nothing, but marks the @current value. */
void plt_choice_menu_offer (GtkWidget *menu, GStrvBuilder *options, const char *current);
