/* Trace Event JSON. In the written files, a ' stands for a ". */
#include "load/load.h"
#include "spans/flows.h"
#include "support/table.h"

#define TICK "{'ph':'i','pid':1,'tid':1,'ts':1,'name':'tick'}"

static void write_json(const char *json)
{
    write_file("t", g_strdelimit(free_after_case(g_strdup(json), g_free), "'", '"'), -1);
}

static const Table *findings(const char *kind)
{
    return where(report("health t"), "kind", kind);
}

static void assert_finding(const char *kind, const char *part)
{
    const Table *found = findings(kind);
    GString *all = g_string_new(NULL);
    for (guint row = 0; row < found->rows->len; row++)
        g_string_append(all, cell(found, row, "message"));
    assert_contains(free_after_case(g_string_free(all, FALSE), g_free), part);
}

/* Each event as "TIME KIND NAME", in order. */
static void assert_events(const char *expected)
{
    const Table *events = report("events t");
    g_autoptr(GString) got = g_string_new(NULL);
    for (guint row = 0; row < events->rows->len; row++)
        g_string_append_printf(got, "%s %s %s\n", cell(events, row, "time_ns"),
                               strchr(cell(events, row, "event"), ':') + 1,
                               split(cell(events, row, "fields"), "\"")[1]);
    assert_same_text("events", got->str, expected);
}

static void test_forms(void)
{
    static const char *const forms[] = {
        "{'traceEvents':[" TICK "," TICK "]}",
        "\xef\xbb\xbf {'displayTimeUnit':'ns', 'otherData':{}, 'traceEvents' : [" TICK "," TICK
        ",]}\n",
        "[" TICK "," TICK "]",
        "[" TICK "," TICK ",{}]",
        "[\n" TICK ",\n" TICK,
        "[\r\n" TICK ",\r\n" TICK ",\r\n",
        TICK "\n" TICK "\n",
        "{'traceEvents':[" TICK "]}\n[" TICK "]",
    };
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        write_json(forms[i]);
        assert_report("info t", "events\n2\n");
        g_assert_cmpuint(findings("damage")->rows->len + findings("skipped")->rows->len, ==, 0);
    }
    write_json(text("{'about':'%300000s','traceEvents':[" TICK "]}", ""));
    assert_finding("skipped", "beside the events: about.");
    assert_report("info t", "events\n1\n");
    shell("gzip t");
    assert_report("info t.gz", "events\n1\n");
}

static void test_nothing_to_read(void)
{
    write_json("{'traceEvents': [], 'systemTraceEvents': ''}");
    assert_refused("info t", 1, "t: this Trace Event JSON has no events");
    write_json("{'traceEvents': [{'ph':'i','ts");
    assert_refused("info t", 1, "cut short; read it up to byte 17");
    write_json("{'ph': 7.4, 'temperature': 20}");
    assert_refused("info t", 1, "not a trace");
}

static void test_folder(void)
{
    write_json("[" TICK "]");
    shell("mkdir folder && cp t folder/t.json");
    assert_report("info folder", "events\n1\n");
    shell("printf '# tracer: nop\\na-7 [000] 1.1: print: a\\na-7 [000] 1.2: print: b\\n' "
          ">folder/trace");
    assert_report("info folder", "events\n2\n");
}

static void test_times(void)
{
    write_json("[{'ph':'i','ts':1700000000000000.001,'name':'a'},"
               "{'ph':'i','ts':'1700000000000000.0046','name':'b'},"
               "{'ph':'X','ts':1.700000000000001e15,'dur':25E-3,'name':'c'}]");
    assert_events("0 instant a\n4 instant b\n999 begin c\n1024 end c\n");
    write_json("[{'ph':'i','ts':-1.5,'name':'a'},{'ph':'i','ts':0,'name':'b'}]");
    assert_events("0 instant a\n1500 instant b\n");
}

static void test_nesting(void)
{
    write_json("[{'ph':'X','ts':2,'dur':1,'name':'next'},{'ph':'X','ts':0,'dur':1,'name':'inner'},"
               "{'ph':'E','ts':2,'name':'middle'},{'ph':'B','ts':0,'name':'middle'},"
               "{'ph':'X','ts':0,'dur':3,'name':'outer'},{'ph':'X','ts':3,'dur':0,'name':'empty'},"
               "{'ph':'X','ts':4,'name':'open'}]");
    assert_events("0 begin outer\n0 begin middle\n0 begin inner\n1000 end inner\n2000 end middle\n"
                  "2000 begin next\n3000 end next\n3000 end outer\n3000 begin empty\n"
                  "3000 end empty\n4000 begin open\n");
    write_json("[{'ph':'X','ts':0,'dur':10,'name':'a'},{'ph':'X','ts':5,'dur':20,'name':'b'}]");
    assert_events("0 begin a\n5000 async_begin b\n10000 end a\n25000 async_end b\n");
}

