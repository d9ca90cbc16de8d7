/* The manual, the man page and the completion, against the program. */
#include "support/harness.h"

#define PAGES "\"$THREADLINE_SOURCE\"/README.md \"$THREADLINE_SOURCE\"/docs/*.md"

/* Runs the lines of the "sh" blocks that name @trace. Each must print or write something. */
static void run_examples(const char *trace)
{
    char **examples = split(shell("sed -sn '/^```sh$/,/^```$/p' " PAGES
                                  " | sed -z 's/\\\\\\n//g' | grep '^threadline-cli .* %s'",
                                  trace),
                            "\n");
    g_assert_cmpuint(g_strv_length(examples), >, 3);
    for (char **example = examples; *example && **example; example++) {
        const char *output = strstr(*example, " -o "), *printed = shell("%s", *example);
        const char *result =
            output ? shell("cat %s | tr -d '\\0'", split(output + strlen(" -o "), " ")[0])
                   : printed;
        if (g_strv_length(split(result, "\n")) < 3)
            fail("“%s” gives no rows", *example);
    }
}

static void test_sample_examples(void)
{
    shell("ln -s \"$THREADLINE_SOURCE/data\" data");
    run_examples("data/");
}

static void test_perf_examples(void)
{
    shell("ln -s corpus/recorded/perf-daemon/perf.data perf.data");
    run_examples("perf.data");
}

static char **from_help(const char *command)
{
    char **words = split(
        shell("threadline-cli --help | %s | sort -u | xargs printf '%%s ' | sed 's/ $//'", command),
        " ");
    g_assert_cmpuint(g_strv_length(words), >, 20);
    return words;
}

static void test_everything_is_documented(void)
{
    const char *page = shell("cat \"$THREADLINE_SOURCE/docs/command-line.md\"");
    const char *man = shell("tr -d '\\\\' <\"$THREADLINE_SOURCE/data/threadline-cli.1\"");
    for (char **report = from_help("sed -n '/^Reports:/,/^$/s/^  \\([a-z-]*\\) .*/\\1/p'"); *report;
         report++) {
        assert_contains(page, text("`%s`", *report));
        assert_contains(man, text(" %s", *report));
    }
    for (char **option = from_help("grep -oE -- '--[a-z][a-z-]+'"); *option; option++) {
        assert_contains(page, *option);
        assert_contains(man, *option);
    }
}

static void test_links(void)
{
    assert_same_text("broken links",
                     shell("grep -oE '\\]\\([^)#:]+[)#]' " PAGES
                           " | sed 's/[^/]*:](//; s/.$//' | while read -r file; do test -e "
                           "\"$file\" || echo \"$file\"; done"),
                     "");
}

static const char *completions(const char *before, const char *word)
{
    return shell("bash -c 'source \"$THREADLINE_SOURCE/data/completion.bash\"; COMP_CWORD=%d; "
                 "_threadline threadline-cli \"%s\" \"%s\"; echo \"${COMPREPLY[*]}\"'",
                 g_str_equal(before, "threadline-cli") ? 1 : 3, word, before);
}

static void test_completion(void)
{
    g_assert_cmpstr(completions("threadline-cli", "wait"), ==, "wait-chain wait-summary\n");
    g_assert_cmpstr(completions("trace", "--s"), ==,
                    "--skip-idle --slowest --sort --span --split-exec --sync --sysroot\n");
    g_assert_cmpstr(completions("--kind", ""), ==, "cpu syscall interrupt\n");
    g_assert_cmpstr(completions("threadline-cli", "rec"), ==, "record\n");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/manual/sample-examples", test_sample_examples);
    add_case("/manual/perf-examples", test_perf_examples);
    add_case("/manual/everything-is-documented", test_everything_is_documented);
    add_case("/manual/links", test_links);
    add_case("/manual/completion", test_completion);
    return g_test_run();
}
