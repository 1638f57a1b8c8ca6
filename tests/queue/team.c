#include "queue/team.h"

void
plt_test_register (void)
{
  register_collectives ();
  register_memory ();
  register_parcel ();
  register_sharing ();
}
