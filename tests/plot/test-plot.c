#include "plot/sheet.h"

void
plt_test_register (void)
{
  plt_add_axis_tests ();
  plt_add_drawing_tests ();
  plt_add_exploring_tests ();
  plt_add_export_tests ();
  plt_add_kind_tests ();
  plt_add_comparing_tests ();
}
