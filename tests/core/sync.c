/* Locks, wait chains, latency, deadlocks and overlaps. */
#include "load/load.h"
#include "support/script.h"
#include "support/table.h"
#include "sync/locks.h"
#include "sync/wait-chain.h"

#define RECORDED "corpus/recorded/"
#define UPDATES " --begin 'msg == \"update begin\"' --end 'msg == \"update end\"'"
#define SECTION " --begin 'event == app:in' --end 'event == app:out'"

#define WAIT "syscall_entry_futex op=128 val=2 uaddr="
#define WAKE "syscall_entry_futex op=129 val=1 uaddr="
#define RETURN "syscall_exit_futex ret=0\n"
#define ASK "lttng_ust_pthread:pthread_mutex_lock_req mutex="
#define GET "lttng_ust_pthread:pthread_mutex_lock_acq status=0 mutex="
#define FREE "lttng_ust_pthread:pthread_mutex_unlock status=0 mutex="
/* Threads 1, 2 and 3 of one process, each on a CPU of its own. */
#define THREE_THREADS                                                                              \
    "0 0 dump a:1:1 0 5\n0 0 dump b:2:1 0 5\n0 0 dump c:3:1 0 5\n"                                 \
    "0 0 switch idle 0 a:1\n0 1 switch idle 0 b:2\n0 2 switch idle 0 c:3\n"

static void write_futex_waits(void)
{
    write_trace(THREE_THREADS "5 2 syscall_entry_futex op=393 val=0 uaddr=64\n"
                              "10 1 " WAIT "16\n"
                              "12 1 switch b:2 S idle\n"
                              "30 0 " WAKE "16\n"
                              "31 0 waking b:2\n"
                              "32 0 " RETURN "38 1 switch idle 0 b:2\n"
                              "40 1 " RETURN "50 0 " WAIT "16\n"
                              "60 0 " RETURN "70 0 " WAIT "16\n"
                              "90 0 " RETURN "95 1 " WAIT "16\n"
                              "500 2 " RETURN);
}

static void test_futex_waits(void)
{
    write_futex_waits();
    assert_report("locks trace", "address,kind,pid,waits,wait_ns,median_wait_ns,p99_wait_ns,max_"
                                 "wait_ns,waiters,hold_ns,wakers,unfinished\n"
                                 "0x10,mutex,1,3,60,20,30,30,2,,1,1\n"
                                 "0x40,condition,1,1,495,495,495,495,1,,,0\n");
    /* The idle wait is the longer, and comes last. */
    assert_report("locks trace --limit 1", "address\n0x10\n");
    assert_report("locks trace --from 20 --to 55 --limit 1", "waits,wait_ns\n2,25\n");
    assert_report("locks trace --tid 1", "address,waits,wait_ns\n0x10,2,30\n");
}

static void test_wait_across_loss(void)
{
    write_trace(THREE_THREADS "10 1 " WAIT "16\n20 1 lose 30 5\n40 1 " RETURN "50 1 " WAIT
                              "16\n57 1 " RETURN);
    assert_lacks(shell("threadline-cli locks trace --format csv"), ",37,");
    assert_contains(try_shell("threadline-cli locks trace").err, "left out");
}

static void test_holds(void)
{
    write_trace(THREE_THREADS "10 0 " ASK "16\n11 0 " GET "16\n15 1 " ASK "16\n"
                              "31 0 " FREE "16\n35 1 " GET "16\n40 1 " FREE "16\n");
    assert_report("locks trace", "address,waits,wait_ns,hold_ns,wakers\n0x10,1,20,25,1\n");
}

static const TlTrace *load_trace(void)
{
    TlTrace *trace = tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_nonnull(trace);
    return free_after_case(trace, (GDestroyNotify)tl_trace_unref);
}

/* At 30, one thread leaves the queue as another joins it. The last wait never ends. */
static void test_queue(void)
{
    write_trace(THREE_THREADS "10 0 " WAIT "16\n20 1 " WAIT "16\n30 2 " WAIT "16\n30 0 " RETURN
                              "40 2 " RETURN "50 1 " RETURN "60 0 " WAIT "16\n80 1 tick id=1\n");
    const TlTrace *trace = load_trace();
    g_autoptr(TlLocks) locks = tl_locks_get(trace, NULL, NULL);
    static const double waiters[] = {1, 2, 2, 1, 0, 1, 1}; /* from 10, from 20, and so on */
    for (gint64 time = 10; time < 80; time++)
        g_assert_cmpfloat(tl_counters_value_at(locks->queues, 0, trace->start + time), ==,
                          waiters[time / 10 - 1]);
    g_assert_cmpfloat(tl_counters_bounds(locks->queues, 0).max, ==, 2);
}

