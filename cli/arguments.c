#include "arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 4096, MOST_STEPS = 1000000000, FIRST_CODE = 256 };

const option_row OPTIONS[OPTION_COUNT] = {
    [OUTPUT] = {.name = "output",
                .value = "PATH",
                .help = "where to write; - is standard output",
                .letter = 'o'},
    [DATA] = {.name = "data", .value = "FILE", .help = "the inputs, (time, channel); - is standard input"},
    [SPEC] = {.name = "spec", .value = "FILE", .help = "settings, as YAML"},
    [FUTURE] = {.name = "future",
                .value = "FILE",
                .help = "the coming values of the inputs that the model does not predict"},
    [INPUT] = {.name = "input",
               .value = "COLS",
               .help = "names or numbers from 1, with commas between; * is a wildcard"},
    [TARGET] = {.name = "target", .value = "COLS", .help = "what to predict; by default the inputs"},
    [STATES] = {.name = "states", .value = "COLS", .help = "the measured states"},
    [EXCLUDE] = {.name = "exclude", .value = "COLS", .help = "columns to take out of --states"},
    [GROUP] = {.name = "group", .value = "COL", .help = "separates several series in one file"},
    [LABEL] = {.name = "label", .value = "COL", .help = "the class of each series, to train a classifier"},
    [TIME] = {.name = "time", .value = "COL", .help = "the time or date, or none; by default it is found"},
    [TIME_FORMAT] = {.name = "time-format", .value = "TEXT", .help = "how dates are written, such as %d/%m/%Y"},
    [FILL] = {.name = "fill",
              .value = "HOW",
              .help = "a missing input: previous repeats the one before, estimate forecasts it"},
    [HORIZON] = {.name = "horizon", .value = "H", .help = "output row t predicts the target at row t + H"},
    [STEPS] = {.name = "steps", .value = "H", .help = "how many rows to forecast"},
    [NETWORK] = {.name = "network", .value = "FILE", .help = "write the links as an edge list"},
    [DEVICES] = {.name = "devices", .value = "FILE", .help = "write each device's state at each step"},
    [FIGURES] = {.name = "figures", .value = "DIR", .help = "draw the run as SVG files"},
    [THREADS] = {.name = "threads", .value = "N", .help = "default: the cores this process may use"},
    [ENCODING] = {.name = "encoding", .value = "NAME", .help = "of text tables; default UTF-8"},
    [JSON] = {.name = "json", .help = "print results as JSON"},
    [QUIET] = {.name = "quiet", .help = "show no progress", .letter = 'q'},
    [HELP] = {.name = "help", .help = "show this", .letter = 'h'},
    [VERSION] = {.name = "version", .help = "show the version"},
};

void print_usage(FILE *stream, const command *commands, const command *only) {
    unsigned shown = EVERYWHERE;
    fputs("Usage:\n", stream);
    for (const command *c = commands; c->name; c++) {
        if (only && strcmp(only->name, c->name) != 0) continue;
        fprintf(stream, "  ohmpond %s %s\n      %s\n", c->name, c->usage, c->purpose);
        shown |= c->options;
    }
    fputs("\nOptions:\n", stream);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!(shown & TAKES(i))) continue;
        char letter[] = {'-', OPTIONS[i].letter, ',', '\0'};
        fprintf(stream, "  %-3s --%-12s%-5s %s\n", OPTIONS[i].letter ? letter : "", OPTIONS[i].name,
                OPTIONS[i].value ? OPTIONS[i].value : "", OPTIONS[i].help);
    }
}

ohp_status option_to_key(const arguments *given, option_id option, const char *key, ohp_error *error) {
    const char *value = given->values[option];
    char assignment[1024];
    if (!value) return OHP_OK;
    if (strlen(value) > sizeof assignment / 4) return refuse("--%s: this is too long", OPTIONS[option].name);
    char *end = stpcpy(stpcpy(assignment, key), "='");
    for (; *value; *end++ = *value++)
        if (*value == '\'') *end++ = '\''; /* as YAML escapes it */
    stpcpy(end, "'");
    return ohp_spec_set(given->spec, assignment, error);
}

bool is_standard_output(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, OHP_JSON_OUTPUT) == 0);
}

