/* Goes through a MATLAB file of version 5 to 7 before matio does. matio believes the sizes that a
 * file states, and reads past damage in compressed data without a word. */
#pragma once

#include "io/bytes/file.h"

/* @file is at its start. Refuses a file that is cut short, fails a checksum, states more than it
 * holds, or is nested too deeply. No error names the file. */
bool plt_mat_check (PltStream *file, GError **error);
