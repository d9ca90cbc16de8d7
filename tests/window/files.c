/* The Files tab, on the sample build and the recording of known I/O. */
#include "driver.h"

static void test_race_in_a_build(void)
{
    shell("cp \"$THREADLINE_SOURCE/data/build-sample.tar.xz\" .");
    TestWindow *window = open_window("build-sample.tar.xz");
    choose_from_menu("Analyse", "Race Candidates");
    const Table *races = wait_for_table(window, "call_a");
    assert_table(races, "path,name_a,name_b\n/data/flaky/version.h,sh,cc1\n");
    WAIT_UNTIL(label_with("common ancestor is make"));
    WAIT_UNTIL(label_with("shared memory or polling"));

    press("Home Return");
    /* Each process, and under it the mark of its call. */
    WAIT_UNTIL(rows_in(pinned_pane(window)) && tl_rows_count(rows_in(pinned_pane(window))) == 4);
    assert_contains(pinned_rows(window), cell(races, 0, "pid_b"));
    /* The rule is: echo "#define VERSION 0" >version.h */
    WAIT_UNTIL(label_with("write(1 → /data/flaky/version.h, 18) = 18"));
    close_window(window);
}

static void test_disks(void)
{
    TestWindow *window = open_window(RECORDED "io");
    choose_from_menu("Analyse", "Disks");
    assert_table(wait_for_table(window, "flushes"), "device,reads,writes,flushes\nvda,69,23,10\n");
    click_table_row(window, 0);
    /* Its queue depth and two throughputs. */
    WAIT_UNTIL(rows_in(pinned_pane(window)) && tl_rows_count(rows_in(pinned_pane(window))) >= 3);
    close_window(window);
}

static void test_disks_without_files(void)
{
    write_file("t.txt",
               "# tracer: nop\n"
               "kworker-9 [000] 1.000010: block_rq_issue: 8,0 R 4096 () 64 + 8 [k]\n"
               "<idle>-0 [001] 1.000030: block_rq_complete: 8,0 R () 64 + 8 [0]\n",
               -1);
    TestWindow *window = open_window("t.txt");
    go_to_tab(window, "files");
    assert_table(wait_for_table(window, "flushes"), "reads,writes\n1,0\n");
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/files/race-in-a-build", test_race_in_a_build);
    add_case("/files/disks", test_disks);
    add_case("/files/disks-without-files", test_disks_without_files);
    return g_test_run();
}
