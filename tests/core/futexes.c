/* Locks under each C library and kernel interface, their holders, and searches that could explode.
 */
#include "support/script.h"
#include "support/table.h"

#define ASK "lttng_ust_pthread:pthread_mutex_lock_req mutex="
#define GET "lttng_ust_pthread:pthread_mutex_lock_acq status=0 mutex="
#define FREE "lttng_ust_pthread:pthread_mutex_unlock status=0 mutex="

enum { WAIT = 0x80, WAKE = 0x81, REQUEUE = 0x83, WAIT_BITSET = 0x89, WAIT_REALTIME = 0x189 };
enum { SHARED_WAIT_REALTIME = 0x109 };

/* Threads 1 to @count of process 1, each on the CPU below its number. */
static GString *script_with_threads(guint count)
{
    GString *script = g_string_new(NULL);
    for (guint tid = 1; tid <= count; tid++)
        g_string_append_printf(script, "0 %u dump t%u:%u:1 0 5\n0 %u switch idle 0 t%u:%u\n",
                               tid - 1, tid, tid, tid - 1, tid, tid);
    return script;
}

static void write_with_threads(const char *folder, guint count, const char *events)
{
    g_autoptr(GString) script = g_string_append(script_with_threads(count), events);
    write_trace_of(folder, (Machine){0}, script->str);
}

static const char *call(guint time, guint tid, guint op, guint value)
{
    return text("%u %u syscall_entry_futex uaddr=16 op=%u val=%u\n", time, tid - 1, op, value);
}

static const char *wake(guint time, guint tid)
{
    return text("%s%u %u syscall_exit_futex ret=1\n", call(time, tid, WAKE, 1), time + 1, tid - 1);
}

typedef struct {
    const char *name, *kind;
    guint op;
    guint values[3];   /* of thread 2's waits, each ended by thread 1 */
    gboolean releases; /* thread 2 then wakes the futex itself */
} Usage;

static const Usage usages[] = {
    {.name = "glibc-mutex", .kind = "mutex", .op = WAIT, .values = {2, 2, 2}, .releases = TRUE},
    {.name = "glibc-timed-mutex",
     .kind = "mutex",
     .op = WAIT_REALTIME,
     .values = {2, 2, 2},
     .releases = TRUE},
    {.name = "glibc-rwlock", .kind = "futex", .op = WAIT_REALTIME, .values = {2, 3, 2}},
    {.name = "glibc-condition", .kind = "condition", .op = WAIT_REALTIME, .values = {2, 4, 6}},
    {.name = "rust-mutex",
     .kind = "mutex",
     .op = WAIT_BITSET,
     .values = {2, 2, 2},
     .releases = TRUE},
    {.name = "rust-condition",
     .kind = "condition",
     .op = WAIT_BITSET,
     .values = {2, 3, 4},
     .releases = TRUE},
    {.name = "musl-mutex",
     .kind = "mutex",
     .op = WAIT,
     .values = {0x80000010, 0x80000010, 0x80000010}},
    {.name = "musl-condition", .kind = "futex", .op = WAIT, .values = {2, 2, 2}},
    {.name = "owner-in-value",
     .kind = "mutex",
     .op = WAIT,
     .values = {0x80000001, 0x80000001, 0x80000001}},
    {.name = "counter", .kind = "futex", .op = WAIT, .values = {1, 2, 3}, .releases = TRUE},
};

static void test_usage(const void *data)
{
    const Usage *usage = data;
    g_autoptr(GString) script = script_with_threads(2);
    for (guint i = 0, time = 100; i < G_N_ELEMENTS(usage->values); i++, time += 100)
        g_string_append_printf(script, "%s%s%u 1 syscall_exit_futex ret=0\n%s",
                               call(time, 2, usage->op, usage->values[i]), wake(time + 20, 1),
                               time + 30, usage->releases ? wake(time + 40, 2) : "");
    write_trace(script->str);
    assert_report("locks trace", text("kind,waits,wait_ns\n%s,3,90\n", usage->kind));
}

