/* A product's task is one slab of its result's columns, in register tiles of TILE_ROWS x
 * SLAB_UNITS. BLAS is not used, for the reason in gradient.c. */
#include "cpu/mtrnn/soap.h"

#include "cpu/device.h"
#include "cpu/mtrnn/packed-weights.h"
#include "shared/mtrnn/soap.h"

#define TILE_ROWS 6

/* Smaller matrices are multiplied sooner than a thread wakes. */
#define MIN_THREADED_SIDE 128

typedef struct
{
  const PltNetwork *net;
  PltUpdateRule rule;
  const PltSoapStage *stage;
} Update;

static void
multiply_tile (const Update *update, PltSoapProduct product, size_t row, size_t column)
{
  const PltNetwork *net = update->net;
  const size_t side = net->soap_side, stride = net->soap_stride;
  const bool by_columns = product.transposition == PLT_SOAP_TRANSPOSE_FIRST;
  const size_t row_step = by_columns ? 1 : stride, depth_step = by_columns ? stride : 1;
  const real *second =
      plt_soap_matrix (net, product.transposition == PLT_SOAP_TRANSPOSE_SECOND ? PLT_SOAP_TRANSPOSED
                                                                               : product.second);
  const real *rows[TILE_ROWS];
  vector sums[TILE_ROWS][SLAB_VECTORS] = { 0 };

  for (size_t r = 0; r < TILE_ROWS; r++)
    rows[r] = plt_soap_matrix (net, product.first) + MIN (row + r, side - 1) * row_step;
  for (size_t k = 0; k < side; k++)
    for (size_t r = 0; r < TILE_ROWS; r++)
      for (size_t v = 0; v < SLAB_VECTORS; v++)
        sums[r][v] +=
            rows[r][k * depth_step] * ((const vector *) (second + k * stride + column))[v];

  for (size_t r = 0; r < TILE_ROWS; r++)
    for (size_t v = 0; v < SLAB_VECTORS && row + r < side; v++)
      {
        vector *result =
            (vector *) (plt_soap_matrix (net, product.result) + (row + r) * stride + column) + v;

        if (update->stage->action == PLT_SOAP_AVERAGE)
          *result += update->rule.square_share * (sums[r][v] - *result);
        else
          *result = sums[r][v];
      }
}

static void
multiply_slab (void *data, size_t task, int32_t thread)
{
  const Update *update = data;
  const size_t n_slabs = update->net->soap_stride / SLAB_UNITS;

  for (size_t row = 0; row < update->net->soap_side; row += TILE_ROWS)
    multiply_tile (update, update->stage->products[task / n_slabs], row,
                   task % n_slabs * SLAB_UNITS);
}

static void
transpose (const PltNetwork *net, PltSoapMatrix matrix)
{
  const size_t side = net->soap_side, stride = net->soap_stride;
  const real *from = plt_soap_matrix (net, matrix);
  real *to = plt_soap_matrix (net, PLT_SOAP_TRANSPOSED);

  for (size_t row = 0; row < side; row++)
    for (size_t column = 0; column < side; column++)
      to[row * stride + column] = from[column * stride + row];
}

static void
set_identity (const PltNetwork *net, real *matrix)
{
  memset (matrix, 0, net->soap_side * net->soap_stride * sizeof (real));
  for (size_t i = 0; i < net->soap_side; i++)
    matrix[i * net->soap_stride + i] = 1;
}

/* @normal is 0 before column @first, and in the padding. */
static void
reflect_rows (const PltNetwork *net, real *rows, size_t n_rows, const real *normal, size_t first)
{
  const size_t n_vectors = padded (net->soap_side) / LANES;

  for (size_t r = 0; r < n_rows; r++)
    {
      vector *row = (vector *) (rows + r * net->soap_stride), products = { 0 };

      for (size_t v = first / LANES; v < n_vectors; v++)
        products += row[v] * ((const vector *) normal)[v];

      const real projection = vector_sum (products);
      for (size_t v = first / LANES; v < n_vectors; v++)
        row[v] -= projection * ((const vector *) normal)[v];
    }
}

/* Each row in turn becomes the normal of a reflection, of the later rows and of the basis. */
static void
factorise (void *data, size_t task, int32_t thread)
{
  const PltNetwork *net = ((const Update *) data)->net;
  const size_t side = net->soap_side;
  real *normal = plt_soap_matrix (net, task == 0 ? PLT_SOAP_A : PLT_SOAP_B);
  real *basis = plt_soap_matrix (net, task == 0 ? PLT_SOAP_P : PLT_SOAP_Q);

  set_identity (net, basis);
  for (size_t j = 0; j + 1 < side; j++, normal += net->soap_stride)
    {
      double squares = 0;

      for (size_t i = j; i < side; i++)
        squares += (double) normal[i] * normal[i];

      const PltReflection reflection = plt_reflection (normal[j], squares);
      memset (normal, 0, j * sizeof (real));
      for (size_t i = j; i < side; i++)
        normal[i] = (real) (reflection.scale * (normal[i] + (i == j ? reflection.shift : 0)));
      reflect_rows (net, normal + net->soap_stride, side - j - 1, normal, j);
      reflect_rows (net, basis, side, normal, j);
    }
}

static void
run_elementwise (void *data, size_t task, int32_t thread)
{
  const Update *update = data;
  const PltNetwork net = *update->net;
  const PltUpdateRule rule = update->rule;
  const PltSoapAction action = update->stage->action;

  for (size_t row = 0; row < net.soap_side; row++)
    if (action == PLT_SOAP_READ_GRADIENT)
      for (size_t column = 0; column < net.soap_side; column++)
        plt_soap_read_gradient (&net, rule, row, column);
    else if (action == PLT_SOAP_MOVE)
      for (size_t column = 0; column < net.soap_side; column++)
        plt_soap_move (&net, row, column);
    else
#pragma omp simd
      for (size_t column = 0; column < net.soap_stride; column++)
        plt_soap_normalise (&net, rule, row * net.soap_stride + column);
}

void
plt_soap_start (const PltNetwork *net)
{
  set_identity (net, plt_soap_matrix (net, PLT_SOAP_P));
  set_identity (net, plt_soap_matrix (net, PLT_SOAP_Q));
}

void
plt_soap_update (const PltDevice *device, const PltNetwork *net, const PltDescent *descent)
{
  const PltCpuFlags flags =
      PLT_CPU_FLUSH_DENORMALS | (net->soap_side < MIN_THREADED_SIDE ? PLT_CPU_SERIAL : 0);

  for (size_t i = 0; i < G_N_ELEMENTS (plt_soap_stages); i++)
    {
      const PltSoapStage *stage = &plt_soap_stages[i];
      Update update = { net, descent->rule, stage };

      if (stage->renews && !plt_soap_renews (descent->iteration))
        continue;
      for (size_t p = 0; p < stage->n_products; p++)
        if (stage->products[p].transposition == PLT_SOAP_TRANSPOSE_SECOND)
          transpose (net, stage->products[p].second);
      if (stage->n_products > 0)
        plt_cpu_run (device, stage->n_products * net->soap_stride / SLAB_UNITS, flags,
                     multiply_slab, &update);
      else if (stage->action == PLT_SOAP_FACTORISE)
        plt_cpu_run (device, 2, flags, factorise, &update);
      else
        plt_cpu_run (device, 1, flags, run_elementwise, &update);
    }
}
