/* The command line, parsed against a table of commands. */
#pragma once

#include <stdio.h>

#include "ohmpond.h"

typedef enum {
    OUTPUT,
    SPEC,
    DATA,
    FUTURE,
    INPUT,
    TARGET,
    STATES,
    EXCLUDE,
    GROUP,
    LABEL,
    TIME,
    TIME_FORMAT,
    FILL,
    HORIZON,
    STEPS,
    NETWORK,
    DEVICES,
    FIGURES,
    THREADS,
    ENCODING,
    JSON,
    QUIET,
    HELP,
    VERSION,
    OPTION_COUNT
} option_id;
#define TAKES(option) (1U << (option))

enum {
    EVERYWHERE = TAKES(THREADS) | TAKES(ENCODING) | TAKES(JSON) | TAKES(QUIET) | TAKES(HELP) | TAKES(VERSION)
};

typedef struct {
    const char *name, *value, *help;
    char letter;
} option_row;
extern const option_row OPTIONS[OPTION_COUNT];

/* Describes bad usage in the `error` that is in scope, and gives its status. */
#define refuse(...)                                                                                            \
    (snprintf(error->message, sizeof error->message, __VA_ARGS__), error->status = OHP_BAD_INPUT)

typedef struct arguments arguments;

/* Where the settings come from that KEY=VALUE overrides. */
typedef enum { NO_SPEC, SPEC_OPERAND, SPEC_OPTION } spec_source;

typedef struct {
    const char *name, *object; /* "export", "spice" */
    const char *usage, *purpose;
    unsigned options, required; /* besides the options that every command takes */
    size_t operands;            /* that it needs; it may always have one */
    spec_source spec;
    /* Leaves what to print in *text, if anything. */
    ohp_status (*run)(const arguments *given, char **text, ohp_error *error);
} command;

struct arguments {
    const command *command; /* NULL if there is none */
    const char *operands[2];
    const char *values[OPTION_COUNT]; /* NULL if absent; "" for a flag */
    char **overrides;
    size_t override_count, steps;
    ohp_options options;
    ohp_style style;
    ohp_spec *spec;
};

/* `commands` ends with {0}. */
ohp_status parse_arguments(int count, char **words, const command *commands, arguments *given,
                           ohp_error *error);
/* Sets a key of the spec to the value of an option, if that is given. */
ohp_status option_to_key(const arguments *given, option_id option, const char *key, ohp_error *error);
/* Fails if an output is also an input, or another output. */
ohp_status refuse_overwriting(const arguments *given, ohp_error *error);
bool is_standard_output(const char *path);
/* Where a command's main table goes: to -o, or else to standard output, as JSON with --json. */
const char *table_path(const arguments *given);
/* The usage of one command, or with NULL of all. */
void print_usage(FILE *stream, const command *commands, const command *only);
