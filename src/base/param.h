/* A parameter is declared once, as a row. Parsing, validation, help, sweeps and batching all read that row. */
#pragma once

#include "base/error.h"

/* Beside each type, the C type of the config field that it fills. */
typedef enum {
    OHP_INTEGER, /* long; OHP_UNSET if absent */
    OHP_REAL,    /* double; NaN if absent, or if given as the row's word */
    OHP_FLAG,    /* bool */
    OHP_TEXT,    /* const char *; NULL if absent */
    OHP_WORD,    /* int: an index into the row's words; OHP_UNSET if absent */
    OHP_FILE,    /* ohp_file: a table, or one of the row's words */
    OHP_TREE,    /* nothing: the caller reads this key from the tree itself */
    OHP_BLOCK,   /* the config struct of the row's block, in place */
    OHP_KIND,    /* ohp_choice: a block whose `kind` key picks from the row's family */
    OHP_VARIANT, /* ohp_choice: this key picks from the family, and the kind's keys stand beside it */
} ohp_type;

enum { OHP_UNSET = -1 };

enum {
    OHP_REQUIRED = 1,
    OHP_LIST = 2,        /* the field is an ohp_list of integers, reals or texts; one value is a list of one */
    OHP_PAIRS = 4,       /* with OHP_LIST: a list of [x, y], flattened */
    OHP_ABOVE_MIN = 8,   /* `min` itself is out of range */
    OHP_PER_MEMBER = 16, /* trials that differ only in such keys share a structure and run side by side */
    OHP_INCIDENTAL = 32, /* it has no effect on any trial */
    OHP_SHARE_OR_COUNT = 64, /* below 1 it is a share of a whole, and from 1 on a count */
    OHP_LOW_HIGH = 128,      /* with OHP_LIST: two numbers, of which the first is not the larger */
};

typedef struct {
    size_t count;
    const double *numbers;
    const char *const *texts;
    bool word; /* given as the row's word, such as `all` */
} ohp_list;

typedef struct {
    const struct ohp_table *table; /* NULL for a word, or if absent */
    int word;                      /* OHP_UNSET for a table, or if absent */
} ohp_file;

typedef struct ohp_kind ohp_kind;

typedef struct {
    const char *name;
    const char *help;
    const ohp_kind *const *kinds; /* ends with NULL */
    const ohp_kind *common;       /* keys that every kind has, or NULL */
} ohp_family;

typedef struct {
    const char *name;
    size_t offset;
    ohp_type type;
    const char *fallback; /* the default as YAML (for OHP_KIND, a kind's name), or NULL if it may be absent */
    const char *help;
    double min, max; /* both zero: any finite number */
    unsigned flags;
    const char *unit;
    const char *const *words; /* ends with NULL */
    const ohp_kind *block;
    const ohp_family *family;
    const char *const *needs; /* it has no effect unless one of these is given beside it */
    const char *unless;       /* or if this is */
    const char *columns; /* of a block: the dotted path of an earlier file, whose columns replace its keys */
} ohp_param;

/* A family's registry is a macro with one line, X(type, name), for each kind. */
#define OHP_DECLARE_KIND(type, name) extern const type name;
#define OHP_KIND_OF(type, name) &(name).kind,
#define OHP_LIST_KINDS(each) ((const ohp_kind *const[]){each(OHP_KIND_OF) NULL})

/* Starts a row: the key is the field's name. */
#define OHP_KEY(config, field) .name = #field, .offset = offsetof(config, field)
#define OHP_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first member of every table of callbacks, so that a pointer to either is a pointer to both. */
struct ohp_kind {
    const char *name;
    const char *help;
    const ohp_param *params;                                   /* ends with {0}; may be NULL */
    size_t size;                                               /* of the config struct */
    ohp_status (*check)(const void *config, ohp_error *error); /* rules between keys; may be NULL */
    const struct ohp_metric *const *metrics; /* what it measures; ends with NULL; may be NULL */
};

typedef struct {
    const ohp_kind *kind; /* NULL if absent */
    const void *config;
    const void *common; /* the config of the family's common keys */
} ohp_choice;

/* The field of an OHP_KIND with OHP_LIST: a block of names, each with a block of its own. */
typedef struct {
    size_t count;
    const char **names;
    ohp_choice *choices;
} ohp_parts;

static inline bool ohp_param_nests(const ohp_param *param) { return param->type >= OHP_BLOCK; }
/* The row with this name, or NULL. */
const ohp_param *ohp_param_find(const ohp_kind *kind, const char *name);
/* Whether a kind, or any that it may nest, has a row at this dotted path that passes the test. */
bool ohp_has_param_at(const ohp_kind *kind, const char *path, bool (*test)(const ohp_param *param));
/* The range in words, such as "above 0, up to 1"; empty if there is none. */
void ohp_param_range(const ohp_param *param, char *text, size_t size);
ohp_status ohp_param_check(const ohp_param *param, double value, ohp_error *error);

static inline const ohp_param *ohp_params_of(const ohp_kind *kind) { return kind ? kind->params : NULL; }
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `param`
#define OHP_EACH_PARAM(param, kind)                                                                            \
    for (const ohp_param *param = ohp_params_of(kind); (param) && (param)->name; (param)++)
// NOLINTEND(bugprone-macro-parentheses)
