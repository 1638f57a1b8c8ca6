#include "io/workbook/book.h"

#include "io/bytes/bounds.h"
#include "io/bytes/file.h"
#include "io/bytes/reading.h"
#include "io/workbook/dates.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define SECTOR_BYTES 512
#define ZIP_NAME_OFFSET 30
#define COMPOUND_MAGIC "\xd0\xcf\x11\xe0"

typedef enum
{
  NO_WORKBOOK,
  ZIP,
  ZIP_OF_OFFICE, /* By the name of its first member. */
  ENCRYPTED,
} Container;

/* An encrypted workbook is a compound file, as an .xls is. The first sector of its directory names
 * streams of its own, in UTF-16 (MS-CFB 2.2, MS-OFFCRYPTO 2.3.4). */
static bool
has_encrypted_package (int fd, const char *header)
{
  static const char encrypt[] = "E\0n\0c\0r\0y\0p\0t", spaces[] = "D\0a\0t\0a\0S\0p\0a\0c\0e\0s";
  const int32_t shift = header[30] == 12 ? 12 : 9;
  char directory[SECTOR_BYTES] = { 0 };
  uint32_t sector;

  memcpy (&sector, header + 48, sizeof sector);
  return pread (fd, directory, sizeof directory, ((off_t) GUINT32_FROM_LE (sector) + 1) << shift)
             > 0
         && (memmem (directory, sizeof directory, encrypt, sizeof encrypt) != NULL
             || memmem (directory, sizeof directory, spaces, sizeof spaces) != NULL);
}

static Container
identify (const char *path, size_t *n_bytes)
{
  static const char *const first_members[] = { "[Content_Types]", "_rels/", "docProps/", "xl/" };
  const int fd = plt_file_open (path, n_bytes, NULL);
  char header[SECTOR_BYTES] = { 0 };
  Container container = NO_WORKBOOK;

  if (fd < 0)
    return NO_WORKBOOK;
  if (pread (fd, header, sizeof header - 1, 0) > 0 && g_str_has_prefix (header, "PK\3\4"))
    container = ZIP;
  else if (g_str_has_prefix (header, COMPOUND_MAGIC) && has_encrypted_package (fd, header))
    container = ENCRYPTED;
  close (fd);
  for (size_t i = 0; i < G_N_ELEMENTS (first_members) && container == ZIP; i++)
    if (g_str_has_prefix (header + ZIP_NAME_OFFSET, first_members[i]))
      container = ZIP_OF_OFFICE;
  return container;
}

/* Returns: (transfer none): the member that lists the sheets, or NULL. */
static const char *
find_main_part (GStrv members)
{
  for (; *members != NULL; members++)
    if (g_regex_match_simple ("^(xl/)?workbook\\d*\\.xml$", *members, G_REGEX_CASELESS, 0))
      return *members;
  return NULL;
}

bool
plt_is_workbook (const char *path)
{
  size_t n_bytes = 0;
  const Container container = identify (path, &n_bytes);

  if (container == NO_WORKBOOK || container == ENCRYPTED)
    return container == ENCRYPTED;

  g_auto (GStrv) members = plt_zip_list (path, NULL);
  return members != NULL ? find_main_part (members) != NULL : container == ZIP_OF_OFFICE;
}

/* Reads the main part's relationships, and then the part itself. */
typedef struct
{
  PltXmlReader xml;
  PltWorkbook *book;
  const char *folder;      /* Of the main part, from the archive's root. */
  GHashTable *members;     /* Each name in small letters, to the name. */
  GHashTable *sheet_parts; /* By the id of the relationship. */
} MainReader;

/* Returns: (transfer full): the member that @target names in any letter case; else the name that it
 * should have. */
static char *
resolve (const MainReader *reader, const char *target)
{
  g_autofree char *path = g_canonicalize_filename (target, reader->folder);
  const char *name = path + strspn (path, "/");
  g_autofree char *key = g_ascii_strdown (name, -1);

  return g_strdup (g_hash_table_lookup (reader->members, key) ?: name);
}

