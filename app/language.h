/* The locale and the translations, for both programs. */
#pragma once

/* Takes up the user's locale, and the translation for it if one is installed. Call it first. */
void plt_use_language (void);
