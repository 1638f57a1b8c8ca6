/* Paths as people read them. Each returns (transfer full) valid UTF-8. */
#pragma once

/* "a.csv, b.csv and 4 more", with as many names as a short line holds, or "No file chosen". */
char *plt_name_files (const char *const *paths);

/* The folder that holds @path, with ~ for the user's home. */
char *plt_name_folder_of (const char *path);

/* "Digits, rank 10" as "digits-rank-10"; or @otherwise, if @name has no letter or digit. */
char *plt_name_as_file (const char *name, const char *otherwise);
