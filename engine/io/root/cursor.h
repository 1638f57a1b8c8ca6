/* Reads ROOT's big-endian numbers and streamed objects from a buffer. A read past the end fails the
 * cursor, which from then on gives zeros, so that a parser need look only once, when it is done. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  const uint8_t *bytes;
  size_t n_bytes, at;
  size_t key_bytes; /* References within a payload count from the start of its key. */
  bool failed;
} PltRootCursor;

/* Returns: the next @n_bytes, or NULL. */
const uint8_t *plt_root_take (PltRootCursor *cursor, int64_t n_bytes);

/* Returns: the next signed number of @width bytes. */
int64_t plt_root_int (PltRootCursor *cursor, size_t width);

/* Returns: (transfer full): a counted string, made valid UTF-8. */
char *plt_root_string (PltRootCursor *cursor);
void plt_root_skip_string (PltRootCursor *cursor);

/* An object that begins with its length, so that what is not understood can be passed over. */
typedef struct
{
  size_t end;
  int32_t version;
  const char *class_name; /* If it was reached by a pointer; empty if that led to none. */
  bool is_null;
} PltRootObject;

PltRootObject plt_root_enter (PltRootCursor *cursor);
void plt_root_leave (PltRootCursor *cursor, PltRootObject object);
void plt_root_skip_object (PltRootCursor *cursor);

/* Reads a pointer, and stops before the object. References to earlier objects are not followed. */
PltRootObject plt_root_enter_pointer (PltRootCursor *cursor);

/* Enters a TList or a TObjString, and passes its TObject. */
PltRootObject plt_root_enter_tobject (PltRootCursor *cursor);

/* Enters a TObjArray, and stops before the first of its @n_items pointers. */
PltRootObject plt_root_enter_array (PltRootCursor *cursor, int64_t *n_items);

/* Returns: (transfer full): the name of the object at the cursor, which derives from TNamed. */
char *plt_root_peek_name (PltRootCursor cursor);

static inline uint64_t
plt_root_unsigned_at (const uint8_t *bytes, size_t width)
{
  uint64_t value = 0;

  memcpy (&value, bytes, width);
  return GUINT64_FROM_BE (value) >> (64 - 8 * width);
}

static inline int64_t
plt_root_signed_at (const uint8_t *bytes, size_t width)
{
  return (int64_t) (plt_root_unsigned_at (bytes, width) << (64 - 8 * width)) >> (64 - 8 * width);
}
