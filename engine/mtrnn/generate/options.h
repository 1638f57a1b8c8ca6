/* The parameters of a run of `generate`, as types. The rows of kind.c fill them. */
#pragma once

#include "base/params.h"

/* What the network takes as its next input, in the order of the parameter's choices. */
typedef enum
{
  PLT_FEED_OUTPUT,  /* A closed loop. */
  PLT_FEED_DATA,    /* An open loop. */
  PLT_FEED_MIXTURE, /* A number was given. */
} PltLoopFeed;

/* Texts are borrowed from the parameters, and are NULL if they were not given. */
typedef struct
{
  const char *data_path, *frames_path;
  const char *state, *blend_with; /* Names of trained sequences. */
  double blend;                   /* The share of the second. */
  bool recognises;
  int64_t n_fit_iterations;
  PltLoopFeed feed;
  double output_share;       /* Of a mixture. */
  const char *open_channels; /* "x,code_*" */
  int32_t after_end;         /* A PltAfterEnd, or -1 for the network's own. */
  size_t n_steps;            /* 0 for each sequence's own length. */
} PltGenerateOptions;
