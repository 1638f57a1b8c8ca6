/* A command's flags and arguments. Those of a job come from its table of parameters. */
#pragma once

#include "plot/export.h"
#include "run/kind.h"

typedef enum
{
  PLT_TAKES_HISTORY = 1 << 0,
  PLT_TAKES_JSON = 1 << 1,
  PLT_TAKES_OUT = 1 << 2,      /* With --format and --figures. */
  PLT_TAKES_SETTINGS = 1 << 3, /* With --strict. */
  PLT_TAKES_SWEEP = 1 << 4,
  PLT_TAKES_REPORT = 1 << 5,
  PLT_TAKES_COMPARISONS = 1 << 6, /* Its --figures are those that compare runs. */
  PLT_TAKES_STYLE = 1 << 7,
  PLT_TAKES_RECIPE = 1 << 8, /* --output and --keep. */
  PLT_TAKES_ADD = 1 << 9,
  PLT_TAKES_DELETE = 1 << 10,
  PLT_TAKES_FORCE = 1 << 11,
  PLT_TAKES_STREAM = 1 << 12,
} PltTakes;

typedef struct
{
  const char *name;
  const char *arguments; /* As --help shows them: "ID...". */
  const char *summary;
  PltTakes takes;
  size_t min_arguments, max_arguments;
  const PltKind *kind; /* Of a job. Without one, the settings of any kind are taken. */
} PltSyntax;

typedef struct
{
  const PltKind *kind;
  GStrv arguments;
  GPtrArray *settings; /* Key, value, key, value, ... */
  GStrv sweep;         /* "key=value,value"; or NULL. */
  char *history;
  char *out, *report;
  PltExportFormat format;
  GStrv figures;    /* The words of --figures; or NULL. */
  bool spans_kinds; /* The command runs several, so a figure need not be of each. */
  char *style_name;
  GStrv report_recipes;      /* Files or the numbers of kept figures; or NULL. */
  PltFigureStyle style;      /* These two are filled from those by plt_load_looks(). */
  GPtrArray *report_figures; /* PltMontage; or NULL. */
  char *output, *added, *deleted;
  gboolean json, strict, keep, force, stream;
} PltOptions;

/* @argv starts with the command's name. With --help, prints the help and exits. */
bool plt_options_parse (PltOptions *options, const PltSyntax *syntax, char **argv, GError **error);
void plt_options_clear (PltOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PltOptions, plt_options_clear)

/* Gives @params the settings, and checks them unless a sweep will change them further. */
bool plt_options_apply (const PltOptions *options, PltParams *params, GError **error);

/* Returns: (transfer full): the arguments of a job, with a stored run's path in place of its id. */
GStrv plt_options_paths (const PltOptions *options);

/* Reads an argument as a run's id. */
bool plt_options_id (const PltOptions *options, size_t index, int64_t *id, GError **error);
