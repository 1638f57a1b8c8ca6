/* Asks about a column that could be read in two ways, with a button for each. */
#pragma once

#include "form/data-source.h"

#define PLT_TYPE_QUESTION_CARD (plt_question_card_get_type ())
G_DECLARE_FINAL_TYPE (PltQuestionCard, plt_question_card, PLT, QUESTION_CARD, GtkBox)

/* @source must outlive the card, which hides itself while there is no question. */
GtkWidget *plt_question_card_new (PltDataSource *source);
