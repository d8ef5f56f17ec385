/* The command: arguments in, library calls, text out. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "cluster.h"
#include "progress.h"

static ohp_status describe(ohp_status status, ohp_results *results, const arguments *given, char **text,
                           ohp_error *error) {
    if (status == OHP_OK) status = ohp_results_describe(results, given->style, text, error);
    ohp_results_free(results);
    return status;
}

static ohp_status run(const arguments *given, char **text, ohp_error *error) {
    ohp_results *results = NULL;
    ohp_status status = cluster_run(given->spec, given->values[OUTPUT], &given->options, &results, error);
    return describe(status, results, given, text, error);
}

static ohp_status report(const arguments *given, char **text, ohp_error *error) {
    ohp_results *results = NULL;
    ohp_status status = ohp_report(given->operand, &results, error);
    return describe(status, results, given, text, error);
}

static ohp_status simulate(const arguments *given, char **text, ohp_error *error) {
    const char *const *values = given->values;
    ohp_simulation files = {values[DATA], values[OUTPUT], values[NETWORK], values[DEVICES], values[FIGURES]};
    if (!files.states && !files.network && !files.devices && !files.figures) files.states = "-";
    ohp_status status = ohp_simulate(given->spec, &files, &given->options, given->style, text, error);
    const char *tables[] = {files.states, files.network, files.devices};
    for (size_t i = 0; *text && i < sizeof tables / sizeof *tables; i++)
        if (tables[i] && strcmp(tables[i], "-") == 0)
            **text = '\0'; /* the table has standard output to itself */
    return status;
}

static ohp_status export_spice(const arguments *given, char **text, ohp_error *error) {
    (void)text;
    return ohp_export_spice(given->spec, given->values[DATA], given->values[OUTPUT], &given->options, error);
}

static ohp_status help(const arguments *given, char **text, ohp_error *error);

static const command COMMANDS[] = {
    {"run", NULL, "STUDY.yaml [KEY=VALUE...] [-o DIR]",
     "Train and score, once or over a sweep. Running it again resumes.", TAKES(OUTPUT), 0, true, true, run},
    {"simulate", NULL, "SPEC.yaml [KEY=VALUE...] [--data FILE] [-o FILE]",
     "Drive a reservoir, and write its sensed states.",
     TAKES(OUTPUT) | TAKES(DATA) | TAKES(NETWORK) | TAKES(DEVICES) | TAKES(FIGURES), 0, true, true, simulate},
    {"report", NULL, "DIR", "Redraw the tables and the report from stored trials.", 0, 0, true, false, report},
    {"export", "spice", "spice SPEC.yaml [KEY=VALUE...] [--data FILE] -o FILE",
     "Write a circuit and its drive as a netlist for ngspice.", TAKES(OUTPUT) | TAKES(DATA), TAKES(OUTPUT),
     true, true, export_spice},
    {"help", NULL, "[TOPIC]", "Describe a command, block, kind or key, or all of them.", .run = help},
    {0},
};

static ohp_status help(const arguments *given, char **text, ohp_error *error) {
    for (const command *c = COMMANDS; given->operand && c->name; c++) {
        if (strcmp(c->name, given->operand) != 0) continue;
        print_usage(stdout, COMMANDS, c);
        return OHP_OK;
    }
    if (!given->operand && given->style == OHP_AS_TEXT) {
        print_usage(stdout, COMMANDS, NULL);
        putchar('\n');
    }
    return ohp_help(given->operand, given->style, text, error);
}

static ohp_status execute(arguments *given, char **text, ohp_error *error) {
    ohp_status status =
        given->command->reads_spec ? ohp_spec_read(given->operand, &given->spec, error) : OHP_OK;
    for (size_t i = 0; i < given->override_count && status == OHP_OK; i++)
        status = ohp_spec_set(given->spec, given->overrides[i], error);
    progress shown;
    progress_start(&shown, given->values[QUIET], &given->options);
    if (status == OHP_OK) status = given->command->run(given, text, error);
    progress_finish(&shown);
    given->options.context = NULL;
    ohp_spec_free(given->spec);
    return status;
}

int main(int count, char **words) {
    cluster_join(count, words);
    arguments given;
    ohp_error error;
    char *text = NULL;
    ohp_status status = parse_arguments(count, words, COMMANDS, &given, &error);
    if (status == OHP_OK && given.values[VERSION]) {
        printf("ohmpond %s\n", ohp_version());
    } else if (status == OHP_OK && (given.values[HELP] || !given.command)) {
        print_usage(given.values[HELP] ? stdout : stderr, COMMANDS, given.command);
        if (!given.values[HELP]) return 2;
    } else if (status == OHP_OK) {
        status = execute(&given, &text, &error);
    }
    if (text) fputs(text, stdout);
    free(text);
    if (status != OHP_OK) {
        fprintf(stderr, "ohmpond: %s\n", error.message);
        return status == OHP_BAD_INPUT || status == OHP_TOO_LARGE ? 2 : 1;
    }
    if (fflush(stdout) == 0 && !ferror(stdout)) return 0;
    fprintf(stderr, "ohmpond: cannot write to standard output: %s\n", strerror(errno));
    return 1;
}
