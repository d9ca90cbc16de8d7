#include "sql/examples.h"

#include <glib/gi18n.h>

const TlSqlExample tl_sql_examples[] = {
    {N_("CPU Time by Name"), "SELECT name, count(*) AS processes, sum(cpu_ns) AS cpu_ns\n"
                             "FROM processes\n"
                             "GROUP BY name ORDER BY cpu_ns DESC"},
    {N_("Waits for a CPU, by Percentile"),
     "SELECT tid, name, count(*) AS waits, median(duration_ns) AS median_ns,\n"
     "       percentile(duration_ns, 99) AS p99_ns\n"
     "FROM states WHERE state IN ('woken', 'preempted')\n"
     "GROUP BY tid ORDER BY p99_ns DESC"},
    {N_("Longest Uninterruptible Sleeps"), "SELECT name, tid, begin_ns, duration_ns, detail\n"
                                           "FROM states WHERE state = 'uninterruptible'\n"
                                           "ORDER BY duration_ns DESC LIMIT 100"},
    {N_("Who Wakes Whom"),
     "SELECT waker.name AS waker, states.name AS wakee, count(*) AS wake_ups\n"
     "FROM states JOIN threads AS waker ON waker.tid = states.waker_tid\n"
     "GROUP BY waker, wakee ORDER BY wake_ups DESC"},
    {N_("Failing System Calls"),
     "SELECT name, syscall, sum(errors) AS errors, sum(count) AS calls\n"
     "FROM syscalls WHERE errors > 0\n"
     "GROUP BY name, syscall ORDER BY errors DESC"},
    {N_("Switches in Each 10 ms"),
     "SELECT begin_ns / 10000000 * 10000000 AS time_ns, count(*) AS value\n"
     "FROM slices\n"
     "GROUP BY 1 ORDER BY 1"},
    {N_("Short-lived Processes"),
     "SELECT names, pid AS tid, birth_ns AS begin_ns, end_ns - birth_ns AS duration_ns\n"
     "FROM processes WHERE birth_ns NOT NULL AND end_ns NOT NULL\n"
     "ORDER BY duration_ns LIMIT 100"},
    {N_("Who Ran During the Worst Delays"),
     "SELECT worst.name AS waiter, worst.begin_ns, worst.latency_ns,\n"
     "       ran.name AS ran, sum(ran.duration_ns) AS ran_ns\n"
     "FROM (SELECT * FROM latency ORDER BY latency_ns DESC LIMIT 10) AS worst\n"
     "JOIN slices(worst.begin_ns, worst.begin_ns + worst.latency_ns) AS ran\n"
     "  ON ran.cpu = worst.cpu\n"
     "GROUP BY worst.begin_ns, worst.tid, ran.name ORDER BY worst.latency_ns DESC, ran_ns DESC"},
    {N_("States Within the Slowest Spans"),
     "SELECT span.name, span.tid, span.begin_ns, span.duration_ns,\n"
     "       state, sum(states.duration_ns) AS state_ns\n"
     "FROM (SELECT * FROM span_list ORDER BY duration_ns DESC LIMIT 10) AS span\n"
     "JOIN states(span.begin_ns, span.begin_ns + span.duration_ns, span.tid)\n"
     "GROUP BY span.begin_ns, span.tid, span.name, state ORDER BY span.duration_ns DESC"},
    {N_("Files Looked for in Vain"), "SELECT path, sum(errors) AS errors, count(*) AS processes\n"
                                     "FROM files WHERE errors > 0 AND path NOT NULL\n"
                                     "GROUP BY path ORDER BY errors DESC LIMIT 100"},
    {NULL, NULL},
};
