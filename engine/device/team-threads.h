/* A team whose members are threads of this process. */
#pragma once

#include "team.h"

typedef bool (*PltMemberFunc) (PltTeam *team, void *data, GError **error);

/* Runs @work for each member, member 0 on this thread, and waits for all. Fails if any does. */
bool plt_team_run_threads (int32_t n_members, PltMemberFunc work, void *data, GError **error);
