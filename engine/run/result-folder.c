#include "run/result-folder.h"

#include "io/bytes/json.h"
#include "io/bytes/save.h"
#include "io/bytes/sha256.h"
#include "io/bytes/staging.h"
#include "run/run-json.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct PltResultFolder
{
  char *path;
  PltStaging *staging;
  int lock;
  PltWriting writing;
};

typedef struct
{
  const char *path, *staging;
  PltWriting writing;
  const PltSources *sources;
  JsonObject *files;   /* The new run's: a name to its checksum. */
  JsonObject *earlier; /* The run object that the folder holds, or NULL. */
  char *aside;         /* The folder for files in the way, once there is one. */
  char *first_aside;
  size_t n_aside;
} Publication;

PltResultFolder *
plt_result_folder_open (const char *path, PltWriting writing, GError **error)
{
  if (!plt_make_folder (path, error))
    return NULL;

  g_autoptr (PltResultFolder) folder = g_new0 (PltResultFolder, 1);
  folder->path = g_strdup (path);
  folder->writing = writing;

  /* Processes that write to one folder take turns, where its file system has locks. */
  folder->lock = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  flock (folder->lock, LOCK_EX);
  folder->staging = plt_staging_new (path, error);
  return folder->staging != NULL ? g_steal_pointer (&folder) : NULL;
}

void
plt_result_folder_close (PltResultFolder *folder)
{
  g_clear_pointer (&folder->staging, plt_staging_free);
  close (folder->lock);
  g_free (folder->path);
  g_free (folder);
}

const char *
plt_result_folder_staging (const PltResultFolder *folder)
{
  return plt_staging_path (folder->staging);
}

static char *
checksum_in (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return plt_file_sha256 (path, NULL, NULL);
}

static bool
has_checksum (const char *folder, const char *name, JsonObject *files)
{
  JsonNode *listed = files != NULL ? json_object_get_member (files, name) : NULL;

  if (listed == NULL || json_node_get_value_type (listed) != G_TYPE_STRING)
    return false;

  g_autofree char *sha256 = checksum_in (folder, name);
  return sha256 != NULL && g_str_equal (sha256, json_node_get_string (listed));
}

/* Readies the staged files for their move. Returns: (transfer full): each one's checksum, in the
 * order of their names. */
static JsonObject *
prepare_files (const PltResultFolder *folder)
{
  const char *staging = plt_staging_path (folder->staging);
  g_autoptr (GPtrArray) names = plt_list_folder (staging);
  g_autofree char **checksums = g_new (char *, names->len);
  JsonObject *files = json_object_new ();

#pragma omp parallel for num_threads(folder->writing.n_threads) schedule(dynamic)
  for (size_t i = 0; i < names->len; i++)
    {
      g_autofree char *from = g_build_filename (staging, names->pdata[i], NULL);
      g_autofree char *to = g_build_filename (folder->path, names->pdata[i], NULL);

      checksums[i] = plt_file_sha256 (from, NULL, NULL);
      plt_prepare_move (from, to);
    }
  for (size_t i = 0; i < names->len; i++)
    {
      json_object_set_string_member (files, names->pdata[i], checksums[i]);
      g_free (checksums[i]);
    }
  return files;
}

/* Returns: (transfer full): NULL unless the folder's run.json is one of ours. */
static JsonObject *
read_run_object (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, PLT_RUN_FILE, NULL);
  g_autofree char *text = NULL;
  size_t length = 0;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !g_file_get_contents (path, &text, &length, NULL))
    return NULL;

  g_autoptr (JsonNode) node = plt_json_parse (text, length);
  JsonObject *run =
      node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
  JsonNode *files = run != NULL ? json_object_get_member (run, "files") : NULL;

  return files != NULL && JSON_NODE_HOLDS_OBJECT (files) && json_object_has_member (run, "uuid")
                 && json_object_has_member (run, "seconds")
             ? json_object_ref (run)
             : NULL;
}

bool
plt_result_folder_lists (const char *folder, const char *path)
{
  g_autoptr (JsonObject) run = read_run_object (folder);
  g_autofree char *name = g_path_get_basename (path);

  return run != NULL && json_object_has_member (json_object_get_object_member (run, "files"), name);
}

static JsonObject *
earlier_files (const Publication *publication)
{
  return publication->earlier != NULL
             ? json_object_get_object_member (publication->earlier, "files")
             : NULL;
}

static bool
have_same_member (JsonObject *a, JsonObject *b, const char *key)
{
  return json_object_has_member (a, key) && json_object_has_member (b, key)
         && json_node_equal (json_object_get_member (a, key), json_object_get_member (b, key));
}

/* Any further computing changes a run's total seconds. */
static bool
is_same_result (JsonObject *earlier, JsonObject *run)
{
  JsonNode *seconds = json_object_get_member (earlier, "seconds");

  return have_same_member (earlier, run, "uuid") && JSON_NODE_HOLDS_OBJECT (seconds)
         && have_same_member (json_node_get_object (seconds),
                              json_object_get_object_member (run, "seconds"), "total");
}