static void test_conditions(void)
{
    const char *both = "address,kind\n0x5028,condition\n0x502c,condition\n";
    assert_report("locks cases/cond-glibc236.txt", both);
    assert_report("locks cases/cond-glibc241.txt", both);
    write_with_threads(
        "requeued", 2,
        text("%s%s30 1 syscall_exit_futex ret=0\n", call(10, 2, WAIT, 2), call(20, 1, REQUEUE, 0)));
    assert_report("locks requeued", "kind\ncondition\n");
}

static void test_joins(void)
{
    const char *sleep = "11 0 switch t1:1 S idle\n20 1 exit t2:2\n";
    const char *end = "22 1 waking t1:1\n23 1 switch t2:2 X idle\n"
                      "25 0 switch idle 0 t1:1\n30 0 syscall_exit_futex ret=0\n";
    write_with_threads("glibc", 2,
                       text("%s%s%s", call(10, 1, SHARED_WAIT_REALTIME, 2), sleep, end));
    write_with_threads(
        "musl", 2,
        text("%s11 0 switch t1:1 S idle\n%s%s", call(10, 1, WAIT, 2), call(20, 2, WAKE, 1), end));
    write_with_threads("container", 2,
                       text("%s%s%s", call(10, 1, SHARED_WAIT_REALTIME, 77), sleep, end));
    assert_report("locks container", "kind,wait_ns\njoin,20\n");
    assert_report("locks glibc", "kind,wait_ns\njoin,20\n");
    assert_report("locks musl", "kind,wait_ns\njoin,20\n");
}

static void test_other_calls(void)
{
    assert_report("locks cases/futex-time32.txt",
                  "kind,waits,wait_ns,wakers\nmutex,1,1000040000,10\n");
    assert_report("locks cases/futex2.txt --arch x86_64", "waits,wait_ns\n2,16000000\n");
    write_with_threads("named", 3,
                       "10 1 syscall_entry_futex_wait uaddr=16 val=2 mask=1 flags=130\n"
                       "12 2 syscall_entry_futex_waitv waiters=64 nr_futexes=2 flags=0\n"
                       "20 0 syscall_entry_futex_wake uaddr=16 mask=1 nr=1 flags=130\n"
                       "30 1 syscall_exit_futex_wait ret=0\n52 2 syscall_exit_futex_waitv ret=1\n");
    assert_report("locks named", "address,kind,wait_ns,wakers\n0x10,mutex,20,1\n0x40,futex,40,\n");
}

static const char *contention_text(const char *flags)
{
    return text("# tracer: nop\n"
                " a-11 [000] ..... 100.001000: contention_begin: ffffffff81000100 (flags=%s)\n"
                " a-11 [000] ..... 100.002000: contention_end: ffffffff81000100 (ret=0)\n",
                flags);
}

static void test_kernel_kinds(void)
{
    static const char *const kinds[][2] = {
        {"SPIN|MUTEX", "mutex"}, {"RT", "mutex"},          {"SPIN|READ", "rwlock"},
        {"WRITE", "rwsem"},      {"READ|PERCPU", "rwsem"}, {"WRITE|RT", "rwlock"},
        {"", "semaphore"},
    };
    assert_report("locks cases/contention.txt", "kind,wait_ns\nkernel-spinlock,1000000\n");
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        write_file(text("%u.txt", i), contention_text(kinds[i][0]), -1);
        assert_report(text("locks %u.txt", i), text("kind\nkernel-%s\n", kinds[i][1]));
    }
}

