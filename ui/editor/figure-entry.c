#include "editor/figure-entry.h"

#include "editor/words.h"
#include "recipe/json-path.h"
#include "widgets/widgets.h"

#define MOST_STEPS 200

struct _PltFigureEntry
{
  GObject parent_instance;

  char *key;
  PltRecipe *recipe;
  GQueue steps[2];  /* By PltEditDirection. The nearest recipe is at the head. */
  char *typed_path; /* Of the last change, if the next may join its step; or NULL. */
};

G_DEFINE_FINAL_TYPE (PltFigureEntry, plt_figure_entry, G_TYPE_OBJECT)

static guint changed_signal;

const PltRecipe *
plt_figure_entry_get_recipe (PltFigureEntry *self)
{
  return self->recipe;
}

const char *
plt_figure_entry_get_name (PltFigureEntry *self)
{
  return plt_word_figure_name (self->recipe);
}

const char *
plt_figure_entry_get_key (PltFigureEntry *self)
{
  return self->key;
}

static void
forget_steps (PltFigureEntry *self, PltEditDirection direction)
{
  g_queue_clear_full (&self->steps[direction], (GDestroyNotify) plt_recipe_unref);
}

/* Takes @taken. @typed_path may be NULL. */
static void
change (PltFigureEntry *self, PltRecipe *taken, const char *typed_path)
{
  g_autoptr (PltRecipe) recipe = taken;

  if (recipe == NULL
      || json_node_equal (plt_recipe_get (recipe, ""), plt_recipe_get (self->recipe, "")))
    return;
  if (typed_path != NULL && g_strcmp0 (typed_path, self->typed_path) == 0)
    plt_recipe_unref (self->recipe);
  else
    g_queue_push_head (&self->steps[PLT_UNDO], self->recipe);
  if (self->steps[PLT_UNDO].length > MOST_STEPS)
    plt_recipe_unref (g_queue_pop_tail (&self->steps[PLT_UNDO]));
  forget_steps (self, PLT_REDO);
  self->recipe = g_steal_pointer (&recipe);
  g_free (self->typed_path);
  self->typed_path = g_strdup (typed_path);
  g_signal_emit (self, changed_signal, 0);
}

void
plt_figure_entry_replace (PltFigureEntry *self, PltRecipe *recipe)
{
  change (self, recipe, NULL);
}

bool
plt_figure_entry_set (PltFigureEntry *self, const char *path, JsonNode *value, GError **error)
{
  PltRecipe *recipe = plt_recipe_set (self->recipe, path, value, error);
  const bool is_set = recipe != NULL;

  change (self, recipe, NULL);
  return is_set;
}

bool
plt_figure_entry_type (PltFigureEntry *self, const char *path, const char *text)
{
  PltRecipe *recipe = plt_recipe_set (self->recipe, path, plt_json_new_text (text), NULL);
  const bool is_set = recipe != NULL;

  change (self, recipe, path);
  return is_set;
}

void
plt_figure_entry_end_typing (PltFigureEntry *self)
{
  g_clear_pointer (&self->typed_path, g_free);
}

void
plt_figure_entry_cancel_typing (PltFigureEntry *self, const char *path)
{
  if (g_strcmp0 (path, self->typed_path) != 0)
    return;
  plt_recipe_unref (self->recipe);
  self->recipe = g_queue_pop_head (&self->steps[PLT_UNDO]);
  plt_figure_entry_end_typing (self);
  g_signal_emit (self, changed_signal, 0);
}

bool
plt_figure_entry_can_step (PltFigureEntry *self, PltEditDirection direction)
{
  return self->steps[direction].length > 0;
}

void
plt_figure_entry_step (PltFigureEntry *self, PltEditDirection direction)
{
  g_return_if_fail (plt_figure_entry_can_step (self, direction));

  g_queue_push_head (&self->steps[direction == PLT_UNDO ? PLT_REDO : PLT_UNDO], self->recipe);
  self->recipe = g_queue_pop_head (&self->steps[direction]);
  plt_figure_entry_end_typing (self);
  g_signal_emit (self, changed_signal, 0);
}

PltFigureEntry *
plt_figure_entry_new (PltRecipe *recipe)
{
  PltFigureEntry *self = g_object_new (PLT_TYPE_FIGURE_ENTRY, NULL);

  self->recipe = recipe;
  return self;
}

static void
plt_figure_entry_finalize (GObject *object)
{
  PltFigureEntry *self = PLT_FIGURE_ENTRY (object);

  forget_steps (self, PLT_UNDO);
  forget_steps (self, PLT_REDO);
  plt_recipe_unref (self->recipe);
  g_free (self->typed_path);
  g_free (self->key);
  G_OBJECT_CLASS (plt_figure_entry_parent_class)->finalize (object);
}

static void
plt_figure_entry_class_init (PltFigureEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = plt_figure_entry_finalize;
  changed_signal = plt_signal_new (klass, "changed");
}

static void
plt_figure_entry_init (PltFigureEntry *self)
{
  self->key = g_uuid_string_random ();
}
