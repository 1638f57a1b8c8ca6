/* The default number of threads, under launchers, batch systems and containers. */
#include "device/control-group.h"
#include "device/machine.h"
#include "device/threads.h"

#include <math.h>

static const struct
{
  const char *what;
  int32_t n_allowed, n_overlapping, n_on_machine;
  double quota;
  const char *environment;
  int32_t n_threads;
} allocations[] = {
  { "a desktop", 16, 1, 1, INFINITY, "", 16 },
  { "docker --cpus 2.5", 64, 1, 1, 2.5, "", 3 },
  { "a tenth of a processor", 64, 1, 1, 0.1, "", 1 },
  { "four ranks in a container", 64, 4, 4, 8, "", 2 },
  { "four unbound ranks in 8 cores of a node", 8, 4, 4, INFINITY, "", 2 },
  { "four ranks with 8 cores each", 8, 1, 4, INFINITY, "", 8 },
  { "two ranks to each socket", 32, 2, 4, INFINITY, "", 16 },
  { "more ranks than cores", 2, 3, 3, INFINITY, "", 1 },
  { "Slurm without binding", 128, 4, 4, INFINITY, "SLURM_CPUS_PER_TASK=8 SLURM_CPUS_ON_NODE=32",
    8 },
  { "Slurm's part of a node", 128, 4, 4, INFINITY, "SLURM_CPUS_ON_NODE=12", 3 },
  { "Grid Engine", 48, 1, 1, INFINITY, "NSLOTS=6", 6 },
  { "nested counts", 16, 1, 1, INFINITY, "OMP_NUM_THREADS=4,2", 4 },
  { "more than there are", 4, 1, 1, INFINITY, "OMP_NUM_THREADS=64", 4 },
  { "no numbers", 16, 1, 1, INFINITY, "OMP_NUM_THREADS= NCPUS=all NSLOTS=-2", 16 },
};

START_TEST (threads_follow_the_allocation)
{
  g_auto (GStrv) environment = g_strsplit (allocations[_i].environment, " ", -1);
  const int32_t n_threads = plt_allocation_threads (
      &(PltAllocation){ allocations[_i].n_allowed, allocations[_i].n_overlapping,
                        allocations[_i].n_on_machine, allocations[_i].quota, environment });

  ck_assert_msg (n_threads == allocations[_i].n_threads, "%s: %d", allocations[_i].what, n_threads);
}
END_TEST

static void
put (const char *name, const char *contents)
{
  g_autofree char *folder = g_path_get_dirname (plt_test_scratch_path (name));

  ck_assert_int_eq (g_mkdir_with_parents (folder, 0700), 0);
  plt_test_write (name, contents);
}

START_TEST (a_group_has_the_least_limit_above_it)
{
  const char *root = plt_test_scratch_path (".");

  ck_assert (isinf (plt_control_group_processors (root)));
  put ("proc/self/cgroup", "0::/slurm/job_7/task_0\n");
  put ("sys/fs/cgroup/slurm/job_7/task_0/cpu.max", "max 100000\n");
  put ("sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n");
  ck_assert (isinf (plt_control_group_processors (root)));
  ck_assert (isinf (plt_control_group_memory (root)));

  put ("sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000\n");
  put ("sys/fs/cgroup/slurm/job_7/memory.max", "4000000000\n");
  put ("sys/fs/cgroup/slurm/cpu.max", "400000 50000\n");
  put ("sys/fs/cgroup/slurm/job_8/cpu.max", "100000 100000\n");
  ck_assert_double_eq (plt_control_group_processors (root), 2.5);
  ck_assert_double_eq (plt_control_group_memory (root), 4e9);
}
END_TEST

/* A container sees its own group at the top, though its path is the host's. */
START_TEST (version_1_has_a_quota_too)
{
  const char *root = plt_test_scratch_path (".");

  put ("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/\n");
  put ("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
  put ("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  put ("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  put ("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  ck_assert (isinf (plt_control_group_processors (root)));
  put ("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  ck_assert_double_eq (plt_control_group_processors (root), 3);
}
END_TEST

void
register_allocation (void)
{
  plt_test_add (threads_follow_the_allocation, G_N_ELEMENTS (allocations));
  plt_test_add (a_group_has_the_least_limit_above_it, 1);
  plt_test_add (version_1_has_a_quota_too, 1);
}