static void test_tasks(void)
{
    write_json(
        "[{'ph':'i','ts':1,'pid':5,'tid':7},{'ph':'i','ts':2,'pid':6,'tid':'7'},"
        "{'ph':'i','ts':3,'pid':0,'tid':0},{'ph':'i','ts':4,'pid':'GPU','tid':'stream 1'},"
        "{'ph':'i','ts':5,'pid':5,'tid':8},"
        "{'ph':'M','pid':5,'name':'process_name','args':{'name':'browser'}},"
        "{'ph':'M','pid':5,'tid':7,'name':'thread_name','args':{'name':'a long first name'}},"
        "{'ph':'M','pid':6,'tid':7,'name':'thread_name','args':{'name':'other'}}]");
    assert_report("threads t", "pid,tid,name\n5,7,a long first name\n5,8,\n6,7,other\n0,0,\n"
                               "1000000003,1000000003,stream 1\n");
    assert_report("processes t",
                  "pid,name,threads\n5,browser,2\n6,other,1\n0,,1\n1000000003,GPU,1\n");
}

static void test_fields(void)
{
    write_json("[{'ph':'i','ts':1,'name':'a','cat':'io','args':{'size':4096,'name':'\\u00e9',"
               "'at':{'x y':-0.5,'ok':true},'list':[1,'b',{'c':[]}],'id':18446744073709551615}},"
               "{'ph':'i','ts':2,'name':'b','args':{'size':10}},"
               "{'ph':'C','ts':3,'pid':1,'name':'heap','id':2,'args':{'used':1.5,'value':'7'}}]");
    const Table *events = report("events t");
    assert_same_text("fields", cell(events, 0, "fields"),
                     "name=\"a\" cat=\"io\" args.size=4096 args.name=\"é\" args.at.x_y=-0.5 "
                     "args.at.ok=\"true\" args.list=[1,\"b\",{\"c\":[]}] "
                     "args.id=18446744073709551615");
    assert_same_text("fields", cell(events, 2, "fields"), "name=\"heap[2] used\" value=1.5 id=2");
    assert_same_text("fields", cell(events, 3, "fields"), "name=\"heap[2]\" value=7 id=2");
    assert_report("events t --filter 'args.size > 100'", "time_ns\n0\n");
    assert_report("events t --filter 'name == b and args.size < 100'", "time_ns\n1000\n");
}

static void test_many_sets_of_members(void)
{
    shell("{ echo [; seq 70000 | sed 's/.*/{\"ph\":\"i\",\"ts\":&,\"args\":{\"k&\":1}},/'; } >t");
    assert_report("info t", "events\n70000\n");
    assert_report("events t --filter 'args contains k69999'", "time_ns\n69998000\n");
}

static void test_skipped(void)
{
    write_json("{'traceEvents':[{'ph':'v','ts':1},{'ph':'i'},{'ph':'X','ts':1,'dur':1e30},"
               "{'ph':'b','ts':1},{'ph':'C','ts':1,'args':{'a':'many'}},{'a':1},"
               "{'ph':'M','name':'process_labels'}," TICK "],'stackFrames':{'1':{}},"
               "'systemTraceEvents':'Windows events'}");
    assert_report("info t", "events\n1\n");
    g_assert_cmpuint(findings("skipped")->rows->len, ==, 7);
    assert_finding("skipped", "clock marks (1, the first at byte 16)");
    assert_finding("skipped", "“dur” (2, the first at byte 34)");
    assert_finding("skipped", "stackFrames, systemTraceEvents.");
}

static void test_damage(void)
{
    write_json("[" TICK ",{'ph':'i','args':{'a':1},'na\n" TICK "]");
    gsize second = strlen("[" TICK ",");
    assert_report("info t", "events\n2\n");
    assert_finding("damage", text("bytes %zu to %zu", second, second + 28));

    static const char whole[] = "{'traceEvents':[" TICK "," TICK "]}";
    gsize first_end = strlen("{'traceEvents':[" TICK), second_end = strlen(whole) - 2;
    for (gsize length = first_end; length < strlen(whole); length++) {
        write_json(text("%.*s", (int)length, whole));
        assert_report("info t", length < second_end ? "events\n1\n" : "events\n2\n");
        gsize readable = length > first_end && length < second_end ? first_end + 1 : length;
        assert_finding("damage", text("cut short; read it up to byte %zu.", readable));
    }
}

