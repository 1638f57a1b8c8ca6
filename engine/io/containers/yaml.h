/* Reads a small YAML file of settings, through libyaml. Aliases are never expanded and tags are
 * never acted on. Every look-up takes NULL for a node, so that a path needs one test at its end. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct yaml_document_s PltYaml;
typedef struct yaml_node_s PltYamlNode;

/* Returns: (transfer full): the first document of the UTF-8 @text; or NULL, with an error that
 * names the line but neither the file nor a remedy. */
PltYaml *plt_yaml_parse (const char *text, GError **error);
void plt_yaml_free (PltYaml *yaml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PltYaml, plt_yaml_free)

/* Returns: NULL if the document is empty. */
const PltYamlNode *plt_yaml_root (PltYaml *yaml);

/* Returns: the value of @key, or NULL if @mapping lacks it or is no mapping. */
const PltYamlNode *plt_yaml_get (PltYaml *yaml, const PltYamlNode *mapping, const char *key);

/* The entries of a mapping or of a sequence; 0 for anything else. */
size_t plt_yaml_length (const PltYamlNode *node);

/* Returns: the value of entry @index, or NULL past the end. @key, if not NULL, gets the text of its
 * key, or NULL if it has none. */
const PltYamlNode *plt_yaml_nth (PltYaml *yaml, const PltYamlNode *node, size_t index,
                                 const char **key);

/* Returns: (transfer none): NULL for null, a mapping, a sequence, or text too long for a setting.
 */
const char *plt_yaml_text (const PltYamlNode *node);

/* Returns: @otherwise if the node is no number. */
double plt_yaml_number (const PltYamlNode *node, double otherwise);

bool plt_yaml_is_true (const PltYamlNode *node);
