/* What a pass does to one fibre, whether that lies in registers or in memory.
 *
 * A Fibre is spread over Fibre::N_LANES lanes. Its each() calls a function on the lane's entries,
 * with the entry, a value that starts as psi(B_jk) and may be overwritten, and minus. A pass
 * returns the lane's part of the objective, and names the type in which S is then summed. */
#pragma once

#include "cuda/reduce.cuh"
#include "shared/bld/formulas.h"

namespace
{

template <int32_t Width>
__device__ __forceinline__ real
lanes_largest (real value)
{
#pragma unroll
  for (int32_t distance = Width / 2; distance > 0; distance /= 2)
    value = fmax (value, __shfl_xor_sync (WHOLE_WARP, value, distance));
  return value;
}

template <typename Fibre>
__device__ __forceinline__ void
rescale (Fibre &fibre)
{
  real total = 0;

  fibre.each ([&] (real &s, real &, real) { total += s; });

  const real inverse_total = plt_bld_safe_inverse (lanes_sum<Fibre::N_LANES> (total));

  fibre.each ([&] (real &s, real &, real) { s = plt_bld_rescale (s, inverse_total, fibre.count); });
}

struct Step
{
  using Sum = real;
  static constexpr bool STEPS = true;
};

struct MultStep : Step
{
  template <typename Fibre> __device__ __forceinline__ double operator() (Fibre &fibre) const
  {
    real total = 0, plus_sum = 0, minus_sum = 0;

    fibre.each ([&] (real &s, real &plus, real minus) {
      plus = plt_bld_mult_plus (plt_real_digamma_1p (s), plus);
      total += s;
      plus_sum += s * plus;
      minus_sum += s * minus;
    });

    const real per_count = plt_bld_safe_inverse (fibre.count);
    const real scale = fibre.count * plt_bld_safe_inverse (lanes_sum<Fibre::N_LANES> (total));
    const real mean_plus = lanes_sum<Fibre::N_LANES> (plus_sum) * per_count;
    const real mean_minus = lanes_sum<Fibre::N_LANES> (minus_sum) * per_count;

    fibre.each ([&] (real &s, real &plus, real minus) {
      s = plt_bld_mult_update (s * scale, plus, minus, mean_plus, mean_minus);
    });
    return 0;
  }
};

/* Multiplies each entry by the exponential of its gradient, and rescales. */
template <typename Fibre>
__device__ __forceinline__ void
follow_gradient (Fibre &fibre)
{
  real largest = -REAL_MAX;

  fibre.each ([&] (real &, real &gradient, real) { largest = fmax (largest, gradient); });
  largest = lanes_largest<Fibre::N_LANES> (largest);
  fibre.each (
      [&] (real &s, real &gradient, real) { s = plt_bld_mirror_weight (s, gradient, largest); });
  rescale (fibre);
}

struct MirrorStep : Step
{
  template <typename Fibre> __device__ __forceinline__ double operator() (Fibre &fibre) const
  {
    fibre.each ([] (real &s, real &gradient, real minus) {
      gradient = plt_bld_mirror_gradient (s, plt_real_digamma_1p (s), gradient, minus);
    });
    follow_gradient (fibre);
    return 0;
  }
};

/* Never looks at the old entries, so the compiler drops their loads. */
struct VbStep : Step
{
  template <typename Fibre> __device__ __forceinline__ double operator() (Fibre &fibre) const
  {
    fibre.each ([] (real &s, real &gradient, real minus) {
      gradient = plt_bld_vb_gradient (gradient, minus);
      s = 1;
    });
    follow_gradient (fibre);
    return 0;
  }
};

/* Leaves S as it is. The objective is a small difference of large terms, so rounding its margins to
 * float32 would drown the gains that the stopping rule looks for. */
struct Measurement
{
  using Sum = double;
  static constexpr bool STEPS = false;

  PltBldMethod method;
  bool rescales;

  template <typename Fibre> __device__ __forceinline__ double operator() (Fibre &fibre) const
  {
    double terms = 0;

    if (rescales)
      rescale (fibre);
    if (method == PLT_BLD_VB)
      fibre.each ([&] (real &s, real &, real) { terms += plt_bld_vb_entry_term (s); });
    else
      fibre.each ([&] (real &s, real &, real) { terms += plt_bld_entry_term (s); });
    return terms;
  }
};

} /* namespace */
