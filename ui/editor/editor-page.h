/* The editor: a figure on its stage, and the inspector beside it, or below it in a narrow window.
 * Its buttons activate "win.undo-edit" and "win.redo-edit". */
#pragma once

#include "editor/proofer.h"

#define PLT_TYPE_EDITOR_PAGE (plt_editor_page_get_type ())
G_DECLARE_FINAL_TYPE (PltEditorPage, plt_editor_page, PLT, EDITOR_PAGE, GtkWidget)

GtkWidget *plt_editor_page_new (PltFigureStore *store, PltFigureEntry *entry);
PltFigureEntry *plt_editor_page_get_entry (PltEditorPage *self);

/* Each asks for a file, writes it in the background, and says in a toast how that went. */
void plt_editor_page_export (PltEditorPage *self, PltExportFormat format);
void plt_editor_page_save_recipe (PltEditorPage *self);
