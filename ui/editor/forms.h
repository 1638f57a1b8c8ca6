/* Which fields the inspector shows for each part of a figure. */
#pragma once

#include "editor/proofer.h"

/* For @part of the latest proof, or for the whole figure if that is NULL. A panel's buttons
 * activate "editor.move-earlier", "editor.move-later" and "editor.remove". */
GtkWidget *plt_form_new (PltProofer *proofer, const PltPart *part);
