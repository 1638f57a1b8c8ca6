#include "prepare/calculator.h"

#include <cmath>
#include <memory>
#include <muParser.h>

struct PltCalculator
{
  mu::Parser parser;
};

namespace
{
double
unless_missing (double a, double b, double result)
{
  return std::isunordered (a, b) ? NAN : result;
}

bool
is_true (double x)
{
  return std::islessgreater (x, 0.0);
}

/* std::lgamma() writes to a global. */
double
log_gamma (double x)
{
  int sign;

  return lgamma_r (x, &sign);
}

#define OF_ONE(value) [] (double x) -> double { return value; }
#define OF_TWO(value) [] (double a, double b) -> double { return unless_missing (a, b, value); }

const struct
{
  const char *name;
  mu::fun_type1 of_one;
  mu::fun_type2 of_two;
  mu::fun_type3 of_three;
} functions[] = {
  { "abs", std::fabs, nullptr, nullptr },
  { "sqrt", std::sqrt, nullptr, nullptr },
  { "exp", std::exp, nullptr, nullptr },
  { "expm1", std::expm1, nullptr, nullptr },
  { "log", std::log, nullptr, nullptr },
  { "ln", std::log, nullptr, nullptr },
  { "log2", std::log2, nullptr, nullptr },
  { "log10", std::log10, nullptr, nullptr },
  { "log1p", std::log1p, nullptr, nullptr },
  { "sin", std::sin, nullptr, nullptr },
  { "cos", std::cos, nullptr, nullptr },
  { "tan", std::tan, nullptr, nullptr },
  { "asin", std::asin, nullptr, nullptr },
  { "acos", std::acos, nullptr, nullptr },
  { "atan", std::atan, nullptr, nullptr },
  { "sinh", std::sinh, nullptr, nullptr },
  { "cosh", std::cosh, nullptr, nullptr },
  { "tanh", std::tanh, nullptr, nullptr },
  { "asinh", std::asinh, nullptr, nullptr },
  { "acosh", std::acosh, nullptr, nullptr },
  { "atanh", std::atanh, nullptr, nullptr },
  { "floor", std::floor, nullptr, nullptr },
  { "ceil", std::ceil, nullptr, nullptr },
  { "round", std::rint, nullptr, nullptr },
  { "erf", std::erf, nullptr, nullptr },
  { "lgamma", log_gamma, nullptr, nullptr },
  { "sign", OF_ONE (unless_missing (x, x, (x > 0) - (x < 0))), nullptr, nullptr },
  { "logit", OF_ONE (std::log (x) - std::log1p (-x)), nullptr, nullptr },
  { "inv_logit", OF_ONE (1 / (1 + std::exp (-x))), nullptr, nullptr },
  { "isnan", OF_ONE (std::isnan (x)), nullptr, nullptr },
  { "isfinite", OF_ONE (std::isfinite (x)), nullptr, nullptr },
  { "atan2", nullptr, OF_TWO (std::atan2 (a, b)), nullptr },
  { "hypot", nullptr, OF_TWO (std::hypot (a, b)), nullptr },
  { "pow", nullptr, OF_TWO (std::pow (a, b)), nullptr },
  { "min", nullptr, OF_TWO (std::fmin (a, b)), nullptr },
  { "max", nullptr, OF_TWO (std::fmax (a, b)), nullptr },
  { "if", nullptr, nullptr,
    [] (double test, double a, double b) { return unless_missing (test, 0, test != 0 ? a : b); } },
};

/* These replace muparser's own, which include assignment and take NaN for true. */
const struct
{
  const char *symbol;
  mu::EOprtPrecedence precedence;
  mu::fun_type2 apply;
} operators[] = {
  { "||", mu::prLOR,
    [] (double a, double b) { return is_true (a) || is_true (b) ? 1 : unless_missing (a, b, 0); } },
  { "&&", mu::prLAND,
    [] (double a, double b) { return a == 0 || b == 0 ? 0 : unless_missing (a, b, 1); } },
  { "==", mu::prCMP, OF_TWO (a == b) },
  { "!=", mu::prCMP, OF_TWO (a != b) },
  { "<", mu::prCMP, OF_TWO (a < b) },
  { "<=", mu::prCMP, OF_TWO (a <= b) },
  { ">", mu::prCMP, OF_TWO (a > b) },
  { ">=", mu::prCMP, OF_TWO (a >= b) },
  { "+", mu::prADD_SUB, OF_TWO (a + b) },
  { "-", mu::prADD_SUB, OF_TWO (a - b) },
  { "*", mu::prMUL_DIV, OF_TWO (a *b) },
  { "/", mu::prMUL_DIV, OF_TWO (a / b) },
  { "%", mu::prMUL_DIV, OF_TWO (a - b * std::floor (a / b)) },
  { "^", mu::prPOW, OF_TWO (b == 2 ? a * a : std::pow (a, b)) },
};

void
define_language (mu::Parser &parser)
{
  parser.EnableBuiltInOprt (false);
  parser.ClearFun ();
  for (const auto &each : operators)
    parser.DefineOprt (each.symbol, each.apply, each.precedence,
                       each.precedence == mu::prPOW ? mu::oaRIGHT : mu::oaLEFT);
  parser.DefineInfixOprt ("!", OF_ONE (unless_missing (x, x, x == 0)));
  for (const auto &each : functions)
    if (each.of_one != nullptr)
      parser.DefineFun (each.name, each.of_one);
    else if (each.of_two != nullptr)
      parser.DefineFun (each.name, each.of_two);
    else
      parser.DefineFun (each.name, each.of_three);
}
}

PltFunctionName
plt_calculator_function (size_t index)
{
  if (index >= G_N_ELEMENTS (functions))
    return { nullptr, 0 };

  const auto &function = functions[index];
  return { function.name, function.of_one != nullptr ? 1 : function.of_two != nullptr ? 2 : 3 };
}

PltCalculator *
plt_calculator_new (const char *formula, double *operands, size_t n_operands)
{
  auto calculator = std::make_unique<PltCalculator> ();

  try
    {
      define_language (calculator->parser);
      for (size_t i = 0; i < n_operands; i++)
        calculator->parser.DefineVar ("v" + std::to_string (i), &operands[i]);
      calculator->parser.SetExpr (formula);
      calculator->parser.Eval (); /* Compiles it. */
    }
  catch (const mu::ParserError &)
    {
      return nullptr;
    }
  return calculator.release ();
}

void
plt_calculator_free (PltCalculator *calculator)
{
  delete calculator;
}

/* muparser's bulk mode would start OpenMP threads of its own, whatever the run allows. */
double
plt_calculator_evaluate (const PltCalculator *calculator)
{
  return calculator->parser.Eval ();
}
