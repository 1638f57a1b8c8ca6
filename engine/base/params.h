/* Parameters are declared once, in tables of PltParam. The form, the flags, --help, validation and
 * the history all read those tables. A PltParams holds one run's values. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct PltKind PltKind;
typedef struct PltParams PltParams;

typedef enum
{
  PLT_PARAM_INT,
  PLT_PARAM_REAL,
  PLT_PARAM_CHOICE,
  PLT_PARAM_SWITCH, /* "true" or "false"; a flag without a value. */
  PLT_PARAM_TEXT,
  PLT_PARAM_FILE, /* The path of a file or a folder, made absolute when it is set. */
} PltParamType;

/* Where the form and --help show a parameter. */
typedef enum
{
  PLT_GROUP_MODEL,
  PLT_GROUP_STOPPING,
  PLT_GROUP_READING, /* How the files are understood; a change reloads the preview. */
  PLT_GROUP_ADVANCED,
  PLT_N_GROUPS
} PltParamGroup;

typedef struct
{
  const char *key; /* As typed and stored. NULL ends a list. */
  const char *label;
} PltChoice;

typedef struct
{
  const char *key; /* The flag without its dashes. NULL ends a table. */
  const char *label;
  const char *help;
  PltParamType type;
  PltParamGroup group;
  const char *initial;   /* The default, as typed; NULL if the job chooses. */
  const char *automatic; /* Then, how it chooses: "50,000 for HALS, else 5,000". */
  double min, max;       /* Inclusive. A choice with min < max also takes such a number. */
  bool above_min;        /* Excludes min itself. */
  bool below_max;        /* Excludes max itself. */
  bool on_resume;        /* May be changed when a run is resumed. */
  bool adjustable;       /* May be changed afterwards, which computes the run again in place. */
  bool alters_objective; /* Runs that differ in it have curves that cannot be compared. */
  const PltChoice *choices;
  bool (*accepts) (const char *text, GError **error); /* Text; more than the choices. Or NULL. */
  bool (*applies) (const PltParams *params);          /* NULL if it always does. */
} PltParam;

/* Holds the defaults of @kind's own parameters and of those that every kind has. */
PltParams *plt_params_new (const PltKind *kind);
PltParams *plt_params_copy (const PltParams *params);
void plt_params_free (PltParams *params);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltParams, plt_params_free)

const PltKind *plt_params_kind (const PltParams *params);
size_t plt_params_count (const PltParams *params);
const PltParam *plt_params_nth (const PltParams *params, size_t index);
const PltParam *plt_params_find (const PltParams *params, const char *key); /* Or NULL. */
bool plt_params_applies (const PltParams *params, const PltParam *param);
const char *plt_param_group_label (PltParamGroup group);

/* Takes what a user typed, or NULL to go back to the default. A refusal says what is allowed,
 * without naming the parameter, and changes nothing. */
bool plt_params_set (PltParams *params, const char *key, const char *text, GError **error);

/* Records the value that a run used where the user gave none. */
void plt_params_choose (PltParams *params, const char *key, const char *text);

/* Puts back a stored value unchecked, since it was valid when it was stored. */
void plt_params_restore (PltParams *params, const char *key, const char *text, bool given);

/* Returns: (transfer full): the values that the user gave, for running again. */
PltParams *plt_params_copy_given (const PltParams *params);

/* Checks the values against each other. On failure, @blamed_key is the one to change. */
bool plt_params_check (const PltParams *params, const char **blamed_key, GError **error);

/* Whether @a and @b, of one kind, have the same value for @param. */
bool plt_params_agree (const PltParams *a, const PltParams *b, const PltParam *param);

/* Whether the user gave the value. */
bool plt_params_is_given (const PltParams *params, const char *key);

/* The value given, else the one chosen, else the default; NULL while the job has yet to choose. */
const char *plt_params_text (const PltParams *params, const char *key);

/* Whether the text is @text. */
bool plt_params_is (const PltParams *params, const char *key, const char *text);

/* These need a value to be there. */
int64_t plt_params_int (const PltParams *params, const char *key);
double plt_params_real (const PltParams *params, const char *key);
bool plt_params_switch (const PltParams *params, const char *key);

/* Returns: the index among the choices, or -1 for a number or no value. */
int32_t plt_params_choice (const PltParams *params, const char *key);
