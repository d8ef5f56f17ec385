#include "reservoir/circuit/drive.h"

#include <math.h>

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_drive_config, mode), .type = OHP_WORD, .fallback = "voltage", .help = "What the sources set.",
     .words = OHP_WORDS("voltage", "current")},
    {OHP_KEY(ohp_drive_config, gain), .type = OHP_REAL, .fallback = "1",
     .help = "A source gives gain x input + offset.", .flags = OHP_PER_MEMBER, .unit = "V or A"},
    {OHP_KEY(ohp_drive_config, offset), .type = OHP_REAL, .fallback = "0",
     .help = "What a source gives for zero input. A list is dealt to the sources in turn, and repeats.",
     .flags = OHP_LIST | OHP_PER_MEMBER, .unit = "V or A"},
    {OHP_KEY(ohp_drive_config, compliance), .type = OHP_REAL,
     .help = "The most current that a voltage source gives (by default, no limit), or the most voltage that a "
             "current source does (by default, 100).",
     .min = 0, .max = INFINITY, .flags = OHP_ABOVE_MIN | OHP_PER_MEMBER, .unit = "A or V"},
    {OHP_KEY(ohp_drive_config, floats_at_zero), .type = OHP_FLAG, .fallback = "false",
     .help = "Whether a source lets go of its electrode while its input is exactly 0, as between pulses."},
    {0},
};

const ohp_kind ohp_drive_kind = {.name = "drive", .params = PARAMS, .size = sizeof(ohp_drive_config)};

/* A conductance that changes no real total, and saves a division by zero. */
static const double NO_PATH = 1e-290;

static double between(const ohp_reduced_network *reduced, size_t a, size_t b) {
    if (a == b) return 0;
    return reduced
        ->entries[ohp_star_mesh_between(reduced->schedule, ohp_min(a, b), ohp_max(a, b)) * reduced->width];
}

double ohp_terminal_current(const ohp_reduced_network *reduced, const double *volts, size_t stride,
                            size_t terminal) {
    double current = -reduced->injected[terminal * reduced->width];
    for (size_t other = 0; other < reduced->schedule->terminals; other++)
        current += between(reduced, terminal, other) * (volts[terminal * stride] - volts[other * stride]);
    return current;
}

typedef struct {
    const ohp_reduced_network *reduced;
    size_t inputs;
    double *limit;   /* per source: the sign of the limit that it is held at, or 0 */
    double *current; /* that it injects; NaN where it sets the voltage instead */
    double *leak;    /* its conductance to the terminals of known voltage */
    double *total, *g;
} sources;

/* Joins the sources that set a current to each other, and lumps every terminal of known voltage into a leak and
 * a current. Returns the sum of the sizes of those currents. */
static double lump_known_terminals(const sources *s, const double *volts) {
    size_t n = s->inputs;
    double size = 0;
    for (size_t a = 0; a < n; a++) {
        if (isnan(s->current[a])) continue;
        s->leak[a] = 0;
        s->current[a] += s->reduced->injected[a * s->reduced->width];
        for (size_t b = 0; b < s->reduced->schedule->terminals; b++) {
            double g = between(s->reduced, a, b);
            bool known = b >= n || isnan(s->current[b]);
            if (b < n) s->g[a * n + b] = known ? 0 : g;
            s->leak[a] += known ? g : 0;
            s->current[a] += known ? g * volts[b] : 0;
        }
        size += fabs(s->current[a]);
    }
    return size;
}

