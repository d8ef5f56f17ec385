/* The command: arguments in, library calls, text out. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "cluster.h"
#include "commands.h"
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
    ohp_status status = ohp_report(given->operands[0], &results, error);
    return describe(status, results, given, text, error);
}

static ohp_simulation simulation_of(const arguments *given) {
    const char *const *values = given->values;
    return (ohp_simulation){.data = values[DATA],
                            .network = values[NETWORK],
                            .devices = values[DEVICES],
                            .figures = values[FIGURES],
                            .input = values[INPUT],
                            .time = values[TIME],
                            .time_format = values[TIME_FORMAT],
                            .fill = values[FILL]};
}

static ohp_status simulate(const arguments *given, char **text, ohp_error *error) {
    const char *const *values = given->values;
    ohp_simulation files = simulation_of(given);
    if (values[OUTPUT] || !(files.network || files.devices || files.figures)) files.states = table_path(given);
    ohp_status status = ohp_simulate(given->spec, &files, &given->options, given->style, text, error);
    const char *tables[] = {files.states, files.network, files.devices};
    for (size_t i = 0; *text && i < sizeof tables / sizeof *tables; i++)
        if (is_standard_output(tables[i])) **text = '\0'; /* the table has standard output to itself */
    return status;
}

static ohp_status score(const arguments *given, char **text, ohp_error *error) {
    const char *const *values = given->values;
    ohp_recording recording = {.path = given->operands[0],
                               .input = values[INPUT],
                               .states = values[STATES],
                               .exclude = values[EXCLUDE]};
    if (option_to_key(given, TIME, "reservoir.time", error) ||
        option_to_key(given, TIME_FORMAT, "reservoir.time_format", error) ||
        option_to_key(given, FILL, "reservoir.fill", error))
        return error->status;
    return ohp_score_recording(given->spec, &recording, values[OUTPUT], &given->options, given->style, text,
                               error);
}

static ohp_status export_spice(const arguments *given, char **text, ohp_error *error) {
    (void)text;
    ohp_simulation files = simulation_of(given);
    return ohp_export_netlist(given->spec, &files, given->values[OUTPUT], &given->options, error);
}

static ohp_status maze(const arguments *given, char **text, ohp_error *error) {
    return ohp_solve_maze(given->operands[0], given->values[OUTPUT], &given->options, given->style, text,
                          error);
}

static ohp_status help(const arguments *given, char **text, ohp_error *error);

enum {
    TAKES_COLUMNS = TAKES(OUTPUT) | TAKES(INPUT) | TAKES(TIME) | TAKES(TIME_FORMAT) | TAKES(FILL),
    TAKES_SERIES = TAKES_COLUMNS | TAKES(GROUP)
};

