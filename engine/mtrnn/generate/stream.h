/* Runs a network on the lines of a CSV table as they come: first the header, then the rows. */
#pragma once

#include "mtrnn/generate/setup.h"

typedef struct PltRowStream PltRowStream;

/* Refuses a parameter that has no meaning for a stream. */
bool plt_row_stream_takes (const char *key, GError **error);

/* Keeps @setup, and @reading for its notices. */
PltRowStream *plt_row_stream_new (const PltSetup *setup, const PltReading *reading, GError **error);
void plt_row_stream_free (PltRowStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltRowStream, plt_row_stream_free)

/* Each takes a @line that ends with a line feed, and puts the line that answers it into @answer.
 * A row that is refused leaves the state as it was. */
bool plt_row_stream_take_header (PltRowStream *stream, const char *line, GString *answer,
                                 GError **error);
bool plt_row_stream_take_row (PltRowStream *stream, const char *line, GString *answer,
                              GError **error);