/* More waits than are held in memory or sorted: 270 each of 100, 200, ... 100,000 ns. */
static void test_many_waits(void)
{
    g_autoptr(GString) script = g_string_new(THREE_THREADS);
    for (gint64 i = 0; i < 270000; i++)
        g_string_append_printf(script,
                               "%" G_GINT64_FORMAT " 0 " WAIT "16\n%" G_GINT64_FORMAT " 0 " RETURN,
                               i * 200000, i * 200000 + (i * 7 % 1000 + 1) * 100);
    write_trace(script->str);
    assert_report("locks trace", "waits,wait_ns,median_wait_ns,p99_wait_ns,max_wait_ns\n"
                                 "270000,13513500000,50000,99000,100000\n");
    assert_report("locks trace --from 20s --to 20200ms",
                  "waits,wait_ns,median_wait_ns,p99_wait_ns\n1000,50050000,50000,99000\n");
}

/* A lock's report reads what the first one stored, and each section has results of its own. */
static void test_stored_results(void)
{
    write_trace(THREE_THREADS "10 0 app:in n=1\n20 1 app:in n=2\n30 0 app:out n=1\n"
                              "40 1 app:out n=2\n50 0 " WAIT "16\n70 0 " RETURN);
    assert_report("locks trace", "waits,wait_ns\n1,20\n");
    const char *file = shell("ls -i cache/threadline/*-locks-*");
    assert_report("locks trace --from 65", "waits,wait_ns\n1,5\n");
    assert_report("overlaps trace" SECTION, "begin_ns,end_ns\n20,30\n");
    assert_report("overlaps trace --begin 'event == app:in' --end 'event == app:out and n == 2'",
                  "begin_ns,end_ns\n20,40\n");
    assert_report("overlaps trace --from 25" SECTION, "begin_ns,end_ns\n25,30\n");
    report("wait-chain trace --tid 1");
    g_assert_cmpstr(shell("ls -i cache/threadline/*-locks-*"), ==, file);
    assert_lacks(shell("ls cache/threadline"), "wait-chain");
}

/* a waits for b, which waits for c, which sleeps until a timer. */
static void write_chain(void)
{
    write_trace(THREE_THREADS "10 0 switch a:1 S idle\n"
                              "20 1 switch b:2 S idle\n"
                              "30 2 switch c:3 S idle\n"
                              "99 2 timer_hrtimer_expire_entry hrtimer=1\n"
                              "100 2 waking c:3\n"
                              "101 2 timer_hrtimer_expire_exit hrtimer=1\n"
                              "105 2 switch idle 0 c:3\n"
                              "120 2 waking b:2\n"
                              "127 1 switch idle 0 b:2\n"
                              "140 1 waking a:1\n"
                              "143 0 switch idle 0 a:1\n"
                              "150 0 tick id=1\n");
}

static void test_wait_chain(void)
{
    write_chain();
    assert_report("wait-chain trace --tid 1 --sort begin_ns",
                  "begin_ns,end_ns,tid,state,reason\n"
                  "0,10,1,running,\n10,20,2,running,\n20,30,3,running,\n"
                  "30,100,3,blocked,timer\n100,105,3,runnable,waiting for a CPU\n"
                  "105,120,3,running,\n120,127,2,runnable,waiting for a CPU\n"
                  "127,140,2,running,\n140,143,1,runnable,waiting for a CPU\n143,150,1,running,\n");
    assert_report("wait-chain trace --tid 1 --from 50 --to 102",
                  "begin_ns,end_ns,tid\n50,100,3\n100,102,3\n");
    assert_report("wait-summary trace --tid 1 --limit 2",
                  "tid,state,duration_ns,steps\n3,blocked,70,1\n3,running,25,2\n");
    assert_refused("wait-chain trace", 2, "one --tid");
    assert_refused("wait-chain trace --tid 9", 2, "no thread 9");
}

static guint32 find_thread(const TlTrace *trace, gint32 tid)
{
    guint32 thread = TL_FIRST_TASK;
    while (tl_trace_thread(trace, thread)->tid != tid)
        thread++;
    return thread;
}

static const char *name_of(const TlTrace *trace, guint32 thread)
{
    return thread ? text("%d", tl_trace_thread(trace, thread)->tid) : "";
}

