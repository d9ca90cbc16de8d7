/* Who is who: lives, processes, programs and names. */
#include "support/script.h"
#include "support/table.h"

static const char fork_and_exec[] = "0 0 dump bash:10 0 1\n"
                                    "0 0 switch idle 0 bash:10\n"
                                    "5 0 enter clone\n"
                                    "10 0 fork bash:10 bash:11\n"
                                    "12 0 wakeup_new bash:11\n"
                                    "15 0 leave clone 11\n"
                                    "20 0 switch bash:10 S bash:11\n"
                                    "22 0 leave clone 0\n"
                                    "25 0 enter execve\n"
                                    "30 0 exec /bin/open-write 11 11\n"
                                    "35 0 leave execve 0\n"
                                    "40 0 enter write\n"
                                    "45 0 leave write 1\n"
                                    "50 0 enter write\n"
                                    "58 0 leave write -9\n"
                                    "60 0 exit open-write:11\n"
                                    "70 0 switch open-write:11 X idle\n"
                                    "100 0 end\n";

static void test_fork_and_exec_are_one_process(void)
{
    write_trace(fork_and_exec);
    assert_report("processes trace",
                  "pid,ppid,name,names,birth_ns,end_ns,threads,syscalls,cpu_ns,cpu_inclusive_ns\n"
                  "10,0,bash,bash,,,1,1,20,70\n"
                  "11,10,open-write,bash → open-write,10,70,1,3,50,50\n");
}

static void test_split_exec_gives_each_program(void)
{
    write_trace(fork_and_exec);
    assert_report("processes trace --pid 11 --split-exec", "pid,name,syscalls,cpu_ns\n"
                                                           "11,bash,1,10\n"
                                                           "11,open-write,2,40\n");
}

/* The child's return from clone has no entry, so it is no call of the child's. */
static void test_system_calls_belong_to_the_process(void)
{
    write_trace(fork_and_exec);
    assert_report("syscalls trace", "pid,name,syscall,count,errors,total_ns,max_ns\n"
                                    "10,bash,clone,1,0,10,10\n"
                                    "11,open-write,execve,1,0,10,10\n"
                                    "11,open-write,write,2,1,13,8\n");
    assert_report("syscalls trace --from 42 --to 55", "pid,syscall,count,errors,total_ns,max_ns\n"
                                                      "11,write,1,0,8,5\n");
}

static void test_statistics_unfold_into_programs(void)
{
    write_trace(fork_and_exec);
    const Table *tree = report("statistics trace --pid 11");
    assert_table(where(tree, "depth", "0"), "name,cpu_ns\nopen-write,50\n");
    assert_table(where(where(tree, "depth", "1"), "name", "bash"), "cpu_ns\n10\n");
    assert_table(where(where(tree, "depth", "1"), "name", "open-write"), "cpu_ns\n40\n");
}

static void test_reused_id_is_two_lives(void)
{
    write_trace("0 0 switch idle 0 sh:10\n"
                "0 1 switch idle 0 make:20\n"
                "10 0 fork sh:10 sh:50\n"
                "20 0 switch sh:10 S first:50\n"
                "25 0 exit first:50\n"
                "30 0 switch first:50 X idle\n"
                "40 1 fork make:20 make:50\n"
                "45 0 free first:50\n"
                "50 1 switch make:20 S second:50\n"
                "70 1 switch second:50 S idle\n"
                "100 0 end\n");
    assert_report("threads trace --tid 50", "name,birth_ns,end_ns,cpu_ns,migrations,cpus\n"
                                            "first,10,30,10,0,0\n"
                                            "second,40,,20,0,1\n");
    assert_report("processes trace --pid 50", "name,ppid\nfirst,10\nsecond,20\n");
}

static void test_free_before_the_last_switch(void)
{
    write_trace("0 0 switch idle 0 sh:10\n"
                "0 1 switch sh:9 S idle\n"
                "10 0 fork sh:10 sh:11\n"
                "20 1 switch idle 0 sh:11\n"
                "30 1 exit sh:11\n"
                "39 0 free sh:11\n"
                "40 1 switch sh:11 X idle\n"
                "100 0 end\n");
    assert_report("threads trace --tid 11", "birth_ns,end_ns,cpu_ns,slices\n10,40,20,1\n");
}

static void test_unknown_process_is_not_invented(void)
{
    write_trace("0 0 switch idle 0 lone:7\n"
                "10 0 switch lone:7 S idle\n");
    assert_report("threads trace", "tid,pid,name,birth_ns,end_ns,cpu_ns\n7,,lone,,,10\n");
}

static void test_late_state_dump_only_fills_in(void)
{
    write_trace("0 0 switch idle 0 worker:8\n"
                "0 1 switch idle 0 lttng:30\n"
                "10 1 dump app:7 1 5\n"
                "11 1 dump worker:8:7 1 5\n"
                "12 1 dump worker:8:7 1 5\n"
                "40 0 switch worker:8 S idle\n");
    assert_report("threads trace --pid 7", "tid,pid,cpu_ns\n7,7,0\n8,7,40\n");
    assert_report("processes trace --pid 7", "name,ppid,threads,cpu_ns\napp,1,2,40\n");
}

