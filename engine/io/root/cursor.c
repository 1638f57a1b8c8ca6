#include "io/root/cursor.h"

#define HAS_LENGTH 0x40000000u
#define NEW_CLASS 0xffffffffu
#define KNOWN_CLASS 0x80000000u
#define REFERENCE_BIAS 2 /* Keeps the smallest references apart from a null pointer. */
#define IS_REFERENCED 0x10u
#define LONG_STRING 255

const uint8_t *
plt_root_take (PltRootCursor *cursor, int64_t n_bytes)
{
  if (cursor->failed || n_bytes < 0 || (size_t) n_bytes > cursor->n_bytes - cursor->at)
    {
      cursor->failed = true;
      return NULL;
    }
  cursor->at += n_bytes;
  return cursor->bytes + cursor->at - n_bytes;
}

int64_t
plt_root_int (PltRootCursor *cursor, size_t width)
{
  const uint8_t *bytes = plt_root_take (cursor, width);

  return bytes != NULL ? plt_root_signed_at (bytes, width) : 0;
}

static int64_t
read_string_length (PltRootCursor *cursor)
{
  const uint8_t length = plt_root_int (cursor, 1);

  return length == LONG_STRING ? plt_root_int (cursor, 4) : length;
}

char *
plt_root_string (PltRootCursor *cursor)
{
  const int64_t length = read_string_length (cursor);
  const char *text = (const char *) plt_root_take (cursor, length);

  return text != NULL ? g_utf8_make_valid (text, length) : g_strdup ("");
}

void
plt_root_skip_string (PltRootCursor *cursor)
{
  plt_root_take (cursor, read_string_length (cursor));
}

PltRootObject
plt_root_enter (PltRootCursor *cursor)
{
  const uint32_t word = plt_root_int (cursor, 4);
  PltRootObject object = { .end = cursor->at + (word & ~HAS_LENGTH), .class_name = "" };

  cursor->failed |= !(word & HAS_LENGTH) || object.end > cursor->n_bytes;
  object.version = plt_root_int (cursor, 2);
  return object;
}

void
plt_root_leave (PltRootCursor *cursor, PltRootObject object)
{
  plt_root_take (cursor, (int64_t) object.end - (int64_t) cursor->at);
}

void
plt_root_skip_object (PltRootCursor *cursor)
{
  plt_root_leave (cursor, plt_root_enter (cursor));
}

static const char *
read_class_name (PltRootCursor *cursor)
{
  const char *name = (const char *) cursor->bytes + cursor->at;

  if (cursor->failed)
    return "";
  return plt_root_take (cursor, strnlen (name, cursor->n_bytes - cursor->at) + 1) != NULL ? name
                                                                                          : "";
}

/* A class is named in full once. Later objects of it say where. */
static const char *
recall_class_name (PltRootCursor *cursor, uint32_t tag)
{
  PltRootCursor earlier = { .bytes = cursor->bytes, .n_bytes = cursor->n_bytes };

  plt_root_take (&earlier,
                 (int64_t) (tag & ~KNOWN_CLASS) - REFERENCE_BIAS - (int64_t) cursor->key_bytes);
  earlier.failed |= (uint32_t) plt_root_int (&earlier, 4) != NEW_CLASS;

  const char *name = read_class_name (&earlier);
  cursor->failed |= earlier.failed;
  return name;
}

PltRootObject
plt_root_enter_pointer (PltRootCursor *cursor)
{
  const uint32_t word = plt_root_int (cursor, 4);
  PltRootObject object = { .end = cursor->at, .class_name = "", .is_null = word == 0 };

  if (!(word & HAS_LENGTH))
    return object;
  object.end += word & ~HAS_LENGTH;

  const uint32_t tag = plt_root_int (cursor, 4);
  if (tag == NEW_CLASS)
    object.class_name = read_class_name (cursor);
  else if (tag & KNOWN_CLASS)
    object.class_name = recall_class_name (cursor, tag);
  return object;
}

PltRootObject
plt_root_enter_tobject (PltRootCursor *cursor)
{
  const PltRootObject object = plt_root_enter (cursor);

  plt_root_take (cursor, 2 + 4); /* TObject's version and id. */
  if (plt_root_int (cursor, 4) & IS_REFERENCED)
    plt_root_take (cursor, 2);
  return object;
}

PltRootObject
plt_root_enter_array (PltRootCursor *cursor, int64_t *n_items)
{
  const PltRootObject array = plt_root_enter_tobject (cursor);

  plt_root_skip_string (cursor);
  *n_items = plt_root_int (cursor, 4);
  plt_root_take (cursor, 4); /* The lowest index. */
  return array;
}

char *
plt_root_peek_name (PltRootCursor cursor)
{
  /* Each class starts with its base class, down to TObject, which has no length. */
  PltRootCursor named = cursor;

  for (PltRootCursor next = cursor; plt_root_enter (&next), !next.failed; cursor = next)
    named = cursor;
  plt_root_enter_tobject (&named);
  return plt_root_string (&named);
}
