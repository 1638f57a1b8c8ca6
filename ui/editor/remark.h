/* Says why a figure cannot be exported, or else names a choice that has no effect. It is hidden if
 * there is neither. Emits "followed" with the path of a mistake that the user wants to see. */
#pragma once

#include "editor/proofer.h"

#define PLT_TYPE_REMARK (plt_remark_get_type ())
G_DECLARE_FINAL_TYPE (PltRemark, plt_remark, PLT, REMARK, GtkBox)

/* Unless it @is_for_editor, it has only the mistakes, and no button. */
GtkWidget *plt_remark_new (PltProofer *proofer, bool is_for_editor);
