/* The function_graph tracer: its text under each option, and its calls in the reports. */
#include "support/table.h"

#define HEADER "# tracer: function_graph\n#\n"
#define RECORDED "corpus/recorded/function-graph/"
#define RULE " ------------------------------------------\n"

static void write_text(const char *lines)
{
    write_file("t", lines, -1);
}

static void assert_nothing_skipped(void)
{
    g_assert_cmpuint(where(report("health t"), "kind", "damage")->rows->len, ==, 0);
    g_assert_cmpuint(where(report("health t"), "kind", "skipped")->rows->len, ==, 0);
}

/* Sums the durations that are printed at the exits and leaves of each function. An interrupt can
 * come before the kernel starts a call's clock; the call then lasts as long as its callees. */
static const char *durations_in(const char *command)
{
    return shell(
        "%s | awk -F'|' 'BEGIN { print \"function,calls,inclusive_ns\" } "
        "/^#/ || NF < 2 { next } "
        "{ name = $NF; gsub(/[ (){;]/, \"\", name) } "
        "/{$/ { open[++depth] = name; inside[depth] = 0; next } "
        "{ n = split($(NF - 1), words, \" \"); took = words[n - 1] * 1000 } "
        "name == \"}\" { if (took < inside[depth]) took = inside[depth]; name = open[depth--] } "
        "{ calls[name]++; ns[name] += took; inside[depth] += took } "
        "END { for (name in calls) printf \"%%s,%%d,%%.0f\\n\", name, calls[name], ns[name] }'",
        command);
}

static void test_recorded_text(const void *name)
{
    const char *path = text(RECORDED "%s", (const char *)name);
    const Table *functions = report("functions %s", path);
    assert_table(where(functions, "function", "ksys_write"), "calls,space,partial\n101,kernel,\n");
    assert_table(functions, durations_in(text("cat %s", path)));
}

static void test_recorded_dat(void)
{
    assert_table(where(report("functions " RECORDED "trace.dat"), "function", "ksys_write"),
                 "calls,space,partial\n101,kernel,\n");
    /* The first of them is the trace's first event. */
    assert_table(where(report("functions " RECORDED "trace.dat"), "function", "mutex_unlock"),
                 "calls\n2\n");
}

static void test_against_trace_cmd(void)
{
    if (try_shell("command -v trace-cmd").status) {
        g_test_skip("trace-cmd is not installed");
        return;
    }
    shell("trace-cmd report " RECORDED "trace.dat >plain");
    shell("trace-cmd report -O fgraph:tailprint -O fgraph:depth " RECORDED "trace.dat >tails");
    shell("trace-cmd report -t -R " RECORDED "trace.dat >raw");
    const char *printed = durations_in("cat plain");
    assert_report("functions plain", printed);
    assert_report("functions tails", printed);
    gint64 expected = sum(where(table_parse(printed), "function", "ksys_write"), "inclusive_ns");
    static const char *const exact[] = {"raw", RECORDED "trace.dat"};
    for (guint i = 0; i < G_N_ELEMENTS(exact); i++)
        assert_table(where(report("functions %s", exact[i]), "function", "ksys_write"),
                     text("calls,inclusive_ns\n101,%" G_GINT64_FORMAT "\n", expected));
}

/* In each, outer takes 1,500.25 µs, of which inner takes 0.125 µs. */
static const char *const options[][2] = {
    {"no-header", " 0)               |  outer() {\n"
                  " 0)   0.125 us    |    inner();\n"
                  " 0) # 1500.250 us |  }\n"},
    {"no-cpu", HEADER "              |  outer() {\n"
                      "  0.125 us    |    inner();\n"
                      "# 1500.250 us |  }\n"},
    {"tail-and-overrun", " 12)               |  outer [ext4]() {\n"
                         " 12)   0.125 us    |    inner [ext4]();\n"
                         " 12)   1500.250 us |  } /* outer [ext4] */\n"
                         " (Overruns: 0)\n"},
    {"retval", " 0)               |  outer() {\n"
               " 0)   0.125 us    |    inner(); /* = -22 */\n"
               " 0) # 1500.250 us |  } /* outer = 0x0 */\n"},
    {"args-and-retaddr", " 0)               |  outer(fd=3, buf=0x10) { /* <-caller+0x1/0x20 */\n"
                         " 0)   0.125 us    |    inner(n=1); /* <-outer+0x4/0x9 ret=0x1 */\n"
                         " 0) # 1500.250 us |  } /* outer ret=0x0 */\n"},
    {"irqs", " 0)  a b|c-7   |               |  outer() {\n"
             " 0)  a b|c-7   |   ==========> |\n"
             " 0)  a b|c-7   |   0.125 us    |    inner();\n"
             " 0)  a b|c-7   |   <========== |\n"
             " 0)  a b|c-7   | # 1500.250 us |  }\n"},
    {"times-and-no-cpu", HEADER "    5.000001 |      sh-7     |               |  outer() {\n"
                                "    5.001502 |      sh-7     |   0.125 us    |    inner();\n"
                                "    5.001502 |      sh-7     | # 1500.250 us |  }\n"},
    {"trace-cmd",
     "cpus=1\n"
     " sh-7 [000] 5.000001: funcgraph_entry:                   |  outer() {\n"
     " sh-7 [000] 5.000002: funcgraph_entry:        0.125 us   |    inner(); (ret=0x1)\n"
     " sh-7 [000] 5.001501: funcgraph_exit:       # 1500.250 us |  } (ret=0x0)\n"},
};

