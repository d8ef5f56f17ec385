/* The command line, parsed against a table of commands. */
#pragma once

#include <stdio.h>

#include "ohmpond.h"

typedef enum {
    OUTPUT,
    DATA,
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

typedef struct arguments arguments;

typedef struct {
    const char *name, *object; /* "export", "spice" */
    const char *usage, *purpose;
    unsigned options, required; /* besides the options that every command takes */
    bool needs_operand, reads_spec;
    /* Leaves what to print in *text, if anything. */
    ohp_status (*run)(const arguments *given, char **text, ohp_error *error);
} command;

struct arguments {
    const command *command; /* NULL if there is none */
    const char *operand;
    const char *values[OPTION_COUNT]; /* NULL if absent; "" for a flag */
    char **overrides;
    size_t override_count;
    ohp_options options;
    ohp_style style;
    ohp_spec *spec;
};

/* `commands` ends with {0}. */
ohp_status parse_arguments(int count, char **words, const command *commands, arguments *given,
                           ohp_error *error);
/* The usage of one command, or with NULL of all. */
void print_usage(FILE *stream, const command *commands, const command *only);
