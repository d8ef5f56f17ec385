/* A device of your own: a conductance that heats with the square of its voltage, and cools. It drives a network
 * of them, and prints the input current. Its keys can be swept, varied and given per edge like any other's. */
#include <ohmpond.h>
#include <stdio.h>

enum { G_COLD, TAU };
static const ohp_device_key KEYS[] = {[G_COLD] = {.name = "g_cold", .value = 0.01, .min = 0, .max = 1},
                                      [TAU] = {.name = "tau", .value = 1, .min = 1e-6, .max = 1e6}};

static void conductance(size_t count, const double *const *keys, const double *heat, double *g) {
    for (size_t i = 0; i < count; i++) g[i] = keys[G_COLD][i] * (1 + heat[i]);
}

static void rate(size_t count, const double *const *keys, const double *heat, const double *v, double *dx) {
    for (size_t i = 0; i < count; i++) dx[i] = (v[i] * v[i] - heat[i]) / keys[TAU][i];
}

static const ohp_device THERMISTOR = {.name = "thermistor",
                                      .keys = KEYS,
                                      .key_count = 2,
                                      .low = 0,
                                      .high = 100,
                                      .initial = 0,
                                      .conductance = conductance,
                                      .rate = rate};

int main(void) {
    ohp_error error;
    ohp_spec *spec = NULL;
    ohp_reservoir *chip = NULL;
    double volts[5] = {4, 4, 4, 4, 4}, amps[5][2];
    /* Two devices in series. Try {kind: percolation}. */
    int failed = ohp_spec_parse(
                     "reservoir: {kind: circuit, network: {kind: grid, rows: 1, columns: 3}, sense: terminals}",
                     &spec, &error) ||
                 ohp_spec_set_device(spec, "reservoir.device", &THERMISTOR, &error) ||
                 ohp_spec_set(spec, "reservoir.device.tau=0.2", &error) ||
                 ohp_reservoir_create(spec, 1, NULL, &chip, &error) ||
                 ohp_reservoir_advance(chip, volts, 5, amps[0], &error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    for (int t = 0; !failed && t < 5; t++) printf("%.6f\n", amps[t][0]);
    ohp_reservoir_free(chip);
    ohp_spec_free(spec);
    return failed;
}
