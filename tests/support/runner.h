/* Shared by the files of this folder. */
#pragma once

/* Gives the next test an empty scratch folder. */
void plt_test_forget_scratch (void);

/* Moves the user's folders and the scratch folders under a temporary one, and removes it. */
void plt_test_files_begin (void);
void plt_test_files_end (void);
