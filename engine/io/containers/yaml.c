#include "io/containers/yaml.h"

#include "io/bytes/bounds.h"
#include "io/bytes/reading.h"

#include <glib/gi18n.h>
#include <math.h>
#include <yaml.h>

#define MAX_TOKENS 1000000

/* Anchors, aliases and tag directives, which libyaml looks up one by one. */
#define MAX_REFERENCES 10000

/* Many aliases may share one node, so a look at it must cost little. */
#define MAX_KEYS_SEARCHED 1000
#define MAX_TEXT_BYTES 1000

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)

static void
start_parser (yaml_parser_t *parser, const char *text)
{
  yaml_parser_initialize (parser);
  yaml_parser_set_input_string (parser, (const unsigned char *) text, strlen (text));
}

static bool
refuse_syntax (const yaml_parser_t *parser, const char *text, GError **error)
{
  size_t line = parser->problem_mark.line;

  for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
    line += text[i] == '\n';
  return plt_refuse_input (error, _ ("line %zu is not valid YAML (%s)."), line + 1,
                           parser->problem ?: _ ("out of memory"));
}

static bool
check_size (const char *text, GError **error)
{
  g_auto (yaml_parser_t) parser;
  size_t n_references = 0;
  int32_t depth = 0;

  start_parser (&parser, text);
  for (size_t n_tokens = 0; n_tokens < MAX_TOKENS && n_references <= MAX_REFERENCES; n_tokens++)
    {
      yaml_token_t token;

      if (!yaml_parser_scan (&parser, &token))
        return refuse_syntax (&parser, text, error);

      const yaml_token_type_t type = token.type;
      const size_t line = token.start_mark.line + 1;
      yaml_token_delete (&token);
      if (type == YAML_STREAM_END_TOKEN)
        return true;
      n_references +=
          type == YAML_ANCHOR_TOKEN || type == YAML_ALIAS_TOKEN || type == YAML_TAG_DIRECTIVE_TOKEN;
      depth += type == YAML_BLOCK_SEQUENCE_START_TOKEN || type == YAML_BLOCK_MAPPING_START_TOKEN
               || type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN;
      if (type == YAML_BLOCK_END_TOKEN || type == YAML_FLOW_SEQUENCE_END_TOKEN
          || type == YAML_FLOW_MAPPING_END_TOKEN)
        depth = MAX (depth - 1, 0);
      if (depth > PLT_MAX_NESTING)
        return plt_refuse_input (error, _ ("line %zu is nested over %d deep."), line,
                                 PLT_MAX_NESTING);
    }
  if (n_references > MAX_REFERENCES)
    return plt_refuse_input (error, _ ("it has over %d anchors, aliases and directives."),
                             MAX_REFERENCES);
  return plt_refuse_input (error, _ ("it has over %d keys, values and signs."), MAX_TOKENS);
}

PltYaml *
plt_yaml_parse (const char *text, GError **error)
{
  g_autofree PltYaml *yaml = g_new0 (PltYaml, 1);
  g_auto (yaml_parser_t) parser;

  start_parser (&parser, text);
  return check_size (text, error)
                 && (yaml_parser_load (&parser, yaml) || refuse_syntax (&parser, text, error))
             ? g_steal_pointer (&yaml)
             : NULL;
}

void
plt_yaml_free (PltYaml *yaml)
{
  yaml_document_delete (yaml);
  g_free (yaml);
}

const PltYamlNode *
plt_yaml_root (PltYaml *yaml)
{
  return yaml_document_get_root_node (yaml);
}

size_t
plt_yaml_length (const PltYamlNode *node)
{
  if (node != NULL && node->type == YAML_MAPPING_NODE)
    return node->data.mapping.pairs.top - node->data.mapping.pairs.start;
  if (node != NULL && node->type == YAML_SEQUENCE_NODE)
    return node->data.sequence.items.top - node->data.sequence.items.start;
  return 0;
}

const PltYamlNode *
plt_yaml_nth (PltYaml *yaml, const PltYamlNode *node, size_t index, const char **key)
{
  if (key != NULL)
    *key = NULL;
  if (index >= plt_yaml_length (node))
    return NULL;
  if (node->type == YAML_SEQUENCE_NODE)
    return yaml_document_get_node (yaml, node->data.sequence.items.start[index]);

  const yaml_node_pair_t pair = node->data.mapping.pairs.start[index];
  if (key != NULL)
    *key = plt_yaml_text (yaml_document_get_node (yaml, pair.key));
  return yaml_document_get_node (yaml, pair.value);
}

const PltYamlNode *
plt_yaml_get (PltYaml *yaml, const PltYamlNode *mapping, const char *key)
{
  const size_t n_keys = MIN (plt_yaml_length (mapping), MAX_KEYS_SEARCHED);

  for (size_t i = 0; i < n_keys; i++)
    {
      const char *own_key = NULL;
      const PltYamlNode *value = plt_yaml_nth (yaml, mapping, i, &own_key);

      if (g_strcmp0 (own_key, key) == 0)
        return value;
    }
  return NULL;
}

const char *
plt_yaml_text (const PltYamlNode *node)
{
  if (node == NULL || node->type != YAML_SCALAR_NODE || node->data.scalar.length > MAX_TEXT_BYTES)
    return NULL;

  const char *text = (const char *) node->data.scalar.value;
  const bool is_null =
      text[0] == '\0' || g_str_equal (text, "~") || g_ascii_strcasecmp (text, "null") == 0;
  return is_null && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? NULL : text;
}

double
plt_yaml_number (const PltYamlNode *node, double otherwise)
{
  const char *text = plt_yaml_text (node);
  char *end = NULL;

  if (text == NULL)
    return otherwise;
  if (g_ascii_strcasecmp (text + (text[0] == '-' || text[0] == '+'), ".inf") == 0)
    return text[0] == '-' ? -INFINITY : INFINITY;

  const double value = g_ascii_strtod (text, &end);
  return end > text && *end == '\0' && !isnan (value) ? value : otherwise;
}

bool
plt_yaml_is_true (const PltYamlNode *node)
{
  const char *text = plt_yaml_text (node);

  return text != NULL
         && (g_ascii_strcasecmp (text, "true") == 0 || g_ascii_strcasecmp (text, "yes") == 0);
}
