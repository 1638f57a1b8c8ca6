/* Parameters are declared once, in tables of PltParam. The form, the flags, --help, validation and
 * the history all read those tables. A PltParams holds one run's values as text.
 *
 * Code that computes does not look values up by key. A row names the fields of a struct that it
 * fills, and PLT_OPTIONS() gives that struct. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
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

/* Where the form, Details and --help show a parameter. A kind may title the groups in its own
 * words.
 */
typedef enum
{
  PLT_GROUP_MODEL,  /* What is computed. */
  PLT_GROUP_METHOD, /* How. */
  PLT_GROUP_STOPPING,
  PLT_GROUP_VALIDATION,
  PLT_GROUP_READING, /* How the files are understood; a change reloads the preview. */
  PLT_GROUP_ADVANCED,
  PLT_N_GROUPS
} PltParamGroup;

typedef struct
{
  const char *key; /* As typed and stored. NULL ends a list. */
  const char *label;
} PltChoice;

typedef enum
{
  PLT_FIELD_BOOL,
  PLT_FIELD_INT32,
  PLT_FIELD_UINT32, /* Also an enum. */
  PLT_FIELD_INT64,
  PLT_FIELD_SIZE,
  PLT_FIELD_DOUBLE,
  PLT_FIELD_TEXT,
} PltFieldType;

/* A field of a struct of options. What it gets depends on its type:
 *
 *   field         INT, REAL   CHOICE                            SWITCH   no value yet
 *   bool                                                        on       false
 *   signed        the number  the choice's index, or -1                  -1
 *   enum, size_t  the number  the index, or the count of choices         0
 *   double        the number  the number typed, or NaN                   NaN
 *   const char *  the text, for every type, borrowed from the PltParams  NULL
 */
typedef struct
{
  const char *options; /* The name of the struct's type; NULL for no field. */
  size_t offset;
  PltFieldType type;
} PltField;

/* clang-format off */
#define PLT_FIELD(Options, field)                                                                  \
  { #Options, offsetof (Options, field),                                                           \
    _Generic (((Options *) NULL)->field, bool: PLT_FIELD_BOOL, int32_t: PLT_FIELD_INT32,           \
              uint32_t: PLT_FIELD_UINT32, int64_t: PLT_FIELD_INT64, size_t: PLT_FIELD_SIZE,        \
              double: PLT_FIELD_DOUBLE, const char *: PLT_FIELD_TEXT) }
/* clang-format on */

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
  bool repeats;          /* Text whose flag may be given again. Its value has a line for each. */
  bool is_share;         /* A fraction that people are shown as a percentage. */
  bool takes_names;      /* Text that only the files can bear out, as all text of the reading is. */
  const PltChoice *choices;
  bool (*accepts) (const char *text, GError **error); /* Text; more than the choices. Or NULL. */
  bool (*applies) (const PltParams *params);          /* NULL if it always does. */
  PltField field, second_field;                       /* Each gets the value. */
  PltField given_field;                               /* A bool: whether the user gave the value. */
} PltParam;

/* Returns: the default that a preset among @params gives @key, or NULL. It must not use
 * PLT_OPTIONS(), which calls it. */
typedef const char *(*PltPresetFunc) (const PltParams *params, const char *key);

/* Holds the defaults of @tables, which ends with NULL. @kind is only handed back by
 * plt_params_kind(). @preset_default may be NULL. A kind's own are made by plt_params_new(). */
PltParams *plt_params_new_from_tables (const PltKind *kind, const PltParam *const *tables,
                                       PltPresetFunc preset_default);
PltParams *plt_params_copy (const PltParams *params);
void plt_params_free (PltParams *params);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltParams, plt_params_free)

const PltKind *plt_params_kind (const PltParams *params);
size_t plt_params_count (const PltParams *params);
const PltParam *plt_params_nth (const PltParams *params, size_t index);
const PltParam *plt_params_find (const PltParams *params, const char *key); /* Or NULL. */
bool plt_params_applies (const PltParams *params, const PltParam *param);

static inline bool
plt_param_takes_names (const PltParam *param)
{
  return param->takes_names || (param->type == PLT_PARAM_TEXT && param->group == PLT_GROUP_READING);
}

/* Takes what a user typed, or NULL to go back to the default. A refusal says what is allowed,
 * without naming the parameter, and changes nothing. */
bool plt_params_set (PltParams *params, const char *key, const char *text, GError **error);

/* Returns: (transfer full): @text, a value of @param or NULL, as it can be typed on one line. */
char *plt_param_on_one_line (const PltParam *param, const char *text);

/* Records the value that a run used where the user gave none. */
void plt_params_choose (PltParams *params, const char *key, const char *text);

/* Puts back a stored value unchecked, since it was valid when it was stored. */
void plt_params_restore (PltParams *params, const char *key, const char *text, bool given);

/* Returns: (transfer full): the values that the user gave, for running again. */
PltParams *plt_params_copy_given (const PltParams *params);

/* Whether @a and @b, of one kind, have the same value for @param. */
bool plt_params_agree (const PltParams *a, const PltParams *b, const PltParam *param);

/* The struct of type @Options, with the values that @params has now.
 * A field that no row names is 0. */
#define PLT_OPTIONS(Options, params)                                                               \
  (*(Options *) plt_params_fill (params, #Options, &(Options){ 0 }))

/* For PLT_OPTIONS(). Returns: @options. */
void *plt_params_fill (const PltParams *params, const char *type_name, void *options);

/* Whether the user gave the value. */
bool plt_params_is_given (const PltParams *params, const char *key);

/* The value given, else the one chosen, else the default; NULL while the job has yet to choose. */
const char *plt_params_text (const PltParams *params, const char *key);
