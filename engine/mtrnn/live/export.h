/* The files with which a trained network runs outside Plateau. */
#pragma once

#include "run/run.h"

/* Writes states.csv, network.h and network.onnx, if @run has a network. */
bool plt_live_export (const PltRun *run, const char *folder, GError **error);
