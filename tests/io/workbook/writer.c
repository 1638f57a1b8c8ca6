#include "writer.h"

#include <archive.h>
#include <archive_entry.h>

#define TYPE "Type='http://purl.oclc.org/ooxml/officeDocument/relationships/"

static const struct
{
  const char *name, *usual;
} members[PLT_TEST_N_PARTS] = {
  { "xl/worksheets/sheet1.xml", "<worksheet/>" },
  { "xl/sharedStrings.xml", "<sst/>" },
  { "xl/styles.xml", "<styleSheet/>" },
  { "xl/workbook.xml", "<workbook><sheets><sheet name='Data' r:id='s1'/></sheets></workbook>" },
  { "xl/worksheets/sheet2.xml", "<worksheet/>" },
  { "xl/worksheets/sheet3.xml", "<worksheet/>" },
  { "xl/_rels/workbook.xml.rels",
    "<Relationships>"
    "<Relationship Id='s1' " TYPE "worksheet' Target='worksheets/sheet1.xml'/>"
    "<Relationship Id='s2' " TYPE "worksheet' Target='/xl/worksheets/sheet2.xml'/>"
    "<Relationship Id='s3' " TYPE "worksheet' Target='../xl/Worksheets/sheet3.xml'/>"
    "<Relationship Id='a' " TYPE "sharedStrings' Target='sharedStrings.xml'/>"
    "<Relationship Id='b' " TYPE "styles' Target='styles.xml'/>"
    "</Relationships>" },
};

static la_ssize_t
append (struct archive *archive, void *file, const void *bytes, size_t n_bytes)
{
  g_byte_array_append (file, bytes, n_bytes);
  return (la_ssize_t) n_bytes;
}

GByteArray *
plt_test_make_workbook (const char *const parts[PLT_TEST_N_PARTS], bool is_compressed)
{
  GByteArray *file = g_byte_array_new ();
  struct archive *archive = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();

  archive_write_set_format_zip (archive);
  archive_write_set_options (archive, is_compressed ? "compression=deflate" : "compression=store");
  archive_write_set_bytes_per_block (archive, 0);
  archive_write_open (archive, file, NULL, append, NULL);
  for (size_t i = 0; i < PLT_TEST_N_PARTS; i++)
    {
      const char *xml = parts[i] ?: members[i].usual;

      archive_entry_set_filetype (entry, AE_IFREG);
      archive_entry_set_pathname (entry, members[i].name);
      archive_entry_set_size (entry, (int64_t) strlen (xml));
      archive_write_header (archive, entry);
      archive_write_data (archive, xml, strlen (xml));
    }
  archive_entry_free (entry);
  archive_write_free (archive);
  return file;
}
