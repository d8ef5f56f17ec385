/* Keeps an output from destroying an input. */
#include <string.h>
#include <sys/stat.h>

#include "arguments.h"

static bool is_read(const arguments *given, const char *path) {
    const char *inputs[] = {given->operands[0], given->operands[1], given->values[SPEC], given->values[DATA],
                            given->values[FUTURE]};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (inputs[i] && ohp_input_includes(inputs[i], path)) return true;
    return ohp_spec_names_file(given->spec, path);
}

ohp_status refuse_overwriting(const arguments *given, ohp_error *error) {
    static const option_id WRITTEN[] = {OUTPUT, NETWORK, DEVICES, FIGURES};
    for (size_t i = 0; i < sizeof WRITTEN / sizeof *WRITTEN; i++) {
        const char *path = given->values[WRITTEN[i]];
        for (size_t k = 0; path && k < i; k++)
            if (given->values[WRITTEN[k]] && strcmp(given->values[WRITTEN[k]], path) == 0 &&
                strcmp(path, "/dev/null") != 0)
                return refuse("--%s and --%s both write to %.200s", OPTIONS[WRITTEN[k]].name,
                              OPTIONS[WRITTEN[i]].name, path);
        struct stat file;
        if (!path || strcmp(path, "-") == 0 || stat(path, &file) || !S_ISREG(file.st_mode)) continue;
        if (is_read(given, path))
            return refuse("%.200s is also an input, which writing would destroy; give the output another name",
                          path);
    }
    return OHP_OK;
}
