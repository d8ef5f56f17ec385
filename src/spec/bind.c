#include "spec/bind.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory_stream.h"
#include "io/table.h"
#include "io/text.h"
#include "spec/usage.h"
#include "spec/value.h"

struct ohp_binder {
    ohp_file_cache files;
    ohp_usage usage;
    const char *defaults; /* of the last binding, which the next one usually shares */
};

/* The binding of one tree. */
typedef struct {
    ohp_binder *binder;
    ohp_arena *scratch;
    FILE *setting, *structure, *defaults;
    ohp_arena *resolving; /* where the resolved tree is built, or NULL if it is not wanted */
    ohp_error *error;
} bind_pass;

/* One mapping. Several kinds may read from it: a family's common keys, the chosen kind, and its variants. */
typedef struct {
    const ohp_node *node;
    const char *path, *place;
    unsigned flags;           /* that its keys inherit */
    const ohp_table *columns; /* that replace its keys, or NULL */
    bool *taken;              /* per child */
    ohp_node *resolved;       /* its keys so far, with the defaults; NULL if they are not wanted */
} block;

ohp_binder *ohp_binder_create(ohp_arena *arena, const char *encoding) {
    return OHP_KEEP(arena,
                    (ohp_binder){.files = {.arena = arena, .encoding = encoding}, .usage = {.arena = arena}});
}

static const ohp_node *claim(block *b, const char *key) {
    for (size_t i = 0; b->node && i < b->node->count; i++)
        b->taken[i] |= strcmp(b->node->children[i]->key, key) == 0;
    return ohp_node_get(b->node, key);
}

static const ohp_node *take(bind_pass *pass, block *b, const char *key) {
    const ohp_node *child = claim(b, key);
    if (child && child->shape != OHP_MAPPING) ohp_usage_mark(&pass->binder->usage, child);
    return ohp_node_is_null(child) ? NULL : child;
}

static ohp_status at_key(const bind_pass *pass, const block *b, const ohp_node *child, const char *key) {
    return ohp_error_prefix(pass->error, "%s: %s: ", child ? child->origin->place : b->place,
                            ohp_path_join(pass->scratch, b->path, key));
}

static void record_default(const bind_pass *pass, const block *b, const ohp_param *param) {
    if (!param->fallback || (b->flags | param->flags) & OHP_INCIDENTAL) return;
    const char *parts[] = {b->path, *b->path ? "." : "", param->name, ": ", param->fallback, "\n"};
    for (size_t i = 0; i < OHP_COUNT(parts); i++) fputs_unlocked(parts[i], pass->defaults);
}

/* For a value that differs from its default. */
static void record(const bind_pass *pass, const block *b, const ohp_param *param, const void *field) {
    if ((b->flags | param->flags) & OHP_INCIDENTAL) return;
    bool per_member = (b->flags | param->flags) & OHP_PER_MEMBER;
    FILE *streams[] = {pass->setting, pass->structure};
    /* Whether a key with no default is given at all may change the structure; its value does not. */
    if (per_member && !param->fallback) fprintf(pass->structure, "%s.%s\n", b->path, param->name);
    for (size_t i = 0; i < (per_member ? 1 : 2); i++) {
        fprintf(streams[i], "%s%s%s: ", b->path, *b->path ? "." : "", param->name);
        ohp_value_print(streams[i], param, field);
        fputc('\n', streams[i]);
    }
}

static bool is_given(const block *b, const char *key) { return !ohp_node_is_null(ohp_node_get(b->node, key)); }

static bool has_column(const block *b, const ohp_param *param) {
    return b->columns && ohp_table_find(b->columns, param->name) != OHP_UNSET;
}

/* Why a key has no effect in this block, or NULL if it has. */
static const char *why_unused(const bind_pass *pass, const block *b, const ohp_param *param) {
    ohp_arena *arena = pass->binder->usage.arena;
    if (!is_given(b, param->name)) return NULL;
    if (has_column(b, param)) return ohp_format(arena, "the column in %s replaces it", b->columns->path);
    if (param->unless && is_given(b, param->unless))
        return ohp_format(arena, "it has no effect beside `%s`", param->unless);
    for (size_t i = 0; param->needs && param->needs[i]; i++)
        if (is_given(b, param->needs[i])) return NULL;
    return param->needs ? ohp_format(arena, "it has no effect without `%s`", param->needs[0]) : NULL;
}

