/* Copies factors and large arrays between the host and the card. Each call waits for its copy. */
#pragma once

#include "cuda/nmf/pass.cuh"

namespace variant_nmf
{

/* How the host's doubles lie: as the side does, [length x rank], or as H does, [rank x length]. */
enum class Order
{
  BY_ROW,
  BY_COMPONENT,
};

bool upload_factor (PltCudaDevice *device, const Factor &factor, size_t start, const double *from,
                    Order order, GError **error);
bool download_factor (PltCudaDevice *device, const Factor &factor, size_t start, double *to,
                      Order order, GError **error);

/* Copies the host's @n_rows of @row_bytes, which lie end to end, to rows @to_pitch bytes apart. */
bool upload_rows (PltCudaDevice *device, const void *to, size_t to_pitch, const void *from,
                  size_t row_bytes, size_t n_rows, GError **error);

bool upload_bytes (PltCudaDevice *device, const void *to, const void *from, size_t n_bytes,
                   GError **error);

} // namespace variant_nmf
