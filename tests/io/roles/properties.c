/* What must hold of any table, tried on many that are drawn from seeds. */
#include "made-up.h"

#define N_SEEDS 60

typedef struct
{
  const char *kind;
  const char *frame;        /* The columns that a clean table of the job starts with. */
  const char *measurements; /* Contents, with spaces between. */
  size_t least_steps, most_steps, most_blocks;
  const char *extras;     /* "content=name,name|..." of columns that are no data. */
  const char *role_names; /* Names that a measurement may have too. */
} Job;

#define TOTALS "total=Total,total,SUM,row_sum,Grand Total,total_counts,Gesamt"
#define IDS "id=id,ID,row_id,SampleID,record_id,uid"
#define NOTES "name=note,uuid,comment"

static const Job jobs[] = {
  { "nmf", "gene=name", "real count rare", 8, 60, 1,
    IDS ",Entrez_Gene_Id,EntrezGeneID,probe_id,taxid|" TOTALS ",N,TMB|mean=Mean,average,baseMean|"
        "row=X,index,no,#,Row,zeile|row0=Unnamed: 0,idx,level_0|axis=wavelength,nm,m/z,Raman shift,"
        "golflengte|curved=wavenumber,Energy (eV),frequency|length=Length,gene_length,"
        "effective_length|position=Start,End,pos,txStart|share=GC,gc_content,padj|kind=biotype,"
        "class|" NOTES,
    "time,Start,End,Length,ID,total,mean,class,sample,day,GC,x,index,mass,group,year" },
  { "mtrnn", "sequence=take", "wave noise growth", 10, 30, 4,
    IDS "|" TOTALS "|row=X,index,n,#,zeile,field.header.seq|row0=Unnamed: 0,idx|step=frame_index,"
        "step,tick,k,schritt|clock=time,Time (s),timestamp,t_sec,sim_time|stamp=%time,"
        "field.header.stamp|block=episode_index,subject,task_index,trial_id,label|date=timestamp,"
        "Date|kind=phase,remark|" NOTES,
    "t,time,step,frame,sample,index,trial,take,id,total,mean,label,block,seq,hour" },
  { "mcmc", "chain=block", "noise real count", 20, 50, 4,
    IDS "|row=X,index,.draw,#,zeile|row0=Unnamed: 0,idx|step=iter,Iteration,draw_id,"
        "schritt|thinned=state,Gen,sample,stap|block=run,chain_id,seed|kind=phase,remark|" NOTES,
    "state,step,sample,time,t,n,k,index,id,total,mean,class,cluster,gen" },
};

/* Returns: (transfer full): one of the items of @list. */
static char *
pick (GRand *random, const char *list, const char *separator)
{
  g_auto (GStrv) items = g_strsplit (list, separator, -1);

  return g_strdup (items[g_rand_int_range (random, 0, (int32_t) g_strv_length (items))]);
}

static PltTestShape
draw_shape (GRand *random, const Job *job)
{
  const size_t n_blocks = g_rand_int_range (random, MIN (2, (int32_t) job->most_blocks),
                                            (int32_t) job->most_blocks + 1);
  const size_t n_steps =
      g_rand_int_range (random, (int32_t) job->least_steps, (int32_t) job->most_steps);

  return (PltTestShape){ n_blocks, n_steps, g_rand_int (random) };
}

/* Returns: (transfer full): the recipe's items. */
static GPtrArray *
draw_clean (GRand *random, const Job *job)
{
  GPtrArray *items = g_ptr_array_new_null_terminated (1, g_free, true);
  g_autofree char *content = pick (random, job->measurements, " ");

  g_ptr_array_add (items, g_strdup (job->frame));
  for (int32_t i = g_rand_int_range (random, 3, 9); i > 0; i--)
    g_ptr_array_add (items, g_strdup_printf ("v%c=%s", 'a' + i, content));
  return items;
}

static PltTestOutcome
load_items (const Job *job, const GPtrArray *items, PltTestShape shape)
{
  g_autofree char *recipe = g_strjoinv ("|", (GStrv) items->pdata);
  g_autofree char *text = plt_test_make_table (recipe, shape);

  return plt_test_load_text (job->kind, text, NULL);
}

static bool
names_column (const PltTestOutcome *outcome, const char *name)
{
  g_autofree char *quoted = g_strdup_printf ("“%s”", name);

  return strstr (outcome->words, quoted) != NULL;
}

/* A notice would not do: the result must be the clean one, or the user be asked. */
static void
add_column (const Job *job, const char *name, const char *content, GRand *random)
{
  const PltTestShape shape = draw_shape (random, job);
  g_autoptr (GPtrArray) items = draw_clean (random, job);
  g_auto (PltTestOutcome) clean = load_items (job, items, shape);
  const int32_t place = g_rand_int_range (random, 0, (int32_t) items->len + 1);

  g_ptr_array_insert (items, place, g_strdup_printf ("%s=%s", name, content));

  g_auto (PltTestOutcome) outcome = load_items (job, items, shape);
  ck_assert_msg (clean.description != NULL, "%s", clean.words);
  ck_assert_msg (plt_test_outcomes_agree (&clean, &outcome)
                     || (outcome.report->question != NULL && names_column (&outcome, name)),
                 "%s: %s=%s at %d among %s, %zu × %zu rows: %s: %s", job->kind, name, content,
                 place, (char *) items->pdata[items->len - 2], shape.n_blocks, shape.n_steps,
                 outcome.roles, outcome.words);
}

