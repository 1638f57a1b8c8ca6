#include "base/tex-symbols.h"

#define SIGN(name, text)                                                                           \
  {                                                                                                \
    name, text, PLT_ATOM_ORDINARY, 0                                                               \
  }
#define FUNCTION(name)                                                                             \
  {                                                                                                \
    name, name, PLT_ATOM_FUNCTION, 0                                                               \
  }
#define LARGE(name, text)                                                                          \
  {                                                                                                \
    name, text, PLT_ATOM_FUNCTION, 0                                                               \
  }
#define BINARY(name, text)                                                                         \
  {                                                                                                \
    name, text, PLT_ATOM_BINARY, 0                                                                 \
  }
#define RELATION(name, text)                                                                       \
  {                                                                                                \
    name, text, PLT_ATOM_RELATION, 0                                                               \
  }
#define OPEN(name, text)                                                                           \
  {                                                                                                \
    name, text, PLT_ATOM_OPEN, 0                                                                   \
  }
#define CLOSE(name, text)                                                                          \
  {                                                                                                \
    name, text, PLT_ATOM_CLOSE, 0                                                                  \
  }
#define ACCENT(name, text)                                                                         \
  {                                                                                                \
    name, text, PLT_ATOM_ACCENT, 0                                                                 \
  }
#define SPACE(name, eighteenths)                                                                   \
  {                                                                                                \
    name, "", PLT_ATOM_SPACE, (eighteenths) / 18.0                                                 \
  }

/* clang-format off */
static const PltTexSymbol symbols[] = {
  SIGN ("alpha", "α"), SIGN ("beta", "β"), SIGN ("gamma", "γ"), SIGN ("delta", "δ"),
  SIGN ("epsilon", "ε"), SIGN ("varepsilon", "ε"), SIGN ("zeta", "ζ"), SIGN ("eta", "η"),
  SIGN ("theta", "θ"), SIGN ("vartheta", "ϑ"), SIGN ("iota", "ι"), SIGN ("kappa", "κ"),
  SIGN ("lambda", "λ"), SIGN ("mu", "μ"), SIGN ("nu", "ν"), SIGN ("xi", "ξ"), SIGN ("omicron", "ο"),
  SIGN ("pi", "π"), SIGN ("varpi", "ϖ"), SIGN ("rho", "ρ"), SIGN ("varrho", "ϱ"),
  SIGN ("sigma", "σ"), SIGN ("varsigma", "ς"), SIGN ("tau", "τ"), SIGN ("upsilon", "υ"),
  SIGN ("phi", "φ"), SIGN ("varphi", "φ"), SIGN ("chi", "χ"), SIGN ("psi", "ψ"),
  SIGN ("omega", "ω"),

  SIGN ("Alpha", "Α"), SIGN ("Beta", "Β"), SIGN ("Gamma", "Γ"), SIGN ("Delta", "Δ"),
  SIGN ("Epsilon", "Ε"), SIGN ("Zeta", "Ζ"), SIGN ("Eta", "Η"), SIGN ("Theta", "Θ"),
  SIGN ("Iota", "Ι"), SIGN ("Kappa", "Κ"), SIGN ("Lambda", "Λ"), SIGN ("Mu", "Μ"), SIGN ("Nu", "Ν"),
  SIGN ("Xi", "Ξ"), SIGN ("Omicron", "Ο"), SIGN ("Pi", "Π"), SIGN ("Rho", "Ρ"), SIGN ("Sigma", "Σ"),
  SIGN ("Tau", "Τ"), SIGN ("Upsilon", "Υ"), SIGN ("Phi", "Φ"), SIGN ("Chi", "Χ"), SIGN ("Psi", "Ψ"),
  SIGN ("Omega", "Ω"),

  SIGN ("ell", "ℓ"), SIGN ("hbar", "ℏ"), SIGN ("infty", "∞"), SIGN ("partial", "∂"),
  SIGN ("nabla", "∇"), SIGN ("prime", "′"), SIGN ("degree", "°"), SIGN ("AA", "Å"),
  SIGN ("Re", "ℜ"), SIGN ("Im", "ℑ"), SIGN ("aleph", "ℵ"), SIGN ("emptyset", "∅"),
  SIGN ("forall", "∀"), SIGN ("exists", "∃"), SIGN ("neg", "¬"), SIGN ("angle", "∠"),
  SIGN ("dagger", "†"), SIGN ("ldots", "…"), SIGN ("dots", "…"), SIGN ("cdots", "⋯"),
  SIGN ("vert", "|"), SIGN ("Vert", "‖"), SIGN ("|", "‖"), SIGN ("backslash", "\\"),
  SIGN ("%", "%"), SIGN ("$", "$"), SIGN ("&", "&"), SIGN ("#", "#"), SIGN ("_", "_"),
  SIGN ("^", "^"), SIGN ("permil", "‰"),

  LARGE ("sum", "∑"), LARGE ("prod", "∏"), LARGE ("int", "∫"), LARGE ("oint", "∮"),
  FUNCTION ("log"), FUNCTION ("ln"), FUNCTION ("lg"), FUNCTION ("exp"), FUNCTION ("sin"),
  FUNCTION ("cos"), FUNCTION ("tan"), FUNCTION ("cot"), FUNCTION ("sec"), FUNCTION ("csc"),
  FUNCTION ("sinh"), FUNCTION ("cosh"), FUNCTION ("tanh"), FUNCTION ("arcsin"), FUNCTION ("arccos"),
  FUNCTION ("arctan"), FUNCTION ("min"), FUNCTION ("max"), FUNCTION ("arg"), FUNCTION ("det"),
  FUNCTION ("dim"), FUNCTION ("lim"), FUNCTION ("sup"), FUNCTION ("inf"), FUNCTION ("deg"),
  FUNCTION ("Pr"),

  BINARY ("times", "×"), BINARY ("cdot", "·"), BINARY ("pm", "±"), BINARY ("mp", "∓"),
  BINARY ("div", "÷"), BINARY ("ast", "∗"), BINARY ("star", "⋆"), BINARY ("circ", "∘"),
  BINARY ("bullet", "•"), BINARY ("odot", "⊙"), BINARY ("oplus", "⊕"), BINARY ("otimes", "⊗"),
  BINARY ("cup", "∪"), BINARY ("cap", "∩"), BINARY ("wedge", "∧"), BINARY ("vee", "∨"),
  BINARY ("setminus", "∖"),

  RELATION ("le", "≤"), RELATION ("leq", "≤"), RELATION ("ge", "≥"), RELATION ("geq", "≥"),
  RELATION ("ne", "≠"), RELATION ("neq", "≠"), RELATION ("lt", "<"), RELATION ("gt", ">"),
  RELATION ("ll", "≪"), RELATION ("gg", "≫"), RELATION ("approx", "≈"), RELATION ("sim", "∼"),
  RELATION ("simeq", "≃"), RELATION ("cong", "≅"), RELATION ("equiv", "≡"),
  RELATION ("propto", "∝"), RELATION ("lesssim", "≲"), RELATION ("gtrsim", "≳"),
  RELATION ("in", "∈"), RELATION ("notin", "∉"), RELATION ("subset", "⊂"),
  RELATION ("subseteq", "⊆"), RELATION ("supset", "⊃"), RELATION ("perp", "⊥"),
  RELATION ("parallel", "∥"), RELATION ("mid", "|"), RELATION ("to", "→"),
  RELATION ("rightarrow", "→"), RELATION ("leftarrow", "←"), RELATION ("gets", "←"),
  RELATION ("leftrightarrow", "↔"), RELATION ("Rightarrow", "⇒"), RELATION ("Leftarrow", "⇐"),
  RELATION ("Leftrightarrow", "⇔"), RELATION ("mapsto", "↦"), RELATION ("uparrow", "↑"),
  RELATION ("downarrow", "↓"),

  OPEN ("{", "{"), OPEN ("langle", "⟨"), OPEN ("lfloor", "⌊"), OPEN ("lceil", "⌈"),
  OPEN ("lvert", "|"), OPEN ("lVert", "‖"),

  CLOSE ("}", "}"), CLOSE ("rangle", "⟩"), CLOSE ("rfloor", "⌋"), CLOSE ("rceil", "⌉"),
  CLOSE ("rvert", "|"), CLOSE ("rVert", "‖"),

  ACCENT ("bar", PLT_TEX_BAR), ACCENT ("overline", PLT_TEX_OVERLINE), ACCENT ("hat", PLT_TEX_HAT),
  ACCENT ("widehat", PLT_TEX_HAT), ACCENT ("tilde", PLT_TEX_TILDE),
  ACCENT ("widetilde", PLT_TEX_TILDE), ACCENT ("dot", PLT_TEX_DOT),
  ACCENT ("ddot", PLT_TEX_TWO_DOTS), ACCENT ("vec", PLT_TEX_ARROW),

  SPACE ("!", -3), SPACE (",", 3), SPACE (":", 4), SPACE (";", 5), SPACE (" ", 6),
  SPACE ("quad", 18), SPACE ("qquad", 36),
};
/* clang-format on */

