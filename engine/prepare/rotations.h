/* Channels in which several values mean one pose: an angle and that plus a full turn, or a unit
 * quaternion and its negative. A recording may leap between them, and a network would learn the
 * leap. */
#pragma once

#include "io/sequences/sequences.h"

#define PLT_QUATERNION_SIZE 4

typedef struct
{
  double period;                        /* A full turn of an angle; 0 for a quaternion. */
  size_t channels[PLT_QUATERNION_SIZE]; /* An angle has only the first. */
} PltRotation;

static inline size_t
plt_rotation_size (const PltRotation *rotation)
{
  return rotation->period > 0 ? 1 : PLT_QUATERNION_SIZE;
}

/* Returns: a rotation whose channels follow each other from @first. */
static inline PltRotation
plt_rotation_at (size_t first, double period)
{
  return (PltRotation){ period, { first, first + 1, first + 2, first + 3 } };
}

/* Four neighbours among the channels that are @is_named are a quaternion if their norm is 1. The
 * others are angles, in degrees or radians by their names and their sizes.
 * Returns: (transfer full): an array of PltRotation. */
GArray *plt_rotations_find (const PltSequences *sequences, const bool *is_named);

/* Changes @row to the values of the same pose that are nearest to @reference. Either may have
 * missing values. */
void plt_rotations_align (const PltRotation *rotations, size_t n_rotations, const double *reference,
                          double *row);

/* Aligns each step of sequence @s with the one before, and the first with @start unless that is
 * NULL. */
void plt_rotations_unwrap (const PltRotation *rotations, size_t n_rotations, const double *start,
                           PltSequences *sequences, size_t s);

/* Suggests --angles for the first angle that wraps, and for the first quaternion that flips. */
void plt_rotations_notice_leaps (const PltSequences *sequences, const PltReading *reading);
