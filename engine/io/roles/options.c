#include "io/roles/options.h"

#include <glib/gi18n.h>

const PltParam plt_column_params[] = {
  PLT_COLUMN_PARAM ("keep", kept, N_ ("Keep"),
                    N_ ("Columns that are data, whatever they are called or look like"),
                    N_ ("those that hold measurements")),
  PLT_COLUMN_PARAM ("leave-out", left_out, N_ ("Leave out"),
                    N_ ("Columns of the file to skip, by name or number: class, 3, 10:12"),
                    N_ ("annotations and totals")),
  { .key = NULL },
};
