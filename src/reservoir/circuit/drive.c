#include "reservoir/circuit/drive.h"

#include <math.h>

static const ohp_param PARAMS[] = {
    {OHP_KEY(ohp_drive_config, mode), OHP_WORD, "voltage", "What the sources set.",
     .words = OHP_WORDS("voltage", "current")},
    {OHP_KEY(ohp_drive_config, gain), OHP_REAL, "1", "A source gives gain x input + offset.",
     .flags = OHP_PER_MEMBER, "V or A"},
    {OHP_KEY(ohp_drive_config, offset), OHP_REAL, "0",
     "What a source gives for zero input. A list is dealt to the sources in turn, and repeats.",
     .flags = OHP_LIST | OHP_PER_MEMBER, "V or A"},
    {OHP_KEY(ohp_drive_config, compliance), OHP_REAL, NULL,
     "The most current that a voltage source gives (by default, no limit), or the most voltage that a current "
     "source does "
     "(by default, 100).",
     0, INFINITY, OHP_ABOVE_MIN | OHP_PER_MEMBER, "A or V"},
    {OHP_KEY(ohp_drive_config, floats_at_zero), OHP_FLAG, "false",
     "Whether a source lets go of its electrode while its input is exactly 0, as between pulses."},
    {0},
};

const ohp_kind ohp_drive_kind = {"drive", NULL, PARAMS, sizeof(ohp_drive_config)};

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

/* The voltages of the sources that set a current, by star-mesh elimination. */
static void find_free_voltages(const sources *s, double *volts) {
    size_t n = s->inputs;
    for (size_t a = 0; a < n; a++) {
        s->leak[a] = 0;
        s->current[a] += s->reduced->injected[a * s->reduced->width];
        for (size_t b = 0; !isnan(s->current[a]) && b < s->reduced->schedule->terminals; b++) {
            double g = between(s->reduced, a, b);
            bool known = b >= n || isnan(s->current[b]);
            if (b < n) s->g[a * n + b] = known ? 0 : g;
            s->leak[a] += known ? g : 0;
            s->current[a] += known ? g * volts[b] : 0;
        }
    }
    for (size_t k = 0; k < n; k++) {
        if (isnan(s->current[k])) continue;
        s->total[k] = s->leak[k] + 1e-290;
        for (size_t a = k + 1; a < n; a++) s->total[k] += s->g[k * n + a];
        for (size_t a = k + 1; a < n; a++) {
            double share = s->g[k * n + a] / s->total[k];
            s->leak[a] += share * s->leak[k];
            s->current[a] += share * s->current[k];
            for (size_t b = a + 1; b < n; b++) s->g[a * n + b] += share * s->g[k * n + b];
        }
    }
    for (size_t k = n; k-- > 0;) {
        if (isnan(s->current[k])) continue;
        volts[k] = s->current[k] / s->total[k];
        for (size_t a = k + 1; a < n; a++) volts[k] += s->g[k * n + a] / s->total[k] * volts[a];
    }
}

/* Holds the first source that is past its limit, or frees the first that is held and overshoots what it was
 * asked. Returns whether there was one. Taking the first each time cannot cycle on a passive network. */
static bool correct_one(const sources *s, bool by_current, double compliance, const double *asked,
                        const double *volts) {
    for (size_t k = 0; k < s->inputs; k++) {
        if (isnan(asked[k])) continue;
        double amps = ohp_terminal_current(s->reduced, volts, 1, k);
        double set = by_current ? amps : volts[k], limited = by_current ? volts[k] : amps;
        if (s->limit[k] == 0 ? !(fabs(limited) > compliance) : !(s->limit[k] * (set - asked[k]) > 0)) continue;
        s->limit[k] = s->limit[k] == 0 ? copysign(1, limited) : 0;
        return true;
    }
    return false;
}

bool ohp_drive_settle(const ohp_drive_config *drive, const ohp_reduced_network *reduced, size_t inputs,
                      const double *asked, double *scratch, double *volts) {
    sources s = {reduced,
                 inputs,
                 scratch,
                 scratch + inputs,
                 scratch + 2 * inputs,
                 scratch + 3 * inputs,
                 scratch + 4 * inputs};
    bool by_current = drive->mode == OHP_BY_CURRENT, any_held = false;
    double compliance = ohp_drive_compliance(drive);
    for (size_t k = 0; k < inputs; k++) s.limit[k] = 0;
    /* Rounding can flip a source that sits exactly on its limit for ever; either side is then right. */
    for (size_t round = 0; round < 4 * inputs * inputs + 4; round++) {
        any_held = false;
        for (size_t k = 0; k < inputs; k++) {
            bool held = s.limit[k] != 0;
            double value = held ? s.limit[k] * compliance : asked[k];
            s.current[k] = isnan(value) ? 0 : held != by_current ? value : NAN;
            volts[k] = value;
            any_held |= held;
        }
        find_free_voltages(&s, volts);
        if (!correct_one(&s, by_current, compliance, asked, volts)) break;
    }
    return any_held;
}
