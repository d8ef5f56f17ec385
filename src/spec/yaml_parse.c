#include <string.h>
#include <yaml.h>

#include "io/csv/cursor.h"
#include "spec/node.h"

/* Aliases count at their full size, so a small file cannot unfold into a huge one. */
enum { MOST_NODES = 250000, MOST_KEYS = 2000, MOST_KEY_LENGTH = 1024, MOST_ANCHORS = 2000 };

typedef struct {
    size_t nodes, bytes, depth;
} extent;

typedef struct anchor {
    const char *name;
    const ohp_node *node;
    extent size;
    struct anchor *next;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    ohp_arena *arena;
    const char *text, *name;
    bool numbered;
    const ohp_origin *origin; /* of the current event */
    size_t line, anchor_count;
    extent seen;
    anchor *anchors;
    ohp_error *error;
} yaml_reader;

#define refuse(r, format, ...)                                                                                 \
    ohp_fail((r)->error, OHP_BAD_INPUT, "%s: " format, (r)->origin->place, __VA_ARGS__)

bool ohp_yaml_is_null(const char *text) {
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

/* A tab or a no-break space cannot be seen, and the second may show only on a later line. */
static ohp_status refuse_syntax(const yaml_reader *r, size_t line) {
    const char *start = r->text, *hard_space = strstr(r->text, "\u00A0");
    while (--line) start = ohp_next_line(start);
    if (start[strspn(start, " ")] == '\t')
        return refuse(r, "%s", "this is not YAML: indent with spaces, not tabs");
    (void)refuse(r, "this is not YAML: %s %s", r->parser.problem, r->parser.context ? r->parser.context : "");
    if (!hard_space || hard_space >= ohp_next_line(start)) return OHP_BAD_INPUT;
    return ohp_error_prefix(r->error, "%s:%zu has a no-break space, which YAML takes for a letter; ", r->name,
                            ohp_line_number(r->text, hard_space));
}

static ohp_status next_event(yaml_reader *r) {
    yaml_event_delete(&r->event);
    bool parsed = yaml_parser_parse(&r->parser, &r->event);
    size_t line = 1 + (parsed ? r->event.start_mark : r->parser.problem_mark).line;
    if (r->numbered && line != r->line) {
        ohp_origin origin = {.place = ohp_format(r->arena, "%s:%zu", r->name, line),
                             .folder = r->origin->folder};
        r->origin = OHP_KEEP(r->arena, origin);
        r->line = line;
    }
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    if (parsed) return OHP_OK;
    if (r->parser.error == YAML_MEMORY_ERROR) return ohp_out_of_memory(r->error);
    if (r->parser.error == YAML_READER_ERROR)
        return ohp_fail(r->error, OHP_BAD_INPUT, "%s: byte %zu: %s; save the file as UTF-8", r->name,
                        r->parser.problem_offset + 1, r->parser.problem);
    return refuse_syntax(r, line);
}

static ohp_status append(yaml_reader *r, ohp_node *parent, const ohp_node *child) {
    if ((parent->count & (parent->count - 1)) == 0) { /* full at each power of two */
        const ohp_node **larger = OHP_NEW(r->arena, const ohp_node *, 2 * parent->count + 1);
        OHP_TRY(ohp_arena_check(r->arena, r->error));
        for (size_t i = 0; i < parent->count; i++) larger[i] = parent->children[i];
        parent->children = larger;
    }
    parent->children[parent->count++] = child;
    return OHP_OK;
}

/* Makes a child of `mapping` safe to add to. An alias may share it, so it is copied, but only
 * the first time. */
static ohp_node *own_child(ohp_arena *arena, ohp_node *mapping, size_t i) {
    const ohp_node *child = mapping->children[i];
    if (child->owner == mapping) return (ohp_node *)child;
    ohp_node *copy = ohp_node_copy(arena, child, child->count + 1);
    if (copy) copy->owner = mapping, mapping->children[i] = copy;
    return copy;
}

/* Dotted keys may fill one block from several lines, but no value may be given twice. */
static ohp_status insert(yaml_reader *r, ohp_node *mapping, const ohp_node *entry) {
    size_t at = ohp_node_position(mapping, entry->key);
    if (at == MOST_KEYS) return refuse(r, "a block has more than %d keys", MOST_KEYS);
    if (at >= mapping->count) return append(r, mapping, entry);
    if (mapping->children[at]->shape != OHP_MAPPING || entry->shape != OHP_MAPPING)
        return ohp_fail(r->error, OHP_BAD_INPUT, "%s: '%s' is given twice; the first is at %s",
                        entry->origin->place, entry->key, mapping->children[at]->origin->place);
    ohp_node *block = own_child(r->arena, mapping, at);
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    for (size_t i = 0; i < entry->count; i++) OHP_TRY(insert(r, block, entry->children[i]));
    return OHP_OK;
}

static ohp_status count(yaml_reader *r, extent more) {
    r->seen = (extent){.nodes = r->seen.nodes + more.nodes,
                       .bytes = r->seen.bytes + more.bytes,
                       .depth = ohp_max(r->seen.depth, more.depth)};
    if (more.depth > OHP_MOST_DEPTH) return refuse(r, "this is nested more than %d deep", OHP_MOST_DEPTH);
    if (r->seen.bytes > (size_t)OHP_SPEC_MEBIBYTES << 20)
        return refuse(r, "a spec holds at most %d MiB of text, with its aliases unfolded", OHP_SPEC_MEBIBYTES);
    return r->seen.nodes > MOST_NODES ? refuse(r, "a spec holds at most %d values", MOST_NODES) : OHP_OK;
}

/* Keeps the text of the current event, which is a scalar. */
static ohp_status read_text(yaml_reader *r, const char **text) {
    const char *value = (const char *)r->event.data.scalar.value;
    size_t length = r->event.data.scalar.length;
    if (strlen(value) < length) return refuse(r, "%s", "a text cannot hold \\0; put a path in single quotes");
    OHP_TRY(count(r, (extent){.bytes = length}));
    *text = ohp_copy(r->arena, value, length + 1, 1);
    return ohp_arena_check(r->arena, r->error);
}

static ohp_status read_node(yaml_reader *r, size_t depth, bool split_keys, ohp_node *node);

static ohp_status place_entry(yaml_reader *r, bool split_keys, ohp_node *mapping, const ohp_node *entry) {
    if (!split_keys) return insert(r, mapping, entry);
    const ohp_node *nested = ohp_node_at_path(r->arena, entry->key, entry);
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    return insert(r, mapping, nested->children[0]);
}

/* Adds to `entries` those of `source` whose keys it lacks. If `own` has the key, its entry is used instead. */
static ohp_status gather(yaml_reader *r, const ohp_node *source, const ohp_node *own, ohp_node *entries) {
    if (source->shape != OHP_MAPPING)
        return refuse(r, "%s", "`<<` takes a block of keys, such as *base, or a list of them");
    for (size_t i = 0; i < source->written->count; i++) {
        const ohp_node *entry = source->written->children[i], *mine = ohp_node_get(own, entry->key);
        if (ohp_node_get(entries, entry->key)) continue;
        if (entries->count == MOST_KEYS) return refuse(r, "a block has more than %d keys", MOST_KEYS);
        OHP_TRY(append(r, entries, mine ? mine : entry));
    }
    return OHP_OK;
}

/* YAML's merge key, `<<: *a` or `<<: [*a, *b]`: the mapping gains the keys that it lacks, from the first source
 * that has each. Keys are compared as written, so `reservoir.units` does not hide `reservoir.leak_rate`. */
static ohp_status merge(yaml_reader *r, bool split_keys, const ohp_node *sources, ohp_node *mapping) {
    ohp_node *entries = OHP_NEW(r->arena, ohp_node, 1), *merged = OHP_NEW(r->arena, ohp_node, 1);
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    entries->shape = OHP_MAPPING;
    *merged = (ohp_node){.shape = OHP_MAPPING, .origin = mapping->origin, .written = entries};
    r->origin = sources->origin; /* for refusals */
    r->line = 0;
    if (mapping->written->count > MOST_KEYS) return refuse(r, "a block has more than %d keys", MOST_KEYS);
    bool several = sources->shape == OHP_SEQUENCE;
    for (size_t i = 0; i < (several ? sources->count : 1); i++)
        OHP_TRY(gather(r, several ? sources->children[i] : sources, mapping->written, entries));
    for (size_t i = 0; i < entries->count; i++)
        OHP_TRY(place_entry(r, split_keys, merged, entries->children[i]));
    OHP_TRY(gather(r, mapping, NULL, entries));
    const ohp_node *whole = ohp_node_overlay(r->arena, merged, mapping);
    OHP_TRY(ohp_arena_check(r->arena, r->error));
    *mapping = *whole;
    return OHP_OK;
}

/* Reads a key and its value. */
static ohp_status read_entry(yaml_reader *r, size_t depth, ohp_node *value) {
    if (r->event.type != YAML_SCALAR_EVENT) return refuse(r, "%s", "a key must be a plain name");
    if (r->event.data.scalar.length > MOST_KEY_LENGTH)
        return refuse(r, "a key has at most %d bytes", MOST_KEY_LENGTH);
    const char *key = NULL;
    const ohp_origin *origin = r->origin;
    OHP_TRY(read_text(r, &key));
    size_t dots = 0; /* each makes a block */
    for (const char *c = key; *c; c++) dots += *c == '.';
    depth += dots;
    OHP_TRY(count(r, (extent){.nodes = dots, .depth = depth}));
    bool holds_names = depth == 0 && (strcmp(key, "sweep") == 0 || strcmp(key, "cases") == 0);
    OHP_TRY(next_event(r));
    OHP_TRY(read_node(r, depth + 1, !holds_names, value));
    value->key = key;
    value->origin = origin;
    return OHP_OK;
}

static ohp_status read_mapping(yaml_reader *r, size_t depth, bool split_keys, ohp_node *mapping) {
    const ohp_node *sources = NULL;
    ohp_node *written = OHP_NEW(r->arena, ohp_node, 1);
    OHP_TRY(next_event(r));
    written->shape = mapping->shape = OHP_MAPPING;
    mapping->written = written;
    while (r->event.type != YAML_MAPPING_END_EVENT) {
        bool plain =
            r->event.type == YAML_SCALAR_EVENT && r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        ohp_node *entry = OHP_NEW(r->arena, ohp_node, 1);
        OHP_TRY(read_entry(r, depth, entry));
        if (plain && strcmp(entry->key, "<<") == 0) {
            if (sources) return refuse(r, "%s", "`<<` is given twice; write <<: [*first, *second]");
            sources = entry;
        } else {
            OHP_TRY(append(r, written, entry));
            OHP_TRY(place_entry(r, split_keys, mapping, entry));
        }
        OHP_TRY(next_event(r));
    }
    return sources ? merge(r, split_keys, sources, mapping) : OHP_OK;
}

static ohp_status read_sequence(yaml_reader *r, size_t depth, ohp_node *sequence) {
    sequence->shape = OHP_SEQUENCE;
    for (;;) {
        OHP_TRY(next_event(r));
        if (r->event.type == YAML_SEQUENCE_END_EVENT) return OHP_OK;
        ohp_node *item = OHP_NEW(r->arena, ohp_node, 1);
        OHP_TRY(ohp_arena_check(r->arena, r->error));
        OHP_TRY(append(r, sequence, item));
        OHP_TRY(read_node(r, depth + 1, true, item));
    }
}

static ohp_status read_alias(yaml_reader *r, size_t depth, ohp_node *node) {
    const char *name = (const char *)r->event.data.alias.anchor;
    const anchor *found = r->anchors;
    while (found && strcmp(found->name, name) != 0) found = found->next;
    if (!found) return refuse(r, "*%s names no earlier anchor; if it is a pattern, put it in quotes", name);
    *node = *found->node;
    return count(
        r,
        (extent){.nodes = found->size.nodes, .bytes = found->size.bytes, .depth = depth + found->size.depth});
}

static ohp_status read_content(yaml_reader *r, size_t depth, bool split_keys, ohp_node *node) {
    OHP_TRY(count(r, (extent){.nodes = 1, .depth = depth}));
    node->origin = r->origin;
    if (r->event.type == YAML_SEQUENCE_START_EVENT) return read_sequence(r, depth, node);
    if (r->event.type == YAML_MAPPING_START_EVENT) return read_mapping(r, depth, split_keys, node);
    bool is_null = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   ohp_yaml_is_null((const char *)r->event.data.scalar.value);
    return is_null ? OHP_OK : read_text(r, &node->text);
}

/* Reads the node that starts at the current event. */
static ohp_status read_node(yaml_reader *r, size_t depth, bool split_keys, ohp_node *node) {
    yaml_event_type_t type = r->event.type;
    if (type == YAML_ALIAS_EVENT) return read_alias(r, depth, node);
    const yaml_char_t *label = type == YAML_SCALAR_EVENT           ? r->event.data.scalar.anchor
                               : type == YAML_SEQUENCE_START_EVENT ? r->event.data.sequence_start.anchor
                                                                   : r->event.data.mapping_start.anchor;
    if (!label) return read_content(r, depth, split_keys, node);
    if (++r->anchor_count > MOST_ANCHORS) return refuse(r, "a spec holds at most %d anchors", MOST_ANCHORS);
    const char *name = ohp_format(r->arena, "%s", (const char *)label);
    extent before = r->seen;
    r->seen.depth = depth;
    OHP_TRY(read_content(r, depth, split_keys, node));
    extent size = {.nodes = r->seen.nodes - before.nodes,
                   .bytes = r->seen.bytes - before.bytes,
                   .depth = r->seen.depth - depth};
    r->seen.depth = ohp_max(r->seen.depth, before.depth);
    r->anchors = OHP_KEEP(r->arena, (anchor){.name = name, .node = node, .size = size, .next = r->anchors});
    return ohp_arena_check(r->arena, r->error);
}

static ohp_status read_document(yaml_reader *r, ohp_node *root) {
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
    yaml_reader r = {.arena = arena, .text = text, .name = name, .numbered = numbered, .error = error};
    r.origin = OHP_KEEP(arena, (ohp_origin){.place = ohp_format(arena, "%s", name), .folder = folder});
    ohp_node *node = OHP_NEW(arena, ohp_node, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    if (!yaml_parser_initialize(&r.parser)) return ohp_out_of_memory(error);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, strlen(text));
    ohp_status status = read_document(&r, node);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    *root = node;
    return status;
}
