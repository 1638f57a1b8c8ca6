#include "io/workbook/xml.h"

#include "io/bytes/bounds.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>

#define BLOCK_BYTES ((size_t) 1 << 16)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define ESCAPE_BYTES (sizeof "_x000D_" - 1)

/* A cell holds at most 32,767 characters. */
#define MAX_TEXT_BYTES ((size_t) 1 << 20)

typedef struct
{
  PltXmlReader *reader;
  const char *part;
  int32_t depth;
  size_t n_bytes_since_tag;
  GError *failure; /* The first. */
} Parse;

bool
plt_package_refuse_damage (const char *part, GError **error)
{
  g_autofree char *name = plt_excerpt (part);

  return plt_refuse_input (error,
                           _ ("the workbook is damaged, in its part %s. Open it in a spreadsheet "
                              "and save it again."),
                           name);
}

bool
plt_package_refuse_size (GError **error)
{
  return plt_refuse_input (error,
                           _ ("the workbook unpacks to over %d times its size. If that is as it "
                              "should be, save the sheet as CSV."),
                           PLT_MAX_WORKBOOK_RATIO);
}

/* Names are so short that a call of strchr() would take longer. */
static const char *
without_prefix (const char *name)
{
  for (const char *at = name; *at != '\0'; at++)
    if (*at == ':')
      return at + 1;
  return name;
}

const char *
plt_xml_attribute (PltXmlAttributes attributes, const char *name)
{
  for (size_t i = 0; attributes.names[i] != NULL; i++)
    if (g_str_equal (without_prefix (attributes.names[i]), name)
        && !g_str_has_prefix (attributes.names[i], "xmlns:"))
      return attributes.values[i];
  return NULL;
}

bool
plt_xml_is_true (PltXmlAttributes attributes, const char *name)
{
  const char *value = plt_xml_attribute (attributes, name);

  return g_strcmp0 (value, "1") == 0 || g_strcmp0 (value, "true") == 0;
}

int64_t
plt_xml_count (const char *text)
{
  int64_t count = 0;

  if (text == NULL || *text == '\0')
    return -1;
  for (; g_ascii_isdigit (*text) && count <= UINT32_MAX; text++)
    count = 10 * count + (*text - '0');
  return *text == '\0' ? count : -1;
}

void
plt_rich_text_start (PltRichText *rich, PltXmlReader *reader, const char *name)
{
  if (g_str_equal (name, "t") && !rich->is_phonetic)
    reader->text = rich->text;
  else if (g_str_equal (name, "rPh"))
    rich->is_phonetic = true;
}

void
plt_rich_text_end (PltRichText *rich, PltXmlReader *reader, const char *name)
{
  reader->text = NULL;
  if (g_str_equal (name, "rPh"))
    rich->is_phonetic = false;
}

/* Returns: the character of the escape at @at, or -1 if there is none. */
static int32_t
read_escape (const char *at)
{
  int32_t character = 0;

  if (at[0] != '_' || at[1] != 'x')
    return -1;
  for (size_t i = 2; i + 1 < ESCAPE_BYTES; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      character = 16 * character + g_ascii_xdigit_value (at[i]);
    }
  return at[ESCAPE_BYTES - 1] == '_' && g_unichar_validate (character) ? character : -1;
}

void
plt_rich_text_finish (GString *text)
{
  char *out = text->str;

  for (const char *at = text->str; *at != '\0';)
    {
      const int32_t escaped = read_escape (at);

      if (escaped >= 0)
        out += g_unichar_to_utf8 (MAX (escaped, ' '), out);
      else
        *out++ = g_ascii_iscntrl (*at) ? ' ' : *at;
      at += escaped >= 0 ? ESCAPE_BYTES : 1;
    }
  *out = '\0';
  g_string_truncate (text, strlen (g_strstrip (text->str)));
}

static void
on_start (GMarkupParseContext *context, const char *name, const char **names, const char **values,
          void *data, GError **error)
{
  Parse *parse = data;

  parse->n_bytes_since_tag = 0;
  if (++parse->depth > PLT_MAX_NESTING)
    plt_package_refuse_damage (parse->part, error);
  else if (!parse->reader->has_enough)
    parse->reader->start (parse->reader, without_prefix (name), (PltXmlAttributes){ names, values },
                          error);
}

static void
on_end (GMarkupParseContext *context, const char *name, void *data, GError **error)
{
  Parse *parse = data;

  parse->depth--;
  if (parse->reader->end != NULL && !parse->reader->has_enough)
    parse->reader->end (parse->reader, without_prefix (name), error);
}

static bool
refuse_long_text (GError **error)
{
  return plt_refuse_input (error, _ ("the workbook has a text of over 1 MiB, which no cell can "
                                     "hold. Open it in a spreadsheet and save it again."));
}

static void
on_text (GMarkupParseContext *context, const char *text, size_t length, void *data, GError **error)
{
  GString *collected = ((Parse *) data)->reader->text;

  if (collected == NULL)
    return;
  g_string_append_len (collected, text, (gssize) length);
  if (collected->len > MAX_TEXT_BYTES)
    refuse_long_text (error);
}

/* After a CDATA section that is not UTF-8, GMarkup goes on, returns true, and may set a second
 * error over the first. So errors are taken from here alone. */
static void
on_error (GMarkupParseContext *context, GError *failure, void *data)
{
  Parse *parse = data;

  if (parse->failure == NULL)
    parse->failure = g_error_copy (failure);
}

/* Returns: whether nothing has failed. GMarkup's own messages quote the bytes at fault, and mean
 * nothing to a user. */
static bool
check_parse (const Parse *parse, GError **error)
{
  if (parse->failure == NULL)
    return true;
  if (parse->failure->domain != G_MARKUP_ERROR)
    {
      g_propagate_error (error, parse->failure);
      return false;
    }
  g_error_free (parse->failure);
  return plt_package_refuse_damage (parse->part, error);
}

bool
plt_xml_read (PltPackage *package, const char *part, PltXmlReader *reader, GError **error)
{
  static const GMarkupParser parser = { on_start, on_end, on_text, NULL, on_error };
  Parse parse = { .reader = reader, .part = part };
  g_autoptr (PltStream) stream =
      plt_zip_open_member (package->path, part, package->cancellable, error);
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &parse, NULL);
  g_autofree char *block = g_malloc (BLOCK_BYTES);

  if (stream == NULL)
    return false;
  if (plt_stream_count_rest (stream) > package->max_bytes)
    return plt_package_refuse_size (error);
  for (bool is_first = true; !reader->has_enough; is_first = false)
    {
      const ptrdiff_t n_read = plt_stream_read (stream, block, BLOCK_BYTES, error);

      if (n_read < 0)
        return false;
      if (n_read == 0)
        {
          g_markup_parse_context_end_parse (context, NULL);
          return check_parse (&parse, error);
        }
      if ((package->n_bytes_read += n_read) > package->max_bytes)
        return plt_package_refuse_size (error);
      if ((parse.n_bytes_since_tag += n_read) > MAX_TEXT_BYTES)
        return refuse_long_text (error);

      const ptrdiff_t n_marks =
          is_first && n_read >= 3 && !memcmp (block, BYTE_ORDER_MARK, 3) ? 3 : 0;

      g_markup_parse_context_parse (context, block + n_marks, n_read - n_marks, NULL);
      if (!check_parse (&parse, error))
        return false;
    }
  return true;
}
