#include "base/shortest.h"

#include <charconv>

PltNumberText
plt_format_shortest (double value, bool with_exponent)
{
  const auto notation = with_exponent ? std::chars_format::scientific : std::chars_format::fixed;
  PltNumberText number;

  *std::to_chars (number.text, number.text + sizeof number.text - 1, value, notation).ptr = '\0';
  return number;
}

PltNumberText
plt_format_shortest_float (float value)
{
  PltNumberText number;
  char *last = number.text + sizeof number.text - 1;

  *std::to_chars (number.text, last, value, std::chars_format::scientific).ptr = '\0';
  return number;
}
