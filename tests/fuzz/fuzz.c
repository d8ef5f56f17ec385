/* libFuzzer's entry point for each parser that we wrote. OHP_FUZZ names the parser; tests/fuzz/run
 * runs them all. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/dataset/dataset.h"
#include "io/numpy/npz.h"
#include "study/plan/study.h"

typedef struct {
    const char *path, *text; /* the same bytes, as a file and terminated */
    size_t size;
} sample;

static void read_table(const char *path) {
    OHP_SCRATCH(arena);
    ohp_error error;
    const ohp_table *table = NULL;
    ohp_columns columns;
    const double *numbers = NULL;
    if (ohp_table_read(&arena, path, NULL, &table, &error) ||
        ohp_table_select(&arena, table, &(ohp_list){0}, &columns, &error))
        return;
    ohp_table_select(&arena, table, &(ohp_list){2, .texts = OHP_WORDS("*a*", "2")}, &(ohp_columns){0}, &error);
    if (ohp_table_numbers(&arena, table, &columns, table->rows, &numbers, &error)) return;
    for (size_t i = 0; i < table->rows * columns.count; i++)
        if (numbers[i] - numbers[i] != 0) abort(); /* it promised finite numbers */
}

static void read_series(const char *path, const ohp_roles *roles) {
    OHP_SCRATCH(arena);
    ohp_error error;
    ohp_dataset data;
    ohp_columns columns;
    const ohp_table *table = NULL;
    if (ohp_table_read(&arena, path, NULL, &table, &error) ||
        ohp_dataset_open(&arena, table, roles, &data, &error) ||
        ohp_dataset_restore_rows(&arena, &data, &error) ||
        ohp_dataset_select(&arena, &data, NULL, &columns, &error))
        return;
    ohp_column_pattern(&arena, data.table, columns.index[0]);
    if (data.times) ohp_clock_stamp(&data.clock, ohp_clock_advance(&data.clock, data.times[0], 3));
    ohp_dataset_values(&arena, &data, &columns, data.rows, OHP_REPEAT_PREVIOUS, &(double *){0}, &(size_t){0},
                       &error);
}

static void table(const sample *s) {
    read_table(s->path);
    read_series(s->path,
                &(ohp_roles){.group = s->size % 3 == 1 ? "1" : NULL, .is_recording = s->size % 3 == 2});
}

static void npy(const sample *s) {
    char link[64];
    snprintf(link, sizeof link, "%d.npy", (int)getpid());
    if (symlink(s->path, link) == 0) read_table(link);
    unlink(link);
}

static void plan(ohp_spec *spec) {
    OHP_SCRATCH(arena);
    ohp_error error;
    if (spec) ohp_study_plan(&arena, spec, NULL, &(ohp_study){0}, &error);
    ohp_spec_free(spec);
}

/* A mutant must not read this machine's files, or wait on standard input. */
static bool names_a_path(const sample *s) {
    return strpbrk(s->text, "/\\") || strstr(s->text, "file") || strstr(s->text, "weights");
}

static void spec(const sample *s) {
    ohp_spec *parsed = NULL;
    if (!names_a_path(s)) ohp_spec_parse(s->text, &parsed, &(ohp_error){0});
    plan(parsed);
}

static void overrides(const sample *s) {
    ohp_spec *parsed = NULL;
    if (names_a_path(s) ||
        ohp_spec_parse("{task: narma, cases: {a: {}}, sweep: {seed: [1, 2]}}", &parsed, &(ohp_error){0}))
        return;
    char *lines = strdup(s->text), *rest = lines;
    for (const char *line = NULL; (line = strsep(&rest, "\n"));) ohp_spec_set(parsed, line, &(ohp_error){0});
    free(lines);
    plan(parsed);
}

static bool soon_enough(void *calls, size_t done, size_t total) {
    (void)done, (void)total;
    return ++*(int *)calls < 4;
}

static void load_model(const char *bytes, size_t size) {
    ohp_error error;
    ohp_model *loaded = NULL;
    ohp_options options = {1, .progress = soon_enough, &(int){0}};
    if (ohp_model_from_bytes(bytes, size, &options, &loaded, &error)) return;
    double *inputs = calloc(ohp_model_inputs(loaded), sizeof *inputs),
           *outputs = calloc(ohp_model_targets(loaded), sizeof *outputs);
    ohp_model_predict(loaded, inputs, 1, outputs, &options, &error);
    free(inputs);
    free(outputs);
    ohp_model_free(loaded);
}

/* Four bytes make one change: which member, where in it, and to what. */
static void patch(const ohp_npz *npz, const uint8_t *change) {
    static const double VALUES[] = {0,
                                    1,
                                    -1,
                                    2,
                                    0.5,
                                    7,
                                    100,
                                    65536,
                                    4294967296.0,
                                    1e15,
                                    1e300,
                                    -1e300,
                                    1e-300,
                                    __builtin_nan(""),
                                    __builtin_inf()};
    size_t member = change[0] % 64, place = change[1] * 256U + change[2];
    for (const ohp_note *note = npz->notes; note; note = note->next)
        if (member-- == 0 && *note->text) ((char *)note->text)[place % strlen(note->text)] = (char)change[3];
    for (ohp_array *array = npz->arrays; array; array = array->next) {
        if (member-- != 0 || !array->rows || !array->columns) continue;
        if (change[3] > 240)
            array->rows = place % array->rows;
        else
            ((double *)array->values)[place % (array->rows * array->columns)] =
                VALUES[change[3] % OHP_COUNT(VALUES)];
    }
}

/* Checksums reject most damage before the parser sees it, so a sample that is no archive is read as changes to
 * a sound model. */
static void model(const sample *s) {
    OHP_SCRATCH(arena);
    ohp_error error;
    ohp_npz npz;
    char *bytes = NULL, *changed = NULL;
    size_t size = 0;
    load_model(s->text, s->size);
    if (*s->text == 'P' ||
        ohp_read_bytes(&arena, ohp_format(&arena, "%d.npz", *s->text & 3), &bytes, &size, &error) ||
        ohp_npz_parse(&arena, bytes, size, &npz, &error))
        return;
    for (size_t at = 1; at + 4 <= s->size; at += 4) patch(&npz, (const uint8_t *)s->text + at);
    FILE *stream = open_memstream(&changed, &size);
    ohp_npz_print(stream, &npz, &error);
    fclose(stream);
    load_model(changed, size);
    free(changed);
}

static void maze(const sample *s) {
    char *text = NULL;
    ohp_solve_maze(s->path, NULL, &(ohp_options){1}, s->size % 2 ? OHP_AS_JSON : OHP_AS_TEXT, &text,
                   &(ohp_error){0});
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const struct {
        const char *name;
        void (*parse)(const sample *s);
    } PARSERS[] = {{"table", table},         {"npy", npy},     {"spec", spec},
                   {"overrides", overrides}, {"model", model}, {"maze", maze}};
    const char *wanted = getenv("OHP_FUZZ");
    char path[64], *text = calloc(size + 1, 1);
    int file = memfd_create("sample", 0);
    if (!wanted || !text || write(file, bytes, size) != (ssize_t)size) abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (size_t i = 0; i < OHP_COUNT(PARSERS); i++)
        if (strcmp(wanted, PARSERS[i].name) == 0)
            PARSERS[i].parse(&(sample){path, memcpy(text, bytes, size), size});
    free(text);
    close(file);
    return 0;
}
