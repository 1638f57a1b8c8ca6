/* Where cards get their figures from: one run with what is picked in it, or a comparison. Emits
 * "changed" when a stamp or the playhead may have changed. Main thread only. */
#pragma once

#include "cards/figure-request.h"

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

/* A figure is built again when either number changes. */
typedef struct
{
  uint64_t data;   /* Of the runs; 0 while they are not in memory. */
  uint64_t choice; /* Of what the user has asked to see. */
} PltStamp;

#define PLT_TYPE_FIGURE_SOURCE (plt_figure_source_get_type ())
G_DECLARE_DERIVABLE_TYPE (PltFigureSource, plt_figure_source, PLT, FIGURE_SOURCE, GObject)

struct _PltFigureSourceClass
{
  GObjectClass parent_class;

  PltStamp (*stamp) (PltFigureSource *self, const PltFigureSpec *spec);

  /* Called only while the stamp has data. Returns: (transfer full). */
  PltFigureRequest *(*request) (PltFigureSource *self, const PltFigureSpec *spec);

  /* Returns: (transfer none): the entries of all the runs, whose inputs no export may replace. */
  const GPtrArray *(*get_entries) (PltFigureSource *self);

  /* Called only while the stamp has data. @step is that of the card's slider, or -1.
   * Returns: (transfer full): the panel that names the figure in a recipe. */
  JsonNode *(*capture) (PltFigureSource *self, const PltFigureSpec *spec, ptrdiff_t step);

  /* The rest may be NULL. */

  /* Whether a click on a sample of the figure leads somewhere, and going there. */
  bool (*has_links) (PltFigureSource *self, const PltFigureSpec *spec);
  void (*follow) (PltFigureSource *self, const PltFigureSpec *spec, const PltHit *hit);

  /* Returns: (transfer none): where the plot's zoom and so on are kept, or NULL. A card that has
   * written there calls remembered(). */
  JsonObject *(*get_memory) (PltFigureSource *self, const PltFigureSpec *spec);
  void (*remembered) (PltFigureSource *self);

  /* The step of the playhead, which is -1 while there is none. */
  ptrdiff_t (*get_playhead) (PltFigureSource *self);
  void (*set_playhead) (PltFigureSource *self, size_t step);

  /* Returns: (transfer floating): what moves the playhead, to go under a plot that is enlarged. */
  GtkWidget *(*new_scrubber) (PltFigureSource *self);

  /* Gives the parameter @key another value, when a figure's span has been dragged. */
  void (*adjust) (PltFigureSource *self, const char *key, const char *text);
};

void plt_figure_source_changed (PltFigureSource *self);

/* Returns: a sentence to show in place of the figures, where there are none. */
const char *plt_figure_source_explain_absence (PltFigureSource *self, bool is_building);
