#include "io/time/clock.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/sort.h"

static const double DAY = 86400, MONTH = 30.436875 * 86400, LATEST = 1e14;

static struct tm parts_of(double time) {
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)floor(fmin(fmax(time, -LATEST), LATEST))}, &parts);
    return parts;
}

static bool is_weekend(double time) { return parts_of(time).tm_wday % 6 == 0; }

static void find_calendar(ohp_clock *clock, const double *times, size_t count) {
    bool weekdays = clock->step == DAY && count > 10, monthly = clock->step >= 28 * DAY, ends = monthly;
    for (size_t i = 0; i < count && (weekdays || monthly || ends); i++) {
        weekdays &= !is_weekend(times[i]);
        monthly &= parts_of(times[i]).tm_mday == parts_of(times[0]).tm_mday;
        ends &= parts_of(times[i] + DAY).tm_mday == 1;
    }
    clock->unit = weekdays ? OHP_WEEKDAYS : ends ? OHP_MONTH_ENDS : monthly ? OHP_MONTHS : OHP_SECONDS;
    if (monthly || ends) clock->step = round(clock->step / MONTH);
}

ohp_status ohp_clock_measure(ohp_clock *clock, const double *times, size_t count, ohp_error *error) {
    OHP_SCRATCH(scratch);
    double *steps = OHP_NEW(&scratch, double, count + 1), sum = 0;
    size_t found = 0, usual = 0;
    OHP_TRY(ohp_arena_check(&scratch, error));
    for (size_t i = 1; i < count; i++)
        if (times[i] > times[i - 1]) steps[found++] = times[i] - times[i - 1];
    size_t alike = 0;
    while (alike < found && steps[alike] == steps[0]) alike++;
    if (alike < found) ohp_sort_reals(steps, found);
    clock->step = found ? steps[(found - 1) / 2] : 1;
    /* The mean of the steps near the median undoes the rounding of times such as 1949.083. */
    for (size_t i = 0; i < found; i++)
        if (fabs(steps[i] / clock->step - 1) < 0.25) sum += steps[i], usual++;
    if (usual && (clock->style == OHP_AS_NUMBER || clock->step < 1)) clock->step = sum / (double)usual;
    clock->unit = OHP_NUMBERS;
    if (clock->style != OHP_AS_NUMBER) find_calendar(clock, times, count);
    return OHP_OK;
}

double ohp_clock_advance(const ohp_clock *clock, double time, size_t steps) {
    if (clock->unit == OHP_NUMBERS || clock->unit == OHP_SECONDS) return time + (double)steps * clock->step;
    if (clock->unit == OHP_WEEKDAYS) {
        time += 7 * DAY * floor((double)steps / 5);
        for (size_t left = steps % 5; left && fabs(time) < LATEST; left -= !is_weekend(time)) time += DAY;
        return time;
    }
    double shift = clock->unit == OHP_MONTH_ENDS ? DAY : 0; /* a month ends the day before a first */
    struct tm parts = parts_of(time + shift);
    parts.tm_mon += (int)fmin((double)steps * clock->step, 1e7);
    return (double)timegm(&parts) - shift;
}

/* Weekdays or months since some fixed date. */
static double count_units(const ohp_clock *clock, double time) {
    if (clock->unit == OHP_WEEKDAYS) {
        double days = floor(time / DAY) + 3, weeks = floor(days / 7); /* 1970 began on a Thursday */
        return 5 * weeks + fmin(days - 7 * weeks, 5);
    }
    struct tm parts = parts_of(time);
    return (12.0 * parts.tm_year + parts.tm_mon) / clock->step;
}

double ohp_clock_steps(const ohp_clock *clock, double from, double to) {
    if (clock->unit == OHP_NUMBERS || clock->unit == OHP_SECONDS) return (to - from) / clock->step;
    return count_units(clock, to) - count_units(clock, from);
}

double ohp_clock_cycle(const ohp_clock *clock, double most) {
    if (clock->unit == OHP_NUMBERS || clock->unit == OHP_WEEKDAYS)
        return clock->unit == OHP_WEEKDAYS && most >= 5 ? 5 : 1;
    const double spans[] = {clock->unit == OHP_SECONDS ? 7 * DAY : 12, clock->unit == OHP_SECONDS ? DAY : 12};
    for (size_t i = 0; i < OHP_COUNT(spans); i++) {
        double steps = spans[i] / clock->step;
        if (steps >= 1 && steps <= most && steps == floor(steps)) return steps;
    }
    return 1;
}

bool ohp_clock_skips(const ohp_clock *clock, double time, double next) {
    double due = ohp_clock_advance(clock, time, 1);
    return next - due > 0.5 * (clock->unit == OHP_WEEKDAYS ? DAY : due - time);
}

double ohp_clock_span(const ohp_clock *clock) {
    return clock->step * (clock->unit == OHP_MONTHS || clock->unit == OHP_MONTH_ENDS ? MONTH : 1);
}

ohp_stamp ohp_clock_describe(const ohp_clock *clock) {
    static const char *const NAMES[] = {"month", "day", "hour", "minute", "second"};
    const double sizes[] = {MONTH, DAY, 3600, 60, 1}, span = ohp_clock_span(clock);
    size_t i = 0;
    while (i + 1 < OHP_COUNT(sizes) && span < sizes[i]) i++;
    ohp_stamp words;
    if (clock->unit == OHP_NUMBERS)
        snprintf(words.text, sizeof words.text, "%g", span);
    else
        snprintf(words.text, sizeof words.text, "%g %s%s", span / sizes[i], NAMES[i],
                 span == sizes[i] ? "" : "s");
    return words;
}

ohp_stamp ohp_clock_stamp(const ohp_clock *clock, double time) {
    ohp_stamp stamp;
    if (clock->style == OHP_AS_NUMBER) {
        snprintf(stamp.text, sizeof stamp.text, "%.*g",
                 time == floor(time) ? 17
                 : fabs(time) > 1e6  ? 15
                                     : 12,
                 time);
        return stamp;
    }
    double whole = floor(time + 5e-7), micro = fmax(0, round((time - whole) * 1e6));
    struct tm parts = parts_of(whole);
    size_t used = strftime(stamp.text, sizeof stamp.text / 2,
                           clock->style == OHP_AS_DATE          ? "%F"
                           : clock->style == OHP_AS_TIME_OF_DAY ? "%T"
                                                                : "%F %T",
                           &parts);
    if (micro > 0) used += (size_t)snprintf(stamp.text + used, 16, ".%06.0f", micro);
    snprintf(stamp.text + used, 2, "%s", clock->style == OHP_AS_UTC ? "Z" : "");
    return stamp;
}
