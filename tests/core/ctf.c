/* Field types, from metadata and bytes small enough to decode on paper. */
#include "support/script.h"
#include "support/table.h"

typedef struct {
    const char *name;
    const char *tsdl, *json; /* the payload's members; either may be NULL */
    const char *hex;
    const char *filter; /* what the one event holds */
} Example;

#define MEMBER(name, class) "{'name':'" name "','field-class':" class "}"
#define INTEGER(sign, bits, order)                                                                 \
    "{'type':'fixed-length-" sign "-integer','length':" #bits ",'byte-order':'" order "-endian'}"
#define BYTE INTEGER("unsigned", 8, "little")
#define TEXT "{'type':'null-terminated-string'}"

/* clang-format off */
static const Example examples[] = {
    {"little-endian-bits",
     "integer { size = 3; } a; integer { size = 9; signed = true; } b; integer { size = 4; } c;",
     MEMBER("a", INTEGER("unsigned", 3, "little")) "," MEMBER("b", INTEGER("signed", 9, "little"))
     "," MEMBER("c", INTEGER("unsigned", 4, "little")),
     "f5 9f", "a == 5 and b == -2 and c == 9"},
    {"big-endian-bits",
     "integer { size = 3; byte_order = be; } a;"
     "integer { size = 9; signed = true; byte_order = be; } b;"
     "integer { size = 4; byte_order = be; } c;",
     MEMBER("a", INTEGER("unsigned", 3, "big")) "," MEMBER("b", INTEGER("signed", 9, "big"))
     "," MEMBER("c", INTEGER("unsigned", 4, "big")),
     "bf e9", "a == 5 and b == -2 and c == 9"},
    {"64-bits-over-9-bytes",
     "integer { size = 4; } a; integer { size = 64; align = 1; } b; integer { size = 4; } c;",
     MEMBER("a", INTEGER("unsigned", 4, "little")) "," MEMBER("b", INTEGER("unsigned", 64, "little"))
     "," MEMBER("c", INTEGER("unsigned", 4, "little")),
     "f1 de bc 9a 78 56 34 12 27", "a == 1 and b == 0x7123456789abcdef and c == 2"},
    {"alignment",
     "byte a; integer { size = 16; align = 32; } b;",
     MEMBER("a", BYTE) "," MEMBER("b", "{'type':'fixed-length-unsigned-integer','length':16,"
                                       "'alignment':32,'byte-order':'little-endian'}"),
     "01 ff ff ff 02 01", "a == 1 and b == 258"},
    {"real",
     "floating_point { exp_dig = 8; mant_dig = 24; align = 8; } x;",
     MEMBER("x", "{'type':'fixed-length-floating-point-number','length':32,"
                 "'byte-order':'little-endian'}"),
     "00 00 c0 3f", "x > 1 and x < 2"},
    {"counted-text",
     "byte n; integer { size = 8; encoding = UTF8; } s[n]; byte z;",
     MEMBER("n", BYTE) ","
     MEMBER("s", "{'type':'dynamic-length-string','length-field-location':{'path':['n']}}") ","
     MEMBER("z", BYTE),
     "02 68 69 07", "s == \"hi\" and z == 7"},
    {"sequence-of-structures",
     "byte n; struct { byte k; string v; } items[n]; byte z;",
     MEMBER("n", BYTE) ","
     MEMBER("items", "{'type':'dynamic-length-array','length-field-location':"
                     "{'origin':'event-record-payload','path':['n']},'element-field-class':"
                     "{'type':'structure','member-classes':["
                     MEMBER("k", BYTE) "," MEMBER("v", TEXT) "]}}") ","
     MEMBER("z", BYTE),
     "02 01 61 00 02 6f 77 6c 00 07", "items contains \"owl\" and z == 7"},
    {"variant",
     "enum : byte { small, wordy = 5 ... 9 } tag; variant <tag> { byte small; string wordy; } v;"
     "byte z;",
     MEMBER("tag", BYTE) ","
     MEMBER("v", "{'type':'variant','selector-field-location':{'path':['tag']},'options':["
                 "{'name':'small','selector-field-ranges':[[0,0]],'field-class':" BYTE "},"
                 "{'name':'wordy','selector-field-ranges':[[5,9]],'field-class':" TEXT "}]}") ","
     MEMBER("z", BYTE),
     "06 6f 77 6c 00 07", "tag == 6 and v contains \"owl\" and z == 7"},
    {"variable-length-integers", NULL,
     MEMBER("u", "{'type':'variable-length-unsigned-integer'}") ","
     MEMBER("s", "{'type':'variable-length-signed-integer'}"),
     "ac 02 d4 7d", "u == 300 and s == -300"},
    {"absent-optional", NULL,
     MEMBER("has", "{'type':'fixed-length-boolean','length':8,'byte-order':'little-endian'}") ","
     MEMBER("o", "{'type':'optional','selector-field-location':{'path':['has']},"
                 "'field-class':" BYTE "}") ","
     MEMBER("z", BYTE),
     "00 07", "z == 7"},
};
/* clang-format on */

