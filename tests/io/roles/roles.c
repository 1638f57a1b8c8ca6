/* What matrices and sequences make of their columns, and how the user overrules it. */
#include "io/bytes/name-words.h"
#include "io/formats/load.h"
#include "io/roles/settings.h"
#include "made-up.h"
#include "run/kind.h"

#include <math.h>

static const PltTestShape usual_shape = { 4, 24, 1 };

static const char *const names[][2] = {
  { "episode_index", "episode index" },
  { "Replicate_ID", "replicate id" },
  { "EntrezGeneID", "entrez gene id" },
  { "field.header.stamp", "field header stamp" },
  { "Time (s)", "time" },
  { "state[2]", "state 2" },
  { "GCContent", "gc content" },
  { ".chain", "chain" },
};

START_TEST (names_are_split_into_words)
{
  ck_assert_str_eq (plt_name_words (names[_i][0]).text, names[_i][1]);
}
END_TEST

#define SAMPLES "a=count|b=count|c=count"
#define REALS "a=real|b=real|c=real"
#define XY "x=wave|y=wave"
#define FOUR_TAKES "4 sequences of 24 steps, 2 channels"

static const struct
{
  const char *kind, *recipe, *roles;
  const char *result; /* In the description or, if it is refused, in the message. */
  const char *settings[5];
} layouts[] = {
  { "nmf", "Entrez_Gene_Id=id|" SAMPLES, "LDDD", "96 × 3", { NULL } },
  { "nmf", "Hugo_Symbol=name|Entrez_Gene_Id=id|" SAMPLES, "LADDD", "96 × 3", { NULL } },
  { "nmf", "GeneID=id|Length=length|" SAMPLES, "LADDD", "96 × 3", { NULL } },
  { "nmf", "GeneID=id|Length=length|" SAMPLES, "LDDDD", "96 × 4", { "keep", "length" } },
  { "nmf", "GeneID=id|Length=length|" SAMPLES, "DDDDD", "96 × 5", { "roles", "plain" } },
  { "nmf",
    "Geneid=name|Chr=kind|Start=position|End=position|Strand=kind|Length=length|" SAMPLES,
    "LAAAAADDD",
    "96 × 3",
    { NULL } },
  { "nmf", "lambda=axis|" REALS, "LDDD", "96 × 3", { NULL } },
  { "nmf", "cm-1=curved|" REALS, "LDDD", "96 × 3", { NULL } },
  { "nmf", "gene=name|" REALS "|Total=total|Mean=mean", "LDDDXX", "96 × 3", { NULL } },
  { "nmf", "gene=name|everything=total|" SAMPLES, "LXDDD", "96 × 3", { NULL } },
  { "nmf", "date=name|" REALS "|PM2.5=total", "LDDDD", "96 × 4", { NULL } },
  { "nmf",
    "gene=name|" REALS "|Total=excess",
    "LDDDX",
    "--leave-out Total. If it is data, use --keep Total",
    { NULL } },
  { "nmf", "fish=name|length=count|width=count|height=count", "LDDD", "96 × 3", { NULL } },
  { "nmf", "og=id|" SAMPLES, "LDDD", "--label-columns og", { NULL } },
  { "nmf", SAMPLES "|og=id", "DDDL", "96 × 3", { "label-columns", "og" } },
  { "nmf", "gene=name|" SAMPLES "|was=shuffled|nth=step", "LDDDAA", "96 × 3", { NULL } },
  { "nmf", "v=growth|" REALS, "DDDD", "96 × 4", { NULL } },
  { "nmf", "og=curved|a=length|b=length|c=length", "LDDD", "--label-columns og", { NULL } },
  { "nmf", "gene=name|" SAMPLES "|og=id", "LDDDX", "--leave-out og", { NULL } },
  { "nmf", "gene=name|a=count|og=gappy|b=count|c=count", "LDXDD", "--leave-out og", { NULL } },
  { "nmf", "og=scattered|a=sparse|b=sparse|c=sparse", "XDDD", "--leave-out og", { NULL } },
  { "nmf", "og=count|a=sparse|b=sparse|c=sparse", "DDDD", "96 × 4", { NULL } },
  { "nmf", "u=chromosome|v=from|w=to|" SAMPLES, "LLADDD", "96 × 3", { NULL } },
  { "nmf", "gene=name|lfcSE=share|stat=real|padj=share|" REALS, "LAAADDD", "96 × 3", { NULL } },
  { "nmf", "gene=name|Lon=count|F=count|" SAMPLES, "LDDDDD", "96 × 5", { NULL } },
  { "nmf", "row ID=row|row m/z=real|row retention time=real|" REALS, "LAADDD", "96 × 3", { NULL } },
  { "nmf",
    "Protein=name|Unique peptides=rare|Score=real|Intensity a=real|LFQ intensity a=real|"
    "LFQ intensity b=real|LFQ intensity c=real",
    "LAAADDD",
    "96 × 3",
    { NULL } },
  { "nmf",
    "octane=real|900=real|902=real|904=real|906=real|908=real|910=real|912=real|914=real",
    "XDDDDDDDD",
    "--leave-out octane",
    { NULL } },
  { "nmf",
    "mean a=share|mean b=share|mean c=share|mean d=share|u=real|v=real|w=share",
    "DDDDDDD",
    "96 × 7",
    { NULL } },
  { "nmf",
    "who=name|age=length|p=rare|q=rare|r=rare|s=rare",
    "LXDDDD",
    "--leave-out age",
    { NULL } },
  { "nmf", "gene=name|PD1=count|PD2=id|PD3=count|PD4=count", "LDDDD", "96 × 4", { NULL } },
  { "mtrnn", XY "|yaw=clock", "DDD", "1 sequence of 96 steps, 3 channels", { NULL } },
  { "mtrnn", XY "|pk=gappy", "DDO", "1 sequence of 96 steps, 2 channels", { NULL } },
  { "mtrnn", "packet=overflowing|" XY, "ODD", "1 sequence of 96 steps, 2 channels", { NULL } },
  { "mtrnn", XY "|zz=clock", "DDO", "--time-column zz", { NULL } },
  { "mtrnn", "tid=axis|" XY, "ODD", "--time-column tid", { NULL } },
  { "mtrnn", "px=axis|" XY, "DDD", "1 sequence of 96 steps, 3 channels", { NULL } },
  { "mtrnn", "rec=code|" XY, "GDD", "--sequence-column rec", { NULL } },
  { "mtrnn", XY "|done=last", "DDA", FOUR_TAKES, { NULL } },
  { "mtrnn", "=duration|" XY, "ODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "time=axis|time_in_contact=stopwatch|" XY, "ODDD", "3 channels", { NULL } },
  { "mtrnn",
    "header.stamp.sec=seconds|header.stamp.nanosec=nanoseconds|" XY,
    "OADD",
    "1 sequence of 48 steps, 2 channels",
    { "resample", "0.2" } },
  { "mtrnn", "unix=stamp|" XY, "ODD", "1 sequence of 96 steps, 2 channels", { NULL } },
  { "mtrnn", "was=shuffled|" XY, "ODD", "--time-column was", { NULL } },
  { "nmf", "gene=name|s=<0.5|" SAMPLES, "LDDDD", "(s): “<0.5”", { NULL } },
  { "nmf", "gene=name|s=n.d.|" SAMPLES, "LDDDD", "(s): “n.d.”", { NULL } },
  { "nmf", "gene=name|" SAMPLES "|s=-", "LDDDD", "(s): “-”", { NULL } },
  { "nmf", "gene=name|s=too faint|" SAMPLES, "LDDDD", "(s): “too faint”", { NULL } },
  { "nmf",
    "gene=name|a, b=count|=count|" SAMPLES,
    "LXXDDD",
    "96 × 3",
    { "leave-out", "\"a, b\",3" } },

  { "mtrnn",
    XY "|timestamp=clock|frame_index=step|episode_index=block|index=row0|task_index=constant",
    "DDOOGOA",
    FOUR_TAKES,
    { NULL } },
  { "mtrnn", "TrialID=block|time=clock|" XY, "GODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "blok=block|tik=step|" XY, "GODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "letter=pair|time=clock|" XY, "GODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "=step|" XY, "ODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "=take|=step|" XY, "GODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "=thinned|" XY, "LDD", "1 sequence of 96 steps, 2 channels", { NULL } },
  { "mtrnn", "time=clock|" XY, "ODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "timestamp=date|" XY, "ODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "stamp=stamp|frame=step|" XY, "OODD", FOUR_TAKES, { NULL } },
  { "mtrnn", "subject=outer|trial=inner|" XY, "GGDD", FOUR_TAKES, { NULL } },
  { "mtrnn", "frame=round|who=turn|" XY, "OGDD", FOUR_TAKES, { NULL } },
  { "mtrnn", "what=take|" XY, "GDD", FOUR_TAKES, { NULL } },
  { "mtrnn", "nummer=block|" XY, "GDD", "--sequence-column nummer", { NULL } },
  { "mtrnn", "nummer=block|" XY, "GDD", FOUR_TAKES, { "sequence-column", "nummer" } },
  { "mtrnn", "episode=block|" XY, "ADD", "1 sequence of 96", { "sequence-column", "none" } },
  { "mtrnn",
    "%time=stamp|field.header.seq=row|field.header.stamp=stamp|field.header.frame_id=pair|" XY,
    "OXOXDD",
    "1 sequence of 96 steps, 2 channels",
    { NULL } },
  { "mtrnn", "x=loop|y=loop|gripper=grip", "DDG", "--leave-out gripper", { NULL } },
  { "mtrnn",
    "sequence=take|px=ramp|gx=goal|button=switch|held=flag",
    "GDDDD",
    "4 channels",
    { NULL } },
  { "mtrnn", "sequence=take|t=wave|step=switch", "GDD", FOUR_TAKES, { NULL } },
  { "mtrnn", "sequence=take|when=clock|" XY, "GODD", FOUR_TAKES, { "time-column", "when" } },
  { "mtrnn", "sequence=take|tik=step|x=wave", "GDD", FOUR_TAKES, { "keep", "tik" } },
};

START_TEST (columns_get_their_roles)
{
  g_autofree char *text = plt_test_make_table (layouts[_i].recipe, usual_shape);
  g_auto (PltTestOutcome) outcome =
      plt_test_load_text (layouts[_i].kind, text, layouts[_i].settings);

  plt_assert_contains (outcome.description ?: outcome.words, layouts[_i].result);
  ck_assert_str_eq (outcome.roles, layouts[_i].roles);
}
END_TEST

#define MATRIX "gene,a x,a y,b x\np,1,7,2\nq,30,4,5\nr,6,0,9\n"
#define ROWS "p,1,7,2\nq,30,4,5\nr,6,0,9\n"
#define STEPS "sequence,x,y\nt,.5,9\nt,.1,7\nt,.4,8\nt,.2,3\nt,.9,4\nt,.7,6\n"

/* Each gives what its clean table gives. */
static const struct
{
  const char *kind, *clean, *text, *last_name, *notice;
} saved[] = {
  { "nmf", MATRIX, "group,a,a,b\npart,x,y,x\ngene,,,\n" ROWS, "b x", "joined" },
  { "nmf", MATRIX, "group,a,a,b\nrep,1,2,1\ngene,,,\n" ROWS, "b 1", "joined" },
  { "nmf", MATRIX, ",a,a,b\n,1,2,1\n" ROWS, "b 1", "joined" },
  { "nmf", MATRIX, ",a,,b\ngene,x,y,x\n" ROWS, "b x", "joined" },
  { "nmf", MATRIX, "gene,a,b,c\n,mg,mg,kg\n" ROWS, "c", "second header" },
  { "nmf", MATRIX, "gene,a,b,c\n" ROWS "__no_feature,900,800,70\n__ambiguous,5,6,7\n", "c",
    "__ambiguous" },
  { "nmf", MATRIX, "gene,a,b,c\nN_unmapped,90,80,70\nN_noFeature,5,6,7\n" ROWS, "c", "N_unmapped" },
  { "nmf", MATRIX, "#chr,a,b,c\n1,1,7,2\nX,30,4,5\nY,6,0,9\n", "c", "" },
  { "nmf", MATRIX, "gene,a,b,c\nTotal,37,11,16\n" ROWS, "c", "Total" },
  { "nmf", MATRIX, "gene,a,b,c\n\"p,1,7,2\nq,30,4,5\nr\",6,0,9\n", "c", "" },
  { "nmf", MATRIX, "gene,a,b,c\n\"p,1,7,2\nq\",30,4,5\nr,6,0,9\n", "c", "" },
  { "nmf", MATRIX, "gene,a,b,c\n\"p, 5\nand more\",1,7,2\nq,30,4,5\nr,6,0,9\n", "c", "" },
  { "nmf", MATRIX, "gene,a,b,c\np,TRUE,7.0D0,2\nq,3.0D+01,4,50d-1\nr,6,false,9\n", "c", "" },
  { "nmf", MATRIX, "gene,sample,count\np,a,1\np,b,7\np,c,2\nq,a,30\nq,b,4\nq,c,5\nr,c,9\nr,a,6\n",
    "c", "taken for 0" },
  { "nmf", MATRIX,
    ",taxon,place,cover\n0,p,a,1\n1,q,a,30\n2,r,a,6\n3,p,b,7\n4,q,b,4\n5,r,b,0\n6,p,c,2\n7,q,c,"
    "5\n8,r,c,9\n",
    "c", "long" },
  { "mtrnn", STEPS,
    "DataRate\tCameraRate\tNumFrames\tUnits\n50\t50\t6\tmm\nFrame#\tTime\tA\tB\n\t\tX1\tX2\n"
    "1\t0\t.5\t9\n2\t.1\t.1\t7\n3\t.2\t.4\t8\n4\t.3\t.2\t3\n5\t.4\t.9\t4\n6\t.5\t.7\t6\n",
    "B", "as a title" },
  { "mtrnn", STEPS, "frame,x,y\n3,.2,3\n0,.5,9\n5,.7,6\n2,.4,8\n1,.1,7\n4,.9,4\n", "y",
    "put in the order" },
  { "mtrnn", STEPS, "time,x,y\n.5,.7,6\n.4,.9,4\n.3,.2,3\n.2,.4,8\n.1,.1,7\n0,.5,9\n", "y",
    "put in the order" },
  { "mtrnn", STEPS,
    "time,variable,value\n0,x,.5\n0,y,9\n1,x,.1\n1,y,7\n2,x,.4\n2,y,8\n3,x,.2\n3,y,3\n4,x,.9\n4,y,"
    "4\n"
    "5,y,6\n5,x,.7\n",
    "y", "long" },
  { "mtrnn", STEPS,
    "Trajectories\n100\n,,LASI,RASI\nFrame,Sub Frame,X,X\n,,mm,mm\n1,0,.5,9\n2,0,.1,7\n3,0,.4,8\n"
    "4,0,.2,3\n5,0,.9,4\n6,0,.7,6\n",
    "RASI", "joined" },
  { "mtrnn", STEPS,
    "scorer,net,net\nbodyparts,nose,nose\ncoords,x,y\n0,.5,9\n1,.1,7\n2,.4,8\n3,.2,3\n4,.9,4\n5,.7,"
    "6\n",
    "y", "joined" },
};

START_TEST (layouts_give_the_clean_table)
{
  g_auto (PltTestOutcome) clean = plt_test_load_text (saved[_i].kind, saved[_i].clean, NULL);
  g_auto (PltTestOutcome) outcome = plt_test_load_text (saved[_i].kind, saved[_i].text, NULL);

  ck_assert_msg (plt_test_outcomes_agree (&clean, &outcome), "%s: %s", outcome.description,
                 outcome.words);
  ck_assert_str_eq (outcome.report->names[outcome.report->n_columns - 1], saved[_i].last_name);
  plt_assert_contains (outcome.words, saved[_i].notice);
}
END_TEST

START_TEST (either_answer_settles_a_question)
{
  g_autofree char *text =
      plt_test_make_table ("Total, all=excess|" REALS, (PltTestShape){ 5, 30, 2 });
  g_auto (PltTestOutcome) asked = plt_test_load_text ("nmf", text, NULL);
  const PltColumnAnswer answer = asked.report->question->answers[_i];
  g_auto (PltTestOutcome) answered =
      plt_test_load_text ("nmf", text, PLT_LIST (answer.key, answer.value));

  ck_assert_ptr_null (asked.description);
  ck_assert_uint_eq (g_strv_length (asked.report->columns[1].cells), PLT_REPORT_ROWS);
  ck_assert_ptr_nonnull (asked.report->columns[1].numbers);
  ck_assert_uint_eq (plt_column_report_n_samples (asked.report), PLT_REPORT_SAMPLES);
  plt_assert_contains (answered.description, _i == 0 ? "150 × 3" : "150 × 4");
  ck_assert_int_eq (answered.report->columns[0].verdict.role, answer.role);
}
END_TEST

START_TEST (any_column_can_be_given_a_role)
{
  const char *const awkward[] = { "",          "a, b", "3",  "twin",   "twin", "#1",
                                  "say \"x\"", "g*",   "gh", "t[1,2]", "none" };
  const PltColumnNames columns = { awkward, G_N_ELEMENTS (awkward) };

  for (size_t column = 0; column < columns.n_columns; column++)
    {
      g_autoptr (PltParams) params = plt_params_new (plt_kind_find ("mtrnn"));
      bool is_listed[G_N_ELEMENTS (awkward)] = { false };

      plt_column_role_give (params, columns, column, PLT_COLUMN_LEFT_OUT);
      plt_column_role_give (params, columns, column, PLT_COLUMN_GROUP);
      ck_assert_ptr_null (plt_params_text (params, "leave-out"));
      ck_assert_ptr_null (
          plt_column_list_mark (plt_params_text (params, "sequence-column"), columns, is_listed));
      for (size_t other = 0; other < columns.n_columns; other++)
        ck_assert_int_eq (is_listed[other], other == column);
      ck_assert_ptr_null (plt_column_role_param (params, PLT_COLUMN_WEIGHT));
    }
}
END_TEST

/* x is twice the time. One sequence has 100 Hz and a hole, and the other 10 Hz. */
static const char *
write_uneven (bool has_hole, bool has_slow)
{
  g_autoptr (GString) text = g_string_new ("sequence,time,x\n");

  for (int32_t i = 0; i < 80; i++)
    {
      const int32_t time = i + (has_hole && i >= 40 ? 260 : 0);

      g_string_append_printf (text, "fast,%de-2,%de-2\n", time, 2 * time);
    }
  for (int32_t i = 0; i < 35 && has_slow; i++)
    g_string_append_printf (text, "slow,%de-1,%de-1\n", i, 2 * i);
  return plt_test_write ("uneven.csv", text->str);
}

START_TEST (uneven_time_is_a_warning)
{
  const char *const *paths = PLT_LIST (write_uneven (_i == 1, _i == 2));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mtrnn"), paths, NULL);
  g_autoptr (PltSequences) sequences = plt_sequences_load (paths, 2, &reading, NULL);

  if (_i == 0)
    ck_assert_ptr_null (sequences->timing_warning);
  else
    plt_assert_contains (sequences->timing_warning, _i == 1 ? "--resample 0.01" : "--resample 0.1");
}
END_TEST

START_TEST (resampling_interpolates_and_leaves_holes_missing)
{
  const char *const *paths = PLT_LIST (write_uneven (true, true));
  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mtrnn"), paths, PLT_LIST ("resample", "0.125"));
  g_autoptr (PltSequences) sequences = plt_sequences_load (paths, 2, &reading, NULL);

  ck_assert_ptr_null (sequences->timing_warning);
  for (size_t s = 0; s < 2; s++)
    {
      ck_assert_uint_eq (plt_sequences_length (sequences, s), 28);
      for (size_t t = 0; t < 28; t++)
        if (s == 0 && t > 3 && t < 24)
          ck_assert (isnan (*plt_sequences_step (sequences, s, t)));
        else
          ck_assert_double_eq_tol (*plt_sequences_step (sequences, s, t), 0.25 * (double) t, 1e-12);
    }
}
END_TEST

/* Three times, two seconds apart. */
static const char *const written_times[][3] = {
  { "23:59:57", "23:59:59", "00:00:01" },
  { "2024/05/31 23:59:57.5", "2024/05/31 23:59:59.5", "2024/06/01 00:00:01.5" },
  { "1/2/2024 11:59:57 PM", "1/2/2024 11:59:59 PM", "1/3/2024 12:00:01 AM" },
  { "01.02.2024 23:59:57", "01.02.2024 23:59:59", "02.02.2024 00:00:01" },
  { "0 days 23:59:57", "0 days 23:59:59", "1 days 00:00:01" },
  { "0 ms", "2000 ms", "4000 ms" },
};

START_TEST (written_times_are_seconds)
{
  const char *const *times = written_times[_i];
  g_autofree char *text =
      g_strdup_printf ("when,x\n%s,4\n%s,9\n%s,2\n", times[0], times[1], times[2]);
  g_auto (PltTestOutcome) outcome = plt_test_load_text ("mtrnn", text, PLT_LIST ("resample", "1"));

  plt_assert_contains (outcome.description ?: outcome.words, "1 sequence of 5 steps");
}
END_TEST

START_TEST (plain_roles_say_what_they_fit)
{
  g_autofree char *text = plt_test_make_table ("episode=block|" XY, usual_shape);
  g_auto (PltTestOutcome) outcome = plt_test_load_text ("mtrnn", text, PLT_LIST ("roles", "plain"));

  ck_assert_str_eq (outcome.roles, "DDD");
  plt_assert_contains (outcome.words, "“episode”");
}
END_TEST

START_TEST (resampling_needs_times_and_their_units)
{
  const char *const *settings = PLT_LIST ("resample", "50");
  g_auto (PltTestOutcome) timeless = plt_test_load_text ("mtrnn", STEPS, settings);
  g_auto (PltTestOutcome) coarse =
      plt_test_load ("mtrnn", PLT_LIST (write_uneven (false, false)), settings);

  plt_assert_contains (timeless.words, "--time-column");
  plt_assert_contains (coarse.words, "units of the time column");
}
END_TEST

START_TEST (namesakes_are_named_by_their_folders_with_one_notice)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, NULL, true);

  for (int32_t i = 0; i < 12; i++)
    {
      g_autofree char *folder = g_strdup_printf ("day%d/log", i);
      g_autofree char *name = g_strconcat (folder, "/joints.csv", NULL);

      g_mkdir_with_parents (plt_test_scratch_path (folder), 0700);
      g_ptr_array_add (paths, (char *) plt_test_write (name, "Arm\ntime,x\n0,5\n.1,3\n.2,4\n"));
    }

  g_auto (PltTestOutcome) outcome =
      plt_test_load ("mtrnn", (const char *const *) paths->pdata, NULL);
  g_auto (GStrv) notices = g_strsplit (outcome.words, "\n", -1);
  ck_assert_str_eq (plt_matrix_label (outcome.corner, 3), "day1");
  ck_assert_uint_eq (g_strv_length (notices), 2);
  plt_assert_contains (notices[0], "joints.csv and 11 other files: left out line 1");
}
END_TEST