static const char *list_parts(const TlTrace *trace, const TlWaitChain *chain, gint32 tid)
{
    const char *list = "";
    g_autoptr(GArray) spans = tl_spans_collect(chain->parts, find_thread(trace, tid), TL_ALL_TIME);
    TL_FOREACH (TlSpan, span, spans) {
        TlChainPart part = tl_wait_chain_part(chain, span);
        list = text("%s%d,%d,%s,%s,%s,%s\n", list, (int)(span->when.begin - trace->start),
                    (int)(span->when.end - trace->start), name_of(trace, part.from),
                    name_of(trace, part.to), name_of(trace, part.awaited), part.reason ?: "");
    }
    return list;
}

/* What the timeline frames. The columns are begin, end, from, to, awaited and reason. */
static void test_parts_of_chain(void)
{
    write_chain();
    const TlTrace *trace = load_trace();
    TlRange range = {.begin = trace->start, .end = trace->start + 150};
    g_autoptr(TlWaitChain) chain =
        tl_wait_chain_get(trace, find_thread(trace, 1), range, NULL, NULL);
    g_assert_cmpstr(list_parts(trace, chain, 1), ==,
                    "0,10,,2,,\n10,20,,,2,\n20,120,,,3,\n120,140,,,2,\n140,150,2,,,\n");
    g_assert_cmpstr(list_parts(trace, chain, 2), ==, "10,20,1,3,,\n120,140,3,1,,\n");
    g_assert_cmpstr(list_parts(trace, chain, 3), ==,
                    "20,30,2,3,,\n30,100,3,3,,timer\n100,120,3,2,,\n");
}

static void test_wait_for_devices(void)
{
    write_trace("0 0 switch idle 0 a:1\n10 0 switch a:1 D idle\n"
                "20 0 irq 9\n21 0 block_rq_complete dev=1\n22 0 waking a:1\n23 0 irq_done 9\n"
                "25 0 switch idle 0 a:1\n30 0 switch a:1 S idle\n"
                "40 0 irq 9\n42 0 waking a:1\n43 0 irq_done 9\n45 0 switch idle 0 a:1\n");
    assert_table(where(report("wait-chain trace --tid 1"), "state", "blocked"),
                 "begin_ns,end_ns,reason\n10,22,block I/O\n30,42,IRQ 9 disk\n");
}

static void test_latency(void)
{
    write_trace("0 0 switch idle 0 hog:5\n0 1 switch idle 0 waker:6\n"
                "10 1 waking late:7\n"
                "20 0 irq 9\n23 0 irq_done 9\n"
                "50 0 switch hog:5 R late:7\n"
                "51 0 enter read\n57 0 leave read 0\n"
                "59 0 switch late:7 S hog:5\n");
    assert_report("latency trace --sort latency_ns",
                  "tid,name,cpu,begin_ns,latency_ns,waker_tid,cause,ran_tid,ran_ns\n"
                  "7,late,0,10,40,6,woken,5,40\n5,hog,0,50,9,,preempted,7,9\n");
    assert_report("latency trace --limit 1", "tid\n7\n");
    assert_report("latency trace --kind syscall", "tid,cause,begin_ns,latency_ns\n7,read,51,6\n");
    assert_report("latency trace --kind interrupt", "cpu,cause,latency_ns\n0,IRQ 9 disk,3\n");
    assert_report("histogram trace",
                  "from_ns,below_ns,count,total_ns\n8,16,1,9\n16,32,0,0\n32,64,1,40\n");
    assert_refused("latency trace --kind disk", 2, "--kind");
}

static void test_idle_calls(void)
{
    write_trace("0 0 switch idle 0 app:7\n10 0 enter epoll_wait\n90 0 leave epoll_wait 1\n"
                "91 0 enter read\n97 0 leave read 0\n");
    assert_report("latency trace --kind syscall", "cause\nepoll_wait\nread\n");
    assert_report("latency trace --kind syscall --skip-idle", "cause,latency_ns\nread,6\n");
    assert_report("histogram trace --kind syscall --skip-idle", "from_ns,count\n4,1\n");
}

static void write_inversion(int waiter_priority)
{
    write_trace(text("0 0 dump low:1:1 0 5\n0 0 dump high:2:1 0 5\n"
                     "0 0 switch idle 0 low:1\n0 1 switch idle 0 high:2\n"
                     "10 0 switch low:1 R middle:3\n"
                     "20 1 " WAIT "16\n"
                     "21 1 sched_switch prev_comm=high prev_tid=2 prev_prio=%d prev_state=1 "
                     "next_comm=swapper next_tid=0 next_prio=20\n"
                     "90 0 switch middle:3 S low:1\n"
                     "100 0 " WAKE "16\n101 0 waking high:2\n102 0 " RETURN
                     "105 1 switch idle 0 high:2\n106 1 " RETURN,
                     waiter_priority));
}

