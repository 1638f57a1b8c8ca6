#include "mcmc/ranked.h"

#include <math.h>
#include <stdlib.h>

#define MAX_INSERTED 24

typedef struct
{
  double value;
  double weight; /* Once they are sorted, with that of all before it. */
} Entry;

struct PltRanked
{
  PltInterval range;
  Entry *bins; /* NULL unless it merges. */
  GArray *entries;
  bool is_plain; /* Each entry is one draw of weight 1. */
};

PltRanked *
plt_ranked_new (PltInterval range, bool merges)
{
  PltRanked *ranked = g_new (PltRanked, 1);

  *ranked = (PltRanked){ range, merges ? g_new0 (Entry, PLT_N_RANKED_BINS) : NULL,
                         g_array_new (false, false, sizeof (Entry)), !merges };
  return ranked;
}

void
plt_ranked_free (PltRanked *ranked)
{
  g_free (ranked->bins);
  g_array_unref (ranked->entries);
  g_free (ranked);
}

static void
merge (PltRanked *ranked, const double *values, const double *weights, size_t n)
{
  const double low = ranked->range.low, scale = PLT_N_RANKED_BINS / (ranked->range.high - low);
  Entry *bins = ranked->bins;

  for (size_t i = 0; i < n; i++)
    {
      const double place = (values[i] - low) * scale, weight = weights != NULL ? weights[i] : 1;

      if (place >= 0 && place < PLT_N_RANKED_BINS)
        bins[(int32_t) place] = (Entry){ values[i], bins[(int32_t) place].weight + weight };
      else if (values[i] == ranked->range.high)
        bins[PLT_N_RANKED_BINS - 1] =
            (Entry){ values[i], bins[PLT_N_RANKED_BINS - 1].weight + weight };
      else
        g_array_append_vals (ranked->entries, &(Entry){ values[i], weight }, 1);
    }
}

void
plt_ranked_add (PltRanked *ranked, const double *values, const double *weights, size_t n)
{
  const size_t first = ranked->entries->len;

  ranked->is_plain &= weights == NULL;
  if (ranked->bins != NULL)
    {
      merge (ranked, values, weights, n);
      return;
    }
  g_array_set_size (ranked->entries, (guint) (first + n));
  for (size_t i = 0; i < n; i++)
    g_array_index (ranked->entries, Entry, first + i) =
        (Entry){ values[i], weights != NULL ? weights[i] : 1 };
}

static int
compare_entries (const void *a, const void *b)
{
  const double first = ((const Entry *) a)->value, second = ((const Entry *) b)->value;

  return (first > second) - (first < second);
}

static void
sort_bucket (Entry *entries, size_t n)
{
  if (n > MAX_INSERTED)
    qsort (entries, n, sizeof *entries, compare_entries);
  for (size_t i = 1; n <= MAX_INSERTED && i < n; i++)
    {
      const Entry entry = entries[i];
      size_t place = i;

      for (; place > 0 && entries[place - 1].value > entry.value; place--)
        entries[place] = entries[place - 1];
      entries[place] = entry;
    }
}

static size_t
find_bucket (double place, size_t n_buckets)
{
  return place > 0 ? (size_t) (int64_t) MIN (place, (double) n_buckets - 1) : 0;
}

/* A bucket sort: most buckets get one draw or two. */
static void
sort_entries (Entry *entries, size_t n, PltInterval range)
{
  const double scale = (double) n / (range.high - range.low);
  g_autofree uint32_t *ends = g_new0 (uint32_t, n + 1);
  g_autofree Entry *copy = g_memdup2 (entries, n * sizeof *entries);

  for (size_t i = 0; i < n; i++)
    ends[find_bucket ((copy[i].value - range.low) * scale, n) + 1]++;
  for (size_t bucket = 0; bucket < n; bucket++)
    ends[bucket + 1] += ends[bucket];
  for (size_t i = 0; i < n; i++)
    entries[ends[find_bucket ((copy[i].value - range.low) * scale, n)]++] = copy[i];
  for (size_t bucket = 0, first = 0; bucket < n; first = ends[bucket++])
    sort_bucket (entries + first, ends[bucket] - first);
}

void
plt_ranked_sort (PltRanked *ranked)
{
  GArray *all = ranked->entries;
  guint n_filled = 0, n_below = 0;

  if (all->len > 0)
    sort_entries ((Entry *) (void *) all->data, all->len, ranked->range);
  if (ranked->bins != NULL)
    {
      for (size_t bin = 0; bin < PLT_N_RANKED_BINS; bin++)
        {
          ranked->bins[n_filled] = ranked->bins[bin];
          n_filled += ranked->bins[bin].weight > 0;
        }
      while (n_below < all->len && g_array_index (all, Entry, n_below).value < ranked->range.low)
        n_below++;
      g_array_insert_vals (all, n_below, ranked->bins, n_filled);
    }

  Entry *entries = (void *) all->data;
  for (size_t i = 1; i < ranked->entries->len; i++)
    entries[i].weight += entries[i - 1].weight;
}

double
plt_ranked_quantile (const PltRanked *ranked, double share)
{
  const Entry *entries = (const void *) ranked->entries->data;
  size_t low = 0, high = ranked->entries->len - 1;
  const double wanted = share * entries[high].weight;

  if (ranked->is_plain)
    {
      const double place = (double) high * share, part = place - floor (place);
      const double below = entries[(size_t) place].value;
      const double above = entries[MIN ((size_t) place + 1, high)].value;

      return part == 0 || below == above ? below : (1 - part) * below + part * above;
    }
  while (low < high)
    {
      const size_t middle = low + (high - low) / 2;

      if (entries[middle].weight < wanted)
        low = middle + 1;
      else
        high = middle;
    }
  return entries[low].value;
}

PltInterval
plt_ranked_narrowest (const PltRanked *ranked, double mass)
{
  const Entry *entries = (const void *) ranked->entries->data;
  const size_t n = ranked->entries->len;
  const double wanted = mass * entries[n - 1].weight;
  PltInterval best = { -INFINITY, INFINITY };

  for (size_t first = 0, last = 0; first < n; first++)
    {
      const double before = first > 0 ? entries[first - 1].weight : 0;

      while (last < n && entries[last].weight - before <= wanted)
        last++;
      if (last < n && entries[last].value - entries[first].value < best.high - best.low)
        best = (PltInterval){ entries[first].value, entries[last].value };
    }
  return best;
}
