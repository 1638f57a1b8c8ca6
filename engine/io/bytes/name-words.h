/* Compares names by their words, so that episode_index, EpisodeIndex and “Episode index” agree. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PLT_NAME_WORDS_BYTES 96

typedef struct
{
  char text[PLT_NAME_WORDS_BYTES]; /* In lower case, with a space between words. */
} PltNameWords;

/* A word ends at punctuation, at a capital that starts another, and between letters and digits:
 * “EntrezGeneID” gives "entrez gene id". A unit in brackets at the end, as in “Time (s)”, is
 * dropped; an index, as in “state[2]”, is not. A name too long for the text gives no words. */
PltNameWords plt_name_words (const char *name);

/* @phrases are in lower case with bars between: "chain|walker|replicate id". These say whether one
 * of them is all of the words, their start, their end, or anywhere among them. */
bool plt_words_are (const PltNameWords *words, const char *phrases);
bool plt_words_start_with (const PltNameWords *words, const char *phrases);
bool plt_words_end_with (const PltNameWords *words, const char *phrases);
bool plt_words_include (const PltNameWords *words, const char *phrases);

/* Removes the last words if they are one of @phrases, unless no other would be left.
 * Returns: whether it did. */
bool plt_words_drop_end (PltNameWords *words, const char *phrases);

/* plt_words_are(), for a name that is compared only once. */
bool plt_name_is (const char *name, const char *phrases);