/* ---- The resolved tree ---- */

/* Adds a copy of `value` to the block's resolved keys, and returns it. */
static ohp_node *add_resolved(const bind_pass *pass, const block *b, const char *key, const ohp_node *value) {
    if (!b->resolved) return NULL;
    ohp_node *child = ohp_copy(pass->resolving, value, 1, sizeof *value);
    ohp_node *longer = ohp_node_copy(pass->resolving, b->resolved, 1);
    if (!longer) return NULL;
    child->key = key;
    child->shorthand = NULL;
    longer->children[longer->count++] = child;
    *b->resolved = *longer;
    return child;
}

static ohp_node *add_resolved_block(const bind_pass *pass, const block *b, const char *key,
                                    const ohp_node *given) {
    return add_resolved(
        pass, b, key, &(ohp_node){.shape = OHP_MAPPING, .origin = given ? given->origin : &ohp_default_origin});
}

/* Whether the row's default can be written out. It must have an effect, and writing it must not switch off
 * another key (see `unless`). */
static bool default_is_writable(const block *b, const ohp_kind *kind, const ohp_param *param) {
    OHP_EACH_PARAM(other, kind) {
        if (other->unless && strcmp(other->unless, param->name) == 0) return false;
    }
    if (!param->fallback || has_column(b, param)) return false;
    if (param->unless && is_given(b, param->unless)) return false;
    for (size_t i = 0; param->needs && param->needs[i]; i++) {
        const ohp_param *needed = ohp_param_find(kind, param->needs[i]);
        if (is_given(b, param->needs[i]) || (needed && default_is_writable(b, kind, needed))) return true;
    }
    return !param->needs;
}

static ohp_status resolve_value(const bind_pass *pass, const block *b, const ohp_kind *kind,
                                const ohp_param *param) {
    const ohp_node *value = ohp_node_get(b->node, param->name);
    if (ohp_node_is_null(value) || (why_unused(pass, b, param) && !has_column(b, param))) {
        if (!default_is_writable(b, kind, param)) return OHP_OK;
        OHP_TRY(ohp_value_default(pass->resolving, param, &value, pass->error));
    }
    add_resolved(pass, b, param->name, value);
    return OHP_OK;
}

/* ---- Binding ---- */

static ohp_status bind_value(bind_pass *pass, block *b, const ohp_param *param, void *field) {
    const char *idle = why_unused(pass, b, param);
    const ohp_node *child = idle ? claim(b, param->name) : take(pass, b, param->name);
    if (idle)
        (has_column(b, param) ? ohp_usage_replace : ohp_usage_skip)(
            &pass->binder->usage, child, ohp_path_join(pass->scratch, b->path, param->name), idle);
    if (param->type == OHP_TREE) return OHP_OK;
    if (ohp_value_read(&pass->binder->files, param, child, field, pass->error))
        return at_key(pass, b, child, param->name);
    bool is_default = true;
    if (child && !idle) OHP_TRY(ohp_value_is_default(param, field, &is_default, pass->error));
    if (is_default)
        record_default(pass, b, param);
    else
        record(pass, b, param, field);
    return OHP_OK;
}

static ohp_status bind_keys(bind_pass *pass, block *b, const ohp_kind *kind, void *config);

static ohp_status bind_new(bind_pass *pass, block *b, const ohp_kind *kind, const void **config) {
    void *fresh = ohp_alloc(pass->binder->files.arena, 1, kind->size);
    OHP_TRY(ohp_arena_check(pass->binder->files.arena, pass->error));
    *config = fresh;
    return bind_keys(pass, b, kind, fresh);
}