static void test_two_hosts(void)
{
    for (int host = 0; host < 2; host++) {
        shell("mkdir host%d", host);
        write_file(text("host%d/trace.txt", host),
                   text("%s b-2%d [001] ..... 100.003000: tracing_mark_write: in\n"
                        " b-2%d [001] ..... 100.004000: tracing_mark_write: out\n"
                        " <idle>-0 [002] ..... 100.005000: contention_begin: ffffffff81000100 "
                        "(flags=SPIN)\n"
                        " <idle>-0 [002] ..... 100.006000: contention_end: ffffffff81000100 "
                        "(ret=0)\n",
                        contention_text("SPIN"), host, host),
                   -1);
        write_file(text("host%d/kallsyms", host),
                   text("ffffffff81000100 D lock_of_%d\nffffffff81000200 D next\n", host), -1);
    }
    assert_report("locks host0/trace.txt host1/trace.txt",
                  "symbol,waits\nlock_of_0,2\nlock_of_1,2\n");
    const char *overlaps = "overlaps host0/trace.txt host1/trace.txt --begin 'buf == \"in\"' "
                           "--end 'buf == \"out\"'";
    assert_report(overlaps, "tid_a\n");
    Outcome outcome = try_shell("threadline-cli %s", overlaps);
    assert_contains(text("%s%s", outcome.out, outcome.err), "entered 2 times");
}

static void test_condition_under_wrapper(void)
{
    /* The boss holds it for 9 us, and the worker for at most the 90 us after that. */
    assert_report("locks cases/cond-wrapper", "waits,hold_ns\n0,99000\n");
    assert_contains(shell("threadline-cli locks cases/cond-wrapper"), "estimated");
    /* With the scheduler's events: from 10 to 20, from 101 to 110, and from 130 to 137. */
    write_with_threads("slept", 2,
                       "10 0 " GET "16\n20 0 switch t1:1 S idle\n100 1 " ASK "16\n101 1 " GET
                       "16\n105 1 waking t1:1\n110 1 " FREE "16\n130 0 switch idle 0 t1:1\n"
                       "137 0 " FREE "16\n");
    assert_report("locks slept", "waits,hold_ns\n0,26\n");
}

static void test_late_release(void)
{
    write_with_threads("preempted", 2,
                       "10 0 " GET "16\n20 1 " ASK "16\n48 0 switch t1:1 R other:9\n50 1 " GET
                       "16\n60 1 " FREE "16\n90 0 switch other:9 S t1:1\n91 0 " FREE "16\n");
    assert_report("locks preempted", "waits,wait_ns,hold_ns\n1,30,50\n");
}

static void test_holders(void)
{
    /* Thread 3 waits from 20 to 120, while 1 and 2 take turns and never sleep. */
    write_with_threads("trace", 3,
                       "10 0 " GET "16\n20 2 " ASK "16\n21 2 switch t3:3 S idle\n40 0 " FREE
                       "16\n45 1 " GET "16\n95 1 " FREE "16\n100 0 " GET "16\n110 0 " FREE
                       "16\n111 0 waking t3:3\n115 2 switch idle 0 t3:3\n120 2 " GET "16\n");
    assert_report("holders trace --tid 3", "tid,duration_ns,holds,address,evidence\n"
                                           "2,50,1,0x10,recorded\n1,30,2,0x10,recorded\n"
                                           ",20,,0x10,free or unknown\n");
    assert_report("holders trace --tid 3 --from 30 --to 42", "tid,duration_ns\n1,10\n,2\n");
    assert_report("holders trace --tid 1", "tid\n");
    assert_refused("holders trace", 2, "one --tid");
    assert_contains(shell("threadline-cli holders trace --tid 3"), "follow holders");
    const char *chain = shell("threadline-cli wait-summary trace --tid 3");
    g_assert_true(g_str_has_prefix(chain, "Waited 100 ns for 0x10. Holders: t2 2 (50"));
    assert_contains(chain, "t1 1 (30");
    assert_contains(chain, "follow wake-ups");
}

static void append_nesting(GString *script, guint *time, guint cpu, guint outer, guint inner)
{
    const char *const steps[] = {GET, ASK, GET, FREE, FREE};
    const guint locks[] = {outer, inner, inner, inner, outer};
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
        g_string_append_printf(script, "%u %u %s%u\n", ++*time, cpu, steps[i], locks[i]);
}

