/* Included before every CUDA source. Before CUDA 13, __noinline__ is a macro, which breaks GLib's
 * test for the attribute of that name. */
#pragma once

#pragma push_macro("__noinline__")
#undef __noinline__
#include <glib.h>
#pragma pop_macro("__noinline__")