const char *table_path(const arguments *given) {
    const char *path = given->values[OUTPUT] ? given->values[OUTPUT] : "-";
    return is_standard_output(path) && given->style == OHP_AS_JSON ? OHP_JSON_OUTPUT : path;
}

/* The last of several values wins, but one list of columns must not silently drop another. */
static ohp_status keep_option(arguments *given, size_t option, ohp_error *error) {
    const option_row *row = &OPTIONS[option];
    if (given->values[option] && row->value && strcmp(row->value, "COLS") == 0)
        return refuse("--%s is given twice; give one list, with commas between the columns", row->name);
    given->values[option] = optarg ? optarg : "";
    return OHP_OK;
}

/* Zero if the option is absent. */
static ohp_status read_count(const arguments *given, option_id option, long most, long *count,
                             ohp_error *error) {
    char *end = NULL;
    *count = given->values[option] ? strtol(given->values[option], &end, 10) : 0;
    if (!end || (!*end && *count >= 1 && *count <= most)) return OHP_OK;
    return refuse("--%s: '%s' is not a whole number from 1 to %ld", OPTIONS[option].name, given->values[option],
                  most);
}

static ohp_status read_options(int count, char **words, arguments *given, ohp_error *error) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        table[i] = (struct option){.name = OPTIONS[i].name,
                                   .has_arg = OPTIONS[i].value != NULL,
                                   .val = OPTIONS[i].letter ? OPTIONS[i].letter : FIRST_CODE + i};
    for (int code = 0; (code = getopt_long(count, words, ":o:qh", table, NULL)) != -1;) {
        if (code == ':') return refuse("%s needs a value", words[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE && strncmp(words[optind - 1], "--", 2) != 0)
            return refuse("unknown option -%c; see `ohmpond --help`", optopt);
        if (code == '?') return refuse("unknown option %s; see `ohmpond --help`", words[optind - 1]);
        for (size_t i = 0; i < OPTION_COUNT; i++)
            if (table[i].val == code && keep_option(given, i, error)) return error->status;
    }
    long threads = 0, steps = 0;
    if (read_count(given, THREADS, MOST_THREADS, &threads, error) ||
        read_count(given, STEPS, MOST_STEPS, &steps, error))
        return error->status;
    given->steps = (size_t)steps;
    given->options = (ohp_options){.threads = (int)threads, .encoding = given->values[ENCODING]};
    given->style = given->values[JSON] ? OHP_AS_JSON : OHP_AS_TEXT;
    return OHP_OK;
}

static ohp_status check_options(const arguments *given, ohp_error *error) {
    const command *c = given->command;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const char *value = given->values[i];
        if (value && !((c->options | EVERYWHERE) & TAKES(i)))
            return refuse("`%s` takes no --%s", c->name, OPTIONS[i].name);
        if ((!value && c->required & TAKES(i)) || (value && OPTIONS[i].value && !*value))
            return refuse("`%s` needs --%s %s", c->name, OPTIONS[i].name, OPTIONS[i].value);
    }
    return OHP_OK;
}

ohp_status parse_arguments(int count, char **words, const command *commands, arguments *given,
                           ohp_error *error) {
    *given = (arguments){0};
    if (read_options(count, words, given, error)) return error->status;
    char **word = words + optind;
    if (!*word) return OHP_OK;
    const command *c = commands, *named = NULL;
    for (; c->name; c++) {
        if (strcmp(c->name, *word) != 0) continue;
        named = c;
        if (!c->object || (word[1] && strcmp(c->object, word[1]) == 0)) break;
    }
    if (!named) return refuse("unknown command '%s'; see `ohmpond --help`", *word);
    given->command = named;
    if (given->values[HELP]) return OHP_OK;
    word += c->object ? 2 : 1;
    if (!c->name) return refuse("usage: ohmpond %s {spice SPEC.yaml | c MODEL.npz} -o FILE", named->name);
    size_t taken = 0;
    while (*word && (taken < c->operands || !taken)) given->operands[taken++] = *word++;
    if (taken < c->operands || (*word && c->spec == NO_SPEC))
        return refuse("usage: ohmpond %s %s", c->name, c->usage);
    given->overrides = word;
    given->override_count = (size_t)(words + count - word);
    return check_options(given, error);
}