/* Every pair of mutexes in rising order, in each of four threads; then one pair the other way. */
static void write_bank(const char *folder, guint outer, guint inner)
{
    enum { ACCOUNTS = 40 };
    g_autoptr(GString) script = script_with_threads(5);
    guint time = 0;
    for (guint cpu = 0; cpu < 4; cpu++)
        for (guint low = 1; low < ACCOUNTS; low++)
            for (guint high = low + 1; high <= ACCOUNTS; high++)
                append_nesting(script, &time, cpu, low, high);
    append_nesting(script, &time, 4, outer, inner);
    write_trace_of(folder, (Machine){0}, script->str);
}

static void test_inversion_among_many_orders(void)
{
    write_bank("neighbours", 40, 39);
    assert_report("deadlocks neighbours", "tid,holds,wants\n1,0x27,0x28\n5,0x28,0x27\n");
    assert_lacks(try_shell("threadline-cli deadlocks neighbours").err, "too many");
    write_bank("far-apart", 40, 1);
    assert_report("deadlocks far-apart --limit 2", "tid,holds,wants\n1,0x1,0x28\n5,0x28,0x1\n");
}

/* All wait on one futex, and get it in order of id. Thread N is kept off the CPU for N ns before it
 * passes it on, and those after it are more urgent if their id is in a higher twenty. */
static void write_herd(guint count)
{
    g_autoptr(GString) script = g_string_new("0 0 switch idle 0 w:1\n");
    guint time = 0;
    for (guint tid = 1; tid <= count; tid++, time += 2)
        g_string_append_printf(script,
                               "%s%u 0 sched_switch prev_comm=w prev_tid=%u prev_prio=%d "
                               "prev_state=1 next_comm=w next_tid=%u next_prio=20\n",
                               call(time, 1, WAIT, 2), time + 1, tid, 30 - (int)(tid / 20),
                               tid + 1);
    for (guint tid = 1; tid <= count; time += tid + 3, tid++)
        g_string_append_printf(script,
                               "%s%u 0 waking w:%u\n%u 0 sched_switch prev_comm=w prev_tid=%u "
                               "prev_prio=%d prev_state=1 next_comm=w next_tid=%u next_prio=20\n"
                               "%u 0 syscall_exit_futex ret=0\n",
                               call(time, 1, WAKE, 1), time + 1, tid, time + 1 + tid,
                               tid > 1 ? tid - 1 : count + 1, 30 - (int)((tid - 1) / 20), tid,
                               time + 2 + tid);
    write_trace(script->str);
}

static void test_herd(void)
{
    write_herd(59);
    /* 1 to 19 each keep 40 waiting, and 20 to 39 each keep 20. */
    const Table *all = report("inversions trace");
    g_assert_cmpuint(all->rows->len, ==, 19 * 40 + 20 * 20);
    g_assert_cmpint(sum(all, "runnable_ns"), ==, 40 * (19 * 20 / 2) + 20 * (20 * 59 / 2));
    assert_report("inversions trace --limit 2", "holder_tid,runnable_ns\n39,39\n39,39\n");
    assert_same_text("the longest",
                     shell("threadline-cli inversions trace --format csv --limit 70"),
                     shell("threadline-cli inversions trace --format csv | sed -n 1,71p"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(usages); i++) {
        g_autofree char *path = g_strconcat("/futexes/kind/", usages[i].name, NULL);
        add_data_case(path, test_usage, &usages[i]);
    }
    add_case("/futexes/conditions", test_conditions);
    add_case("/futexes/joins", test_joins);
    add_case("/futexes/other-calls", test_other_calls);
    add_case("/futexes/kernel-kinds", test_kernel_kinds);
    add_case("/futexes/two-hosts", test_two_hosts);
    add_case("/futexes/condition-under-wrapper", test_condition_under_wrapper);
    add_case("/futexes/late-release", test_late_release);
    add_case("/futexes/holders", test_holders);
    add_case("/futexes/inversion-among-many-orders", test_inversion_among_many_orders);
    add_case("/futexes/herd", test_herd);
    return g_test_run();
}