START_TEST (a_column_that_is_no_data_changes_nothing_unasked)
{
  const Job *job = &jobs[_i];
  g_autoptr (GRand) random = g_rand_new_with_seed (_i);
  g_auto (GStrv) extras = g_strsplit (job->extras, "|", -1);

  for (char **extra = extras; *extra != NULL; extra++)
    {
      g_auto (GStrv) parts = g_strsplit_set (*extra, "=,", -1);

      for (char **name = parts + 1; *name != NULL; name++)
        for (int32_t i = 0; i < 4; i++)
          add_column (job, *name, parts[0], random);
    }
}
END_TEST

static size_t
count_data (const PltTestOutcome *outcome)
{
  size_t n = 0;

  for (const char *role = outcome->roles; *role != '\0'; role++)
    n += *role == 'D';
  return n;
}

START_TEST (a_clean_table_keeps_its_columns_with_no_question)
{
  const Job *job = &jobs[_i];
  g_autoptr (GRand) random = g_rand_new_with_seed (10 + _i);

  for (int32_t i = 0; i < 4 * N_SEEDS; i++)
    {
      PltTestShape shape = draw_shape (random, job);
      g_autoptr (GPtrArray) items = draw_clean (random, job);
      g_autofree char *odd = pick (
          random, _i == 1 ? "ramp switch constant goal growth count" : "sorted constant rare", " ");

      shape.n_steps = _i == 0 && i % 2 == 0 ? 2 + (size_t) i % 7 : shape.n_steps;
      g_ptr_array_insert (items, g_rand_int_range (random, 1, (int32_t) items->len + 1),
                          g_strdup_printf ("odd=%s", odd));

      g_auto (PltTestOutcome) outcome = load_items (job, items, shape);
      ck_assert_msg (outcome.description != NULL && count_data (&outcome) == items->len - 1,
                     "%s: %s among %s, %zu rows: %s: %s", job->kind, odd,
                     (char *) items->pdata[items->len - 2], shape.n_steps, outcome.roles,
                     outcome.words);
    }
}
END_TEST

START_TEST (a_measurement_named_like_a_role_is_not_lost_in_silence)
{
  const Job *job = &jobs[_i];
  g_autoptr (GRand) random = g_rand_new_with_seed (20 + _i);
  g_auto (GStrv) names = g_strsplit (job->role_names, ",", -1);

  for (int32_t i = 0; i < 2 * N_SEEDS; i++)
    {
      const PltTestShape shape = draw_shape (random, job);
      const char *name = names[i % (int32_t) g_strv_length (names)];
      g_autoptr (GPtrArray) items = draw_clean (random, job);
      const int32_t place = g_rand_int_range (random, 1, (int32_t) items->len + 1);
      g_autofree char *content = g_strdup (strchr (items->pdata[1], '=') + 1);

      g_ptr_array_insert (items, place, g_strdup_printf ("%s=%s", name, content));

      g_auto (PltTestOutcome) outcome = load_items (job, items, shape);
      ck_assert_msg (
          count_data (&outcome) == items->len - 1
              || (count_data (&outcome) == items->len - 2 && names_column (&outcome, name)),
          "%s: %s=%s: %s: %s", job->kind, name, content, outcome.roles, outcome.words);
    }
}
END_TEST

/* A model's generated quantity may be the sum of its parameters. */
START_TEST (a_total_among_draws_is_a_variable)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (30);
  g_auto (GStrv) names = g_strsplit (strchr (TOTALS, '=') + 1, ",", -1);
  const Job *job = &jobs[2];

  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GPtrArray) items = draw_clean (random, job);

      g_ptr_array_add (items, g_strdup_printf ("%s=%s", *name, _i == 0 ? "total" : "mean"));

      g_auto (PltTestOutcome) outcome = load_items (job, items, draw_shape (random, job));
      ck_assert_msg (outcome.description != NULL && count_data (&outcome) == items->len - 1,
                     "%s: %s: %s", *name, outcome.roles, outcome.words);
    }
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (a_column_that_is_no_data_changes_nothing_unasked, G_N_ELEMENTS (jobs));
  plt_test_add (a_total_among_draws_is_a_variable, 2);
  plt_test_add (a_clean_table_keeps_its_columns_with_no_question, G_N_ELEMENTS (jobs));
  plt_test_add (a_measurement_named_like_a_role_is_not_lost_in_silence, G_N_ELEMENTS (jobs));
}
