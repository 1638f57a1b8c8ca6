/* Tells a copy of a run that was taken further from one that went another way.
 *
 * A segment is one start, resumption or revision of a run. It has a random name and counts its
 * updates. A record's lineage lists the segments that made its results, oldest first: "NAME:12
 * NAME:7". A run with no lineage has one segment, named after its UUID and its times, which all of
 * its copies share. */
#pragma once

#include "run/run.h"

/* Begins a segment that carries on from @earlier, or else from nothing. @earlier may be @record. */
void plt_lineage_begin (PltRecord *record, const PltRecord *earlier);

/* Counts an update. */
void plt_lineage_advance (PltRecord *record);

/* Puts @record before the first update of its last segment, as a copy that has no results yet. */
void plt_lineage_rewind (PltRecord *record);

/* Returns: (transfer full): the lineage, which is never NULL. */
char *plt_lineage_of (const PltRecord *record);

/* Returns: (transfer full): the name of the first segment, which all related copies share. */
char *plt_lineage_root (const char *lineage);

/* Whether the lineage @later is @earlier, or has carried on from it. */
bool plt_lineage_leads_to (const char *earlier, const char *later);
