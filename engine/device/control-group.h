/* The limits that Slurm, systemd and containers set on this process through Linux's control groups.
 * Each is the least of the group's own and those above it, or INFINITY. @root is "/", or a folder
 * that has a proc/ and a sys/ of its own. */
#pragma once

/* In bytes; of version 2 only. A process that passes it is killed. */
double plt_control_group_memory (const char *root);

/* The quota of time, in processors. */
double plt_control_group_processors (const char *root);
