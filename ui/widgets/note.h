/* A sentence with an icon that gives its tone. The text is plain, and wraps. */
#pragma once

#include <adwaita.h>

#define PLT_TYPE_NOTE (plt_note_get_type ())
G_DECLARE_FINAL_TYPE (PltNote, plt_note, PLT, NOTE, GtkBox)

typedef enum
{
  PLT_TONE_INFO,
  PLT_TONE_SUCCESS,
  PLT_TONE_WARNING,
  PLT_TONE_ERROR,
} PltTone;

/* Hides the note if @text is NULL. */
void plt_note_set (PltNote *self, PltTone tone, const char *text);
