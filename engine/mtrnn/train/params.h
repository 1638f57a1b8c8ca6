/* The tables of a training run's parameters. Their rows fill PltMtrnnOptions. */
#pragma once

#include "base/params.h"

extern const PltParam plt_mtrnn_params[];
extern const PltParam plt_camera_params[];
