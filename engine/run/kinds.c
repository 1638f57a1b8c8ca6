/* Alone in its file, so that a test can link a list of its own in its place. */
#include "run/kind.h"

#define DECLARE_KIND(name) extern const PltKind plt_##name##_kind;
#define LIST_KIND(name) &plt_##name##_kind,

PLT_FOR_EACH_KIND (DECLARE_KIND)

const PltKind *const *
plt_kinds (void)
{
  static const PltKind *const kinds[] = { PLT_FOR_EACH_KIND (LIST_KIND) NULL };

  return kinds;
}
