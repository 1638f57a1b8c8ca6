#include "io/root/key.h"

#include "io/bytes/reading.h"
#include "io/root/blocks.h"

#include <errno.h>
#include <unistd.h>

#define WIDE_VERSION 1000
#define KEY_LENGTH_OFFSET 14

void
plt_root_key_clear (PltRootKey *key)
{
  g_free (key->class_name);
  g_free (key->name);
  g_free (key->title);
  *key = (PltRootKey){ 0 };
}

size_t
plt_root_seek_width (int64_t version)
{
  return version > WIDE_VERSION ? 8 : 4;
}

bool
plt_root_key_is_basket (const PltRootKey *key)
{
  return g_str_equal (key->class_name, "TBasket");
}

/* Stops before the basket's flag. */
static void
parse_basket_fields (PltRootKey *key, PltRootCursor *cursor)
{
  plt_root_take (cursor, 2 + 4); /* Its version and the size of its buffer. */
  if (plt_root_int (cursor, 4) < 0)
    plt_root_take (cursor, 1); /* A negative size of an entry announces a byte of options. */
  key->n_entries = plt_root_int (cursor, 4);
  key->value_bytes = plt_root_int (cursor, 4) - key->key_bytes;
}

bool
plt_root_key_parse (PltRootKey *key, PltRootCursor *cursor)
{
  key->n_bytes = plt_root_int (cursor, 4);

  const size_t seek_width = plt_root_seek_width (plt_root_int (cursor, 2));
  key->payload_bytes = plt_root_int (cursor, 4);
  plt_root_take (cursor, 4); /* The date. */
  key->key_bytes = plt_root_int (cursor, 2);
  key->cycle = plt_root_int (cursor, 2);
  key->seek = plt_root_int (cursor, seek_width);
  key->parent_seek = plt_root_int (cursor, seek_width);
  key->class_name = plt_root_string (cursor);
  key->name = plt_root_string (cursor);
  key->title = plt_root_string (cursor);
  if (plt_root_key_is_basket (key))
    parse_basket_fields (key, cursor);
  return !cursor->failed && key->key_bytes > 0 && key->payload_bytes >= 0 && key->n_entries >= 0;
}

/* The file is read rather than mapped, since a sampler that starts again truncates it. */
PltRootCursor
plt_root_read_at (int fd, int64_t seek, uint8_t *bytes, size_t n_bytes)
{
  const ssize_t n_read = TEMP_FAILURE_RETRY (pread (fd, bytes, n_bytes, seek));

  return (PltRootCursor){ .bytes = bytes, .n_bytes = MAX (n_read, 0) };
}

static bool
parse_record_key (PltRootKey *key, PltRootCursor cursor, int64_t seek)
{
  return plt_root_key_parse (key, &cursor) && key->seek == seek && key->key_bytes <= key->n_bytes;
}

bool
plt_root_key_read (PltRootKey *key, int fd, int64_t seek)
{
  uint8_t bytes[INT16_MAX];
  PltRootCursor start = plt_root_read_at (fd, seek, bytes, KEY_LENGTH_OFFSET + 2);

  plt_root_take (&start, KEY_LENGTH_OFFSET);

  const int64_t key_bytes = plt_root_int (&start, 2);
  return key_bytes > 0
         && parse_record_key (key, plt_root_read_at (fd, seek, bytes, key_bytes), seek);
}

static bool
reserve (uint8_t **bytes, size_t *capacity, size_t n_bytes, GError **error)
{
  if (n_bytes < *capacity)
    return true;

  uint8_t *larger = plt_input_realloc (*bytes, n_bytes + 1, 1, error);
  if (larger == NULL)
    return false;
  *bytes = larger;
  *capacity = n_bytes + 1;
  return true;
}

bool
plt_root_record_read (PltRootRecord *record, int fd, int64_t seek, int64_t n_bytes, GError **error)
{
  const PltRootKey *key = &record->key;

  plt_root_key_clear (&record->key);
  if (n_bytes <= 0)
    return plt_root_refuse_damaged (error);
  if (!reserve (&record->stored.bytes, &record->stored.capacity, n_bytes, error))
    return false;

  const PltRootCursor whole = plt_root_read_at (fd, seek, record->stored.bytes, n_bytes);
  if (!parse_record_key (&record->key, whole, seek) || key->n_bytes != (int64_t) whole.n_bytes)
    return plt_root_refuse_damaged (error);

  const PltRootCursor stored = { .bytes = whole.bytes + key->key_bytes,
                                 .n_bytes = key->n_bytes - key->key_bytes,
                                 .key_bytes = key->key_bytes };
  record->payload = stored;
  if ((int64_t) stored.n_bytes == key->payload_bytes)
    return true;

  if (!reserve (&record->unpacked.bytes, &record->unpacked.capacity, key->payload_bytes, error))
    return false;
  record->payload.bytes = record->unpacked.bytes;
  record->payload.n_bytes = key->payload_bytes;
  return plt_root_unpack (stored, record->unpacked.bytes, key->payload_bytes, error);
}

void
plt_root_record_clear (PltRootRecord *record)
{
  plt_root_key_clear (&record->key);
  g_free (record->stored.bytes);
  g_free (record->unpacked.bytes);
}