/* Picks a kind of the row's family by the value of `key`, and binds it from the same block. */
static ohp_status bind_choice(bind_pass *pass, block *b, const ohp_param *param, const char *key,
                              const ohp_node *name, ohp_choice *choice) {
    enum { MOST_KINDS = 64 };
    const char *names[MOST_KINDS + 1] = {0};
    for (size_t i = 0; i < MOST_KINDS && param->family->kinds[i]; i++) names[i] = param->family->kinds[i]->name;
    bool own = name && name->family == param->family;
    if (own) names[0] = name->text;
    ohp_param row = {.name = key, .type = OHP_WORD, .fallback = param->fallback, .words = names};
    int index = OHP_UNSET;
    if (ohp_value_read(&pass->binder->files, &row, name, &index, pass->error))
        return at_key(pass, b, name, key);
    if (index == OHP_UNSET) {
        (void)ohp_fail(pass->error, OHP_BAD_INPUT, "this key is needed; see `ohmpond help %s`",
                       param->family->name);
        return at_key(pass, b, NULL, key);
    }
    choice->kind = own ? name->kind : param->family->kinds[index];
    add_resolved(pass, b, key,
                 name ? name : &(ohp_node){.text = choice->kind->name, .origin = &ohp_default_origin});
    if (own || !param->fallback || strcmp(param->fallback, choice->kind->name) != 0)
        record(pass, b, &row, &index);
    else
        record_default(pass, b, &row);
    if (param->family->common) OHP_TRY(bind_new(pass, b, param->family->common, &choice->common));
    return bind_new(pass, b, choice->kind, &choice->config);
}

/* Offers every key that a block of this kind might hold, and notes which kind has the typed one. */
static void offer_keys(const ohp_kind *kind, ohp_suggestion *suggestion, const ohp_kind **owner);

static void offer_family(const ohp_family *family, ohp_suggestion *suggestion, const ohp_kind **owner) {
    offer_keys(family->common, suggestion, owner);
    for (const ohp_kind *const *kind = family->kinds; *kind; kind++) offer_keys(*kind, suggestion, owner);
}

static void offer_keys(const ohp_kind *kind, ohp_suggestion *suggestion, const ohp_kind **owner) {
    OHP_EACH_PARAM(param, kind) {
        ohp_suggest(suggestion, param->name);
        if (!*owner && strcmp(param->name, suggestion->typed) == 0) *owner = kind;
        if (param->type == OHP_VARIANT) offer_family(param->family, suggestion, owner);
    }
}

/* The nested block that has just this key, for one that was written a level too high. */
static const char *find_home(const ohp_kind *kind, const char *key) {
    OHP_EACH_PARAM(param, kind) {
        const ohp_kind *owner = NULL;
        if (param->type == OHP_BLOCK) offer_keys(param->block, &(ohp_suggestion){.typed = key}, &owner);
        if (param->type == OHP_KIND && !(param->flags & OHP_LIST))
            offer_family(param->family, &(ohp_suggestion){.typed = key}, &owner);
        if (owner) return param->name;
    }
    return NULL;
}

static const char *nearest_key(ohp_arena *arena, const ohp_param *param, const ohp_suggestion *suggestion) {
    const char *home =
        find_home(param->type == OHP_KIND ? param->family->common : param->block, suggestion->typed);
    for (size_t i = 0; param->type == OHP_KIND && !home && param->family->kinds[i]; i++)
        home = find_home(param->family->kinds[i], suggestion->typed);
    return home && suggestion->distance > 1 ? ohp_path_join(arena, home, suggestion->typed)
                                            : suggestion->nearest;
}

/* A key that no kind has is an error at once. A key of another kind may yet be used by another cell. */
static ohp_status check_leftover(bind_pass *pass, const block *b, const ohp_param *param,
                                 const ohp_node *child) {
    ohp_suggestion suggestion = {.typed = child->key};
    const ohp_kind *owner = NULL;
    const char *path = ohp_path_join(pass->scratch, b->path, child->key);
    if (param->type == OHP_KIND) {
        ohp_suggest(&suggestion, "kind");
        const ohp_node *named = ohp_node_get(b->node, "kind");
        offer_keys(named ? named->kind : NULL, &suggestion, &owner);
        offer_family(param->family, &suggestion, &owner);
    } else {
        offer_keys(param->block, &suggestion, &owner);
    }
    if (!owner)
        return ohp_fail(pass->error, OHP_BAD_INPUT, "%s: unknown key %s; the nearest known key is %s",
                        child->origin->place, path,
                        ohp_path_join(pass->scratch, b->path, nearest_key(pass->scratch, param, &suggestion)));
    ohp_usage *usage = &pass->binder->usage;
    ohp_usage_skip(usage, child, path, ohp_format(usage->arena, "it is a key of `%s`", owner->name));
    return OHP_OK;
}

