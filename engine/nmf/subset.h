/* Chooses the few components of a catalogue that explain one sample's counts. It minimises the
 * Kullback-Leibler divergence plus a price for each component used, by a local search. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The catalogue, and scratch memory for one thread. */
typedef struct PltNmfSubset PltNmfSubset;

/* @components, @n_components x @n_rows, is borrowed. Each sums to 1, or is all zeros. */
PltNmfSubset *plt_nmf_subset_new (const double *components, size_t n_components, size_t n_rows);
void plt_nmf_subset_free (PltNmfSubset *subset);

/* Turns to a sample: @counts has one for each row, NaN where it is missing. Fits it with all the
 * components, and gives their @amounts.
 * Returns: Pearson's chi-squared for each degree of freedom, or 1 if that is more. */
double plt_nmf_subset_begin (PltNmfSubset *subset, const double *counts, double *amounts);

/* Searches from the components that @amounts has, which it replaces by the best found. @counts are
 * those of the sample that was begun, or a resample of them. Returns: the number of moves. */
size_t plt_nmf_subset_search (PltNmfSubset *subset, const double *counts, const double *prices,
                              double *amounts);

/* Of the last search's result, over the rows that are not missing. */
typedef struct
{
  double divergence;
  double cosine; /* Of the counts and their fit; NaN if there are none. */
} PltNmfAgreement;

PltNmfAgreement plt_nmf_subset_judge (const PltNmfSubset *subset);
