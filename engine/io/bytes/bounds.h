/* Bounds far above real use, past which a file is refused before it costs much time or memory.
 * docs/limits.md states them. */
#pragma once

#include <stddef.h>

#define PLT_MAX_LINE_MIB 64
#define PLT_MAX_COLUMNS 4000000
#define PLT_MAX_GROUPS 1000000
#define PLT_MAX_HOLLOW_SIDE 20000000 /* A longer side of a sparse matrix needs as many entries. */
#define PLT_MAX_PICTURE_SIDE 16384
#define PLT_MAX_NESTING 64      /* Of JSON, XML and YAML. */
#define PLT_MAX_COMPANION_MIB 8 /* A file of settings beside a chain. */

/* A compressed file may unpack to this size, or else to this many times its own. gzip cannot reach
 * that ratio at all. */
#define PLT_ALWAYS_UNPACKED_BYTES ((size_t) 256 << 20)
#define PLT_MAX_UNPACKING_RATIO 2000

/* The same for a workbook, whose XML takes longer to read and packs some 5 to 30 times. */
#define PLT_ALWAYS_UNPACKED_WORKBOOK_BYTES ((size_t) 32 << 20)
#define PLT_MAX_WORKBOOK_RATIO 200

#define PLT_MAX_ROOT_PATH_BYTES 4096
