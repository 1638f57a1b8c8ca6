/* The language of --derive and --where. */
#include "io/reading.h"
#include "prepare/row-rules.h"

#include <locale.h>
#include <math.h>

static const PltRowColumns columns = {
  PLT_LIST ("a", "b", "gap", "eta.1.2", "x (mm)", "δ", "sigma"),
  PLT_LIST ("a", "b", "gap", "eta[1,2]", "x (mm)", "δ", "sigma"),
};
static const double cells[] = { 3, -4, NAN, 0.5, 7, 11, 13 };

/* Returns: the last derived value, or without one whether the row is kept. */
static double
evaluate (PltRowRuleOptions options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PltRowRules) rules = plt_row_rules_new (options, columns, &error);
  double row[16];

  plt_assert_no_error (error);

  const size_t n_derived = rules->derivations->len;
  for (size_t i = 0; i < rules->inputs->len; i++)
    row[n_derived + i] = cells[g_array_index (rules->inputs, size_t, i)];

  const double is_kept = plt_row_rules_apply (rules, row);
  return n_derived > 0 ? row[n_derived - 1] : is_kept;
}

static const struct
{
  const char *derivation;
  double value;
} values[] = {
  { "r=sqrt(a^2+b^2)", 5 },
  { "r = 1 + 2*a - b/8", 7.5 },
  { "r=-a^2", -9 },
  { "r=2^a^2", 512 },
  { "r=2**-1", 0.5 },
  { "r=a-b-1", 6 },
  { "r=a - -b", -1 },
  { "r=12/a/2", 2 },
  { "r=b%a", 2 },
  { "r=1.5e1+.25", 15.25 },
  { "r=log(100)", 4.605170185988092 },
  { "r=log10(100)", 2 },
  { "r=atan2(a,-a)/pi", 0.75 },
  { "r=inv_logit(logit(0.2))", 0.2 },
  { "r=max(a,b)+min(a,b)", -1 },
  { "r=eta[1, 2]+eta.1.2+`eta[1,2]`", 1.5 },
  { "`r s`=`x (mm)`*δ", 77 },
  { "r=a+1\ns=r*r\nt=s-r", 12 },
  { "r=a>b", 1 },
  { "r=a==3 || b>0 && b>1", 1 },
  { "r=0.5 && eta.1.2", 1 },
  { "r=!(a>=3) + (a!=3)", 0 },
  { "r=if(b<0, 1, gap)", 1 },
  { "r=gap>0", NAN },
  { "r=!(gap>0)", NAN },
  { "r=gap!=0", NAN },
  { "r=max(gap,1)", NAN },
  { "r=gap^0", NAN },
  { "r=if(gap,1,2)", NAN },
  { "r=gap>0 && a>0", NAN },
  { "r=gap>0 && a<0", 0 },
  { "r=gap>0 || a>0", 1 },
  { "r=isnan(gap)+isfinite(1/0)", 1 },
  { "r=sqrt(b)", NAN },
};

START_TEST (an_expression_has_its_value)
{
  const double value = evaluate ((PltRowRuleOptions){ .derivations = values[_i].derivation });

  if (isnan (values[_i].value))
    ck_assert_double_nan (value);
  else
    ck_assert_double_eq_tol (value, values[_i].value, 1e-14);
}
END_TEST

START_TEST (a_row_must_meet_every_condition)
{
  ck_assert_double_eq (evaluate ((PltRowRuleOptions){ .conditions = "a\nb<0" }), 1);
  ck_assert_double_eq (evaluate ((PltRowRuleOptions){ .conditions = "gap>0\nb>0" }), 0);
  ck_assert_double_nan (evaluate ((PltRowRuleOptions){ .conditions = "gap>0\nb<0" }));
}
END_TEST

START_TEST (an_inherited_column_gives_way)
{
  ck_assert_double_eq (
      evaluate ((PltRowRuleOptions){ .derivations = "r=1", .inherited = "a=9\nr=2\ns=r+a" }), 4);
}
END_TEST

START_TEST (the_locale_plays_no_part)
{
  plt_test_enter_comma_locale ();

  const double value = evaluate ((PltRowRuleOptions){ .derivations = "r=max(1,5)+0.25" });
  setlocale (LC_NUMERIC, "C");
  ck_assert_double_eq (value, 5.25);
}
END_TEST

static const struct
{
  PltRowRuleOptions options;
  const char *message;
} mistakes[] = {
  { { .conditions = "a=3" }, "At character 2, “=3”: to compare, write ==" },
  { { .derivations = "r=a=3" }, "At character 4, “=3”" },
  { { .conditions = "δ+simga>0" }, "character 3, “simga>0”: no column of numbers is called" },
  { { .conditions = "δ+simga>0" }, "The nearest name is `sigma`" },
  { { .conditions = "unheard>0" }, "Use one of a, b, gap" },
  { { .conditions = "sqr(a)" }, "The nearest is “sqrt”" },
  { { .conditions = "0<a<1" }, "cannot be chained" },
  { { .conditions = "!a>1" }, "Use brackets" },
  { { .conditions = "a>1,5" }, "Write a fraction as 1.5" },
  { { .conditions = "2*(a" }, "character 3, “(a”: this bracket is never closed" },
  { { .conditions = "a)" }, "never opened" },
  { { .conditions = "a>" }, "At the end" },
  { { .conditions = "2a" }, "an operator" },
  { { .conditions = "a=='walk'" }, "numbers, not text" },
  { { .conditions = "`a>1" }, "lacks its letters or its end" },
  { { .conditions = "log(a,2)" }, "log takes 1 argument" },
  { { .derivations = "a+b" }, "the new column’s name" },
  { { .derivations = "r==b" }, "the new column’s name" },
  { { .derivations = "a=b" }, "already a column “a”" },
  { { .derivations = "r=s\ns=1" }, "--derive r=s: At character 3" },
};

START_TEST (a_mistake_is_shown_at_its_place)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (plt_row_rules_new (mistakes[_i].options, columns, &error));
  plt_assert_contains (error->message, mistakes[_i].message);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (an_expression_has_its_value, G_N_ELEMENTS (values));
  plt_test_add (a_row_must_meet_every_condition, 1);
  plt_test_add (an_inherited_column_gives_way, 1);
  plt_test_add (the_locale_plays_no_part, 1);
  plt_test_add (a_mistake_is_shown_at_its_place, G_N_ELEMENTS (mistakes));
}
