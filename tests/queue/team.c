#include "queue/team.h"

void
plt_test_register (void)
{
  register_meetings ();
  register_memory ();
  register_parcel ();
  register_sharing ();
}
