/* Translates the template into a made-up language, in which each message is «the English one», and
 * runs a copy of threadline-cli that is installed beside that translation. */
#include "support/harness.h"
#include "support/script.h"

/* gettext translates nothing in the C locale, so that one is used under another name. */
#define TRANSLATED "LOCPATH=locales LC_ALL=xx_XX.utf8 tree/bin/threadline-cli"
#define ENGLISH "tree/bin/threadline-cli"

static void install_translation(void)
{
    shell("mkdir -p tree/bin tree/share/locale/xx/LC_MESSAGES locales && "
          "cp \"$(command -v threadline-cli)\" tree/bin && "
          "ln -s /usr/lib/locale/C.utf8 locales/xx_XX.utf8");
    /* The header and the few messages with a line break stay as they are. */
    shell("msginit --no-translator --no-wrap -l en -i \"$THREADLINE_SOURCE/po/threadline.pot\" -o "
          "- | "
          "sed -E '/\\\\n/!s/^(msgstr[^ ]*) \"(.+)\"$/\\1 \"«\\2»\"/' | "
          "msgfmt -o tree/share/locale/xx/LC_MESSAGES/threadline.mo -");
}

/* Thread 8 leaves a CPU that thread 7 has. */
static void write_contradiction(void)
{
    write_trace("0 0 switch idle 0 cat:7\n"
                "10 0 switch dog:8 S idle\n");
}

static void test_errors(void)
{
    install_translation();
    write_file("empty", "", 0);
    Outcome outcome = try_shell(TRANSLATED " info empty");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.err, "empty: «the file is empty»");

    write_contradiction();
    outcome = try_shell(TRANSLATED " events --filter 'cpu = 1' trace");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "«column 5: «write “==” to compare»»");
}

/* The format of a 64-bit number differs between machines, and gettext fills it in. */
static void test_wide_number(void)
{
    install_translation();
    write_file("trace.txt",
               "# tracer: nop\n"
               " cat-7 [000] .... 1.000000: first: a=1\n"
               "rubbish\n"
               " cat-7 [000] .... 2.000000: first: a=2\n",
               -1);
    assert_contains(shell(TRANSLATED " health --format csv trace.txt"),
                    "/trace.txt: ««line 3» is no ftrace event»; skipped it.»");
}

/* The store holds findings as text, so neither language may be served the other's. */
static void test_findings(void)
{
    install_translation();
    write_contradiction();
    for (int round = 0; round < 2; round++) {
        assert_lacks(shell(ENGLISH " health --format csv trace"), "«");
        const char *health = shell(TRANSLATED " health --format csv trace");
        assert_contains(health, "«Thread 8 leaves the CPU, but thread 7 was the last to get it.» "
                                "«Record sched_switch on every CPU, with no filter.»");
        assert_contains(health, "\ncontradiction,warning,");
    }
}

static void test_untranslated_locale_shares_cache(void)
{
    install_translation();
    write_contradiction();
    shell("ln -s xx_XX.utf8 locales/yy_YY.utf8");
    shell(ENGLISH " info trace && LOCPATH=locales LC_ALL=yy_YY.utf8 " ENGLISH " info trace");
    assert_same_text("stores", shell("ls cache/threadline/*.store | wc -l"), "1\n");
}

static void test_exported_names(void)
{
    static const char *const reports[] = {"threads", "processes", "cpus",        "syscalls",
                                          "slices",  "events",    "event-types", "latency"};
    install_translation();
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        const char *arguments = text("%s --format csv \"$THREADLINE_SAMPLE\"", reports[i]);
        assert_same_text(reports[i], shell(TRANSLATED " %s", arguments),
                         shell(ENGLISH " %s", arguments));
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/translation/errors", test_errors);
    add_case("/translation/wide-number", test_wide_number);
    add_case("/translation/findings", test_findings);
    add_case("/translation/shared-cache", test_untranslated_locale_shares_cache);
    add_case("/translation/exported-names", test_exported_names);
    return g_test_run();
}
