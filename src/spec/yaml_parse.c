#include <string.h>
#include <yaml.h>

#include "spec/node.h"

/* Aliases count at their full size, so a small file cannot unfold into a huge one. */
enum { MOST_DEPTH = 32, MOST_NODES = 1000000, MOST_KEYS = 2000, MOST_ANCHORS = 2000 };

typedef struct anchor {
    const char *name;
    const ohp_node *node;
    size_t nodes, height;
    struct anchor *next;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    ohp_arena *arena;
    const char *name;
    bool numbered;
    const ohp_origin *origin; /* of the current event */
    size_t line, nodes, deepest, anchor_count;
    anchor *anchors;
    ohp_error *error;
} reader;

#define refuse(r, format, ...)                                                                                 \
    ohp_fail((r)->error, OHP_BAD_INPUT, "%s: " format, (r)->origin->place, __VA_ARGS__)

static ohp_status next_event(reader *r) {
    yaml_event_delete(&r->event);
    bool parsed = yaml_parser_parse(&r->parser, &r->event);
    size_t line = 1 + (parsed ? r->event.start_mark : r->parser.problem_mark).line;
    if (r->numbered && line != r->line) {
        ohp_origin origin = {ohp_format(r->arena, "%s:%zu", r->name, line), r->origin->folder};
        r->origin = ohp_copy(r->arena, &origin, 1, sizeof origin);
        r->line = line;
    }
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    if (parsed) return OHP_OK;
    if (r->parser.error == YAML_MEMORY_ERROR) return ohp_fail(r->error, OHP_TOO_LARGE, "out of memory");
    if (r->parser.error == YAML_READER_ERROR)
        return ohp_fail(r->error, OHP_BAD_INPUT, "%s: byte %zu: %s; save the file as UTF-8", r->name,
                        r->parser.problem_offset + 1, r->parser.problem);
    return refuse(r, "this is not YAML: %s %s", r->parser.problem, r->parser.context ? r->parser.context : "");
}

static ohp_status append(reader *r, ohp_node *parent, const ohp_node *child) {
    if ((parent->count & (parent->count - 1)) == 0) { /* full at each power of two */
        const ohp_node **larger = OHP_NEW(r->arena, const ohp_node *, 2 * parent->count + 1);
        OHP_TRY(ohp_arena_check(r->arena, r->error));
        for (size_t i = 0; i < parent->count; i++) larger[i] = parent->children[i];
        parent->children = larger;
    }
    parent->children[parent->count++] = child;
    return OHP_OK;
}

/* Dotted keys may fill one block from several lines, but no value may be given twice. */
static ohp_status check_disjoint(reader *r, const ohp_node *first, const ohp_node *second) {
    if (!first) return OHP_OK;
    if (first->shape != OHP_MAPPING || second->shape != OHP_MAPPING)
        return ohp_fail(r->error, OHP_BAD_INPUT, "%s: '%s' is given twice; the first is at %s",
                        second->origin->place, second->key, first->origin->place);
    if (first->count + second->count > MOST_KEYS) return refuse(r, "a block has more than %d keys", MOST_KEYS);
    for (size_t i = 0; i < second->count; i++)
        OHP_TRY(check_disjoint(r, ohp_node_get(first, second->children[i]->key), second->children[i]));
    return OHP_OK;
}

static ohp_status insert(reader *r, ohp_node *mapping, const ohp_node *entry) {
    if (mapping->count == MOST_KEYS) return refuse(r, "a block has more than %d keys", MOST_KEYS);
    const ohp_node *earlier = ohp_node_get(mapping, entry->key);
    if (!earlier) return append(r, mapping, entry);
    OHP_TRY(check_disjoint(r, earlier, entry));
    for (size_t i = 0; i < mapping->count; i++)
        if (mapping->children[i] == earlier) mapping->children[i] = ohp_node_overlay(r->arena, earlier, entry);
    return ohp_arena_check(r->arena, r->error);
}

static ohp_status read_node(reader *r, size_t depth, bool split_keys, ohp_node *node);

static ohp_status read_entry(reader *r, size_t depth, bool split_keys, ohp_node *mapping) {
    if (r->event.type != YAML_SCALAR_EVENT) return refuse(r, "%s", "a key must be a plain name");
    const char *key = ohp_format(r->arena, "%s", (const char *)r->event.data.scalar.value);
    const ohp_origin *origin = r->origin;
    for (const char *c = key; *c; c++) depth += *c == '.';
    bool holds_names = depth == 0 && (strcmp(key, "sweep") == 0 || strcmp(key, "cases") == 0);
    ohp_node *value = OHP_NEW(r->arena, ohp_node, 1);
    OHP_TRY(next_event(r));
    OHP_TRY(read_node(r, depth + 1, !holds_names, value));
    value->key = key;
    value->origin = origin;
    if (!split_keys) return insert(r, mapping, value);
    const ohp_node *nested = ohp_node_at_path(r->arena, key, value);
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    return insert(r, mapping, nested->children[0]);
}