static const command COMMANDS[] = {
    {.name = "run",
     .usage = "STUDY.yaml [KEY=VALUE...] [-o DIR]",
     .purpose = "Train and score, once or over a sweep. Running it again resumes.",
     .options = TAKES(OUTPUT),
     .operands = 1,
     .spec = SPEC_OPERAND,
     .run = run},
    {.name = "simulate",
     .usage = "SPEC.yaml [KEY=VALUE...] [--data FILE] [--input COLS] [-o FILE]",
     .purpose = "Drive a reservoir, and write its sensed states.",
     .options = TAKES_COLUMNS | TAKES(DATA) | TAKES(NETWORK) | TAKES(DEVICES) | TAKES(FIGURES),
     .operands = 1,
     .spec = SPEC_OPERAND,
     .run = simulate},
    {.name = "report",
     .usage = "DIR",
     .purpose = "Redraw the tables and the report from stored trials.",
     .operands = 1,
     .spec = NO_SPEC,
     .run = report},
    {.name = "fit",
     .usage = "DATA [KEY=VALUE...] [--spec FILE] [--input COLS] [--target COLS] [--horizon H] -o MODEL.npz",
     .purpose = "Tune and train a model on your data. `help model` lists its keys.",
     .options = TAKES_SERIES | TAKES(SPEC) | TAKES(TARGET) | TAKES(LABEL) | TAKES(HORIZON) | TAKES(FIGURES),
     .operands = 1,
     .spec = SPEC_OPTION,
     .run = fit},
    {.name = "predict",
     .usage = "MODEL.npz DATA [-o FILE]",
     .purpose = "Write one output row per input row, starting from rest.",
     .options = TAKES_SERIES,
     .operands = 2,
     .spec = NO_SPEC,
     .run = predict},
    {.name = "forecast",
     .usage = "MODEL.npz --steps H [--data FILE] [--future FILE] [-o FILE]",
     .purpose = "Continue past the end of the training data, or of newer data.",
     .options = TAKES_SERIES | TAKES(STEPS) | TAKES(DATA) | TAKES(FUTURE) | TAKES(FIGURES),
     .required = TAKES(STEPS),
     .operands = 1,
     .spec = NO_SPEC,
     .run = forecast},
    {.name = "score",
     .usage = "RECORDING [KEY=VALUE...] --input COL --states COLS [--exclude COLS] [-o DIR]",
     .purpose = "Measure what a recorded device can compute.",
     .options = TAKES_COLUMNS | TAKES(SPEC) | TAKES(STATES) | TAKES(EXCLUDE),
     .required = TAKES(INPUT) | TAKES(STATES),
     .operands = 1,
     .spec = SPEC_OPTION,
     .run = score},
    {.name = "export",
     .object = "spice",
     .usage = "spice SPEC.yaml [KEY=VALUE...] [--data FILE] -o FILE",
     .purpose = "Write a circuit and its drive as a netlist for ngspice.",
     .options = TAKES_COLUMNS | TAKES(DATA),
     .required = TAKES(OUTPUT),
     .operands = 1,
     .spec = SPEC_OPERAND,
     .run = export_spice},
    {.name = "export",
     .object = "c",
     .usage = "c MODEL.npz -o FILE",
     .purpose = "Write a trained echo state network as one C file.",
     .options = TAKES(OUTPUT),
     .required = TAKES(OUTPUT),
     .operands = 1,
     .spec = NO_SPEC,
     .run = export_c},
    {.name = "maze",
     .usage = "MAZE.txt [-o FIGURE.svg]",
     .purpose = "Find a shortest path from S to E with a grid of memristors.",
     .options = TAKES(OUTPUT),
     .operands = 1,
     .spec = NO_SPEC,
     .run = maze},
    {.name = "studies",
     .usage = "[NAME] [-o DIR]",
     .purpose = "List the shipped studies, print one, or copy one or all into a folder.",
     .options = TAKES(OUTPUT),
     .run = studies},
    {.name = "help",
     .usage = "[TOPIC | manual | completion]",
     .purpose =
         "Describe a command, block, kind or key, or all of them; or print the manual page, or completion for "
         "bash.",
     .run = help},
    {0},
};

static ohp_status help(const arguments *given, char **text, ohp_error *error) {
    const char *topic = given->operands[0] ? given->operands[0] : "";
    if (strcmp(topic, "manual") == 0) return print_manual(COMMANDS, error);
    if (strcmp(topic, "completion") == 0) return print_completion(COMMANDS), OHP_OK;
    for (const command *c = COMMANDS; c->name; c++) {
        if (strcmp(c->name, topic) != 0) continue;
        print_usage(stdout, COMMANDS, c);
        return OHP_OK;
    }
    if (!given->operands[0] && given->style == OHP_AS_TEXT) {
        print_usage(stdout, COMMANDS, NULL);
        putchar('\n');
    }
    return ohp_help(given->operands[0], given->style, text, error);
}

static ohp_status execute(arguments *given, char **text, ohp_error *error) {
    const char *path = given->command->spec == SPEC_OPERAND ? given->operands[0] : given->values[SPEC];
    ohp_status status =
        path ? ohp_spec_read(path, &given->spec, error) : ohp_spec_parse("", &given->spec, error);
    for (size_t i = 0; i < given->override_count && status == OHP_OK; i++)
        status = ohp_spec_set(given->spec, given->overrides[i], error);
    if (status == OHP_OK) status = refuse_overwriting(given, error);
    progress shown;
    progress_start(&shown, given->values[QUIET], &given->options);
    if (status == OHP_OK) status = given->command->run(given, text, error);
    progress_finish(&shown);
    given->options.context = NULL;
    ohp_spec_free(given->spec);
    return status;
}

int main(int count, char **words) {
    arguments given;
    ohp_error error;
    char *text = NULL;
    ohp_status status = parse_arguments(count, words, COMMANDS, &given, &error);
    if (given.command && given.command->run == run) cluster_join();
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
