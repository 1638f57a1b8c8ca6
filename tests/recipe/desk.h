/* What the tests of recipes share: a history of the sample runs, and recipes drawn from it. Their
 * JSON is written with single quotes. */
#pragma once

#include "plot/sheet.h"
#include "recipe/proof.h"

typedef struct
{
  PltHistory *history;
  PltPlotCache *cache;
} PltDesk;

/* Opens a copy of the history, under this @name in the test's scratch folder. */
PltDesk plt_desk_open (const char *name);
void plt_desk_clear (PltDesk *desk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltDesk, plt_desk_clear)

/* Each returns (transfer full). Those without an @error fail the test at a mistake. */
JsonNode *plt_quoted_json (const char *quoted);
PltRecipe *plt_quoted_try_recipe (const char *quoted, GError **error);
PltRecipe *plt_quoted_recipe (const char *quoted);
PltProof *plt_desk_prove (const PltDesk *desk, const PltRecipe *recipe);
PltProof *plt_desk_draw (const PltDesk *desk, const char *quoted);

bool plt_proofs_look_alike (const PltProof *a, const PltProof *b);

/* The first frame of a panel; and its box on the page, in points. */
const PltFrame *plt_proof_frame (const PltProof *proof, size_t panel);
PltBox plt_proof_frame_box (const PltProof *proof, size_t panel);

void plt_add_key_tests (void);
void plt_add_mistake_tests (void);
void plt_add_panel_tests (void);
void plt_add_keeping_tests (void);
