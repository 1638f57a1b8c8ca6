/* Formats that Plateau does not read, but that users are likely to have. */
#pragma once

#include "io/bytes/reading.h"

#define PLT_STRAY_START_BYTES 1024

/* Refuses a file or folder of such a format by its name, with the way to convert it. @start is its
 * first bytes, once decompressed, or NULL. No error names the file. */
bool plt_check_not_stray (const char *path, GBytes *start, GError **error);

/* The same for an archive, by the name of one of its members. */
bool plt_check_member_not_stray (const char *member, GError **error);
