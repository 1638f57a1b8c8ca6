/* A LeRobot data set: meta/info.json, and Parquet files under data/, which hold one episode each in
 * version 2 and many in version 3. An error from here does not name the folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct
{
  GPtrArray *paths;          /* Of the Parquet files, in order. */
  GHashTable *element_names; /* From a feature's name to a GPtrArray of those of its elements. */
} PltLeRobot;

/* Whether @path is such a folder, its meta/info.json, or one of its Parquet files. */
bool plt_is_lerobot (const char *path);

/* Of a Parquet file, it lists that one alone. Clear @set whatever the outcome. */
bool plt_lerobot_read (PltLeRobot *set, const char *path, GError **error);
void plt_lerobot_clear (PltLeRobot *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltLeRobot, plt_lerobot_clear)

/* Whether the feature only keeps the books, beside the episode's number and the time. */
bool plt_lerobot_is_counter (const char *feature);
