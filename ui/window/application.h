/* The program behind the window: its options, its shortcuts and the runs that it owns. */
#pragma once

#include <adwaita.h>

#define PLT_TYPE_APPLICATION (plt_application_get_type ())
G_DECLARE_FINAL_TYPE (PltApplication, plt_application, PLT, APPLICATION, AdwApplication)

#define PLT_APPLICATION_ID "org.plateau.Plateau"

PltApplication *plt_application_new (void);