static void test_with_ftrace(void)
{
    write_json("{'systemTraceEvents':'"
               "<idle>-0 [000] 1.000000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
               "prev_prio=120 prev_state=R ==> next_comm=a next_pid=901 next_prio=120\\n"
               "a-901 [000] 1.000004: sched_switch: prev_comm=a prev_pid=901 prev_prio=120 "
               "prev_state=S ==> next_comm=kworker next_pid=13 next_prio=120\\n"
               "kworker-13 [000] 1.000005: print: \\ud83d\\ude00',"
               "'traceEvents':[{'ph':'X','pid':900,'tid':901,'ts':1000001,'dur':2},"
               "{'ph':'i','pid':800,'tid':13,'ts':1000002}]}");
    assert_report("threads t", "pid,tid,name,cpu_ns\n900,901,a,4000\n800,13,,0\n"
                               ",13,kworker,1000\n");
    assert_contains(shell("threadline-cli events t"), "😀");
}

/* More than the sorter holds in memory, with the latest first. */
static void test_large_and_reversed(void)
{
    shell("{ echo [; seq 200000 -1 1 | sed 's/.*/{\"ph\":\"E\",\"ts\":&.5,\"pid\":1},"
          "{\"ph\":\"B\",\"ts\":&,\"pid\":1,\"name\":\"n&\"},/'; } >t");
    assert_report("event-types t",
                  "event,count\ntrace_event:begin,200000\ntrace_event:end,200000\n");
    g_assert_cmpuint(findings("clock")->rows->len, ==, 0);
    assert_report("events t --filter 'name == n123456'", "time_ns\n123455000\n");
}

/* Each link as "TID TIME > TID TIME", in microseconds. */
static void assert_links(const char *path, const char *expected)
{
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){path, NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    g_autoptr(TlFlows) flows = tl_flows_get(trace, NULL, NULL);
    g_autoptr(GArray) links = tl_spans_collect(flows->links, TL_NOBODY, TL_ALL_TIME);
    g_autoptr(GString) got = g_string_new(NULL);
    TL_FOREACH (TlSpan, link, links)
        g_string_append_printf(got, "%d %d > %d %d\n", tl_trace_thread(trace, link->thread)->tid,
                               (int)(link->when.begin / 1000),
                               tl_trace_thread(trace, link->detail)->tid,
                               (int)(link->when.end / 1000));
    assert_same_text("links", got->str, expected);
}

static void test_flows(void)
{
    write_json("[{'ph':'s','pid':1,'ts':1,'id':1},{'ph':'t','pid':2,'ts':2,'id':1},"
               "{'ph':'f','pid':3,'ts':3,'id':1},{'ph':'X','pid':3,'ts':5,'dur':9},"
               "{'ph':'s','pid':1,'ts':6,'id':1},{'ph':'f','pid':3,'ts':7,'id':1,'bp':'e'},"
               "{'ph':'f','pid':2,'ts':8,'id':1},"
               "{'ph':'X','pid':1,'ts':9,'dur':1,'bind_id':'0x1','flow_out':true},"
               "{'ph':'X','pid':3,'ts':11,'dur':1,'bind_id':'0x1','flow_in':true}]");
    assert_links("t", "1 1 > 2 2\n2 2 > 3 5\n1 6 > 3 7\n1 9 > 3 11\n");
    shell("threadline-cli timeline t -o linked.png && sed -i 's/\"f\"/\"t\"/; s/\"t\"/\"s\"/' t &&"
          "threadline-cli timeline t -o other.png && ! cmp -s linked.png other.png");
}

static void test_spans_and_counters(void)
{
    write_json("[{'ph':'X','pid':1,'ts':0,'dur':10,'name':'outer'},{'ph':'B','pid':1,'ts':2,'name':"
               "'inner'},"
               "{'ph':'E','pid':1,'ts':5},{'ph':'b','pid':1,'ts':3,'id':1,'name':'load'},"
               "{'ph':'e','pid':1,'tid':2,'ts':9,'id':1,'name':'load'},"
               "{'ph':'s','pid':1,'ts':1,'id':1},{'ph':'f','pid':2,'ts':3,'id':1},"
               "{'ph':'C','pid':1,'ts':0,'name':'heap','args':{'used':4}},"
               "{'ph':'C','pid':1,'ts':5,'name':'heap','args':{'used':8}}]");
    assert_report("spans t", "name,source,count,total_ns,self_ns\nouter,json,1,10000,7000\n"
                             "inner,json,1,3000,3000\nload,json,1,6000,6000\n");
    assert_report("counters t", "name,pid,samples,mean\nheap used,1,2,6\n");
}

