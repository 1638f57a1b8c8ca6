/* A panel of a recipe while its changes are made to its plot. */
#pragma once

#include "recipe/compose.h"
#include "recipe/json-path.h"

typedef struct
{
  PltComposition *composition;
  size_t index;
  JsonNode *json;
  char *path;
  PltMontagePlot *plot;   /* Whose figure is a copy. */
  GHashTable *item_names; /* As in PltCachedPlot; or NULL, for a blank plot. */
  bool shares[PLT_N_AXES];
} PltPanelEdit;

/* Takes @value, which is in effect for @key of the object at @path. The first one stands. */
void plt_composition_set_effect (PltComposition *composition, const char *path, const char *key,
                                 JsonNode *value);

/* Notes what the user would type to get @text, which may be NULL. */
void plt_composition_set_text (PltComposition *composition, const char *path, const char *key,
                               const char *text);

/* Copies the texts of @part. */
void plt_panel_edit_add_part (const PltPanelEdit *edit, PltPart part);

/* Notes that each member of the panel's @key that is not among @known has no effect. @offered,
 * which may be the same, are the choices to name. */
void plt_panel_edit_note_unknown (const PltPanelEdit *edit, const char *key, GPtrArray *known,
                                  const GPtrArray *offered);

/* Replaces @text by what the user typed for @key in @object, if anything. Returns: whether it did.
 */
bool plt_read_typed (JsonNode *object, const char *key, char **text);

/* Returns: (transfer full): the key of an entry of the legend, under `series`. Runs are known by
 * their places, since their names change. */
char *plt_series_key (const GArray *entries, size_t index, bool is_of_runs);

void plt_edit_series (const PltPanelEdit *edit);

/* Returns: (transfer full): the path below a panel of the choices for an axis of one of its frames,
 * and for all like it: "x", "y" or one of `axes`. NULL if only the frame can name it. */
char *plt_axis_group_path (const PltFigure *figure, size_t frame, PltAxisId axis);

/* Sets the titles, scales and limits of the axes of all @n_edits panels, which may share them. */
void plt_edit_axes (const PltPanelEdit *edits, size_t n_edits);

/* Returns: @range with the `min` and the `max` of @object, where it has them. */
PltRange plt_read_limits (JsonNode *object, PltRange range);
