/* Cosmologists label their parameters in TeX. */
#pragma once

/* Returns: (transfer full): the formula as plain text: 10⁻²ω_b for 10^{-2}\omega_{b}. */
char *plt_tex_to_text (const char *tex);
