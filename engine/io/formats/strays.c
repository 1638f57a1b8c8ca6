#include "io/formats/strays.h"

#include "io/arrow/lerobot.h"
#include "io/bytes/file.h"
#include "io/containers/hdf5.h"
#include "io/workbook/book.h"

#include <glib/gi18n.h>

#define FROM_PANDAS(reader) "In Python: pandas." reader "(FILE).to_csv(\"data.csv\")"
#define SAVE_AS "Open it in the spreadsheet, choose File ▸ Save As, and pick .xlsx or CSV UTF-8."

/* In a partitioned data set: part-0.parquet, or a folder such as chain=1. */
#define PARQUET_PART "\\.parquet$|^\\w+=[^.]*(\\.\\d+)?$"

#define FIRST_OBJECT "*"

/* A file is of the format if it passes any test that is set. */
static const struct
{
  const char *what, *remedy;      /* Untranslated. */
  const char *start;              /* A regular expression for the first bytes. */
  const char *member;             /* One for a name in the archive or the folder. */
  const char *object, *attribute; /* That an HDF5 file has. FIRST_OBJECT may stand for one. */
} strays[] = {
  { N_ ("an RData file"),
    N_ ("In R: x <- get(load(FILE)[1]); write.csv(as.matrix(x), \"data.csv\")"),
    .start = "^RD[ABX][23]\n" },
  { N_ ("an RDS file of R"), N_ ("In R: write.csv(as.matrix(readRDS(FILE)), \"data.csv\")"),
    .start = "^(X\n\\0\\0\\0[\2\3]|B\n[\2\3]\\0\\0\\0|A\n[23]\n\\d{6}\n\\d{6}\n)" },
  { N_ ("an old Excel workbook (.xls)"), N_ (SAVE_AS), .start = "^\xd0\xcf\x11\xe0" },
  { N_ ("a binary Excel workbook (.xlsb)"), N_ (SAVE_AS), .member = "^xl/workbook\\.bin$" },
  { N_ ("an OpenDocument spreadsheet (.ods)"), N_ (SAVE_AS),
    .start = "^PK.{28}mimetype.{0,40}opendocument|^<\\?xml.{0,80}<office:document",
    .member = "^META-INF/manifest\\.xml$" },
  { N_ ("an Apple Numbers spreadsheet"), N_ ("In Numbers, choose File ▸ Export To ▸ CSV."),
    .member = "^Index/Document\\.iwa$" },
  { N_ ("a Word or PowerPoint document"), N_ ("Paste its table into a spreadsheet, and save that."),
    .member = "^(word/document|ppt/presentation)\\.xml$" },
  { N_ ("a PDF document"), N_ ("Get its table as a spreadsheet or as CSV."), .start = "^%PDF-\\d" },
  { N_ ("a web page"),
    N_ ("If a download went wrong, fetch the raw file. For a table in it, in "
        "Python: pandas.read_html(FILE)[0].to_csv(\"data.csv\")"),
    .start = "(?i)^\\s*<(!doctype html|html)[ >]" },
  { N_ ("a Git LFS pointer"), N_ ("Fetch the data itself with: git lfs pull"),
    .start = "^version https://git-lfs" },
  { N_ ("a Zarr store"),
    N_ ("In Python: anndata.read_zarr(FILE).write_h5ad(\"data.h5ad\"), or "
        "arviz.from_zarr(FILE).to_netcdf(\"data.nc\"), or numpy.save(\"data.npy\", "
        "zarr.load(FILE))"),
    .member = "(^|/)(\\.zgroup|\\.zarray|zarr\\.json)$" },
  { N_ ("a PyTorch file"), N_ ("In Python: numpy.save(\"data.npy\", torch.load(FILE).numpy())"),
    .member = "/data\\.pkl$" },
  /* The length that a safetensors file starts with may look like this or like Stata's mark. */
  { N_ ("a Python pickle"), N_ (FROM_PANDAS ("read_pickle")),
    .start = "^\x80[\2-\5](?!\\0{6}\\{)" },
  { N_ ("a JSON file"),
    N_ ("In Python, for a table: pandas.read_json(FILE).to_csv(\"data.csv\"); for bilby: "
        "bilby.read_in_result(FILE).posterior.to_csv(\"data.csv\"); for ArviZ: "
        "arviz.from_json(FILE).to_netcdf(\"data.nc\")"),
    .start = "^\\s*(\\[\\s*)?\\{\\s*\"[^\"\n]*\"\\s*:|^\\s*\\[\\s*\\[\\s*[-\\d]" },
  { N_ ("an Arrow stream, as Hugging Face’s datasets saves"),
    N_ ("In Python: pyarrow.ipc.open_stream(FILE).read_pandas().to_parquet(\"data.parquet\")"),
    .start = "^\xff{4}..\\0\\0[\4-\x20]\\0{3}" },
  { N_ ("an SPSS file"), N_ (FROM_PANDAS ("read_spss")), .start = "^\\$FL[23]@" },
  { N_ ("a Stata file"), N_ (FROM_PANDAS ("read_stata")),
    .start = "^(<stata_dta>|[\x6e-\x73][\1\2]\1\\0(?!\\0{4}\\{))" },
  { N_ ("a SAS file"), N_ (FROM_PANDAS ("read_sas")),
    .start = "^(\\0{12}\xc2\xea\x81\x60|HEADER RECORD\\*{7}LIB)" },
  { N_ ("an SQLite database"),
    N_ ("In a shell: sqlite3 -header -csv FILE 'SELECT * FROM name' > data.csv"),
    .start = "^SQLite format 3\\0" },
  { N_ ("a NetCDF 3 file"),
    N_ ("In Python: xarray.open_dataset(FILE).to_dataframe().to_csv(\"data.csv\")"),
    .start = "^CDF[\1\2\5]" },
  { N_ ("a FITS file"), N_ ("In Python: astropy.table.Table.read(FILE).write(\"data.csv\")"),
    .start = "^SIMPLE  = {20}T" },
  { N_ ("a ROS bag"),
    N_ ("Export a topic as CSV, with PlotJuggler or: rostopic echo -b FILE -p TOPIC"),
    .start = "^(#ROSBAG V|\x89MCAP)" },
  { N_ ("a file in Octave’s own format"), N_ ("In Octave: load FILE; save -v7 data.mat"),
    .start = "^(# Created by Octave[^\n]*\n# name: |Octave-1-[LB])" },
  { N_ ("an HDF5 file of Octave"), N_ ("In Octave: load FILE; save -v7 data.mat"),
    .object = FIRST_OBJECT, .attribute = "OCTAVE_NEW_FORMAT" },
  { N_ ("a MATLAB file of version 4"), N_ ("In MATLAB: load FILE; save -v7 data.mat"),
    .start = "^[\\0-\x34]\\0{3}.{8}[\\0\1]\\0{3}[\2-\x40]\\0{3}[A-Za-z]" },
  { N_ ("a 7-Zip or RAR archive"), N_ ("Unpack it, and give the file inside."),
    .start = "^(7z\xbc\xaf\x27\x1c|Rar!\x1a\7)" },
  { N_ ("a Loom file"), N_ ("In Python: anndata.io.read_loom(FILE).write_h5ad(\"data.h5ad\")"),
    .object = "row_attrs" },
  { N_ ("a MuData file"), N_ ("In Python: mudata.read(FILE)[\"rna\"].write_h5ad(\"data.h5ad\")"),
    .object = "mod", .attribute = "mod-order" },
  { N_ ("an h5Seurat file"), N_ ("In R: SeuratDisk::Convert(FILE, dest = \"h5ad\")"),
    .object = "cell.names" },
  { N_ ("an HDF5 store of pandas or PyTables"), N_ (FROM_PANDAS ("read_hdf")), .object = "/",
    .attribute = "PYTABLES_FORMAT_VERSION" },
};

