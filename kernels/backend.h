/* What a device offers the engine. Each family of solvers declares its table of operations in
 * shared/FAMILY/ops.h.
 *
 * A solver is created from host data, which then stays on the device, and is advanced in whole
 * iterations. Arrays cross this interface as row-major doubles whatever the precision. A device
 * and its solvers belong to the thread that opened it. */
#pragma once

#include "error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef enum
{
  PLT_FLOAT32,
  PLT_FLOAT64,
  PLT_N_PRECISIONS
} PltPrecision;

/* How a GPU multiplies matrices of float32. The tensor cores round the factors, never the sums. */
typedef enum
{
  PLT_PRODUCTS_EXACT,
  PLT_PRODUCTS_TF32,
  PLT_PRODUCTS_FP16,
} PltProducts;

typedef struct
{
  int64_t iteration;
  double objective;
} PltPoint;

/* Why a solver ended an advance early. Once halted, it does not move again. */
typedef enum
{
  PLT_HALT_NONE,
  PLT_HALT_CONVERGED,  /* The engine's threshold was met. */
  PLT_HALT_STALLED,    /* The precision allows no more progress. */
  PLT_HALT_NOT_FINITE, /* The objective is NaN or infinite. */
} PltHalt;

/* One call of a solver. How a run is cut into advances never changes its results. */
typedef struct
{
  int64_t max_iterations; /* In: at least 1. */
  PltPoint *points;       /* In: room for max_iterations + 1. Out: the objectives evaluated. */
  size_t n_points;        /* Out. */
  int64_t iteration;      /* Out: iterations done since the solver was created. */
  PltHalt halt;           /* Out. */
} PltAdvance;

typedef struct PltMtrnnOps PltMtrnnOps;
typedef struct PltAutoencoderOps PltAutoencoderOps;
typedef struct PltNmfOps PltNmfOps;
typedef struct PltBldOps PltBldOps;
typedef struct PltMcmcOps PltMcmcOps;

/* The solvers of one device in one precision. */
typedef struct
{
  const PltMtrnnOps *mtrnn;
  const PltAutoencoderOps *autoencoder;
  const PltNmfOps *nmf;
  const PltBldOps *bld;
  const PltMcmcOps *mcmc; /* In float64 only. */
} PltSolvers;

/* An open device. Each back end puts this first in a struct of its own. */
typedef struct PltDevice PltDevice;
struct PltDevice
{
  char id[16];     /* "cpu", "cuda:0" */
  char model[256]; /* "NVIDIA H100 80GB HBM3" */
  uint64_t memory_bytes;
  bool has_tf32; /* Whether the code that it runs can multiply in TF32. */
  const PltSolvers *solvers[PLT_N_PRECISIONS];
  void (*close) (PltDevice *device);
};

static inline void
plt_device_close (PltDevice *device)
{
  device->close (device);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltDevice, plt_device_close)

/* A module exports this as `plt_backend`. */
typedef struct
{
  uint32_t abi_version; /* PLT_BACKEND_ABI of abi.h. Stays first, as it is read before the rest. */
  bool (*count) (int32_t *n_devices, GError **error); /* Fails, with the reason, if none. */
  PltDevice *(*open) (int32_t ordinal, GError **error);
} PltBackend;

G_END_DECLS
