#include "mcmc/masses.h"

#include "error.h"
#include "mcmc/name-lists.h"

#include <glib/gi18n.h>

static bool
parse (const char *text, PltMasses *masses)
{
  g_auto (GStrv) items = plt_split_name_list (text);

  for (char **item = items; *item != NULL; item++)
    {
      char *end = NULL;
      const double mass = g_ascii_strtod (*item, &end);
      size_t place = 0;

      while (place < masses->n && masses->values[place] < mass)
        place++;
      if (*end != '\0' || !(mass > 0 && mass < 1))
        return false;
      if (place < masses->n && masses->values[place] == mass)
        continue;
      if (masses->n == PLT_MAX_MASSES)
        return false;
      memmove (masses->values + place + 1, masses->values + place,
               (masses->n++ - place) * sizeof mass);
      masses->values[place] = mass;
    }
  return masses->n > 0;
}

bool
plt_accepts_masses (const char *text, GError **error)
{
  if (parse (text, &(PltMasses){ 0 }))
    return true;
  g_set_error (error, PLT_ERROR, PLT_ERROR_USAGE,
               _ ("Give up to %d fractions above 0 and below 1, such as 0.68,0.95."),
               PLT_MAX_MASSES);
  return false;
}

PltMasses
plt_masses_parse (const char *text)
{
  PltMasses masses = { 0 };

  parse (text ?: PLT_USUAL_MASSES, &masses);
  return masses;
}

PltNumberText
plt_mass_name (double mass)
{
  PltNumberText name;

  g_snprintf (name.text, sizeof name.text, _ ("%s %%"), plt_format_brief (100 * mass, 8).text);
  return name;
}
