/* Pairs the rows, columns or components of two files by their labels. */
#pragma once

#include "io/bytes/reading.h"

/* Returns: (transfer full): one spelling for every way of writing a mutation class: “A[C>A]G”,
 * “AC>TG” or “1:DEL:C:0”. Any other label comes back as it is. */
char *plt_nmf_standard_label (const char *label);

bool plt_nmf_is_mutation_class (const char *label);

/* Returns: (transfer full): “@noun 1” to “@noun @n”, for a file that has no labels. They are words,
 * so that W.csv and H.csv read back as labelled. */
GStrv plt_nmf_make_up_labels (const char *noun, size_t n);

/* Returns: how many of the @wanted labels are among @labels, in any spelling. */
size_t plt_nmf_count_shared_labels (GStrv labels, GStrv wanted);

/* For messages: "W.csv", "rows", and "the data". */
typedef struct
{
  const char *file, *items, *other;
} PltNmfPairing;

/* Returns: (transfer full): for each of the @wanted labels, its index in @labels; or NULL with the
 * labels that differ in @error. Repeated labels match only if both lists are the same throughout.
 */
size_t *plt_nmf_match_labels (GStrv labels, GStrv wanted, PltNmfPairing pairing, GError **error);

/* How far two files' labels may differ. */
typedef enum
{
  PLT_NMF_SAME,
  PLT_NMF_NESTED,      /* One file has all of the other's. */
  PLT_NMF_OVERLAPPING, /* They share most of the shorter list. */
} PltNmfLikeness;

/* As plt_nmf_match_labels(), with SIZE_MAX for a wanted label that is absent. A notice names those
 * that differ. */
size_t *plt_nmf_share_labels (GStrv labels, GStrv wanted, PltNmfPairing pairing,
                              PltNmfLikeness likeness, const PltReading *reading, GError **error);

/* Whether most of @labels differ from each other, as names do and classes or counts do not. */
bool plt_nmf_labels_are_names (GStrv labels);
