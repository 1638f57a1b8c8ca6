/* The image of a proof, with outlines around the part that is selected and the one under the
 * pointer. Emits "clicked" with the path of a part, which is empty between the panels. */
#pragma once

#include "editor/proofer.h"

#define PLT_TYPE_PAPER (plt_paper_get_type ())
G_DECLARE_FINAL_TYPE (PltPaper, plt_paper, PLT, PAPER, GtkWidget)

PltPaper *plt_paper_new (PltProofer *proofer);
void plt_paper_select (PltPaper *self, const char *path);
