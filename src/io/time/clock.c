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

static bool is_monthly(int unit) { return unit >= OHP_MONTHS && unit <= OHP_FIRST_WEEKDAYS; }

static bool is_five_day_week(int unit) { return unit == OHP_WEEKDAYS || unit >= OHP_SUNDAY_TO_THURSDAY; }

/* What moves a week of five days to Monday to Friday. */
static double week_shift(int unit) {
    return unit == OHP_SUNDAY_TO_THURSDAY ? DAY : unit == OHP_TUESDAY_TO_SATURDAY ? -DAY : 0;
}

/* The time in a month that comes `months` after this one's, on the day that a monthly unit keeps. */
static double add_months(int unit, double time, double months) {
    struct tm parts = parts_of(time);
    bool is_end = unit == OHP_MONTH_ENDS || unit == OHP_LAST_WEEKDAYS;
    parts.tm_mon += (int)fmin(months, 1e7) + is_end;
    if (unit != OHP_MONTHS) parts.tm_mday = is_end ? 0 : 1; /* day 0 ends the month before */
    time = (double)timegm(&parts);
    while (unit >= OHP_LAST_WEEKDAYS && fabs(time) < LATEST && is_weekend(time)) time += is_end ? -DAY : DAY;
    return time;
}

static bool all_fall_on(int unit, const double *times, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool fits = is_five_day_week(unit) ? !is_weekend(times[i] + week_shift(unit))
                    : unit == OHP_MONTHS   ? parts_of(times[i]).tm_mday == parts_of(times[0]).tm_mday
                                           : add_months(unit, times[i], 0) == floor(times[i]);
        if (!fits) return false;
    }
    return true;
}

static void find_calendar(ohp_clock *clock, const double *times, size_t count) {
    static const int UNITS[] = {OHP_WEEKDAYS, OHP_SUNDAY_TO_THURSDAY, OHP_TUESDAY_TO_SATURDAY, OHP_MONTH_ENDS,
                                OHP_MONTHS,   OHP_LAST_WEEKDAYS,      OHP_FIRST_WEEKDAYS};
    clock->unit = OHP_SECONDS;
    for (const int *unit = UNITS; unit < UNITS + OHP_COUNT(UNITS); unit++) {
        bool could_be = is_monthly(*unit) ? clock->step >= 28 * DAY : clock->step == DAY && count > 10;
        if (!could_be || !all_fall_on(*unit, times, count)) continue;
        clock->unit = *unit;
        if (is_monthly(*unit)) clock->step = round(clock->step / MONTH);
        return;
    }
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
    if (is_five_day_week(clock->unit)) {
        time += week_shift(clock->unit) + 7 * DAY * floor((double)steps / 5);
        for (size_t left = steps % 5; left && fabs(time) < LATEST; left -= !is_weekend(time)) time += DAY;
        return time - week_shift(clock->unit);
    }
    return add_months(clock->unit, time, (double)steps * clock->step);
}

/* Weekdays or months since some fixed date. */
static double count_units(const ohp_clock *clock, double time) {
    if (is_five_day_week(clock->unit)) {
        double days = floor((time + week_shift(clock->unit)) / DAY) + 3,
               weeks = floor(days / 7); /* 1970 began on a Thursday */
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
    if (clock->unit == OHP_NUMBERS || is_five_day_week(clock->unit))
        return is_five_day_week(clock->unit) && most >= 5 ? 5 : 1;
    const double spans[] = {clock->unit == OHP_SECONDS ? 7 * DAY : 12, clock->unit == OHP_SECONDS ? DAY : 12};
    for (size_t i = 0; i < OHP_COUNT(spans); i++) {
        double steps = spans[i] / clock->step;
        if (steps >= 1 && steps <= most && steps == floor(steps)) return steps;
    }
    return 1;
}

bool ohp_clock_skips(const ohp_clock *clock, double time, double next) {
    double due = ohp_clock_advance(clock, time, 1);
    return next - due > 0.5 * (is_five_day_week(clock->unit) ? DAY : due - time);
}

double ohp_clock_span(const ohp_clock *clock) { return clock->step * (is_monthly(clock->unit) ? MONTH : 1); }

bool ohp_clock_differs(const ohp_clock *clock, size_t steps, const ohp_clock *fitted) {
    double ratio = ohp_clock_span(clock) / ohp_clock_span(fitted);
    return (steps > 0 && ratio < 0.6) || (steps > 2 && ratio > 1.6);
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
