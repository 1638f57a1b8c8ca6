/* Turns the TeX labels of GetDist and its like into plain text. */
#pragma once

/* Returns: (transfer full): the formula as plain text: 10⁻²ω_b for 10^{-2}\omega_{b}. */
char *plt_tex_to_text (const char *tex);