static void write_tsdl(const char *members)
{
    write_file("trace/metadata",
               text("/* CTF 1.8 */ typealias integer { size = 8; } := byte;\n"
                    "trace { major = 1; minor = 8; byte_order = le; };\n"
                    "event { name = \"sample\"; fields := struct { %s }; };\n",
                    members),
               -1);
}

static void write_json(const char *members)
{
    g_autofree char *json =
        g_strdup_printf("\036{'type':'preamble','version':2}\n\036{'type':'data-stream-class'}\n"
                        "\036{'type':'event-record-class','name':'sample','payload-field-class':"
                        "{'type':'structure','member-classes':[%s]}}\n",
                        members);
    write_file("trace/metadata", g_strdelimit(json, "'", '"'), -1);
}

static void write_stream(const char *hex)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (char **pair = split(hex, " "); *pair; pair++)
        g_string_append_c(bytes, (char)g_ascii_strtoull(*pair, NULL, 16));
    write_file("trace/stream", bytes->str, (gssize)bytes->len);
}

static void assert_decoded(const Example *example, const char *option, const char *reader)
{
    assert_report(text("info trace --no-cache %s", option), text("events,reader\n1,%s\n", reader));
    assert_report(text("events trace --no-cache %s --filter '%s'", option, example->filter),
                  "event\nsample\n");
}

static void test_example(const void *data)
{
    const Example *example = data;
    write_stream(example->hex);
    write_json(example->json);
    assert_decoded(example, "", "direct");
    if (!example->tsdl)
        return;
    write_tsdl(example->tsdl);
    assert_decoded(example, "", "direct");
    assert_decoded(example, "--reader babeltrace", "babeltrace");
}

/* Compact headers hold 27 bits of the clock, which wrap every 134,217,728 ns. */
static void test_clock_wraps(void)
{
    write_trace("0 0 tick\n"
                "100000000 0 tick\n"
                "200000000 0 tick\n"
                "334217727 0 tick\n"
                "9000000000 0 tick\n"
                "9000000001 0 tick\n");
    assert_report("events trace",
                  "time_ns\n0\n100000000\n200000000\n334217727\n9000000000\n9000000001\n");
    assert_report("info trace", "start,duration_ns\n5.000000000,9000000001\n");
}

static void test_clock_steps_back(void)
{
    write_trace("0 0 tick\n"
                "500 0 tick\n"
                "400 0 tick\n"
                "900 0 tick\n");
    assert_report("events trace", "time_ns\n0\n500\n500\n900\n");
    g_assert_cmpuint(where(report("health trace"), "kind", "clock-step")->rows->len, ==, 1);
}

static void test_unreadable_metadata(void)
{
    write_stream("01");
    write_tsdl("byte a; nonsense b;");
    assert_refused("info trace", 1, "metadata");
    write_json(MEMBER("a", "{'type':'nonsense'}"));
    assert_refused("info trace", 1, "nonsense");
    write_file("trace/metadata", "", 0);
    assert_refused("info trace", 1, "empty");
}

static void test_huge_length_is_damage(void)
{
    write_tsdl("integer { size = 32; } n; byte items[n];");
    write_stream("01 00 00 00 07 ff ff ff ff 07");
    g_assert_cmpuint(where(report("health trace"), "kind", "damage")->rows->len, ==, 1);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(examples); i++)
        add_data_case(text("/ctf/%s", examples[i].name), test_example, &examples[i]);
    add_case("/ctf/clock-wraps", test_clock_wraps);
    add_case("/ctf/clock-steps-back", test_clock_steps_back);
    add_case("/ctf/unreadable-metadata", test_unreadable_metadata);
    add_case("/ctf/huge-length", test_huge_length_is_damage);
    return g_test_run();
}