static void
start_relationship (PltXmlReader *xml, const char *name, PltXmlAttributes attributes,
                    GError **error)
{
  const MainReader *reader = (MainReader *) xml;
  PltWorkbook *book = reader->book;
  const char *id = plt_xml_attribute (attributes, "Id");
  const char *type = plt_xml_attribute (attributes, "Type");
  const char *target = plt_xml_attribute (attributes, "Target");

  if (id == NULL || type == NULL || target == NULL)
    return;
  if (g_str_has_suffix (type, "/worksheet"))
    g_hash_table_insert (reader->sheet_parts, g_strdup (id), resolve (reader, target));
  else if (g_str_has_suffix (type, "/sharedStrings") && book->strings_part == NULL)
    book->strings_part = resolve (reader, target);
  else if (g_str_has_suffix (type, "/styles") && book->styles_part == NULL)
    book->styles_part = resolve (reader, target);
}

static void
add_sheet (const MainReader *reader, PltXmlAttributes attributes)
{
  const char *state = plt_xml_attribute (attributes, "state");
  char *id = NULL, *part = NULL;

  if (!g_hash_table_steal_extended (reader->sheet_parts, plt_xml_attribute (attributes, "id") ?: "",
                                    (void **) &id, (void **) &part))
    return;

  GString *name = g_string_new (plt_xml_attribute (attributes, "name"));
  plt_rich_text_finish (name);

  const PltSheet sheet = { g_string_free (name, false), part,
                           state != NULL && !g_str_equal (state, "visible") };
  g_array_append_val (reader->book->sheets, sheet);
  g_free (id);
}

static void
start_in_main_part (PltXmlReader *xml, const char *name, PltXmlAttributes attributes,
                    GError **error)
{
  const MainReader *reader = (MainReader *) xml;

  if (g_str_equal (name, "sheet"))
    add_sheet (reader, attributes);
  else if (g_str_equal (name, "workbookPr"))
    reader->book->counts_from_1904 |= plt_xml_is_true (attributes, "date1904");
  else if (g_str_equal (name, "calcPr"))
    reader->book->asks_to_calculate = plt_xml_is_true (attributes, "fullCalcOnLoad");
}

static bool
list_sheets (PltWorkbook *book, GStrv members, GError **error)
{
  const char *part = find_main_part (members) ?: "xl/workbook.xml";
  const char *slash = strchr (part, '/');
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) parts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  MainReader reader = { { .start = start_relationship }, book, slash ? "/xl" : "/", by_key, parts };

  for (char **member = members; *member != NULL; member++)
    g_hash_table_insert (by_key, g_ascii_strdown (*member, -1), *member);

  g_autofree char *target = g_strdup_printf ("_rels/%s.rels", slash != NULL ? slash + 1 : part);
  g_autofree char *relationships = resolve (&reader, target);
  if (!plt_xml_read (&book->package, relationships, &reader.xml, error))
    return false;
  reader.xml.start = start_in_main_part;
  return plt_xml_read (&book->package, part, &reader.xml, error)
         && (book->sheets->len > 0
             || plt_refuse_input (error, _ ("the workbook has no sheet of cells. Check that it is "
                                            "the right one.")));
}

static void
clear_sheet (void *data)
{
  const PltSheet *sheet = data;

  g_free (sheet->name);
  g_free (sheet->part);
}

