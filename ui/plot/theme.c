#include "plot/theme.h"

#include "plot/figure.h"

#define N_CONTRAST_STEPS 20

/* Okabe and Ito's colours, those that stand out on both white and dark grey first. */
static const uint32_t palette[PLT_PALETTE_LENGTH] = { 0x0072b2, 0xd55e00, 0x009e73,
                                                      0xcc79a7, 0xe69f00, 0x56b4e9 };

/* Samples of viridis and magma (van der Walt and Smith), of cividis (Nuñez, Anderton and Renslow),
 * and of ColorBrewer's scales (Brewer). */
static const uint32_t colour_maps[][PLT_N_HEAT_STOPS] = {
  [PLT_COLOUR_MAP_VIRIDIS] = { 0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962,
                               0xaddc30, 0xfde725 },
  [PLT_COLOUR_MAP_MAGMA] = { 0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961,
                             0xfec488, 0xfcfdbf },
  [PLT_COLOUR_MAP_CIVIDIS] = { 0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c,
                               0xdec958, 0xfee838 },
  [PLT_COLOUR_MAP_BLUES] = { 0xf7fbff, 0xdeebf7, 0xc6dbef, 0x9ecae1, 0x6baed6, 0x4292c6, 0x2171b5,
                             0x08519c, 0x08306b },
  [PLT_COLOUR_MAP_GREYS] = { 0xffffff, 0xf0f0f0, 0xd9d9d9, 0xbdbdbd, 0x969696, 0x737373, 0x525252,
                             0x252525, 0x000000 },
  [PLT_COLOUR_MAP_RED_BLUE] = { 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7,
                                0xf4a582, 0xd6604d, 0xb2182b },
};

const PltTheme *
plt_theme_get (bool dark, bool high_contrast)
{
  static const PltTheme themes[2][2] = {
    {
        { 0xffffff, 0x222222, 0x5e5e5e, 0x5e5e5e, 0x808080, 0xc01c28, 0.09, 0, 1, 1.2 },
        { 0xffffff, 0x000000, 0x000000, 0x000000, 0x4d4d4d, 0xa51d2d, 0.26, 0.25, 1.5, 3 },
    },
    {
        { 0x1e1e1e, 0xeeeeee, 0xb0b0b0, 0x9a9a9a, 0xa0a0a0, 0xff7b63, 0.11, 0.15, 1, 3.5 },
        { 0x1e1e1e, 0xffffff, 0xffffff, 0xffffff, 0xd0d0d0, 0xff938c, 0.3, 0.35, 1.5, 4.5 },
    },
  };

  return &themes[dark][high_contrast];
}

static bool
is_index (int32_t colour)
{
  return colour >= 0 && colour < PLT_COLOUR_RGB (0);
}

/* WCAG's relative luminance, plus the flare that its ratio of contrast allows for. */
static double
brightness (uint32_t rgb)
{
  static const double weights[] = { 0.0722, 0.7152, 0.2126 };
  double sum = 0.05;

  for (size_t i = 0; i < G_N_ELEMENTS (weights); i++)
    {
      const double level = (rgb >> 8 * i & 0xff) / 255.0;

      sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow ((level + 0.055) / 1.055, 2.4));
    }
  return sum;
}

/* Moves @rgb towards the colour of text, no further than it takes to show on the background. */
static uint32_t
stand_out (const PltTheme *theme, uint32_t rgb)
{
  const double behind = brightness (theme->background);

  for (int32_t step = 0; step < N_CONTRAST_STEPS; step++)
    {
      const uint32_t moved = plt_mix_colours (rgb, theme->text, (double) step / N_CONTRAST_STEPS);
      const double ratio = brightness (moved) / behind;

      if (fmax (ratio, 1 / ratio) >= theme->least_contrast)
        return moved;
    }
  return theme->text;
}

uint32_t
plt_theme_colour (const PltTheme *theme, int32_t colour)
{
  if (is_index (colour))
    return plt_mix_colours (palette[colour % PLT_PALETTE_LENGTH], theme->text, theme->emphasis);
  if (colour < 0)
    return colour == PLT_COLOUR_ALERT ? theme->alert : theme->neutral;

  /* Black stands for ink, which is light on a dark page. */
  const uint32_t rgb = (uint32_t) (colour - PLT_COLOUR_RGB (0));
  return (rgb & 0xe0e0e0) == 0 && theme->background != 0xffffff ? theme->text
                                                                : stand_out (theme, rgb);
}

int32_t
plt_palette_round (int32_t colour)
{
  return is_index (colour) ? colour / PLT_PALETTE_LENGTH : 0;
}

uint32_t
plt_theme_bar_colour (const PltTheme *theme, int32_t colour)
{
  static const double lightening[] = { 0, 0.55, -0.45, 0.8 };
  const double change = lightening[(size_t) plt_palette_round (colour) % G_N_ELEMENTS (lightening)];
  const uint32_t rgb = plt_theme_colour (theme, colour);

  if (change == 0)
    return rgb;
  return stand_out (theme, plt_mix_colours (rgb, change > 0 ? 0xffffff : 0, fabs (change)));
}

uint32_t
plt_mix_colours (uint32_t from, uint32_t to, double share)
{
  uint32_t mixed = 0;

  for (uint32_t shift = 0; shift < 24; shift += 8)
    {
      const double a = from >> shift & 0xff, b = to >> shift & 0xff;

      mixed |= (uint32_t) lround (a + share * (b - a)) << shift;
    }
  return mixed;
}

PltRange
plt_heat_range (PltRange extent)
{
  if (plt_range_is_empty (extent) || (extent.low == 0 && extent.high == 0))
    return (PltRange){ 0, 1 };

  const double largest = MAX (-extent.low, extent.high);
  if (extent.low < 0)
    return (PltRange){ -largest, largest };
  /* Zero is a better end than a small value by chance, and than the only value there is. */
  const bool starts_at_zero = extent.low < 0.2 * largest || extent.low > (1 - 1e-12) * largest;
  return (PltRange){ starts_at_zero ? 0 : extent.low, largest };
}

uint32_t
plt_heat_colour (PltColourMap map, PltRange range, double share)
{
  const PltColourMap usual = range.low < 0 ? PLT_COLOUR_MAP_RED_BLUE : PLT_COLOUR_MAP_VIRIDIS;
  const uint32_t *stops = colour_maps[map != PLT_COLOUR_MAP_AUTO ? map : usual];
  const double position = CLAMP (share, 0, 1) * (PLT_N_HEAT_STOPS - 1);
  const size_t stop = MIN ((size_t) position, PLT_N_HEAT_STOPS - 2);

  return plt_mix_colours (stops[stop], stops[stop + 1], position - (double) stop);
}