/* The voltages of the sources that set a current, by star-mesh elimination. */
OHP_VECTORISED static void find_free_voltages(const sources *s, double *volts) {
    size_t n = s->inputs;
    double rounding = 1e-12 * lump_known_terminals(s, volts);
    for (size_t k = 0; k < n; k++) {
        if (isnan(s->current[k])) continue;
        const double *star = s->g + k * n;
        s->total[k] = s->leak[k] + NO_PATH;
        for (size_t a = k + 1; a < n; a++) s->total[k] += star[a];
        /* Currents that cancel in an isolated part leave it at 0 V. Any other drives it to a limit. */
        if (s->total[k] == NO_PATH && fabs(s->current[k]) < rounding) s->current[k] = 0;
        for (size_t a = k + 1; a < n; a++) {
            if (star[a] == 0) continue;
            double share = star[a] / s->total[k];
            s->leak[a] += share * s->leak[k];
            s->current[a] += share * s->current[k];
            for (size_t b = a + 1; b < n; b++) s->g[a * n + b] += share * star[b];
        }
    }
    for (size_t k = n; k-- > 0;) {
        if (isnan(s->current[k])) continue;
        volts[k] = s->current[k] / s->total[k];
        for (size_t a = k + 1; a < n; a++) volts[k] += s->g[k * n + a] / s->total[k] * volts[a];
    }
}

/* How far rounding may have moved any source's current. */
static double current_rounding(const sources *s, const double *volts) {
    double size = 0;
    for (size_t a = 0; a < s->inputs; a++) {
        size += fabs(s->reduced->injected[a * s->reduced->width]);
        for (size_t b = 0; b < s->reduced->schedule->terminals; b++)
            size += between(s->reduced, a, b) * fabs(volts[a]);
    }
    return 1e-14 * size;
}

/* A source is wrong if it is free and past its limit, or held and giving more than it was asked. This holds or
 * frees those, and returns how many there were. If `careful`, it changes only the first, and forgives rounding,
 * which could flip a source that sits exactly on its limit for ever. */
static size_t correct(const sources *s, const ohp_drive_config *drive, const double *asked, const double *volts,
                      bool careful) {
    bool by_current = drive->mode == OHP_BY_CURRENT;
    double rounding = careful ? current_rounding(s, volts) : 0;
    size_t wrong = 0;
    for (size_t k = 0; k < s->inputs; k++) {
        if (isnan(asked[k])) continue;
        bool held = s->limit[k] != 0, sets_voltage = held == by_current;
        double found = sets_voltage ? ohp_terminal_current(s->reduced, volts, 1, k) : volts[k];
        double over = held ? s->limit[k] * (found - asked[k]) : fabs(found) - ohp_drive_compliance(drive);
        if (!(over > (sets_voltage ? rounding : 0))) continue;
        if (wrong++ == 0 || !careful) s->limit[k] = held ? 0 : copysign(1, found);
    }
    return wrong;
}

/* Block principal pivoting. Correcting every wrong source at once takes a few rounds, but can cycle. So
 * while the number that are wrong has stopped falling, only the first is corrected, which cannot cycle on
 * a passive network. */
bool ohp_drive_settle(const ohp_drive_config *drive, const ohp_reduced_network *reduced, size_t inputs,
                      const double *asked, double *scratch, double *volts) {
    enum { ROUNDS_WITHOUT_GAIN = 5 };
    sources s = {.reduced = reduced,
                 .inputs = inputs,
                 .limit = scratch,
                 .current = scratch + inputs,
                 .leak = scratch + 2 * inputs,
                 .total = scratch + 3 * inputs,
                 .g = scratch + 4 * inputs};
    bool by_current = drive->mode == OHP_BY_CURRENT, any_held = false;
    for (size_t k = 0; k < inputs; k++) s.limit[k] = 0;
    size_t fewest = SIZE_MAX, best_round = 0;
    for (size_t round = 0; fewest > 0 && round < best_round + 4 * ROUNDS_WITHOUT_GAIN + 8 * inputs; round++) {
        any_held = false;
        for (size_t k = 0; k < inputs; k++) {
            bool held = s.limit[k] != 0;
            double value = held ? s.limit[k] * ohp_drive_compliance(drive) : asked[k];
            s.current[k] = isnan(value) ? 0 : held != by_current ? value : NAN;
            volts[k] = value;
            any_held |= held;
        }
        find_free_voltages(&s, volts);
        size_t wrong = correct(&s, drive, asked, volts, round > best_round + ROUNDS_WITHOUT_GAIN);
        if (wrong >= fewest) continue;
        fewest = wrong;
        best_round = round;
    }
    return any_held;
}
