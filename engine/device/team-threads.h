/* A team whose shards are threads of this process. */
#pragma once

#include "team.h"

typedef bool (*PltShardFunc) (PltTeam *team, void *data, GError **error);

/* Runs @work for each shard, shard 0 on this thread, and waits for all. Fails if any does. */
bool plt_team_run_threads (int32_t n_shards, PltShardFunc work, void *data, GError **error);
