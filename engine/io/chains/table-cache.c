#include "io/chains/table-cache.h"

#include <sys/stat.h>

typedef struct
{
  PltTable *table; /* Or NULL. */
  GPtrArray *notices;
  struct stat status; /* Just before it was read. */
} Slot;

struct PltTableCache
{
  GArray *slots;
};

static void
clear_slot (void *data)
{
  Slot *slot = data;

  g_clear_pointer (&slot->table, plt_table_free);
  g_clear_pointer (&slot->notices, g_ptr_array_unref);
}

PltTableCache *
plt_table_cache_new (void)
{
  PltTableCache *cache = g_new (PltTableCache, 1);

  cache->slots = g_array_new (false, true, sizeof (Slot));
  g_array_set_clear_func (cache->slots, clear_slot);
  return cache;
}

void
plt_table_cache_free (PltTableCache *cache)
{
  g_array_unref (cache->slots);
  g_free (cache);
}

/* Returns: whether the slot's table could be brought up to date. */
static bool
catch_up (Slot *slot, const char *path, const struct stat *now, const PltReading *reading)
{
  const struct stat *then = &slot->status;

  if (slot->table == NULL || now->st_ino != then->st_ino)
    return false;
  if (now->st_size > then->st_size)
    return plt_table_extend (slot->table, path, reading);
  return now->st_size == then->st_size && now->st_mtim.tv_sec == then->st_mtim.tv_sec
         && now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

PltTable *
plt_table_cache_fetch (PltTableCache *cache, size_t index, const PltReading *reading,
                       GError **error)
{
  g_array_set_size (cache->slots, MAX (cache->slots->len, index + 1));

  const char *path = reading->paths[index];
  Slot *slot = &g_array_index (cache->slots, Slot, index);
  PltReading own = *reading;
  struct stat now = { 0 };

  stat (path, &now);
  own.notices = slot->notices;
  if (!catch_up (slot, path, &now, &own))
    {
      clear_slot (slot);
      own.notices = slot->notices = g_ptr_array_new_with_free_func (g_free);
      slot->table = plt_table_load (path, PLT_TABLE_GROWS, &own, error);
    }
  slot->status = now;
  for (size_t i = 0; i < slot->notices->len; i++)
    plt_reading_notice (reading, "%s", (const char *) slot->notices->pdata[i]);
  return slot->table;
}

char *
plt_stamp_files (const char *const *paths)
{
  GString *stamp = g_string_new (NULL);
  struct stat file;

  for (; *paths != NULL; paths++)
    if (stat (*paths, &file) == 0)
      g_string_append_printf (stamp, "%ju %jd %jd.%ld;", (uintmax_t) file.st_ino,
                              (intmax_t) file.st_size, (intmax_t) file.st_mtim.tv_sec,
                              file.st_mtim.tv_nsec);
  return g_string_free (stamp, false);
}