/* The named columns of a report, as CSV. */
static const char *columns_of(const Table *table, const char *names)
{
    GString *csv = g_string_new(names);
    for (guint row = 0; row < table->rows->len; row++) {
        const char *separator = "\n";
        for (char **name = split(names, ","); *name; name++, separator = ",")
            g_string_append_printf(csv, "%s\"%s\"", separator, cell(table, row, *name));
    }
    return free_after_case(g_string_free(g_string_append_c(csv, '\n'), FALSE), g_free);
}

static void test_convert_and_back(const void *path)
{
    static const char *const reports[][2] = {
        {"spans", "name,count,unfinished,total_ns,self_ns,max_ns"},
        {"span-list", "name,tid,depth,begin_ns,duration_ns"},
        {"counters", "name,cpu,pid,unit,samples,min,max,last"},
        {"counter-values", "name,cpu,pid,time_ns,value"},
    };
    shell("threadline-cli convert %s -o t.json", (const char *)path);
    guint n_rows = 0;
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        const Table *before = report("%s %s", reports[i][0], (const char *)path);
        assert_report(text("%s t.json", reports[i][0]), columns_of(before, reports[i][1]));
        n_rows += before->rows->len;
    }
    g_assert_cmpuint(n_rows, >, 0);
}

static void test_convert_with_loss(void)
{
    write_file("t.txt",
               "# tracer: nop\n"
               "a-7 [000] 1.000000: print: B|7|cut \"short\"\na-7 [000] 1.000001: print: C|7|n|5\n"
               "a-7 [000] 1.000002: print: last before the loss\n"
               "CPU:0 [LOST 3 EVENTS]\n"
               "a-7 [000] 1.000005: print: B|7|whole\na-7 [000] 1.000006: print: B|7|same\n"
               "a-7 [000] 1.000007: print: S|7|open|1\n"
               "a-7 [000] 1.000008: print: C|7|n|1\n"
               "a-7 [000] 1.000009: print: E\na-7 [000] 1.000009: print: E\n",
               -1);
    shell("threadline-cli convert t.txt -o t.json");
    assert_report("spans t.json", "name,count,unfinished,total_ns\n\"cut \"\"short\"\"\",0,1,\n"
                                  "whole,1,0,4000\nsame,1,0,3000\nopen,0,1,\n");
    assert_report("counters t.json", "name,samples,mean\nn,2,3\n");
}

static void test_corpus(void)
{
    assert_links("corpus/public/incubator/flow_simple.json",
                 "15904 1 > 15895 1001\n15903 3002 > 15794 3220\n15794 3220 > 15894 3331\n");
    assert_report("event-types corpus/public/incubator/chromeos_system_trace.json",
                  "event,count\ntrace_event:object_snapshot,12\n");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/trace-event/forms", test_forms);
    add_case("/trace-event/nothing-to-read", test_nothing_to_read);
    add_case("/trace-event/folder", test_folder);
    add_case("/trace-event/times", test_times);
    add_case("/trace-event/nesting", test_nesting);
    add_case("/trace-event/tasks", test_tasks);
    add_case("/trace-event/fields", test_fields);
    add_case("/trace-event/many-sets-of-members", test_many_sets_of_members);
    add_case("/trace-event/skipped", test_skipped);
    add_case("/trace-event/damage", test_damage);
    add_case("/trace-event/with-ftrace", test_with_ftrace);
    add_case("/trace-event/large-and-reversed", test_large_and_reversed);
    add_case("/trace-event/flows", test_flows);
    add_case("/trace-event/spans-and-counters", test_spans_and_counters);
    add_data_case("/trace-event/convert/frames", test_convert_and_back,
                  "corpus/recorded/frames/trace.dat");
    add_data_case("/trace-event/convert/function-graph", test_convert_and_back,
                  "corpus/recorded/function-graph/trace.dat");
    add_data_case("/trace-event/convert/all-events", test_convert_and_back,
                  "corpus/recorded/all-events");
    add_case("/trace-event/convert/loss", test_convert_with_loss);
    add_corpus_case("/trace-event/corpus", test_corpus);
    return g_test_run();
}
