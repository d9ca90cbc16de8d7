/* What reaches a screen reader. The figures are those of write_story(). */
#include "driver.h"
#include "screen-reader.h"
#include "support/script.h"

static const char *cell_name(AtspiAccessible *table, int row, int column)
{
    return name_of(child_of(child_of(table, row), column));
}

static void test_tree(void)
{
    write_story();
    start_reading("trace");
    AtspiAccessible *table = accessible_named(ATSPI_ROLE_TABLE, "Statistics");
    WAIT_UNTIL(g_str_equal(cell_name(table, 3, 0), "bash"));
    g_assert_null(child_of(table, 4));
    g_assert_cmpstr(cell_name(table, 0, 0), ==, "Name");
    g_assert_cmpstr(cell_name(table, 1, 0), ==, "open-write");
    g_assert_cmpstr(cell_name(table, 2, 0), ==, "worker");
    AtspiAccessible *header = child_of(table, 0), *first = child_of(table, 1);
    g_assert_cmpint(role_of(first), ==, ATSPI_ROLE_TABLE_ROW);
    for (int column = 0; child_of(header, column); column++) {
        g_assert_cmpint(role_of(child_of(first, column)), ==, ATSPI_ROLE_TABLE_CELL);
        g_assert_cmpstr(description_of(child_of(first, column)), ==, cell_name(table, 0, column));
    }

    send_keys("alt+1 Down");
    WAIT_UNTIL(announced_focus() == first);
    assert_contains(name_of(first), "Name: open-write.");
    assert_contains(name_of(first), ": 600");
    g_assert_cmpstr(description_of(first), ==, "Row 1 of 3, level 1");
    g_assert_true(has_state(first, ATSPI_STATE_SELECTED));
    g_assert_false(has_state(child_of(table, 2), ATSPI_STATE_SELECTED));
    g_assert_true(has_state(first, ATSPI_STATE_EXPANDABLE));
    g_assert_false(has_state(first, ATSPI_STATE_EXPANDED));

    send_keys("Right");
    WAIT_UNTIL(has_state(first, ATSPI_STATE_EXPANDED));
    send_keys("Down");
    WAIT_UNTIL(g_str_has_suffix(description_of(announced_focus()), "level 2"));
    g_assert_false(has_state(first, ATSPI_STATE_SELECTED));
    stop_reading();
}

/* Only the rows in view exist for the screen reader, wherever in the table they are. */
static void test_long_table(void)
{
    enum { PAIRS = 450, MOST_ROWS_IN_VIEW = 60 };
    g_autoptr(GString) script = g_string_new(NULL);
    for (int i = 0; i < PAIRS; i++)
        g_string_append_printf(script, "%d 0 switch idle R cat:7\n%d 0 switch cat:7 S idle\n",
                               20 * i, 20 * i + 10);
    write_trace(script->str);
    start_reading("trace");
    accessible_named(ATSPI_ROLE_TABLE, "Statistics");
    send_keys("alt+2");
    AtspiAccessible *table = accessible_named(ATSPI_ROLE_TABLE, "Events");
    WAIT_UNTIL(g_str_equal(description_of(child_of(table, 1)), "Row 1 of 900"));
    send_keys("End");
    WAIT_UNTIL(g_str_equal(description_of(announced_focus()), "Row 900 of 900"));
    assert_contains(name_of(announced_focus()), "sched_switch");
    g_assert_false(has_state(announced_focus(), ATSPI_STATE_EXPANDABLE));
    g_assert_null(child_of(table, MOST_ROWS_IN_VIEW));
    send_keys("Up");
    WAIT_UNTIL(g_str_equal(description_of(announced_focus()), "Row 899 of 900"));
    stop_reading();
}

static void test_timeline(void)
{
    write_story();
    start_reading("trace");
    AtspiAccessible *threads = accessible_named(ATSPI_ROLE_IMAGE, "Threads over time");
    accessible_named(ATSPI_ROLE_TABLE, "Statistics");
    send_keys("alt+0 End");
    WAIT_UNTIL(announced_focus() == threads);
    WAIT_UNTIL(strstr(description_of(threads), "worker"));
    /* It is woken at 380 us, and runs from 400 us to the end. */
    send_keys("Right");
    WAIT_UNTIL(strstr(description_of(threads), "Woken"));
    send_keys("Right Return");
    WAIT_UNTIL(strstr(description_of(threads), "Selected: 600"));
    assert_contains(description_of(threads), "worker");
    send_keys("Escape");
    WAIT_UNTIL(!strstr(description_of(threads), "Selected:"));
    stop_reading();
}

int main(int argc, char **argv)
{
    screen_reader_init(&argc, &argv);
    add_case("/accessible/tree", test_tree);
    add_case("/accessible/long-table", test_long_table);
    add_case("/accessible/timeline", test_timeline);
    return g_test_run();
}
