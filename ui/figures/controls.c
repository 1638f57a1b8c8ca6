#include "figures/controls.h"

static void
clear_option (void *option)
{
  g_free (((PltOption *) option)->value);
  g_free (((PltOption *) option)->label);
}

PltOffer *
plt_offer_new (const char *title)
{
  PltOffer *offer = g_new (PltOffer, 1);

  *offer = (PltOffer){ title, g_array_new (false, false, sizeof (PltOption)) };
  g_array_set_clear_func (offer->options, clear_option);
  return offer;
}

void
plt_offer_free (PltOffer *offer)
{
  if (offer != NULL)
    g_array_unref (offer->options);
  g_free (offer);
}

void
plt_offer_add (PltOffer *offer, const char *value, const char *label, int32_t colour, bool is_named)
{
  const PltOption option = { g_strdup (value), g_utf8_make_valid (label, -1), colour, is_named };

  g_array_append_val (offer->options, option);
}

size_t
plt_offer_count_named (const PltOffer *offer)
{
  size_t n_named = 0;

  for (size_t i = 0; i < offer->options->len; i++)
    n_named += plt_offer_nth (offer, i)->is_named;
  return n_named;
}

char *
plt_offer_join_named (const PltOffer *offer)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < offer->options->len; i++)
    if (plt_offer_nth (offer, i)->is_named)
      g_string_append_printf (text, text->len > 0 ? ",%s" : "%s", plt_offer_nth (offer, i)->value);
  return g_string_free (text, text->len == 0);
}