/* Binds an OHP_BLOCK or OHP_KIND from its own mapping. `readout: pinv` is short for `readout: {kind: pinv}`. */
static ohp_status bind_block(bind_pass *pass, block b, const ohp_param *param, void *field) {
    const ohp_node *shorthand = b.node && b.node->text && param->type == OHP_KIND ? b.node : NULL;
    if (b.node) b.place = b.node->origin->place;
    if (shorthand) b.node = NULL;
    if (b.node && b.node->shape != OHP_MAPPING)
        return ohp_fail(pass->error, OHP_BAD_INPUT, "%s: %s must be a block of keys, such as {%s: ...}",
                        b.place, *b.path ? b.path : "a spec",
                        param->block ? param->block->params->name : "kind");
    size_t count = b.node ? b.node->count : 0;
    b.taken = OHP_NEW(pass->scratch, bool, count);
    OHP_TRY(ohp_arena_check(pass->scratch, pass->error));
    ohp_status status =
        param->type == OHP_BLOCK
            ? bind_keys(pass, &b, param->block, field)
            : bind_choice(pass, &b, param, "kind", shorthand ? shorthand : take(pass, &b, "kind"), field);
    /* A misspelt key is the likelier cause of a missing one, so it is reported first. */
    for (size_t i = 0; i < count; i++)
        if (!b.taken[i]) OHP_TRY(check_leftover(pass, &b, param, b.node->children[i]));
    return status;
}

static ohp_status bind_parts(bind_pass *pass, block b, const ohp_param *param, ohp_parts *parts) {
    ohp_arena *arena = pass->binder->files.arena;
    if (!b.node || b.node->shape != OHP_MAPPING || !b.node->count || ohp_node_get(b.node, "kind"))
        return ohp_fail(pass->error, OHP_BAD_INPUT, "%s: %s must be a block of names, such as {a: {kind: %s}}",
                        b.node ? b.node->origin->place : b.place, b.path, param->fallback);
    *parts = (ohp_parts){.names = OHP_NEW(arena, const char *, b.node->count),
                         .choices = OHP_NEW(arena, ohp_choice, b.node->count)};
    OHP_TRY(ohp_arena_check(arena, pass->error));
    for (size_t i = 0; i < b.node->count; i++) {
        const ohp_node *child = b.node->children[i];
        if (ohp_node_is_null(child)) continue;
        if (child->text) ohp_usage_mark(&pass->binder->usage, child);
        parts->names[parts->count] = child->key;
        record(pass, &b, &(ohp_param){.name = "name", .type = OHP_TEXT}, &child->key);
        block inner = {.node = child,
                       .path = ohp_path_join(pass->scratch, b.path, child->key),
                       .place = b.place,
                       .flags = b.flags};
        inner.resolved = add_resolved_block(pass, &b, child->key, child);
        OHP_TRY(bind_block(pass, inner, param, &parts->choices[parts->count++]));
    }
    return parts->count
               ? OHP_OK
               : ohp_fail(pass->error, OHP_BAD_INPUT, "%s: %s is empty", b.node->origin->place, b.path);
}

static ohp_status bind_param(bind_pass *pass, block *b, const ohp_param *param, void *field) {
    if (!ohp_param_nests(param)) return bind_value(pass, b, param, field);
    const ohp_node *child = take(pass, b, param->name);
    if (param->type == OHP_VARIANT) return bind_choice(pass, b, param, param->name, child, field);
    if (param->type == OHP_KIND && !child && !param->fallback && !(param->flags & OHP_REQUIRED)) return OHP_OK;
    block inner = {.node = child,
                   .path = ohp_path_join(pass->scratch, b->path, param->name),
                   .place = b->place,
                   .flags = b->flags | param->flags};
    inner.resolved = add_resolved_block(pass, b, param->name, child);
    const ohp_node *file = param->columns ? ohp_node_find(b->node, param->columns) : NULL;
    if (file && file->text) inner.columns = ohp_file_cache_find(&pass->binder->files, file);
    return param->flags & OHP_LIST ? bind_parts(pass, inner, param, field)
                                   : bind_block(pass, inner, param, field);
}

