/* SOAP (Vyas and others, arXiv:2409.11321) for the weights and biases: Adam in the eigenbasis of
 * their gradient. docs/mtrnn-model.md defines the symbols. An update is the list of stages below,
 * which each back end runs in order.
 *
 * Every matrix is square, of side N + 1: [W b] gets a last row of zeros. */
#pragma once

#include "shared/mtrnn/formulas.h"

/* The bases are renewed in each of the first so many updates, and then at this interval. */
#define PLT_SOAP_RENEWAL_INTERVAL 10

typedef enum
{
  PLT_SOAP_READ_GRADIENT, /* plt_soap_read_gradient() */
  PLT_SOAP_AVERAGE,       /* Each product enters the running mean that is its result. */
  PLT_SOAP_MULTIPLY,
  PLT_SOAP_FACTORISE, /* P and Q become the orthogonal factors of the rows of A and B. */
  PLT_SOAP_NORMALISE, /* plt_soap_normalise() */
  PLT_SOAP_MOVE,      /* plt_soap_move() */
} PltSoapAction;

typedef enum
{
  PLT_SOAP_AS_THEY_ARE,
  PLT_SOAP_TRANSPOSE_FIRST,
  PLT_SOAP_TRANSPOSE_SECOND, /* In at most one product of a stage. */
} PltSoapTransposition;

typedef struct
{
  PltSoapMatrix result, first, second;
  PltSoapTransposition transposition;
} PltSoapProduct;

typedef struct
{
  PltSoapAction action;
  bool renews; /* It runs only if plt_soap_renews(). */
  uint32_t n_products;
  PltSoapProduct products[2]; /* Independent of each other. */
} PltSoapStage;

/* A renewal is one step of orthogonal iteration from the last basis. It costs a fraction of an
 * eigendecomposition, and keeps each direction in the place where V has its mean square. */
static const PltSoapStage plt_soap_stages[] = {
  { PLT_SOAP_READ_GRADIENT, false, 0, {} },
  { PLT_SOAP_AVERAGE,
    false,
    2,
    { { PLT_SOAP_L, PLT_SOAP_G, PLT_SOAP_G, PLT_SOAP_TRANSPOSE_SECOND },
      { PLT_SOAP_R, PLT_SOAP_G, PLT_SOAP_G, PLT_SOAP_TRANSPOSE_FIRST } } },
  { PLT_SOAP_MULTIPLY,
    true,
    2,
    { { PLT_SOAP_A, PLT_SOAP_P, PLT_SOAP_L, PLT_SOAP_TRANSPOSE_FIRST },
      { PLT_SOAP_B, PLT_SOAP_Q, PLT_SOAP_R, PLT_SOAP_TRANSPOSE_FIRST } } },
  { PLT_SOAP_FACTORISE, true, 0, {} },
  { PLT_SOAP_MULTIPLY,
    false,
    2,
    { { PLT_SOAP_A, PLT_SOAP_P, PLT_SOAP_G, PLT_SOAP_TRANSPOSE_FIRST },
      { PLT_SOAP_B, PLT_SOAP_P, PLT_SOAP_M, PLT_SOAP_TRANSPOSE_FIRST } } },
  { PLT_SOAP_MULTIPLY,
    false,
    2,
    { { PLT_SOAP_G, PLT_SOAP_A, PLT_SOAP_Q, PLT_SOAP_AS_THEY_ARE },
      { PLT_SOAP_STEP, PLT_SOAP_B, PLT_SOAP_Q, PLT_SOAP_AS_THEY_ARE } } },
  { PLT_SOAP_NORMALISE, false, 0, {} },
  { PLT_SOAP_MULTIPLY,
    false,
    1,
    { { PLT_SOAP_A, PLT_SOAP_P, PLT_SOAP_STEP, PLT_SOAP_AS_THEY_ARE } } },
  { PLT_SOAP_MULTIPLY,
    false,
    1,
    { { PLT_SOAP_STEP, PLT_SOAP_A, PLT_SOAP_Q, PLT_SOAP_TRANSPOSE_SECOND } } },
  { PLT_SOAP_MOVE, false, 0, {} },
};

/* In update @k, counting from 1. */
PLT_FORMULA bool
plt_soap_renews (int64_t k)
{
  return k < PLT_SOAP_RENEWAL_INTERVAL || k % PLT_SOAP_RENEWAL_INTERVAL == 0;
}

PLT_FORMULA real *
plt_soap_matrix (const PltNetwork *net, PltSoapMatrix matrix)
{
  return net->soap + (size_t) matrix * net->soap_side * net->soap_stride;
}

/* Where an element of [W b] lies in the parameters. */
PLT_FORMULA size_t
plt_soap_parameter (const PltNetwork *net, size_t row, size_t column)
{
  return column < net->n_units ? row * net->stride + column
                               : plt_mtrnn_bias_row (net->shape) * net->stride + row;
}

/* Fills an element of G, and moves M toward it. */
PLT_FORMULA void
plt_soap_read_gradient (const PltNetwork *net, PltUpdateRule rule, size_t row, size_t column)
{
  const size_t i = row * net->soap_stride + column;
  const real g = row < net->n_units
                     ? rule.gradient_scale * net->gradient[plt_soap_parameter (net, row, column)]
                     : 0;
  real *mean = plt_soap_matrix (net, PLT_SOAP_M) + i;

  plt_soap_matrix (net, PLT_SOAP_G)[i] = g;
  *mean += (1 - rule.momentum) * (g - *mean);
}

/* With G and the step holding the gradient and its mean in the eigenbasis, turns element @i of the
 * step into Adam's. */
PLT_FORMULA void
plt_soap_normalise (const PltNetwork *net, PltUpdateRule rule, size_t i)
{
  const real g = plt_soap_matrix (net, PLT_SOAP_G)[i];
  real *square = plt_soap_matrix (net, PLT_SOAP_V) + i;

  *square += rule.square_share * (g * g - *square);
  plt_soap_matrix (net, PLT_SOAP_STEP)[i] *=
      rule.rate / (real_sqrt (*square) * rule.root_scale + rule.epsilon);
}

/* Takes the step, but for the weights between units that are not connected. */
PLT_FORMULA void
plt_soap_move (const PltNetwork *net, size_t row, size_t column)
{
  const PltUnitRange from = plt_mtrnn_neighbours (net->shape, row);

  if (row < net->n_units && (column == net->n_units || (column >= from.first && column < from.end)))
    net->parameters[plt_soap_parameter (net, row, column)] -=
        plt_soap_matrix (net, PLT_SOAP_STEP)[row * net->soap_stride + column];
}

/* Householder's reflection x -= (x . v) v, which takes a vector z to its first axis:
 * v = scale (z + shift e). It is in doubles, because the squares of z underflow in float32. */
typedef struct
{
  double shift, scale;
} PltReflection;

/* Of a z that begins with @first. A z of zeros is not reflected. */
PLT_FORMULA PltReflection
plt_reflection (double first, double sum_of_squares)
{
  const double norm = sqrt (sum_of_squares);
  const PltReflection reflection = { copysign (norm, first),
                                     norm > 0 ? 1 / sqrt (norm * (norm + fabs (first))) : 0 };

  return reflection;
}