static ohp_status read_children(reader *r, size_t depth, bool split_keys, ohp_node *node) {
    for (;;) {
        OHP_TRY(next_event(r));
        if (r->event.type == YAML_SEQUENCE_END_EVENT || r->event.type == YAML_MAPPING_END_EVENT) return OHP_OK;
        if (node->shape == OHP_MAPPING) {
            OHP_TRY(read_entry(r, depth, split_keys, node));
            continue;
        }
        ohp_node *item = OHP_NEW(r->arena, ohp_node, 1);
        OHP_TRY(append(r, node, item));
        OHP_TRY(read_node(r, depth + 1, true, item));
    }
}

static ohp_status count_nodes(reader *r, size_t nodes, size_t depth) {
    r->nodes += nodes;
    r->deepest = ohp_max(r->deepest, depth);
    if (depth > MOST_DEPTH) return refuse(r, "this is nested more than %d deep", MOST_DEPTH);
    return r->nodes > MOST_NODES ? refuse(r, "a spec holds at most %d values", MOST_NODES) : OHP_OK;
}

static ohp_status read_alias(reader *r, size_t depth, ohp_node *node) {
    const char *name = (const char *)r->event.data.alias.anchor;
    const anchor *found = r->anchors;
    while (found && strcmp(found->name, name) != 0) found = found->next;
    if (!found) return refuse(r, "*%s names no earlier anchor; if it is a pattern, put it in quotes", name);
    *node = *found->node;
    return count_nodes(r, found->nodes, depth + found->height);
}

static void read_scalar(reader *r, ohp_node *node) {
    const char *text = (const char *)r->event.data.scalar.value;
    bool plain = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!plain || (*text && strcmp(text, "~") != 0 && strcasecmp(text, "null") != 0))
        node->text = ohp_format(r->arena, "%s", text);
}

/* Reads the node that starts at the current event. */
static ohp_status read_node(reader *r, size_t depth, bool split_keys, ohp_node *node) {
    yaml_event_type_t type = r->event.type;
    if (type == YAML_ALIAS_EVENT) return read_alias(r, depth, node);
    const yaml_char_t *label = type == YAML_SCALAR_EVENT           ? r->event.data.scalar.anchor
                               : type == YAML_SEQUENCE_START_EVENT ? r->event.data.sequence_start.anchor
                                                                   : r->event.data.mapping_start.anchor;
    anchor mark = {label ? ohp_format(r->arena, "%s", (const char *)label) : NULL, node, r->nodes};
    OHP_TRY(count_nodes(r, 1, depth));
    node->origin = r->origin;
    node->shape = type == YAML_SCALAR_EVENT           ? OHP_SCALAR
                  : type == YAML_SEQUENCE_START_EVENT ? OHP_SEQUENCE
                                                      : OHP_MAPPING;
    if (type == YAML_SCALAR_EVENT)
        read_scalar(r, node);
    else
        OHP_TRY(read_children(r, depth, split_keys, node));
    if (!mark.name) return OHP_OK;
    if (++r->anchor_count > MOST_ANCHORS) return refuse(r, "a spec holds at most %d anchors", MOST_ANCHORS);
    mark = (anchor){mark.name, node, r->nodes - mark.nodes, r->deepest - depth, r->anchors};
    r->anchors = ohp_copy(r->arena, &mark, 1, sizeof mark);
    return ohp_arena_check(r->arena, r->error);
}

static ohp_status read_document(reader *r, ohp_node *root) {
    OHP_TRY(next_event(r)); /* the stream's start */
    OHP_TRY(next_event(r));
    root->origin = r->origin;
    if (r->event.type == YAML_STREAM_END_EVENT) return OHP_OK;
    OHP_TRY(next_event(r));
    OHP_TRY(read_node(r, 0, true, root));
    OHP_TRY(next_event(r)); /* the document's end */
    OHP_TRY(next_event(r));
    return r->event.type == YAML_STREAM_END_EVENT ? OHP_OK : refuse(r, "%s", "a spec is one YAML document");
}

ohp_status ohp_yaml_parse(ohp_arena *arena, const char *text, const char *name, const char *folder,
                          bool numbered, const ohp_node **root, ohp_error *error) {
    reader r = {.arena = arena, .name = name, .numbered = numbered, .error = error};
    r.origin = ohp_copy(arena, &(ohp_origin){ohp_format(arena, "%s", name), folder}, 1, sizeof(ohp_origin));
    ohp_node *node = OHP_NEW(arena, ohp_node, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    if (!yaml_parser_initialize(&r.parser)) return ohp_fail(error, OHP_TOO_LARGE, "out of memory");
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, strlen(text));
    ohp_status status = read_document(&r, node);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    *root = node;
    return status;
}
