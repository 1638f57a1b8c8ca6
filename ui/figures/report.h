/* A whole run as one PDF: verdict, results, data, parameters, table and figures. */
#pragma once

#include "run/run.h"

/* Replaces @path whole or not at all. Any thread. */
bool plt_report_write (const PltRun *run, const char *path, GError **error);