PltWorkbook *
plt_workbook_open (const char *path, GCancellable *cancellable, GError **error)
{
  size_t n_bytes = 0;

  if (identify (path, &n_bytes) == ENCRYPTED)
    {
      plt_refuse_input (error, _ ("the workbook is encrypted. Open it in a spreadsheet, and save a "
                                  "copy without the password."));
      return NULL;
    }

  g_auto (GStrv) members = plt_zip_list (path, error);
  g_autoptr (PltWorkbook) book = g_new (PltWorkbook, 1);
  *book = (PltWorkbook){
    .package = { path, cancellable,
                 MAX (PLT_ALWAYS_UNPACKED_WORKBOOK_BYTES, n_bytes * PLT_MAX_WORKBOOK_RATIO), 0 },
    .sheets = g_array_new (false, false, sizeof (PltSheet)),
    .string_bytes = g_string_chunk_new (1 << 16),
    .strings = g_ptr_array_new (),
    .displays = g_byte_array_new (),
  };
  g_array_set_clear_func (book->sheets, clear_sheet);
  return members != NULL && list_sheets (book, members, error) ? g_steal_pointer (&book) : NULL;
}

void
plt_workbook_free (PltWorkbook *book)
{
  g_array_unref (book->sheets);
  g_free (book->strings_part);
  g_free (book->styles_part);
  g_string_chunk_free (book->string_bytes);
  g_ptr_array_unref (book->strings);
  g_byte_array_unref (book->displays);
  g_free (book);
}

typedef struct
{
  PltXmlReader xml;
  PltWorkbook *book;
  PltRichText rich;
} StringsReader;

static void
start_in_strings (PltXmlReader *xml, const char *name, PltXmlAttributes attributes, GError **error)
{
  plt_rich_text_start (&((StringsReader *) xml)->rich, xml, name);
}

static void
end_in_strings (PltXmlReader *xml, const char *name, GError **error)
{
  StringsReader *reader = (StringsReader *) xml;
  GString *text = reader->rich.text;

  plt_rich_text_end (&reader->rich, xml, name);
  if (!g_str_equal (name, "si"))
    return;
  plt_rich_text_finish (text);
  g_ptr_array_add (reader->book->strings,
                   g_string_chunk_insert (reader->book->string_bytes, text->str));
  g_string_truncate (text, 0);
}

typedef struct
{
  PltXmlReader xml;
  GByteArray *displays;
  GHashTable *own_formats; /* From the id to the PltCellDisplay. */
  bool is_in_cell_styles;
} StylesReader;

static void
start_in_styles (PltXmlReader *xml, const char *name, PltXmlAttributes attributes, GError **error)
{
  StylesReader *reader = (StylesReader *) xml;
  const int64_t id = plt_xml_count (plt_xml_attribute (attributes, "numFmtId"));
  void *own = NULL;

  if (g_str_equal (name, "numFmt"))
    g_hash_table_insert (reader->own_formats, GINT_TO_POINTER (id),
                         GINT_TO_POINTER (plt_display_of_format (
                             plt_xml_attribute (attributes, "formatCode") ?: "")));
  else if (g_str_equal (name, "cellXfs"))
    reader->is_in_cell_styles = true;
  else if (g_str_equal (name, "xf") && reader->is_in_cell_styles)
    {
      const uint8_t display =
          g_hash_table_lookup_extended (reader->own_formats, GINT_TO_POINTER (id), NULL, &own)
              ? (uint8_t) GPOINTER_TO_INT (own)
              : (uint8_t) plt_display_of_builtin_format (id);

      g_byte_array_append (reader->displays, &display, 1);
    }
}

static void
end_in_styles (PltXmlReader *xml, const char *name, GError **error)
{
  xml->has_enough = g_str_equal (name, "cellXfs");
}

bool
plt_workbook_read_shared (PltWorkbook *book, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GHashTable) own_formats = g_hash_table_new (NULL, NULL);
  StringsReader strings = { { .start = start_in_strings, .end = end_in_strings },
                            book,
                            { text, false } };
  StylesReader styles = {
    { .start = start_in_styles, .end = end_in_styles }, book->displays, own_formats, false
  };

  return (book->strings_part == NULL
          || plt_xml_read (&book->package, book->strings_part, &strings.xml, error))
         && (book->styles_part == NULL
             || plt_xml_read (&book->package, book->styles_part, &styles.xml, error));
}
