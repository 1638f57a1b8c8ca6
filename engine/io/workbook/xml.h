/* Streams one XML part of a workbook's ZIP archive through GMarkup, within bounds. An error from
 * here does not name the file. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  const char *path;
  GCancellable *cancellable;
  size_t max_bytes; /* That all of its parts, or the text of a sheet, may unpack to. */
  size_t n_bytes_read;
} PltPackage;

typedef struct
{
  const char **names, **values;
} PltXmlAttributes;

typedef struct PltXmlReader PltXmlReader;

/* The first member of a handler's own state. Names come without their namespace prefixes. */
struct PltXmlReader
{
  void (*start) (PltXmlReader *reader, const char *name, PltXmlAttributes attributes,
                 GError **error);
  void (*end) (PltXmlReader *reader, const char *name, GError **error); /* Or NULL. */
  GString *text;   /* While a handler has it set, character data is added to it. */
  bool has_enough; /* A handler sets it to pass over the rest of the part. */
};

bool plt_xml_read (PltPackage *package, const char *part, PltXmlReader *reader, GError **error);

/* Returns: (transfer none): the value of the attribute called @name, or NULL. */
const char *plt_xml_attribute (PltXmlAttributes attributes, const char *name);

bool plt_xml_is_true (PltXmlAttributes attributes, const char *name);

/* Returns: the whole number that is all of @text; or -1, also for NULL. */
int64_t plt_xml_count (const char *text);

/* Collects the text of a string, which may be in runs, but not its phonetic guides. A handler
 * passes on the elements that lie within the string. */
typedef struct
{
  GString *text;
  bool is_phonetic;
} PltRichText;

void plt_rich_text_start (PltRichText *rich, PltXmlReader *reader, const char *name);
void plt_rich_text_end (PltRichText *rich, PltXmlReader *reader, const char *name);

/* Undoes escapes such as _x000D_, turns control characters into spaces, and trims. */
void plt_rich_text_finish (GString *text);

/* Each sets an input error. Returns: false. */
bool plt_package_refuse_damage (const char *part, GError **error);
bool plt_package_refuse_size (GError **error);
