/* Paths as people read them. Each returns (transfer full) valid UTF-8. */
#pragma once

/* "a.csv, b.csv and 4 more", with as many names as a short line holds, or "No file chosen". */
char *plt_name_files (const char *const *paths);

/* The folder that holds @path, with ~ for the user's home. */
char *plt_name_folder_of (const char *path);
