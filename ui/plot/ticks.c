#include "plot/ticks.h"

#include <glib/gi18n.h>
#include <string.h>

#define MINUS "−"
#define MAX_LABEL_DIGITS 5  /* Beyond these, what the labels have in common becomes an offset. */
#define SMALLEST_NAMES 0.58 /* Names shrink this far so that all of them fit. */
#define SMALLEST_PRINT 4.1  /* In points: and on paper, no further than this. */
#define THINNED_NAMES 0.9
#define LONG_NAMES 0.7 /* Names shrink this far so that none is shortened. */
#define CRAMPED_NUMBERS 0.75

typedef struct
{
  PltTicks *ticks;
  PltCanvas *canvas;
  const PltAxis *axis;
  const PltScale *scale;
  bool is_horizontal;
} Chooser;

double
plt_round_step (double length)
{
  const double power = pow (10, floor (log10 (length)));
  const double mantissa = length / power * (1 - 1e-9);

  return power * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

static int32_t
exponent_of (double value)
{
  return (int32_t) floor (log10 (fabs (value)) + 1e-9);
}

char *
plt_format_decimal (double value, int32_t decimals)
{
  char format[16], digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (format, sizeof format, "%%.%df", MAX (decimals, 0));
  g_ascii_formatd (digits, sizeof digits, format, fabs (value));
  return g_strconcat (value < 0 ? MINUS : "", digits, NULL);
}

/* Returns: @prefix, then ten to the power of @exponent. */
static char *
format_power (const char *prefix, int32_t exponent)
{
  static const char *const raised[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
  GString *text = g_string_new (prefix);
  char digits[16];

  g_string_append (text, exponent < 0 ? "10⁻" : "10");
  g_snprintf (digits, sizeof digits, "%d", ABS (exponent));
  for (const char *digit = digits; *digit != '\0'; digit++)
    g_string_append (text, raised[*digit - '0']);
  return g_string_free (text, false);
}

static bool
reads_well_in_full (int32_t exponent)
{
  return exponent >= -3 && exponent <= 5;
}

static char *
format_with_power (double value, int32_t last_digit)
{
  const int32_t exponent = exponent_of (value);
  g_autofree char *mantissa =
      plt_format_decimal (value / pow (10, exponent), exponent - last_digit);
  g_autofree char *factor = g_strconcat (mantissa, "×", NULL);
  return format_power (factor, exponent);
}

/* Writes @value down to the digit of ten to the power of @last_digit. */
static char *
format_number (double value, int32_t last_digit)
{
  return reads_well_in_full (exponent_of (value)) ? plt_format_decimal (value, -last_digit)
                                                  : format_with_power (value, last_digit);
}

static char *
format_unit (int32_t exponent, double offset, int32_t last_offset_digit)
{
  g_autofree char *factor = exponent != 0 ? format_power ("×", exponent) : NULL;

  if (offset == 0)
    return g_steal_pointer (&factor);

  while (fabs (remainder (offset / pow (10, last_offset_digit), 10)) < 0.5)
    last_offset_digit++;

  g_autofree char *amount = format_number (fabs (offset), last_offset_digit);
  return g_strconcat (factor != NULL ? factor : "", factor != NULL ? " " : "",
                      offset < 0 ? MINUS " " : "+ ", amount, NULL);
}

static void
clear_tick (void *tick)
{
  g_free (((PltTick *) tick)->label);
}

static void
start_again (Chooser *chooser)
{
  PltTicks *ticks = chooser->ticks;

  plt_ticks_clear (ticks);
  ticks->ticks = g_array_new (false, false, sizeof (PltTick));
  g_array_set_clear_func (ticks->ticks, clear_tick);
}

/* Takes @label. */
static void
add_tick (Chooser *chooser, double value, char *label)
{
  PltTicks *ticks = chooser->ticks;
  const PltTick tick = { value, label };
  const PltXY size = plt_canvas_measure (chooser->canvas, label, ticks->style);
  const bool runs_along = chooser->is_horizontal && !ticks->style.upright;

  ticks->length = MAX (ticks->length, runs_along ? size.x : size.y);
  ticks->depth = MAX (ticks->depth, runs_along ? size.y : size.x);
  g_array_append_val (ticks->ticks, tick);
}

/* Whether neighbouring labels have at least @gap between them. */
static bool
labels_fit (const Chooser *chooser, double gap)
{
  double previous = INFINITY;

  for (size_t i = 0; i < chooser->ticks->ticks->len; i++)
    {
      const PltTick *tick = plt_ticks_get (chooser->ticks, i);

      if (tick->label == NULL)
        continue;

      const double position = plt_scale_position (chooser->scale, tick->value);
      if (fabs (position - previous) < chooser->ticks->length + gap)
        return false;
      previous = position;
    }
  return true;
}

static int64_t
count_multiples (PltRange range, double step, int64_t *first)
{
  *first = (int64_t) ceil (range.low / step - 1e-9);
  return (int64_t) floor (range.high / step + 1e-9) - *first + 1;
}

static void
place_multiples (Chooser *chooser, double step, double text_scale)
{
  const PltRange range = chooser->scale->range;
  const double magnitude = MAX (fabs (range.low), fabs (range.high));
  const int32_t last_digit = exponent_of (step);
  const int32_t offset_digit = exponent_of (plt_range_length (range)) + 1;
  const double offset_unit = pow (10, offset_digit);
  const bool has_offset = exponent_of (magnitude) - last_digit >= MAX_LABEL_DIGITS + (step >= 1);
  const double offset = has_offset ? round (range.low / offset_unit) * offset_unit : 0;
  const PltRange rest = { range.low - offset, range.high - offset };
  const int32_t largest = exponent_of (MAX (fabs (rest.low), fabs (rest.high)));
  const int32_t exponent = reads_well_in_full (largest) ? 0 : largest;
  int64_t first;
  const int64_t count = count_multiples (rest, step, &first);

  start_again (chooser);
  chooser->ticks->style.scale = text_scale;
  chooser->ticks->unit = format_unit (exponent, offset, offset_digit);
  for (int64_t i = first; i < first + count; i++)
    {
      const double value = (double) i * step;

      add_tick (chooser, offset + value,
                plt_format_decimal (value / pow (10, exponent), exponent - last_digit));
    }
}

/* A single label gives no scale. So the labels shrink, and then only the outer two are kept.
 * Returns: whether either way fits. */
static bool
squeeze_multiples (Chooser *chooser, double step)
{
  const double gap = 0.2 * chooser->canvas->em;

  place_multiples (chooser, step, CRAMPED_NUMBERS);
  if (labels_fit (chooser, gap))
    return true;
  for (size_t i = 1; i + 1 < chooser->ticks->ticks->len; i++)
    g_clear_pointer (&g_array_index (chooser->ticks->ticks, PltTick, i).label, g_free);
  return labels_fit (chooser, gap);
}

static void
choose_linear (Chooser *chooser)
{
  const PltRange range = chooser->scale->range;
  const double em = chooser->canvas->em, length = plt_scale_length (chooser->scale);
  const double most = CLAMP (length / (1.4 * em), 2, chooser->is_horizontal ? 10 : 8);
  const double airy = (chooser->is_horizontal ? 1.6 : 1.0) * em;
  double step = plt_round_step (plt_range_length (range) / most);
  int64_t first;

  if (count_multiples (range, step, &first) < 2)
    step = plt_round_step (0.4 * step);
  if (chooser->axis->whole_numbers)
    step = MAX (step, 1);
  for (;;)
    {
      const double next = plt_round_step (step * 1.5);
      const int64_t n_next = count_multiples (range, next, &first);

      place_multiples (chooser, step, 1);
      if (labels_fit (chooser, n_next < 2 ? 0.2 * em : airy))
        return;
      if (n_next < 2 && squeeze_multiples (chooser, step))
        return;
      step = next;
    }
}

/* Labels every @stride-th decade, and if that is every one, the multiples in @labelled too.
 * All are written in one way. Returns: the number of labels. */
static size_t
place_decades (Chooser *chooser, int32_t stride, const char *labelled)
{
  const PltRange range = chooser->scale->range;
  const PltRange tolerant = { range.low * (1 - 1e-9), range.high * (1 + 1e-9) };
  const double decade_length =
      plt_scale_length (chooser->scale) / (log10 (range.high) - log10 (range.low));
  const int32_t last_multiple = stride == 1 && decade_length > 2 * chooser->canvas->em ? 9 : 1;
  const bool as_powers =
      labelled[1] == '\0'
      && !(chooser->axis->whole_numbers && reads_well_in_full (exponent_of (range.high)));
  const bool in_full = reads_well_in_full (exponent_of (range.high))
                       && reads_well_in_full (exponent_of (2 * range.low));
  size_t n_labels = 0;

  start_again (chooser);
  for (int32_t decade = exponent_of (range.low); decade <= exponent_of (range.high); decade++)
    for (int32_t multiple = 1; multiple <= last_multiple; multiple++)
      {
        const double value = multiple * pow (10, decade);

        if (!plt_range_holds (tolerant, value))
          continue;
        if (decade % stride == 0 && strchr (labelled, '0' + multiple) != NULL)
          {
            add_tick (chooser, value,
                      as_powers ? format_power ("", decade)
                      : in_full ? plt_format_decimal (value, -decade)
                                : format_with_power (value, decade));
            n_labels++;
          }
        else if (decade_length > 0.3 * chooser->canvas->em)
          add_tick (chooser, value, NULL);
      }
  return n_labels;
}

static void
choose_logarithmic (Chooser *chooser)
{
  const PltRange range = chooser->scale->range;
  const double gap = 0.4 * chooser->canvas->em;
  const double n_decades = log10 (range.high) - log10 (range.low);

  if (n_decades < 2.3 && place_decades (chooser, 1, "125") >= 3 && labels_fit (chooser, gap))
    return;
  if (n_decades < 2 && place_decades (chooser, 1, "1") < 2)
    {
      if (n_decades < 1 || place_decades (chooser, 1, "13") < 2 || !labels_fit (chooser, 0))
        choose_linear (chooser);
      return;
    }
  for (double stride = plt_round_step (MAX (n_decades / 9, 1));;
       stride = plt_round_step (stride * 1.5))
    if (place_decades (chooser, (int32_t) stride, "1") < 2 || labels_fit (chooser, gap))
      return;
}

static void
place_names (Chooser *chooser, int64_t stride, PltTextStyle style)
{
  const PltRange named = { MAX (chooser->scale->range.low, 0),
                           MIN (chooser->scale->range.high, chooser->axis->labels->len - 1.0) };
  int64_t first;

  start_again (chooser);
  chooser->ticks->style = style;
  if (plt_range_is_empty (named))
    return;
  for (int64_t count = count_multiples (named, (double) stride, &first), i = 0; i < count; i++)
    {
      const double position = (double) ((first + i) * stride);

      add_tick (chooser, position, g_strdup (plt_axis_label (chooser->axis, position)));
    }
}

/* On paper, where no pointer tells a shortened name. */
static void
place_whole_names (Chooser *chooser, int64_t stride, PltTextStyle style)
{
  double longest = 0;

  place_names (chooser, stride, style);
  for (size_t i = 0; !chooser->canvas->is_screen && i < chooser->ticks->ticks->len; i++)
    longest = fmax (longest,
                    plt_canvas_measure (chooser->canvas, plt_ticks_get (chooser->ticks, i)->label,
                                        (PltTextStyle){ 0 })
                        .x);

  const double scale = style.max_width / (longest + 1);
  if (longest == 0 || scale >= style.scale || scale < LONG_NAMES
      || scale * chooser->canvas->em < SMALLEST_PRINT)
    return;
  style.scale = scale;
  place_names (chooser, stride, style);
}

/* Names lie along the axis if they can; then stand upright; then shrink; then are thinned. */
static void
choose_names (Chooser *chooser, double max_depth)
{
  const PltCanvas *canvas = chooser->canvas;
  const double pitch = plt_scale_length (chooser->scale) / plt_range_length (chooser->scale->range);
  const double room = pitch / (1.05 * canvas->em);
  PltTextStyle style = { .upright = chooser->is_horizontal, .max_width = max_depth };

  if (chooser->is_horizontal && room > 1)
    {
      place_names (chooser, 1, (PltTextStyle){ 0 });
      if (chooser->ticks->length + 0.5 * canvas->em <= pitch)
        return;
    }
  if (room >= (canvas->is_screen
                   ? 1.1 * SMALLEST_NAMES
                   : MIN (MAX (0.9 * SMALLEST_NAMES, SMALLEST_PRINT / canvas->em), 1)))
    {
      style.scale = MIN (room, 1);
      place_whole_names (chooser, 1, style);
      return;
    }

  const int32_t stride = (int32_t) MIN (ceil (1.25 * THINNED_NAMES / room), G_MAXINT32);
  style.scale = THINNED_NAMES;
  place_whole_names (chooser, stride, style);
  chooser->ticks->unit = g_strdup_printf (_ ("1 in %d named"), stride);
}

void
plt_ticks_choose (PltTicks *ticks, PltCanvas *canvas, const PltAxis *axis, PltAxisId id,
                  const PltScale *scale, double max_depth)
{
  Chooser chooser = { ticks, canvas, axis, scale, id == PLT_AXIS_X };

  if (axis->no_ticks)
    start_again (&chooser);
  else if (axis->labels != NULL)
    choose_names (&chooser, max_depth);
  else if (scale->logarithmic)
    choose_logarithmic (&chooser);
  else
    choose_linear (&chooser);
}

void
plt_ticks_clear (PltTicks *ticks)
{
  g_clear_pointer (&ticks->ticks, g_array_unref);
  g_free (ticks->unit);
  *ticks = (PltTicks){ 0 };
}
