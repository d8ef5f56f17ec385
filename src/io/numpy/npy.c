#include "io/numpy/npy.h"

#include <stdlib.h>
#include <string.h>

#include "io/decimal.h"

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LONGEST_HEADER = 10000 /* as in numpy.load */ };
enum { HEADER_LENGTH = 128 - MAGIC_SIZE - 4 }; /* the data start on a multiple of 64 bytes */
static const bool BIG_ENDIAN_HOST = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

bool ohp_is_npy(const void *bytes, size_t size) {
    return size >= MAGIC_SIZE && !memcmp(bytes, MAGIC, MAGIC_SIZE);
}

static uint64_t read_unsigned(const unsigned char *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

/* What follows a key of the header's dictionary, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static ohp_status parse_type(const char *text, ohp_npy *array, ohp_error *error) {
    static const char *const types[] = {"f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"};
    size_t length = strcspn(text, "'\"");
    for (size_t i = 0; i < OHP_COUNT(types); i++) {
        if (length != 3 || !strchr("<>|=", *text) || strncmp(text + 1, types[i], 2) != 0) continue;
        array->big_endian = *text == '>' || (*text != '<' && BIG_ENDIAN_HOST);
        array->type = text[1];
        array->item_size = (size_t)(text[2] - '0');
        return OHP_OK;
    }
    if (array->type == 'S' && strncmp(text, "|S", 2) == 0) {
        array->item_size = strtoull(text + 2, NULL, 10);
        return OHP_OK;
    }
    if (*text == '[') length = strlen(text = "records");
    return ohp_fail(error, OHP_BAD_INPUT,
                    "the array's type is %.*s; save it as float64, float32, integers or booleans",
                    (int)ohp_min(length, 20), text);
}

static bool parse_shape(const char *text, ohp_npy *array) {
    if (*text++ != '(') return false;
    for (text += strspn(text, " "); ohp_is_digit(*text); array->dimensions++) {
        char *end = NULL;
        *(array->dimensions ? &array->columns : &array->rows) = strtoull(text, &end, 10);
        text = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    return *text == ')';
}

static ohp_status parse_header(const char *header, ohp_npy *array, ohp_error *error) {
    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    array->fortran_order = strncmp(order, "True", 4) == 0;
    bool ordered = array->fortran_order || strncmp(order, "False", 5) == 0;
    if (*type) OHP_TRY(parse_type(type, array, error));
    if (!*type || !ordered || !parse_shape(value_of(header, "shape"), array))
        return ohp_fail(error, OHP_BAD_INPUT, "the .npy header is damaged");
    if (array->dimensions <= 2) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "the array has %zu dimensions; reshape it to (time, channel)",
                    array->dimensions);
}

static ohp_status check_size(const ohp_npy *array, size_t size, ohp_error *error) {
    double needed = (double)array->rows * (double)array->columns * (double)array->item_size;
    if (needed == (double)size) return OHP_OK;
    return ohp_fail(error, OHP_BAD_INPUT, "%s: %zu x %zu values take %.0f bytes, but it holds %zu",
                    needed > (double)size ? "the file is truncated" : "the file goes on after its array",
                    array->rows, array->columns, needed, size);
}

static ohp_status parse(const void *bytes, size_t size, bool text, ohp_npy *array, ohp_error *error) {
    if (!ohp_is_npy(bytes, size)) return ohp_fail(error, OHP_BAD_INPUT, "this is not a .npy file");
    const unsigned char *file = bytes;
    int version = size > MAGIC_SIZE ? file[MAGIC_SIZE] : 1;
    if (version < 1 || version > 3)
        return ohp_fail(error, OHP_BAD_INPUT, "this is .npy version %d; versions 1 to 3 can be read", version);
    size_t length_size = version == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + length_size;
    size_t length = size < start ? 0 : read_unsigned(file + start - length_size, length_size, false);
    if (size < start + length) return ohp_fail(error, OHP_BAD_INPUT, "the file is truncated within its header");
    char header[LONGEST_HEADER + 1] = "";
    memcpy(header, file + start, ohp_min(length, LONGEST_HEADER));
    *array = (ohp_npy){.rows = 1, .columns = 1, .type = text ? 'S' : 'f', .data = file + start + length};
    OHP_TRY(parse_header(header, array, error));
    return check_size(array, size - start - length, error);
}

ohp_status ohp_npy_parse(const void *bytes, size_t size, ohp_npy *array, ohp_error *error) {
    return parse(bytes, size, false, array, error);
}

ohp_status ohp_npy_parse_member(const void *bytes, size_t size, ohp_npy *array, ohp_error *error) {
    return parse(bytes, size, true, array, error);
}

static double read_item(const ohp_npy *array, size_t index) {
    size_t size = array->item_size, spare = 64 - 8 * size;
    uint64_t bits = read_unsigned(array->data + index * size, size, array->big_endian);
    union {
        uint32_t bits;
        float value;
    } single = {.bits = (uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } full = {.bits = bits};
    switch (array->type) {
    case 'f': return size == 4 ? single.value : full.value;
    case 'i': return (double)((int64_t)(bits << spare % 64) >> spare % 64);
    case 'b': return bits != 0;
    default: return (double)bits;
    }
}

void ohp_npy_values(const ohp_npy *array, double *values) {
    size_t rows = array->rows, columns = array->columns;
    if (rows * columns == 0) return;
    if (array->type == 'f' && array->item_size == 8 && array->big_endian == BIG_ENDIAN_HOST &&
        !array->fortran_order) {
        memcpy(values, array->data, rows * columns * sizeof *values);
        return;
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            *values++ = read_item(array, array->fortran_order ? column * rows + row : row * columns + column);
}

static void print_header(FILE *stream, const char *header) {
    fprintf(stream, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, HEADER_LENGTH, 0, HEADER_LENGTH - 1, header);
}

void ohp_npy_print_header(FILE *stream, size_t rows, size_t columns) {
    char header[HEADER_LENGTH];
    snprintf(header, sizeof header, "{'descr': '%cf8', 'fortran_order': False, 'shape': (%zu, %zu), }",
             BIG_ENDIAN_HOST ? '>' : '<', rows, columns);
    print_header(stream, header);
}

void ohp_npy_print_text(FILE *stream, const char *text) {
    char header[HEADER_LENGTH];
    snprintf(header, sizeof header, "{'descr': '|S%zu', 'fortran_order': False, 'shape': (), }", strlen(text));
    print_header(stream, header);
    fputs(text, stream);
}
