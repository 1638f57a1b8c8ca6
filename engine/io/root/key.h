/* A ROOT file is a run of records. Each is a key, which says what it is, and then a payload. */
#pragma once

#include "io/root/cursor.h"

typedef struct
{
  char *class_name, *name, *title;
  int64_t seek, parent_seek;      /* Where it lies, and where its directory does. */
  int64_t n_bytes, key_bytes;     /* The whole record as stored, and the key alone. */
  int64_t payload_bytes;          /* Once unpacked. */
  int32_t cycle;                  /* A basket has its index here instead, cut to 16 bits. */
  int64_t n_entries, value_bytes; /* Of a basket. */
} PltRootKey;

void plt_root_key_clear (PltRootKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltRootKey, plt_root_key_clear)

/* Reads a key as it stands in a list, before a payload or inside a tree. Clear @key whatever the
 * outcome. */
bool plt_root_key_parse (PltRootKey *key, PltRootCursor *cursor);

bool plt_root_key_is_basket (const PltRootKey *key);

/* Positions take 8 bytes in keys and directories of a high enough version, else 4. */
size_t plt_root_seek_width (int64_t version);

/* Reads up to @n_bytes at @seek. Returns: a cursor over what there was. */
PltRootCursor plt_root_read_at (int fd, int64_t seek, uint8_t *bytes, size_t n_bytes);

/* Returns: whether a record starts at @seek. Clear @key whatever the outcome. */
bool plt_root_key_read (PltRootKey *key, int fd, int64_t seek);

/* A record in memory. Reading one after another into it reuses its buffers. */
typedef struct
{
  PltRootKey key;
  PltRootCursor payload;
  struct
  {
    uint8_t *bytes;
    size_t capacity;
  } stored, unpacked;
} PltRootRecord;

bool plt_root_record_read (PltRootRecord *record, int fd, int64_t seek, int64_t n_bytes,
                           GError **error);
void plt_root_record_clear (PltRootRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltRootRecord, plt_root_record_clear)