static bool
refuse (size_t stray, GError **error)
{
  return plt_refuse_input (error, _ ("this is %s, which Plateau does not read. %s"),
                           _ (strays[stray].what), _ (strays[stray].remedy));
}

/* Returns: (transfer none): the compiled start, or member, of the stray; or NULL. A run may have
 * thousands of files. */
static const GRegex *
pattern_of (size_t stray, bool of_member)
{
  static GRegex *compiled[G_N_ELEMENTS (strays)][2];
  const char *pattern = of_member ? strays[stray].member : strays[stray].start;
  GRegex **regex = &compiled[stray][of_member];

  if (pattern != NULL && g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));
  return *regex;
}

static bool
check_bytes (const char *bytes, size_t n_bytes, bool of_member, GError **error)
{
  for (size_t i = 0; n_bytes > 0 && i < G_N_ELEMENTS (strays); i++)
    if (pattern_of (i, of_member) != NULL
        && g_regex_match_full (pattern_of (i, of_member), bytes, (gssize) n_bytes, 0, 0, NULL,
                               NULL))
      return refuse (i, error);
  return true;
}

bool
plt_check_member_not_stray (const char *member, GError **error)
{
  return check_bytes (member, strlen (member), true, error);
}

static bool
check_folder (const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  bool has_parts = false, has_others = false;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      if (!plt_check_member_not_stray (name, error))
        return false;
      if (!has_others && name[0] != '.' && name[0] != '_')
        *(g_regex_match_simple (PARQUET_PART, name, G_REGEX_RAW, 0) ? &has_parts : &has_others) =
            true;
    }
  return !has_parts || has_others
         || plt_refuse_input (error, _ ("this is a folder of Parquet files, which Plateau does not "
                                        "read as one table. In Python: pandas.read_parquet(FOLDER)"
                                        ".to_parquet(\"data.parquet\")"));
}