const PltTexSymbol *
plt_tex_find_symbol (const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_equal (symbols[i].name, name))
      return &symbols[i];
  return NULL;
}

const PltTexSymbol *
plt_tex_find_command (const char *text)
{
  for (size_t i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_equal (symbols[i].text, text))
      return &symbols[i];
  return NULL;
}

PltAtomKind
plt_tex_classify (const char *character)
{
  static const char *const typed[] = {
    [PLT_ATOM_ORDINARY] = "|", [PLT_ATOM_BINARY] = "+−", [PLT_ATOM_RELATION] = "=:",
    [PLT_ATOM_OPEN] = "([",    [PLT_ATOM_CLOSE] = ")]",  [PLT_ATOM_PUNCTUATION] = ",;",
  };

  for (size_t kind = 0; kind < G_N_ELEMENTS (typed); kind++)
    if (typed[kind] != NULL && strstr (typed[kind], character) != NULL)
      return (PltAtomKind) kind;
  for (size_t i = 0; i < G_N_ELEMENTS (symbols) && symbols[i].kind <= PLT_ATOM_CLOSE; i++)
    if (g_str_equal (symbols[i].text, character))
      return symbols[i].kind;
  return PLT_ATOM_ORDINARY;
}

/* Unicode had some of each alphabet before it had the rest, which start at @first. */
static gunichar
find_variant (gunichar letter, gunichar first, const char *early_letters, const char *early_forms)
{
  if (letter < 'A' || letter > 'Z')
    return letter;

  const char *early = strchr (early_letters, (int) letter);
  return early != NULL
             ? g_utf8_get_char (g_utf8_offset_to_pointer (early_forms, early - early_letters))
             : first + letter - 'A';
}

gunichar
plt_tex_calligraphic (gunichar letter)
{
  return find_variant (letter, 0x1d49c, "BEFHILMR", "ℬℰℱℋℐℒℳℛ");
}

gunichar
plt_tex_double_struck (gunichar letter)
{
  return find_variant (letter, 0x1d538, "CHNPQRZ", "ℂℍℕℙℚℝℤ");
}