static void test_priority_inversion(void)
{
    write_inversion(-50);
    assert_report(
        "inversions trace",
        "tid,priority,holder_tid,holder_priority,address,begin_ns,end_ns,runnable_ns,evidence\n"
        "2,50,1,120,0x10,20,100,70,inferred\n");
    shell("rm -r trace");
    write_inversion(20);
    assert_report("inversions trace", "tid\n");
}

#define NEST(time, cpu, outer, inner)                                                              \
    time "1 " cpu " " ASK outer "\n" time "2 " cpu " " GET outer "\n" time "3 " cpu " " ASK inner  \
         "\n" time "4 " cpu " " GET inner "\n" time "5 " cpu " " FREE inner "\n" time "6 " cpu     \
         " " FREE outer "\n"

static void test_order_inversion(void)
{
    write_trace(THREE_THREADS NEST("1", "0", "16", "32") NEST("2", "1", "32", "48")
                    NEST("3", "2", "48", "16"));
    assert_report("deadlocks trace", "cycle,kind,tid,holds,wants,time_ns\n"
                                     "1,order-inversion,1,0x10,0x20,13\n1,order-inversion,2,0x20,"
                                     "0x30,23\n1,order-inversion,3,0x30,0x10,33\n");
    assert_report("deadlocks trace --from 34", "tid\n");
}

static void test_orders_that_cannot_deadlock(void)
{
    write_trace_of("one-thread", (Machine){0},
                   THREE_THREADS NEST("1", "0", "16", "32") NEST("2", "0", "32", "16"));
    write_trace_of("gated", (Machine){0},
                   THREE_THREADS "10 0 " GET "8\n" NEST(
                       "1", "0", "16", "32") "17 0 " FREE "8\n"
                                             "20 1 " GET
                                             "8\n" NEST("2", "1", "32", "16") "27 1 " FREE "8\n");
    assert_report("deadlocks one-thread", "tid\n");
    assert_report("deadlocks gated", "tid\n");
}

static void test_deadlock(void)
{
    write_trace(THREE_THREADS "10 0 " GET "16\n11 1 " GET "32\n20 0 " ASK "32\n21 1 " ASK
                              "16\n22 2 " ASK "16\n90 2 tick id=1\n");
    assert_report(
        "deadlocks trace --from 50",
        "kind,pid,tid,holds,wants,time_ns\ndeadlock,1,1,0x10,0x20,20\ndeadlock,1,2,0x20,0x10,21\n");
}

static void test_overlaps(void)
{
    write_trace(THREE_THREADS
                "0 3 switch idle 0 other:9\n0 3 dump other:9:9 0 5\n1 3 app:in id=0\n"
                "10 0 app:in id=0\n11 0 " GET "16\n12 1 app:in id=0\n13 0 " FREE "16\n14 1 " GET
                "16\n15 1 " FREE "16\n"
                "20 0 app:out id=0\n25 2 app:in id=0\n30 1 app:out id=0\n40 2 app:out id=0\n"
                "40 0 app:in id=0\n50 0 app:out id=0\n");
    assert_report("overlaps trace" SECTION,
                  "begin_ns,end_ns,pid,tid_a,tid_b,locks_a,locks_b,common_lock\n"
                  "25,30,1,2,3,0x10,,\n12,20,1,1,2,0x10,0x10,0x10\n");
    assert_report("overlaps trace --limit 1" SECTION, "begin_ns,verdict\n25,race candidate\n");
    assert_report("overlaps trace --from 15 --to 22" SECTION, "begin_ns,end_ns\n15,20\n");
    assert_contains(shell("threadline-cli overlaps trace" SECTION), "proves no race");
    assert_refused("overlaps trace --begin 'event == app:in'", 2, "--end");
    assert_refused("overlaps trace --begin 'id ==' --end x", 2, "--begin: column");
}

static void test_missing_events(void)
{
    write_trace(THREE_THREADS);
    assert_contains(try_shell("threadline-cli deadlocks trace").err, "pthread-wrapper");
    assert_contains(try_shell("threadline-cli locks trace").err, "--syscall futex");
}

