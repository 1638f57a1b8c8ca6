/* What an NMF solver works out for each component: its penalty, and how far it has moved. */
#pragma once

#include "shared/nmf/formulas.h"

/* Sums over one component of one factor: a column of W or a row of H. With a for its entries, d is
 * how they changed since the stopping rule last saw them. All are doubles, so that an array of
 * these can be summed across a team. */
typedef struct
{
  double sum, squares;   /* Of a. */
  double change_squares; /* Of d. */
  double change_along;   /* The sum of a d. */
} NmfMeasure;

#define NMF_MEASURE_SUMS (sizeof (NmfMeasure) / sizeof (double))

/* Whether the component has turned by an angle whose sine is above @limit. For small angles that is
 * the distance between the two at length 1. Dying and coming to life count as moving. */
PLT_FORMULA bool
nmf_has_moved (NmfMeasure now, double limit)
{
  const double earlier_squares = now.squares - 2 * now.change_along + now.change_squares;

  if (now.squares == 0 || earlier_squares <= 0)
    return now.change_squares > 0;
  return now.change_squares - now.change_along * (now.change_along / now.squares)
         > limit * limit * earlier_squares;
}

PLT_FORMULA bool
nmf_is_penalised (const PltNmfSettings *settings, PltNmfSide side)
{
  return settings->penalties[side].l1 != 0 || settings->penalties[side].l2 != 0;
}

PLT_FORMULA bool
nmf_has_penalties (const PltNmfSettings *settings)
{
  return nmf_is_penalised (settings, PLT_NMF_W) || nmf_is_penalised (settings, PLT_NMF_H);
}

/* @own measures a component in the factor @side, and @other measures it in the other factor. */
PLT_FORMULA double
nmf_side_penalty (const PltNmfSettings *settings, PltNmfSide side, NmfMeasure own, NmfMeasure other)
{
  const PltNmfPenalty penalty = settings->penalties[side];
  const double other_squares = settings->penalises_at_unit_length ? other.squares : 1;

  return penalty.l1 * own.sum * sqrt (other_squares) + penalty.l2 / 2 * own.squares * other_squares;
}

PLT_FORMULA double
nmf_component_penalty (const PltNmfSettings *settings, NmfMeasure in_w, NmfMeasure in_h)
{
  return nmf_side_penalty (settings, PLT_NMF_W, in_w, in_h)
         + nmf_side_penalty (settings, PLT_NMF_H, in_h, in_w);
}

/* The rule that steps a component of @side under penalises_at_unit_length. The other factor's L1
 * penalty grows with this one's length |a|, which is bounded from above by (|a|^2 / |a0| + |a0|) /
 * 2 at the present a0. That makes it an L2 penalty here, and no step raises the objective, but for
 * one that brings a component back from a length of 0. */
PLT_FORMULA NmfRule
nmf_unit_length_rule (const PltNmfSettings *settings, PltNmfSide side, NmfMeasure own,
                      NmfMeasure other)
{
  const PltNmfPenalty direct = settings->penalties[side];
  const PltNmfPenalty through_other = settings->penalties[nmf_other_side (side)];
  NmfRule rule = nmf_rule (settings, side);
  double l2 = (direct.l2 + through_other.l2) * other.squares;

  if (own.squares > 0)
    l2 += through_other.l1 * other.sum / sqrt (own.squares);
  rule.l1 = (real) (direct.l1 * sqrt (other.squares));
  rule.l2 = (real) fmin (l2, (double) REAL_MAX);
  return rule;
}
