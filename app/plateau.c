#include "language.h"
#include "window/application.h"

int
main (int argc, char **argv)
{
  plt_use_language ();

  g_autoptr (PltApplication) application = plt_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
