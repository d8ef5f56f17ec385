#include <string.h>
#include <yaml.h>

#include "base/memory_stream.h"
#include "spec/node.h"

static bool emit_scalar(yaml_emitter_t *emitter, const char *text) {
    bool needs_quotes = text && (ohp_yaml_is_null(text) || strcmp(text, "<<") == 0);
    yaml_event_t event;
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (const yaml_char_t *)(text ? text : "null"), -1, 1, 1,
               needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const ohp_node *node, bool one_line) {
    if (node->shape == OHP_SCALAR) return emit_scalar(emitter, node->text);
    bool mapping = node->shape == OHP_MAPPING;
    yaml_event_t event;
    bool ok = mapping
                  ? yaml_mapping_start_event_initialize(
                        &event, NULL, NULL, 1, one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
                  : yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE);
    ok = ok && yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < node->count; i++)
        ok = (!mapping || emit_scalar(emitter, node->children[i]->key)) &&
             emit_node(emitter, node->children[i], one_line);
    return ok &&
           (mapping ? yaml_mapping_end_event_initialize(&event) : yaml_sequence_end_event_initialize(&event)) &&
           yaml_emitter_emit(emitter, &event);
}

static ohp_status print(FILE *stream, const ohp_node *node, bool one_line, ohp_error *error) {
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter)) return ohp_out_of_memory(error);
    yaml_emitter_set_output_file(&emitter, stream);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
              yaml_emitter_emit(&emitter, &event) &&
              yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
              yaml_emitter_emit(&emitter, &event) && emit_node(&emitter, node, one_line) &&
              yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    return ok ? OHP_OK : ohp_fail(error, OHP_FAILED, "cannot write the spec as YAML");
}

ohp_status ohp_yaml_text(ohp_arena *arena, const ohp_node *node, bool one_line, const char **text,
                         ohp_error *error) {
    ohp_memory_stream memory;
    OHP_TRY(ohp_arena_check(arena, error));
    ohp_status status = ohp_memory_stream_open(&memory) ? print(memory.stream, node, one_line, error) : OHP_OK;
    *text = ohp_memory_stream_keep(arena, &memory);
    return status != OHP_OK ? status : ohp_arena_check(arena, error);
}
