/* The controls with which a run is changed afterwards. Each stands for an adjustable parameter and
 * writes its text, so the run's command repeats whatever they do. */
#pragma once

#include "run/run.h"

typedef enum
{
  PLT_CONTROL_FIELD,   /* The parameter's row of the form, behind More. */
  PLT_CONTROL_SLIDER,  /* From 0 to its greatest. */
  PLT_CONTROL_ONE_OF,  /* The parameter names one of the options, or none. */
  PLT_CONTROL_ANY_OF,  /* It names those that are ticked, between commas. */
  PLT_CONTROL_ALL_BUT, /* It names those that are not. */
  PLT_CONTROL_SWITCH,
} PltControlType;

#define PLT_NO_COLOUR (-1)

typedef struct
{
  char *value; /* As the parameter names it. */
  char *label;
  int32_t colour; /* In the plots. A few options that have colours get a check box each. */
  bool is_named;  /* By the run's own value of the parameter. */
} PltOption;

/* What a control has to pick from in one run. */
typedef struct
{
  const char *title; /* Static and untranslated; NULL for the control's label. */
  GArray *options;   /* PltOption */
} PltOffer;

typedef struct
{
  const char *key; /* Of the parameter. NULL ends a table. */
  PltControlType type;
  const char *label; /* NULL for the parameter's. */

  /* Of a list. Called on any thread. Returns: (transfer full): NULL while the run cannot say. */
  PltOffer *(*offer) (const PltRun *run);
  const char *none; /* Stands for no name at all: "Their own". */

  /* Of a slider. Its ends may be two of the parameter's choices, in place of numbers. */
  double greatest;
  const char *end_choices[2];

  bool (*suits) (const PltRun *run); /* NULL if it suits every run. */
} PltControl;

PltOffer *plt_offer_new (const char *title);
void plt_offer_free (PltOffer *offer); /* Takes NULL too. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltOffer, plt_offer_free)

/* Copies the texts. */
void plt_offer_add (PltOffer *offer, const char *value, const char *label, int32_t colour,
                    bool is_named);

static inline PltOption *
plt_offer_nth (const PltOffer *offer, size_t index)
{
  return &g_array_index (offer->options, PltOption, index);
}

size_t plt_offer_count_named (const PltOffer *offer);

/* Returns: (transfer full): the parameter's text for the named options; NULL if there are none. */
char *plt_offer_join_named (const PltOffer *offer);
