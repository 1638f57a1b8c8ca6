#include "device/machine.h"

void
plt_test_register (void)
{
  register_allocation ();
  register_cards ();
  register_pool ();
}