static ohp_status bind_keys(bind_pass *pass, block *b, const ohp_kind *kind, void *config) {
    OHP_EACH_PARAM(param, kind) {
        OHP_TRY(bind_param(pass, b, param, (char *)config + param->offset));
        if (b->resolved && !ohp_param_nests(param)) OHP_TRY(resolve_value(pass, b, kind, param));
    }
    return kind->check ? kind->check(config, pass->error) : OHP_OK;
}

/* `pass` has its binder, its error and, with `resolved`, the arena for that. */
static ohp_status bind_tree(bind_pass pass, const ohp_node *node, const char *path, const ohp_kind *kind,
                            ohp_binding *binding, ohp_node *resolved) {
    ohp_arena *arena = pass.binder->files.arena;
    ohp_error *error = pass.error;
    void *config = ohp_alloc(arena, 1, kind->size);
    OHP_TRY(ohp_arena_check(arena, error));
    *binding = (ohp_binding){
        .config = config, .kind = kind, .node = ohp_node_is_null(node) ? NULL : node, .path = path};

    OHP_SCRATCH(scratch);
    ohp_memory_stream setting, structure, defaults;
    pass.scratch = &scratch;
    pass.setting = ohp_memory_stream_open(&setting);
    pass.structure = ohp_memory_stream_open(&structure);
    pass.defaults = ohp_memory_stream_open(&defaults);
    ohp_param root = {.type = OHP_BLOCK, .block = kind};
    ohp_status status = OHP_OK;
    if (pass.setting && pass.structure && pass.defaults)
        status = bind_block(
            &pass, (block){.node = binding->node, .path = path, .place = "the spec", .resolved = resolved},
            &root, config);
    binding->setting = ohp_memory_stream_keep(arena, &setting);
    binding->structure = ohp_memory_stream_keep(arena, &structure);
    const char *own = ohp_memory_stream_keep(&scratch, &defaults), **last = &pass.binder->defaults;
    if (!*last || strcmp(own, *last) != 0) *last = ohp_format(arena, "%s", own);
    binding->defaults = *last;
    if (status != OHP_OK) return ohp_binding_locate(binding, error);
    OHP_TRY(ohp_arena_check(&scratch, error));
    return ohp_arena_check(arena, error);
}

ohp_status ohp_bind(ohp_binder *binder, const ohp_node *node, const char *path, const ohp_kind *kind,
                    ohp_binding *binding, ohp_error *error) {
    return bind_tree((bind_pass){.binder = binder, .error = error}, node, path, kind, binding, NULL);
}

ohp_status ohp_binding_resolve(ohp_arena *arena, const ohp_binder *binder, const ohp_binding *binding,
                               const ohp_node **tree, ohp_error *error) {
    OHP_SCRATCH(scratch);
    ohp_binder copy = {.files = binder->files, .usage = {.arena = &scratch}};
    copy.files.arena = &scratch;
    ohp_node *root = OHP_NEW(arena, ohp_node, 1);
    OHP_TRY(ohp_arena_check(arena, error));
    *root =
        (ohp_node){.shape = OHP_MAPPING, .origin = binding->node ? binding->node->origin : &ohp_default_origin};
    *tree = root;
    bind_pass pass = {.binder = &copy, .resolving = arena, .error = error};
    OHP_TRY(bind_tree(pass, binding->node, binding->path, binding->kind, &(ohp_binding){0}, root));
    return ohp_arena_check(arena, error);
}

ohp_status ohp_binder_finish(const ohp_binder *binder, const ohp_node *base, ohp_error *error) {
    return ohp_usage_finish(&binder->usage, base, error);
}

ohp_status ohp_binder_require(const ohp_binder *binder, const ohp_node *node, const char *why,
                              ohp_error *error) {
    return ohp_usage_require(&binder->usage, node, "", why, error);
}

const struct ohp_table *ohp_binder_table(const ohp_binder *binder, const ohp_node *node) {
    return ohp_file_cache_find(&binder->files, node);
}