static void test_recorded_waits(const void *name)
{
    const Table *locks = report("locks " RECORDED "%s", (const char *)name);
    guint checked = 0;
    for (char **line = split(file_text(text(RECORDED "%s/sync.txt", (const char *)name)), "\n");
         *line; line++) {
        char **words = split(*line, "=");
        if (!g_str_has_prefix(*line, "futex"))
            continue;
        const Table *lock = where(locks, "address", split(words[1], " ")[0]);
        g_assert_cmpint(sum(lock, "waits"), ==, g_ascii_strtoll(words[2], NULL, 10));
        g_assert_cmpint(sum(lock, "wait_ns"), ==, g_ascii_strtoll(words[3], NULL, 10));
        checked++;
    }
    g_assert_cmpuint(checked, >=, 5);
}

static void assert_hot_lock_first(const char *trace, const char *truth)
{
    const Table *locks = report("locks " RECORDED "%s", trace);
    assert_contains(file_text(text(RECORDED "%s", truth)),
                    text("hot_lock=%s ", cell(locks, 0, "address")));
}

static void test_hot_lock(void)
{
    assert_report("locks " RECORDED "contention --limit 1",
                  "address,waits,wait_ns\n0x55b55e2b00a0,298,45204023560\n");
    assert_hot_lock_first("perf-sched/perf.data", "perf-sched/truth.txt");
    assert_hot_lock_first("ftrace/trace.dat", "ftrace/truth.txt");
    assert_report("locks " RECORDED "perf-sched --limit 1", "symbol\nhot_lock\n");
    assert_report("deadlocks " RECORDED "contention", "tid\n");
    g_assert_cmpint(sum(report("locks " RECORDED "kernel-locks"), "waits"), ==, 17);
}

static void test_sample_race(void)
{
    const Table *overlaps = report("overlaps \"$THREADLINE_SAMPLE\"" UPDATES);
    g_assert_cmpuint(overlaps->rows->len, ==, 50);
    const Table *careless = where(where(where(overlaps, "tid_a", "525"), "common_lock", ""),
                                  "symbols_b", "balance_lock");
    g_assert_cmpuint(where(careless, "tid_b", "526")->rows->len, ==, 14);
    g_assert_cmpuint(where(careless, "tid_b", "527")->rows->len, ==, 15);
    g_assert_cmpuint(where(careless, "tid_b", "528")->rows->len, ==, 21);
    assert_report(
        "deadlocks \"$THREADLINE_SAMPLE\"",
        "kind,tid,holds,wants\n"
        "deadlock,531,0x55af669ec080,0x55af669ec0a8\ndeadlock,532,0x55af669ec0a8,0x55af669ec080\n");
}

static void test_chains_cover_the_range(void)
{
    for (int tid = 221; tid <= 264; tid += 6) {
        const Table *steps =
            report("wait-chain " RECORDED "contention --tid %d --from 100ms --to 2.8s", tid);
        gint64 reached = 100000000;
        for (guint row = 0; row < steps->rows->len; row++) {
            g_assert_cmpint(number(steps, row, "begin_ns"), ==, reached);
            reached = number(steps, row, "end_ns");
        }
        g_assert_cmpint(reached, ==, 2800000000);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/sync/futex-waits", test_futex_waits);
    add_case("/sync/wait-across-loss", test_wait_across_loss);
    add_case("/sync/holds", test_holds);
    add_case("/sync/queue", test_queue);
    add_case("/sync/many-waits", test_many_waits);
    add_case("/sync/stored-results", test_stored_results);
    add_case("/sync/wait-chain", test_wait_chain);
    add_case("/sync/parts-of-chain", test_parts_of_chain);
    add_case("/sync/wait-for-devices", test_wait_for_devices);
    add_case("/sync/latency", test_latency);
    add_case("/sync/idle-calls", test_idle_calls);
    add_case("/sync/priority-inversion", test_priority_inversion);
    add_case("/sync/order-inversion", test_order_inversion);
    add_case("/sync/harmless-orders", test_orders_that_cannot_deadlock);
    add_case("/sync/deadlock", test_deadlock);
    add_case("/sync/overlaps", test_overlaps);
    add_case("/sync/missing-events", test_missing_events);
    add_case("/sync/sample", test_sample_race);
    add_data_case("/sync/recorded/contention", test_recorded_waits, "contention");
    add_data_case("/sync/recorded/race", test_recorded_waits, "race");
    add_case("/sync/recorded/hot-lock", test_hot_lock);
    add_case("/sync/recorded/chains", test_chains_cover_the_range);
    return g_test_run();
}
