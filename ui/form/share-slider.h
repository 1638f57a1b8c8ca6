/* A slider for a parameter that is a share, with its name and its value in words. */
#pragma once

#include "figures/controls.h"
#include "form/param-editor.h"

#define PLT_TYPE_SHARE_SLIDER (plt_share_slider_get_type ())
G_DECLARE_FINAL_TYPE (PltShareSlider, plt_share_slider, PLT, SHARE_SLIDER, GtkBox)

/* Takes @title, a floating label. */
GtkWidget *plt_share_slider_new (PltParamEditor *editor, const PltControl *control,
                                 GtkLabel *title);
