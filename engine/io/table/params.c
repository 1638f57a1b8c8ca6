#include "error.h"
#include "io/table/table.h"

#include <glib/gi18n.h>

static bool
accepts_encoding (const char *name, GError **error)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", name, NULL);

  if (converter != NULL && name[0] != '\0')
    return true;
  g_set_error_literal (error, PLT_ERROR, PLT_ERROR_USAGE,
                       _ ("must be an encoding, such as UTF-8, UTF-16 or Windows-1252"));
  return false;
}

static const PltChoice delimiters[] = {
  { "auto", N_ ("Automatic") },
  { "comma", N_ ("Commas") },
  { "semicolon", N_ ("Semicolons") },
  { "tab", N_ ("Tabs") },
  { "space", N_ ("Spaces") },
  { "bar", N_ ("Vertical bars") },
  { NULL, NULL },
};

static const PltChoice headers[] = {
  { "auto", N_ ("Automatic") },
  { "yes", N_ ("Yes") },
  { "no", N_ ("No") },
  { NULL, NULL },
};

static const PltChoice decimal_marks[] = {
  { "auto", N_ ("Automatic") },
  { "point", N_ ("Point (1.5)") },
  { "comma", N_ ("Comma (1,5)") },
  { NULL, NULL },
};

static const PltChoice usual_encodings[] = {
  { "UTF-8", N_ ("UTF-8") },
  { "UTF-16", N_ ("UTF-16") },
  { "Windows-1252", N_ ("Western (Windows-1252)") },
  { "Windows-1250", N_ ("Central European (Windows-1250)") },
  { "Windows-1251", N_ ("Cyrillic (Windows-1251)") },
  { "GB18030", N_ ("Chinese (GB18030)") },
  { "CP932", N_ ("Japanese (CP932)") },
  { "CP949", N_ ("Korean (CP949)") },
  { NULL },
};

const PltParam plt_table_params[] = {
  {
      .key = "sheet",
      .field = PLT_FIELD (PltTableOptions, sheet),
      .label = N_ ("Sheet"),
      .help = N_ ("Which sheet of a workbook to read: its name, or its number from 1"),
      .type = PLT_PARAM_TEXT,
      .group = PLT_GROUP_READING,
      .automatic = N_ ("the only one with numbers"),
  },
  {
      .key = "encoding",
      .field = PLT_FIELD (PltTextOptions, encoding),
      .label = N_ ("Encoding"),
      .help = N_ ("How the text is stored: Windows programs often use a code page"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "UTF-8",
      .choices = usual_encodings,
      .accepts = accepts_encoding,
  },
  {
      .key = "delimiter",
      .field = PLT_FIELD (PltTableOptions, delimiter),
      .label = N_ ("Delimiter"),
      .help = N_ ("What separates the columns"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "auto",
      .choices = delimiters,
  },
  {
      .key = "header",
      .field = PLT_FIELD (PltTableOptions, header),
      .label = N_ ("Header"),
      .help = N_ ("Whether the first row names the columns"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "auto",
      .choices = headers,
  },
  {
      .key = "decimal",
      .field = PLT_FIELD (PltTableOptions, decimal),
      .label = N_ ("Decimal mark"),
      .help = N_ ("What separates a number's whole part from its fraction"),
      .type = PLT_PARAM_CHOICE,
      .group = PLT_GROUP_READING,
      .initial = "auto",
      .choices = decimal_marks,
  },
  { .key = NULL },
};