static void test_exec_from_a_thread(void)
{
    write_trace("0 0 switch idle 0 sh:5\n"
                "0 1 switch sh:4 S idle\n"
                "5 0 fork sh:5 sh:10\n"
                "10 0 switch sh:5 S app:10\n"
                "15 0 fork app:10 app:11:10\n"
                "20 1 switch idle 0 app:11\n"
                "25 1 enter execve\n"
                "30 0 exit app:10\n"
                "35 0 switch app:10 32 idle\n"
                "40 1 exec /bin/next 10 11\n"
                "45 1 leave execve 0\n"
                "50 0 free app:11\n"
                "60 1 switch next:10 S idle\n"
                "100 0 end\n");
    assert_report("threads trace --pid 10", "tid,name,birth_ns,end_ns,cpu_ns,slices\n"
                                            "10,app,5,35,25,1\n"
                                            "10,next,15,,40,1\n");
    assert_report("processes trace --pid 10", "name,threads,end_ns,cpu_ns\nnext,2,,65\n");
}

static void test_switch_under_the_new_id_before_exec(void)
{
    write_trace("0 0 dump app:10 1 1\n"
                "0 0 switch idle 0 app:10\n"
                "0 1 switch sh:4 S idle\n"
                "15 0 fork app:10 app:11:10\n"
                "20 1 switch idle 0 app:11\n"
                "25 1 enter execve\n"
                "30 0 exit app:10\n"
                "35 0 switch app:10 32 idle\n"
                "40 1 switch app:10 R idle\n"
                "50 1 switch idle 0 app:10\n"
                "55 1 exec /bin/next 10 11\n"
                "60 1 switch next:10 S idle\n"
                "100 0 end\n");
    assert_report("threads trace --pid 10", "name,birth_ns,cpu_ns,slices\n"
                                            "app,,35,1\n"
                                            "next,15,30,2\n");
}

static void test_descendants_outlive_their_parent(void)
{
    write_trace("0 0 switch idle 0 init:1\n"
                "10 0 fork init:1 init:2\n"
                "10 0 switch init:1 S launcher:2\n"
                "15 0 fork launcher:2 launcher:3\n"
                "20 0 switch launcher:2 X daemon:3\n"
                "30 0 fork daemon:3 daemon:4\n"
                "40 0 switch daemon:3 S child:4\n"
                "80 0 switch child:4 S idle\n");
    assert_report("processes trace --pid 2 --descendants", "pid,ppid,cpu_ns,cpu_inclusive_ns\n"
                                                           "2,1,10,70\n"
                                                           "3,2,20,60\n"
                                                           "4,3,40,40\n");
}

static void test_containers_without_a_kernel_trace(void)
{
    assert_report("processes cases/containers", "pid,name,threads,events\n"
                                                "1,nginx,1,3\n"
                                                "1,redis,1,3\n");
}

/* Each program knows itself as process 1, and so does the host's init. */
static void test_containers_on_their_host(void)
{
    const Table *events = report("events corpus/recorded/container --filter 'vpid == 1'");
    guint marks = (guint)g_ascii_strtoull(
        shell("babeltrace2 corpus/recorded/container/trace/ust | wc -l"), NULL, 10);
    g_assert_cmpuint(where(events, "pid", "182")->rows->len, >, 0);
    g_assert_cmpuint(where(events, "pid", "183")->rows->len, >, 0);
    const Table *own = report("events corpus/recorded/container --pid 182 --pid 183 --filter "
                              "'event ~ \"^lttng_ust\"'");
    g_assert_cmpuint(own->rows->len, ==, marks);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/tasks/fork-and-exec", test_fork_and_exec_are_one_process);
    add_case("/tasks/split-exec", test_split_exec_gives_each_program);
    add_case("/tasks/system-calls", test_system_calls_belong_to_the_process);
    add_case("/tasks/statistics", test_statistics_unfold_into_programs);
    add_case("/tasks/reused-id", test_reused_id_is_two_lives);
    add_case("/tasks/free-before-last-switch", test_free_before_the_last_switch);
    add_case("/tasks/unknown-process", test_unknown_process_is_not_invented);
    add_case("/tasks/late-state-dump", test_late_state_dump_only_fills_in);
    add_case("/tasks/exec-from-thread", test_exec_from_a_thread);
    add_case("/tasks/new-id-before-exec", test_switch_under_the_new_id_before_exec);
    add_case("/tasks/descendants", test_descendants_outlive_their_parent);
    add_case("/tasks/containers/alone", test_containers_without_a_kernel_trace);
    add_case("/tasks/containers/on-their-host", test_containers_on_their_host);
    return g_test_run();
}
