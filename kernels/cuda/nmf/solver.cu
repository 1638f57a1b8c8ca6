/* The GPU's table of NMF operations: copies a problem to the card, advances it and reads it
 * back. */
#include "cuda/nmf/solver.cuh"

#include "cuda/nmf/transfer.cuh"

#include <array>

namespace variant_nmf
{
namespace
{

bool
is_moving (const Solver &solver)
{
  for (uint32_t start = 0; start < solver.n_starts; start++)
    if (solver.last_reports[start].progress.halt == PLT_HALT_NONE)
      return true;
  return false;
}

bool
read_reports (Solver *solver, GError **error)
{
  return plt_cuda_copy (solver->device, solver->last_reports, solver->reports, solver->n_starts,
                        error);
}

bool
read_points (const Solver &solver, PltAdvance *advances, GError **error)
{
  int64_t most = 0;

  for (uint32_t start = 0; start < solver.n_starts; start++)
    most = MAX (most, solver.last_reports[start].n_points);

  g_autofree PltPoint *points = g_new (PltPoint, most * solver.n_starts);
  if (most > 0
      && !plt_cuda_copy (solver.device, points, solver.points, most * solver.n_starts, error))
    return false;
  for (uint32_t start = 0; start < solver.n_starts; start++)
    for (int64_t i = 0; i < solver.last_reports[start].n_points; i++)
      advances[start].points[advances[start].n_points++] = points[i * solver.n_starts + start];
  return true;
}

bool
advance_solver (void *data, PltAdvance *advances, GError **error)
{
  Solver *solver = static_cast<Solver *> (data);
  const int64_t last = solver->iteration + advances->max_iterations;

  solver->has_final_scores = false;
  for (uint32_t start = 0; start < solver->n_starts; start++)
    advances[start].n_points = 0;
  while (solver->iteration < last && is_moving (*solver))
    if (!queue_up_to (solver, MIN (last, solver->iteration + MAX_POINTS - 1), error)
        || !read_reports (solver, error) || !read_points (*solver, advances, error))
      return false;
  for (uint32_t start = 0; start < solver->n_starts; start++)
    {
      advances[start].iteration = solver->last_reports[start].progress.iteration;
      advances[start].halt = solver->last_reports[start].progress.halt;
    }
  return true;
}

/* One pass scores every start. */
bool
score_start (void *data, size_t start, PltNmfScore *score, GError **error)
{
  Solver *solver = static_cast<Solver *> (data);

  if (!solver->has_final_scores)
    solver->has_final_scores = queue_final_score (*solver, error) && read_reports (solver, error);
  *score = solver->last_reports[start].score;
  return solver->has_final_scores;
}

bool
read_factors (void *data, size_t start, double *w_out, double *h_out, GError **error)
{
  const Solver *solver = static_cast<Solver *> (data);
  const Factor &w = solver->sides[PLT_NMF_W].factor, &h = solver->sides[PLT_NMF_H].factor;

  return download_factor (solver->device, w, start, w_out, Order::BY_ROW, error)
         && download_factor (solver->device, h, start, h_out, Order::BY_COMPONENT, error);
}

bool
upload_starts (const Solver &solver, const PltNmfStart *starts, GError **error)
{
  const Factor &w = solver.sides[PLT_NMF_W].factor, &h = solver.sides[PLT_NMF_H].factor;

  for (uint32_t start = 0; start < solver.n_starts; start++)
    if (!upload_factor (solver.device, w, start, starts[start].w, Order::BY_ROW, error)
        || !upload_factor (solver.device, h, start, starts[start].h, Order::BY_COMPONENT, error))
      return false;
  return true;
}

size_t
count_bands (void *data)
{
  return static_cast<Solver *> (data)->n_bands;
}

std::array<cudaEvent_t *, 4>
list_events (Solver *solver)
{
  return { &solver->fork, &solver->join, &solver->vacated, &solver->arrived };
}

bool
open_streams (Solver *solver, GError **error)
{
  constexpr int URGENT = -1;

  for (cudaEvent_t *event : list_events (solver))
    if (!plt_cuda_ok (cudaEventCreateWithFlags (event, cudaEventDisableTiming), error))
      return false;
  return plt_cuda_ok (cudaStreamCreateWithPriority (&solver->aside, cudaStreamNonBlocking, URGENT),
                      error)
         && plt_cuda_ok (cudaStreamCreateWithFlags (&solver->bus, cudaStreamNonBlocking), error);
}

void
free_solver (void *data)
{
  Solver *solver = static_cast<Solver *> (data);

  g_clear_pointer (&solver->period, cudaGraphExecDestroy);
  g_clear_pointer (&solver->aside, cudaStreamDestroy);
  g_clear_pointer (&solver->bus, cudaStreamDestroy);
  for (cudaEvent_t *event : list_events (solver))
    g_clear_pointer (event, cudaEventDestroy);
  clear_layout (solver);
  g_free (solver);
}

void *
create (PltDevice *device, const PltNmfProblem *problem, GError **error)
{
  g_return_val_if_fail (nmf_is_sound (problem), nullptr);

  Solver *solver = g_new0 (Solver, 1);

  solver->device = solver->arena.device = plt_cuda_device (device);
  solver->team = problem->team;
  solver->resident = static_cast<const Resident *> (problem->resident);
  solver->settings = problem->settings;
  solver->route = nmf_route (problem);
  solver->n_starts = problem->n_starts;
  if (open_streams (solver, error) && lay_out (solver, problem, error)
      && upload_starts (*solver, problem->starts, error))
    return solver;
  free_solver (solver);
  return nullptr;
}

} // namespace
} // namespace variant_nmf

extern "C" const PltNmfOps PLT_VARIANT (plt_nmf_ops) = {
  variant_nmf::create,       variant_nmf::advance_solver, variant_nmf::score_start,
  variant_nmf::read_factors, variant_nmf::count_bands,    variant_nmf::free_solver,
  variant_nmf::place,        variant_nmf::multiply,       variant_nmf::free_resident
};
