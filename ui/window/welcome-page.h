/* The first page, which offers an example of each job and a way to open data. */
#pragma once

#include <adwaita.h>

#define PLT_TYPE_WELCOME_PAGE (plt_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (PltWelcomePage, plt_welcome_page, PLT, WELCOME_PAGE, AdwBin)
