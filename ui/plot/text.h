/* The text that figures and documents keep. It may come from users' files, and Pango takes nothing
 * but UTF-8. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): @text as valid UTF-8, or NULL if it is NULL or empty. */
static inline char *
plt_copy_text (const char *text)
{
  return text != NULL && *text != '\0' ? g_utf8_make_valid (text, -1) : NULL;
}
