/* Chooses the length and the method of each step that one member takes through a sample.
 *
 * Explicit steps are cheap, but a stiff circuit keeps them short. So when they have been slow for a while,
 * implicit steps get a turn, which lasts as long as it saves work. */
#pragma once

#include "base/common.h"

/* How far the first steps of a sample may pass the tolerance, so that they can be the same as in the last. */
enum { OHP_LEEWAY = 8 };

typedef struct {
    double left;       /* the time to go */
    double wanted;     /* the step that would meet the aim */
    double first_step; /* the guess for the next sample; 0 until a step has been accepted */
    double aim;        /* the error over the tolerance that the steps are chosen for */
    bool implicit;
    double tries, advanced; /* in this turn: the steps tried, and the time covered */
    double patience;        /* how many explicit steps are tried before each decision */
    double explicit_step;   /* the time covered per try in the last explicit turn */
    double credit;          /* the work that this implicit turn may still waste */
    double work;            /* so far. Its unit is one explicit step */
} ohp_step_control;

ohp_step_control ohp_step_control_start(double duration, double first_step);
/* The next step to try, or 0 at the end. */
double ohp_step_control_next(const ohp_step_control *control);
/* Judges a step of h by `excess`, its error over the tolerance, which grows as h^3. `stiff` says that an
 * implicit step was too long for an explicit one. Returns whether to keep it. */
bool ohp_step_control_judge(ohp_step_control *control, double h, double excess, bool stiff);
