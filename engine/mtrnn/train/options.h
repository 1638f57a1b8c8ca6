/* The parameters of a training run, as types. The rows of params.c and camera-params.c fill them,
 * and options.c works out those that follow from others. */
#pragma once

#include "job/job.h"
#include "mtrnn/camera/autoencoder.h"
#include "mtrnn/network/network.h"
#include "prepare/row-rules.h"
#include "shared/mtrnn/ops.h"

/* Each enum is in the order of its parameter's choices. */

typedef enum
{
  PLT_PRESET_PLATEAU,
  PLT_PRESET_AQUILA,
} PltMtrnnPreset;

typedef enum
{
  PLT_CODING_DIRECT,
  PLT_CODING_POPULATION,
} PltCodingMethod;

typedef enum
{
  PLT_SCALING_BY_CHANNEL,
  PLT_SCALING_AQUILA, /* One range for all the channels. */
} PltChannelScaling;

typedef struct
{
  const char *frames_path; /* NULL without frames. */
  int32_t max_side;
  int32_t code_size, n_filters;
  PltPooling pooling;
  PltActivation activation;
  PltPixelLoss loss;
  PltOptimizer optimizer;
  double rate; /* NaN for the optimiser's usual one. */
  int64_t n_iterations;
  size_t batch_size;
} PltCameraOptions;

/* Texts are borrowed from the parameters, and are NULL if they were not given. */
typedef struct
{
  PltMtrnnPreset preset;
  uint64_t seed;
  PltRowRuleOptions rules;
  double interval;         /* As in PltSequenceOptions. */
  const char *angles;      /* "yaw,q*" */
  const GArray *rotations; /* What those turned out to be, as PltRotation; NULL until then. */
  int32_t asked_after_end; /* A PltAfterEnd, or -1 if it follows from the data. */

  size_t n_fast, n_slow;
  double tau_io, tau_fast, tau_slow;
  PltMtrnnModel model;              /* Without the number of groups, which depends on the data. */
  int32_t asked_output, asked_loss; /* As in the model, or -1 if they follow from other options. */
  double weight_range;              /* NaN until the job has chosen. */

  PltCodingMethod coding;
  size_t n_centres; /* Of a population. */
  PltChannelScaling scaling;
  const char *groups; /* "5,9,7" */
  double feedback;
  const char *channel_feedback; /* "x=1,code*=0" */

  PltTraining training;
  int32_t asked_optimizer; /* As in the training, or -1 until the job has chosen. */
  size_t batch_size;       /* 0 until the job has chosen. */
  bool fixes_states, learns_tau;

  double held_out_share;
  const char *held_out_names; /* "h_8,*_7" */
  double prefix_share;
  int64_t validation_interval, n_fit_iterations;
  int64_t patience; /* -1 keeps the last network rather than the best. */

  PltCameraOptions camera;
} PltMtrnnOptions;

/* Returns: PLT_OPTIONS() with the seed, and with a value for each part of the model and of the
 * training that follows from the others. Until the job has chosen an optimiser, they are Adam's. */
PltMtrnnOptions plt_mtrnn_options (const PltParams *params);

/* Records in the job's parameters the values that plt_mtrnn_options() works out. */
void plt_mtrnn_record_choices (PltJob *job);

/* As PltKind.check_params. */
bool plt_mtrnn_check_params (const PltParams *params, const char **blamed_key, GError **error);

/* Returns: a problem with only its training and what is learned. */
PltMtrnnProblem plt_mtrnn_learning (const PltMtrnnOptions *options);
