#include "queue/team.h"

void
plt_test_register (void)
{
  register_collectives ();
  register_memory ();
  register_update_codec ();
  register_sharing ();
}