static bool
check_way (const Publication *publication, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (publication->path, name, NULL);

  return plt_sources_check_output (publication->sources, path, error)
         && plt_check_replaceable (path, error);
}

static bool
set_aside (Publication *publication, const char *name, GError **error)
{
  if (publication->n_aside++ == 0)
    {
      g_autofree char *wanted = g_build_filename (publication->path, "replaced", NULL);

      publication->aside = plt_unused_path (wanted);
      publication->first_aside = g_strdup (name);
    }

  g_autofree char *from = g_build_filename (publication->path, name, NULL);
  g_autofree char *to = g_build_filename (publication->aside, name, NULL);
  return plt_make_folder (publication->aside, error) && plt_move_file (from, to, error);
}

static bool
exists_in (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static void
remove_from (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_unlink (path);
}

static bool
move_in (Publication *publication, const char *name, GError **error)
{
  g_autofree char *from = g_build_filename (publication->staging, name, NULL);
  g_autofree char *to = g_build_filename (publication->path, name, NULL);
  const bool is_in_way = exists_in (publication->path, name)
                         && !has_checksum (publication->path, name, earlier_files (publication))
                         && !has_checksum (publication->path, name, publication->files);

  return (!is_in_way || set_aside (publication, name, error)) && plt_finish_move (from, to, error);
}

/* The folder's own entries are gone through, since a run.json could list any path. Those of the
 * same result, such as its figures in another format, stay and are listed again. */
static void
clear_earlier_files (Publication *publication, JsonObject *run)
{
  if (publication->earlier == NULL)
    return;

  g_autoptr (GPtrArray) names = plt_list_folder (publication->path);
  JsonObject *listed = earlier_files (publication);
  const bool keeps = is_same_result (publication->earlier, run);

  for (size_t i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *path = g_build_filename (publication->path, name, NULL);

      if (json_object_has_member (publication->files, name)
          || !has_checksum (publication->path, name, listed))
        continue;
      if (keeps)
        json_object_set_member (publication->files, name, json_object_dup_member (listed, name));
      else if (!plt_sources_include (publication->sources, path))
        g_unlink (path);
    }
}

static bool
publish (Publication *publication, JsonNode *run, GError **error)
{
  g_autoptr (GPtrArray) names = plt_list_folder (publication->staging);

  for (size_t i = 0; i <= names->len; i++)
    if (!check_way (publication, i < names->len ? names->pdata[i] : PLT_RUN_FILE, error))
      return false;

  /* First, so that a folder that is half done does not look whole. */
  if (publication->earlier != NULL)
    remove_from (publication->path, PLT_RUN_FILE);
  else if (exists_in (publication->path, PLT_RUN_FILE)
           && !set_aside (publication, PLT_RUN_FILE, error))
    return false;

  clear_earlier_files (publication, json_node_get_object (run));
  for (size_t i = 0; i < names->len; i++)
    if (!move_in (publication, names->pdata[i], error))
      return false;

  g_autofree char *path = g_build_filename (publication->path, PLT_RUN_FILE, NULL);
  json_object_set_object_member (json_node_get_object (run), "files",
                                 json_object_ref (publication->files));
  if (publication->writing.clock != NULL)
    plt_json_set_write_seconds (run, g_timer_elapsed (publication->writing.clock, NULL));

  g_autofree char *text = plt_json_to_text (run);
  return plt_save_file (path, text, strlen (text), error);
}

static char *
describe_aside (const Publication *publication)
{
  g_autofree char *place = g_filename_display_name (publication->aside);
  const char *first = publication->first_aside;

  return publication->n_aside == 1
             ? g_strdup_printf (_ ("%s was in the way, and may be your own work. It is now in %s."),
                                first, place)
             : g_strdup_printf (_ ("%zu files, such as %s, were in the way, and may be your own "
                                   "work. They are now in %s."),
                                publication->n_aside, first, place);
}

JsonNode *
plt_result_folder_publish (PltResultFolder *folder, const PltRecord *record,
                           const PltSources *sources, char **notice, GError **error)
{
  g_autoptr (JsonNode) run = plt_record_to_json (record);
  g_autoptr (JsonObject) files = prepare_files (folder);
  g_autoptr (JsonObject) earlier = read_run_object (folder->path);
  Publication publication = { .path = folder->path,
                              .staging = plt_staging_path (folder->staging),
                              .writing = folder->writing,
                              .sources = sources,
                              .files = files,
                              .earlier = earlier };
  const bool ok = publish (&publication, run, error);

  if (publication.n_aside > 0)
    *notice = describe_aside (&publication);
  g_free (publication.aside);
  g_free (publication.first_aside);
  return ok ? g_steal_pointer (&run) : NULL;
}
