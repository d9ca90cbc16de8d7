#include "support/harness.h"

#include "base/startup.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    void (*run)(void);
    void (*run_with_data)(const void *data);
    const void *data;
    gboolean needs_corpus;
} Case;

typedef struct {
    void *pointer;
    GDestroyNotify destroy;
} Kept;

static GArray *kept;
static char *scratch, *corpus;

void *free_after_case(void *pointer, GDestroyNotify destroy)
{
    g_array_append_vals(kept, &(Kept){.pointer = pointer, .destroy = destroy}, 1);
    return pointer;
}

static void release(gpointer data)
{
    const Kept *item = data;
    if (item->pointer)
        item->destroy(item->pointer);
}

#define FORMATTED(format)                                                                          \
    ({                                                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        char *formatted = g_strdup_vprintf(format, arguments);                                     \
        va_end(arguments);                                                                         \
        (const char *)free_after_case(formatted, g_free);                                          \
    })

const char *text(const char *format, ...)
{
    return FORMATTED(format);
}

char **split(const char *whole, const char *separator)
{
    /* g_strsplit() takes quadratic time under AddressSanitizer, whose strstr() measures its input.
     */
    GPtrArray *parts = g_ptr_array_new();
    const char *end = whole + strlen(whole), *found;
    for (; (found = memmem(whole, end - whole, separator, strlen(separator)));
         whole = found + strlen(separator))
        g_ptr_array_add(parts, g_strndup(whole, found - whole));
    if (*whole)
        g_ptr_array_add(parts, g_strdup(whole));
    g_ptr_array_add(parts, NULL);
    return free_after_case(g_ptr_array_free(parts, FALSE), (GDestroyNotify)g_strfreev);
}

const char *file_text(const char *path)
{
    char *contents = NULL;
    if (g_file_get_contents(path, &contents, NULL, NULL))
        return free_after_case(contents, g_free);
    fail("cannot read %s", path);
    return "";
}

void write_file(const char *path, const void *bytes, gssize size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0755);
    g_assert_true(
        g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}

void fail(const char *format, ...)
{
    g_printerr("%s: %s\n", g_test_get_path(), FORMATTED(format));
    g_test_fail();
}

Outcome try_shell(const char *format, ...)
{
    const char *argv[] = {"/bin/sh", "-c", FORMATTED(format), NULL};
    char *out = NULL, *err = NULL;
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status,
                      &error))
        g_error("%s", error->message);
    return (Outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     .out = free_after_case(out, g_free),
                     .err = free_after_case(err, g_free)};
}

const char *shell(const char *format, ...)
{
    const char *command = FORMATTED(format);
    Outcome outcome = try_shell("%s", command);
    if (outcome.status != 0)
        fail("%s\nexited with %d: %.3000s", command, outcome.status, outcome.err);
    return outcome.out;
}

const char *unprivileged(void)
{
    return geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search" : "";
}

void assert_contains(const char *whole, const char *part)
{
    if (!strstr(whole, part))
        fail("\"%s\" is missing from:\n%.1000s", part, whole);
}

void assert_lacks(const char *whole, const char *part)
{
    if (strstr(whole, part))
        fail("\"%s\" should not occur, but here is: %.200s", part, strstr(whole, part));
}

void assert_same_text(const char *what, const char *got, const char *expected)
{
    gsize at = 0, line = 0;
    for (; got[at] && got[at] == expected[at]; at++)
        if (got[at] == '\n')
            line = at + 1;
    if (got[at] != expected[at])
        fail("%s differs at byte %zu\n  expected: %.*s\n       got: %.*s", what, at,
             (int)strcspn(expected + line, "\n"), expected + line, (int)strcspn(got + line, "\n"),
             got + line);
}

void assert_refused(const char *arguments, int status, const char *message)
{
    Outcome outcome = try_shell("threadline-cli %s", arguments);
    if (outcome.status != status || !strstr(outcome.err, message))
        fail("%s\nshould exit with %d and say \"%s\", but gave %d: %s", arguments, status, message,
             outcome.status, outcome.err);
}

static gboolean link_corpus(const Case *test)
{
    return g_mkdir("corpus", 0700) == 0 && symlink(RECORDED_FOLDER, "corpus/recorded") == 0 &&
           (!test->needs_corpus || (symlink(text("%s/public", corpus), "corpus/public") == 0 &&
                                    symlink(text("%s/large", corpus), "corpus/large") == 0));
}

static void run_case(gconstpointer data)
{
    const Case *test = data;
    if (test->needs_corpus && !corpus) {
        g_test_skip("THREADLINE_CORPUS is not set");
        return;
    }
    if (g_mkdir(scratch, 0700) != 0 || g_chdir(scratch) != 0 || g_mkdir("tmp", 0700) != 0 ||
        symlink(TESTS_FOLDER "/cases", "cases") != 0 || !link_corpus(test))
        g_error("%s: %s", scratch, g_strerror(errno));
    if (test->run)
        test->run();
    else
        test->run_with_data(test->data);
    /* This stops the case's daemons, which would go on writing into the folder. */
    g_array_set_size(kept, 0);
    g_assert_cmpint(g_chdir("/"), ==, 0);
    const char *quoted = free_after_case(g_shell_quote(scratch), g_free);
    shell("chmod -R u+rwX %s && rm -rf %s", quoted, quoted);
    g_array_set_size(kept, 0);
}

static void add(const char *path, Case test)
{
    g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), run_case, g_free);
}

void add_case(const char *path, void (*run)(void))
{
    add(path, (Case){.run = run});
}

void add_data_case(const char *path, void (*run)(const void *data), const void *data)
{
    add(path, (Case){.run_with_data = run, .data = data});
}

void add_corpus_case(const char *path, void (*run)(void))
{
    add(path, (Case){.run = run, .needs_corpus = TRUE});
}

void add_trace_case(const char *path, const char *trace, void (*run)(const void *data),
                    const void *data)
{
    add(path, (Case){.run_with_data = run,
                     .data = data,
                     .needs_corpus = !g_str_has_prefix(trace, "recorded/")});
}

void harness_init(int *argc, char ***argv)
{
    tl_start_up();
    g_test_init(argc, argv, NULL);
    g_test_set_nonfatal_assertions();
    kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    g_array_set_clear_func(kept, release);

    const char *shared = g_getenv("THREADLINE_CORPUS");
    corpus = shared && *shared ? g_canonicalize_filename(shared, NULL) : NULL;
    /* Not g_get_tmp_dir(), which would remember the folder that is replaced below. */
    const char *tmp = g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/tmp";
    scratch = g_strdup_printf("%s/threadline-test-%d-%08x", tmp, getpid(), g_random_int());

    g_setenv("XDG_CACHE_HOME", text("%s/cache", scratch), TRUE);
    g_setenv("XDG_DATA_HOME", text("%s/data", scratch), TRUE);
    g_setenv("TMPDIR", text("%s/tmp", scratch), TRUE);
    g_setenv("PATH", text("%s:%s", CLI_FOLDER, g_getenv("PATH")), TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
    g_unsetenv("THREADLINE_CACHE_LIMIT_MB");
}
