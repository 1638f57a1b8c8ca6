/* The data page: a new run's data, beside a form that is generated from its kind's parameters.
 * Emits "changed". */
#pragma once

#include "form/data-source.h"

#include <adwaita.h>

#define PLT_TYPE_FORM_PAGE (plt_form_page_get_type ())
G_DECLARE_FINAL_TYPE (PltFormPage, plt_form_page, PLT, FORM_PAGE, AdwBin)

/* Returns: (transfer full): the defaults of @kind, but for what @earlier was given on how to read
 * files. */
PltParams *plt_params_read_alike (const PltKind *kind, const PltParams *earlier);

/* Call it once. */
void plt_form_page_set_store (PltFormPage *self, PltRunStore *store);
void plt_form_page_fill (PltFormPage *self, const PltParams *params, const char *const *paths);

PltDataSource *plt_form_page_get_source (PltFormPage *self);

/* The rest need the form to have been filled. */

/* Opens the list of the data's columns. Returns: false if there are none. */
bool plt_form_page_find_column (PltFormPage *self);

/* Whether every row is valid and the files have not been refused. */
bool plt_form_page_can_start (PltFormPage *self);

/* For win.start. Returns: true if some names have yet to be checked against the files. The form
 * then activates it again once they have passed. */
bool plt_form_page_postpone_start (PltFormPage *self);
const PltParams *plt_form_page_get_params (PltFormPage *self);
const char *const *plt_form_page_get_paths (PltFormPage *self);

/* Returns: (transfer full): a PltParams for each run of the sweep; NULL if there is no sweep. */
GPtrArray *plt_form_page_dup_sweep (PltFormPage *self, GError **error);
