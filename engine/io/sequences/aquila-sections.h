/* What Aquila's two formats share: [SECTIONS] of lines of words, and four kinds of channel. */
#pragma once

#include "base/matrix.h"
#include "io/bytes/reading.h"

typedef struct
{
  int64_t number; /* From 1. */
  GStrv words;    /* At least one. */
  size_t n_words;
} PltAquilaLine;

typedef struct
{
  char *name;     /* In capitals. */
  int64_t number; /* Of its heading's line. */
  GArray *lines;  /* PltAquilaLine, without blank lines and comments. */
} PltAquilaSection;

/* Control, linguistic, vision and action. They only label the channels, which are in that order. */
#define PLT_AQUILA_N_MODALITIES 4
extern const char *const plt_aquila_modalities[PLT_AQUILA_N_MODALITIES];

/* Whether the first lines of the file have the heading [@name]. */
bool plt_aquila_has_section (const char *path, const char *encoding, const char *name);

/* Whether the file is in either format. */
bool plt_aquila_recognises (const char *path, const PltReading *reading);

/* No error of these names the file. Any thread.
 * Returns: (transfer full): the PltAquilaSection in order, or NULL. */
GArray *plt_aquila_sections_load (const char *path, const PltReading *reading, GError **error);
const PltAquilaSection *plt_aquila_section_find (const GArray *sections, const char *name);

/* Reads the last word of the line whose other words, joined, spell @key without its spaces. So
 * "vision neurons" also finds "visionNeurons". @value is NaN if there is no such line. */
bool plt_aquila_section_number (const PltAquilaSection *section, const char *key, double *value,
                                GError **error);

/* Reads the line "@what neurons" of [ARCHITECTURE], which must be there. */
bool plt_aquila_count_neurons (const GArray *sections, const char *what, size_t *count,
                               GError **error);

/* Reads the four modalities' counts. Returns: their sum, or 0 with @error set. */
size_t plt_aquila_count_channels (const GArray *sections, size_t counts[PLT_AQUILA_N_MODALITIES],
                                  GError **error);

/* Reads every word of @line as a finite number. */
bool plt_aquila_line_numbers (const PltAquilaLine *line, double *values, GError **error);

/* Returns: (transfer full): "vision_1", "action_1", "action_2" and so on. */
GStrv plt_aquila_channel_names (const size_t counts[PLT_AQUILA_N_MODALITIES]);

/* Returns: (transfer full): "SEQUENCE_0" for the first, and so on. */
char *plt_aquila_sequence_name (size_t sequence);
