/* The types into which a file's numbers can be read. */
#pragma once

#include <stddef.h>

typedef enum
{
  PLT_AS_DOUBLES,
  PLT_AS_FLOATS,
  PLT_AS_INDICES, /* uint32_t. What is not a whole number below INT32_MAX is at least that. */
} PltNumberType;

static inline size_t
plt_number_bytes (PltNumberType type)
{
  return type == PLT_AS_DOUBLES ? 8 : 4;
}
