/* Gathers the solvers of one variant. Every back end compiles this file with its own. */
#include "backend.h"
#include "math/real.h"

G_BEGIN_DECLS

extern const PltMtrnnOps PLT_VARIANT (plt_mtrnn_ops);
extern const PltAutoencoderOps PLT_VARIANT (plt_autoencoder_ops);
extern const PltNmfOps PLT_VARIANT (plt_nmf_ops);
extern const PltBldOps PLT_VARIANT (plt_bld_ops);
extern const PltMcmcOps PLT_VARIANT (plt_mcmc_ops);
extern const PltSolvers PLT_VARIANT (plt_solvers);

const PltSolvers PLT_VARIANT (plt_solvers) = {
  .mtrnn = &PLT_VARIANT (plt_mtrnn_ops),
  .autoencoder = &PLT_VARIANT (plt_autoencoder_ops),
  .nmf = &PLT_VARIANT (plt_nmf_ops),
  .bld = &PLT_VARIANT (plt_bld_ops),
#if PLT_REAL_BITS == 64
  .mcmc = &PLT_VARIANT (plt_mcmc_ops),
#else
  .mcmc = NULL,
#endif
};

G_END_DECLS