static void test_option(const void *lines)
{
    write_text(lines);
    assert_report("calls t", "depth,function,calls,self_ns,inclusive_ns,partial\n"
                             "0,outer,1,1500125,1500250,\n1,inner,1,125,125,\n");
    assert_nothing_skipped();
}

static void test_fields(void)
{
    write_text(" 0)   0.125 us    |  f(fd=3, n=1); /* ret=-22 */\n");
    assert_contains(cell(report("events t"), 0, "fields"), "args=\"fd=3,n=1\"");
    assert_contains(cell(report("events t"), 1, "fields"), "retval=-22");
}

static void test_missing_columns(void)
{
    const char *health = "threadline-cli health %s";
    assert_contains(shell(health, RECORDED "trace.txt"), "laid out by their durations");
    assert_lacks(shell(health, RECORDED "trace-abstime.txt"), "funcgraph-");
    write_text(HEADER "    5.000010 |   0) outer() {\n"
                      "    5.000012 |   0)   inner();\n"
                      "    5.000030 |   0) }\n");
    assert_report("calls t", "depth,function,inclusive_ns\n0,outer,20000\n1,inner,0\n");
    assert_contains(shell(health, "t"), "funcgraph-duration");
}

/* Thread 7 sleeps on CPU 0 and goes on on CPU 1, before a banner says who it was. */
static void test_banners(void)
{
    write_text(HEADER " 0)               |  read() {\n"
                      " 1)   1.000 us    |  tick();\n"
                      " 0)               |    schedule() {\n" RULE
                      " 1)    <idle>-0    =>     sh-7    \n" RULE "\n"
                      " 1) + 50.000 us   |    } /* schedule */\n" RULE
                      " 0)     sh-7    =>     ls-8    \n" RULE "\n"
                      " 0)   2.000 us    |  write();\n"
                      " 1) + 60.000 us   |  } /* read */\n");
    assert_report("calls t --tid 7",
                  "depth,function,inclusive_ns,partial\n0,read,60000,\n1,schedule,50000,\n");
    assert_report("calls t --tid 8", "function,inclusive_ns\nwrite,2000\n");
    assert_report("threads t", "tid,name\n7,sh\n8,ls\n");
    assert_nothing_skipped();
}

/* The lines of CPU 1 come before the leaf on CPU 0 has ended. */
static void test_two_cpus(void)
{
    write_text(" 5.000000 |   0)  sh-7  | ! 500.000 us  |  slow();\n"
               " 5.000100 |   1)  ls-8  |   1.000 us    |  quick();\n"
               " 5.000200 |   1)  ls-8  |               |  /* B|8|frame */\n"
               " 5.000300 |   1)  ls-8  |               |  /* sched_waking: comm=sh pid=7 prio=120 "
               "target_cpu=000 */\n");
    assert_report("events t", "time_ns,tid,event\n0,7,funcgraph_entry\n100000,8,funcgraph_entry\n"
                              "101000,8,funcgraph_exit\n200000,8,tracing_mark_write\n"
                              "300000,8,sched_waking\n500000,7,funcgraph_exit\n");
    assert_report("functions t --offset t=1ms", "function,inclusive_ns\nslow,500000\nquick,1000\n");
    assert_report("functions t --from 100500 --to 200us",
                  "function,inclusive_ns\nslow,99500\nquick,500\n");
}

static void test_loss_and_damage(void)
{
    write_text(HEADER " 0)               |  first() {\n"
                      " 0)   1.000 us    |    leaf();\n"
                      "CPU:0 [LOST 12 EVENTS]\n"
                      " 0)   2.000 us    |    leaf();\n"
                      " 0) + 90.000 us   |  } /* second */\n"
                      " 0)   4.000 us    |  whole();\n"
                      " 0)   8.000 us    |  cut_sh");
    assert_report("functions t", "function,calls,inclusive_ns,partial\nfirst,1,3000,partial\n"
                                 "leaf,2,3000,\nsecond,0,0,partial\nwhole,1,4000,\n");
    assert_table(where(report("health t"), "kind", "lost-events"), "count\n12\n");
    assert_contains(cell(where(report("health t"), "kind", "damage"), 0, "message"), "line 9");
}

static void test_raw_report(void)
{
    const char *path = "corpus/public/incubator/trace-func-graph";
    assert_table(where(report("functions %s", path), "function", "[kernel]+0xffffffffba65c410"),
                 text("calls\n%s", shell("grep -c 'entry.*ba65c410' %s", path)));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_data_case("/function-graph/recorded/plain", test_recorded_text, "trace.txt");
    add_data_case("/function-graph/recorded/abstime", test_recorded_text, "trace-abstime.txt");
    add_case("/function-graph/recorded/dat", test_recorded_dat);
    add_case("/function-graph/recorded/trace-cmd", test_against_trace_cmd);
    for (guint i = 0; i < G_N_ELEMENTS(options); i++)
        add_data_case(text("/function-graph/options/%s", options[i][0]), test_option,
                      options[i][1]);
    add_case("/function-graph/fields", test_fields);
    add_case("/function-graph/missing-columns", test_missing_columns);
    add_case("/function-graph/banners", test_banners);
    add_case("/function-graph/two-cpus", test_two_cpus);
    add_case("/function-graph/loss-and-damage", test_loss_and_damage);
    add_corpus_case("/function-graph/raw-report", test_raw_report);
    return g_test_run();
}
