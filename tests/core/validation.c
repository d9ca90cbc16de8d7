/* Values that a cached index must not hold, even if its checksum matches. */
#include "store/validate.h"
#include "support/harness.h"
#include "support/loaded.h"
#include "support/script.h"

static void test_finding_on_no_lane(void)
{
    write_trace("0 0 switch idle 0 a:7\n1 0 lose 5 3\n9 0 switch a:7 S idle\n");
    g_autoptr(TlTrace) trace = load_written((TlLoadOptions){0});
    g_assert_true(tl_trace_is_consistent(trace));
    TlFinding *finding = TL_AT(trace->findings, TlFinding, 0);
    finding->lane = -1;
    g_assert_true(tl_trace_is_consistent(trace));
    finding->lane = -2;
    g_assert_false(tl_trace_is_consistent(trace));
    finding->lane = (gint32)trace->tracks->len;
    g_assert_false(tl_trace_is_consistent(trace));
}

static void test_block_at_no_instant(void)
{
    write_trace("0 0 switch idle 0 a:7\n9 0 switch a:7 S idle\n");
    g_autoptr(TlTrace) trace = load_written((TlLoadOptions){0});
    g_assert_true(tl_trace_is_consistent(trace));
    TlLogBlock *block = TL_AT(trace->blocks, TlLogBlock, 0), sound = *block;
    block->first_time = -TL_MAX_TIME - 1;
    g_assert_false(tl_trace_is_consistent(trace));
    *block = sound;
    block->last_time = TL_MAX_TIME + 1;
    g_assert_false(tl_trace_is_consistent(trace));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/validation/finding-on-no-lane", test_finding_on_no_lane);
    add_case("/validation/block-at-no-instant", test_block_at_no_instant);
    return g_test_run();
}