/* Early releases of Cell Ranger wrote with PyTables too. */
static bool
has_barcodes (PltHdf5 *file)
{
  g_auto (GStrv) groups = plt_hdf5_list (file, "/");
  g_autofree char *name = g_strjoin ("/", groups[0] ?: "", "barcodes", NULL);

  return plt_hdf5_inspect (file, name, NULL).type != PLT_HDF5_ABSENT;
}

static bool
check_hdf5 (const char *path, GError **error)
{
  if (plt_hdf5_is_too_new (path))
    return plt_refuse_input (
        error, _ ("this HDF5 file has a newer format than Plateau’s library reads. Save it again "
                  "without libver=\"latest\", or convert it with a recent h5repack: h5repack "
                  "-j 0 -k 2 FILE data.h5"));

  g_autoptr (PltHdf5) file = plt_hdf5_open (path, NULL, NULL);
  g_auto (GStrv) objects = file != NULL ? plt_hdf5_list (file, "/") : NULL;

  for (size_t i = 0; file != NULL && i < G_N_ELEMENTS (strays); i++)
    {
      const char *object =
          g_strcmp0 (strays[i].object, FIRST_OBJECT) == 0 ? objects[0] : strays[i].object;

      if (object != NULL
          && plt_hdf5_inspect (file, object, strays[i].attribute).type != PLT_HDF5_ABSENT)
        return has_barcodes (file) || refuse (i, error);
    }
  return true;
}

bool
plt_check_not_stray (const char *path, GBytes *start, GError **error)
{
  size_t n_bytes = 0;
  const char *bytes = start != NULL ? g_bytes_get_data (start, &n_bytes) : NULL;

  if (start == NULL)
    return check_folder (path, error);
  if (n_bytes >= strlen (PLT_HDF5_MAGIC)
      && memcmp (bytes, PLT_HDF5_MAGIC, strlen (PLT_HDF5_MAGIC)) == 0)
    return plt_file_is_compressed (path) || check_hdf5 (path, error);

  /* An .xlsx with a password starts as an .xls does, and its own reader says what to do.
   * LeRobot's meta/info.json stands for its data set. */
  return check_bytes (bytes, n_bytes, false, NULL) || plt_is_workbook (path)
         || plt_is_lerobot (path) || check_bytes (bytes, n_bytes, false, error);
}
