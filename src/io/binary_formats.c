/* Binary formats that labs save their data in, which are named so that the user can convert them. */
#include <string.h>

#include "io/input.h"
#include "io/text.h"

#define PYTHON(code) "python -c 'import sys, " code "' FILE"

/* The first that fits is taken. */
static const struct {
    const char *signature; /* the file's first bytes */
    const char *extension; /* needed too, if it is not NULL */
    const char *name, *conversion;
} FORMATS[] = {
    {.signature = "\x1F\x8B", .name = "compressed with gzip", .conversion = "gunzip -c FILE > data.csv"},
    {.signature = "MATLAB 7.3",
     .name = "a MATLAB 7.3 file",
     .conversion = PYTHON("h5py, numpy; numpy.save(\"data.npy\", h5py.File(sys.argv[1])[\"NAME\"][()].T)")},
    {.signature = "\x89HDF",
     .name = "an HDF5 file",
     .conversion = PYTHON("h5py, numpy; numpy.save(\"data.npy\", h5py.File(sys.argv[1])[\"NAME\"])")},
    {.signature = "MATLAB",
     .name = "a MATLAB file",
     .conversion = PYTHON("numpy, scipy.io; numpy.save(\"data.npy\", "
                          "scipy.io.loadmat(sys.argv[1], squeeze_me=True)[\"NAME\"])")},
    {.signature = "PAR1",
     .name = "a Parquet file",
     .conversion = PYTHON("pandas; pandas.read_parquet(sys.argv[1]).to_csv(\"data.csv\")")},
    {.signature = "PK\x03\x04",
     .extension = ".npz",
     .name = "an archive of NumPy arrays",
     .conversion = PYTHON("numpy; numpy.save(\"data.npy\", numpy.load(sys.argv[1])[\"NAME\"])")},
    {.signature = "PK\x03\x04",
     .extension = ".zip",
     .name = "a zip archive",
     .conversion = "unzip -p FILE NAME > data.csv"},
    {.signature = "PK\x03\x04",
     .name = "an Excel workbook or another spreadsheet",
     .conversion = PYTHON("pandas; pandas.read_excel(sys.argv[1]).to_csv(\"data.csv\", index=False)")},
    {.signature = "\xD0\xCF\x11\xE0",
     .name = "an Excel 97 workbook",
     .conversion = PYTHON("pandas; pandas.read_excel(sys.argv[1]).to_csv(\"data.csv\", index=False)")},
};

ohp_status ohp_refuse_known_format(const char *path, const char *bytes, size_t size, ohp_error *error) {
    for (size_t i = 0; i < OHP_COUNT(FORMATS); i++) {
        size_t length = strlen(FORMATS[i].signature);
        if (size < length || memcmp(bytes, FORMATS[i].signature, length) != 0) continue;
        if (FORMATS[i].extension && !ohp_has_extension(path, FORMATS[i].extension)) continue;
        return ohp_fail(error, OHP_BAD_INPUT,
                        "%s: this is %s, not a text table or .npy array; convert it with: %s", path,
                        FORMATS[i].name, FORMATS[i].conversion);
    }
    return OHP_OK;
}
