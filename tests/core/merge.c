/* The order of events from streams whose times lie far apart. */
#include "support/harness.h"
#include "support/script.h"
#include "support/table.h"

/* With eight streams, the merge's keys hold times that are up to 2^61 ns apart. */
static void test_merge_over_a_century(void)
{
    write_trace("0 7 tick\n5 1 tick\n6 2 tick\n7 4 tick\n8 5 tick\n"
                "2800000000000000000 6 tick\n2800000000000000000 3 tick\n"
                "2800000000000000001 0 tick\n2800000000000000002 7 tick\n");
    assert_report("events trace",
                  "time_ns,cpu\n0,7\n5,1\n6,2\n7,4\n8,5\n2800000000000000000,3\n"
                  "2800000000000000000,6\n2800000000000000001,0\n2800000000000000002,7\n");
}

/* A block holds delays of up to 4.3 s. The notice in this gap does not stay in the log. */
static void test_merge_across_a_notice(void)
{
    write_trace("0 0 tick\n1 0 tick\n2 0 tick\n3000000000 1 lose 3000000001 2\n6000000000 0 tick\n"
                "6000000001 0 tick\n6000000002 0 tick\n6000000003 1 tick\n");
    assert_report("events trace",
                  "time_ns\n0\n1\n2\n6000000000\n6000000001\n6000000002\n6000000003\n");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/merge/over-a-century", test_merge_over_a_century);
    add_case("/merge/across-a-notice", test_merge_across_a_notice);
    return g_test_run();
}
