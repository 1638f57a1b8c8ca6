#include "io/roles/options.h"

#include "io/table/options.h"

#include <glib/gi18n.h>

static const PltChoice role_choices[] = {
  { "auto", N_ ("Automatic") },
  { "plain", N_ ("All numbers are data") },
  { NULL, NULL },
};

const PltParam plt_column_params[] = {
  PLT_COLUMN_PARAM ("keep", kept, N_ ("Keep"),
                    N_ ("Columns that are data, whatever they are called or look like"),
                    N_ ("those that hold measurements")),
  PLT_COLUMN_PARAM ("leave-out", left_out, N_ ("Leave out"),
                    N_ ("Columns of the file to skip, by name or number: class, 3, 10:12"),
                    N_ ("annotations and totals")),
  { .key = "roles",
    .field = PLT_FIELD (PltColumnOptions, roles),
    .second_field = PLT_FIELD (PltTableOptions, is_plain),
    .label = N_ ("Column roles"),
    .help = N_ ("Whether to look for ids, counters, totals and annotations among the numbers; "
                "plain fits them all as data"),
    .type = PLT_PARAM_CHOICE,
    .group = PLT_GROUP_READING,
    .initial = "auto",
    .choices = role_choices },
  { .key = NULL },
};