START_TEST (a_networks_channel_stays_one)
{
  g_autofree char *text = plt_test_make_table ("sequence=take|tik=step|x=wave", usual_shape);
  const char *const *paths = PLT_LIST (plt_test_write ("t.csv", text));
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("generate"), paths, NULL);
  g_autoptr (PltSequences) sequences = plt_sequences_load_channels (
      paths, PLT_LIST ("tik", "x"), NULL, 2, (PltBeforeResampling){ 0 }, &reading, NULL);

  ck_assert_uint_eq (sequences->steps->n_columns, 2);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (names_are_split_into_words, G_N_ELEMENTS (names));
  plt_test_add (columns_get_their_roles, G_N_ELEMENTS (layouts));
  plt_test_add (layouts_give_the_clean_table, G_N_ELEMENTS (saved));
  plt_test_add (either_answer_settles_a_question, 2);
  plt_test_add (any_column_can_be_given_a_role, 1);
  plt_test_add (uneven_time_is_a_warning, 3);
  plt_test_add (resampling_interpolates_and_leaves_holes_missing, 1);
  plt_test_add (written_times_are_seconds, G_N_ELEMENTS (written_times));
  plt_test_add (plain_roles_say_what_they_fit, 1);
  plt_test_add (resampling_needs_times_and_their_units, 1);
  plt_test_add (namesakes_are_named_by_their_folders_with_one_notice, 1);
  plt_test_add (a_networks_channel_stays_one, 1);
}
