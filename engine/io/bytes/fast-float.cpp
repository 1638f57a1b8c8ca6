#include "io/bytes/fast-float.h"

#include <fast_float/fast_float.h>

const char *
plt_scan_double (const char *start, const char *end, char decimal_mark, double *value)
{
  const fast_float::parse_options options (fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced (start, end, *value, options);

  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}
