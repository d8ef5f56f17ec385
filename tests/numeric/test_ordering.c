/* Ordering a large graph must leave the process as it found it. */
#include <signal.h>
#include <stdlib.h>

#include "check.h"
#include "numeric/ordering.h"

static void order_a_grid(void) {
    enum { SIDE = 40, NODES = SIDE * SIDE };
    OHP_SCRATCH(arena);
    ohp_edge *edges = OHP_NEW(&arena, ohp_edge, (size_t)2 * NODES);
    size_t count = 0;
    for (uint32_t node = 0; node < NODES; node++) {
        if (node % SIDE) edges[count++] = (ohp_edge){node - 1, node};
        if (node >= SIDE) edges[count++] = (ohp_edge){node - SIDE, node};
    }
    ohp_error error;
    ohp_ordering ordering;
    assert_ok(ohp_order(&arena, NODES, edges, count, (uint32_t[]){0}, 1, &ordering, &error));
}

static void ignore(int number, siginfo_t *about, void *context) { (void)number, (void)about, (void)context; }

TEST(signal_handlers_keep_their_flags) {
    struct sigaction before, after;
    sigaction(SIGTERM, &(struct sigaction){.sa_sigaction = ignore, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    sigaction(SIGTERM, NULL, &before);
    order_a_grid();
    sigaction(SIGTERM, NULL, &after);
    assert_int_equal(after.sa_flags, before.sa_flags);
}

TEST(the_callers_random_numbers_go_on) {
    srandom(7);
    long first = random(), second = random();
    srandom(7);
    assert_int_equal(random(), first);
    order_a_grid();
    assert_int_equal(random(), second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(signal_handlers_keep_their_flags),
                                       cmocka_unit_test(the_callers_random_numbers_go_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
