/* The ways in which a trace arrives. */
#include "base/array.h"
#include "base/finding.h"
#include "reader/unpack.h"
#include "support/script.h"
#include "support/table.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

static const char script[] = "0 0 dump a:1 0 1\n"
                             "0 0 switch idle 0 a:1\n"
                             "10 0 switch a:1 S idle\n"
                             "20 1 switch idle 0 a:1\n"
                             "50 1 switch a:1 S idle\n";

static void write_session(void)
{
    write_trace_of("session/kernel", (Machine){0}, script);
}

static void assert_session(const char *arguments)
{
    assert_report(text("threads %s", arguments), "tid,cpu_ns,slices\n1,40,2\n");
    assert_report(text("info %s", arguments), "events\n5\n");
}

static void test_any_part_of_the_recording(void)
{
    write_session();
    shell("mkdir session/kernel/index");
    assert_session("session");
    assert_session("session/kernel/");
    assert_session("session/kernel/index");
    assert_session("session/kernel/metadata");
    assert_session("session/kernel/kernel_1");
}

static void test_same_trace_twice(void)
{
    write_session();
    shell("ln -s session link && ln -s .. session/loop && cp -r session/kernel copy");
    assert_session("session/kernel session/kernel/metadata link/kernel");
    assert_session("session/kernel copy");
    shell("rm session/loop && ln -s . session/loop");
    assert_session("session");
}

static void test_tar(void)
{
    write_session();
    shell("tar cf a.tar session && tar czf a.tar.gz session && tar cJf a.tar.xz session &&"
          "tar --zstd -cf nameless -C session/kernel .");
    assert_session("a.tar");
    assert_session("a.tar.gz");
    assert_session("a.tar.xz");
    assert_session("nameless");
    assert_contains(cell(report("info a.tar"), 0, "path"), "a.tar/session");
    g_assert_cmpstr(shell("find tmp cache -name metadata"), ==, "");
}

static void add_entry(struct archive *archive, const char *name, const char *link, const char *file)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (file)
        g_assert_true(g_file_get_contents(file, &bytes, &size, NULL));
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, (link ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_symlink(entry, link);
    archive_entry_set_size(entry, (la_int64_t)size);
    g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
    if (size)
        archive_write_data(archive, bytes, size);
    archive_entry_free(entry);
}

static void free_archive(gpointer archive)
{
    archive_write_free(archive);
}

/* An archive of the session, in the format of its name's ending, still open for more. */
static struct archive *begin_archive_at(const char *path, const char *folder)
{
    struct archive *archive = free_after_case(archive_write_new(), free_archive);
    archive_write_set_format_filter_by_ext(archive, path);
    archive_write_open_filename(archive, path);
    for (char **name = split("metadata kernel_0 kernel_1", " "); *name; name++)
        add_entry(archive, text("%s/%s", folder, *name), NULL, text("session/kernel/%s", *name));
    return archive;
}

static void test_zip(void)
{
    write_session();
    archive_write_close(begin_archive_at("a.zip", "kernel"));
    assert_session("a.zip");
}

static void test_archive_writes_nowhere_else(void)
{
    write_session();
    shell("mkdir outside && echo x >payload");
    const char *here = free_after_case(g_get_current_dir(), g_free);
    struct archive *archive = begin_archive_at("a.tar", "kernel");
    add_entry(archive, "../escaped", NULL, "payload");
    add_entry(archive, "kernel/../../../escaped", NULL, "payload");
    add_entry(archive, text("%s/outside/escaped", here), NULL, "payload");
    add_entry(archive, "door", text("%s/outside", here), NULL);
    add_entry(archive, "door/escaped", NULL, "payload");
    add_entry(archive, "kernel/kernel_2", text("%s/session/kernel/kernel_1", here), NULL);
    archive_write_close(archive);
    assert_session("a.tar");
    g_assert_cmpstr(shell("find . -name escaped"), ==, "");
}

static void test_unpacked_size_is_limited(void)
{
    shell("head -c 4000000 /dev/zero >zeros && tar czf a.tar.gz zeros && mkdir out");
    g_autoptr(GArray) findings = TL_ARRAY_NEW(TlFinding);
    const char *out = free_after_case(g_canonicalize_filename("out", NULL), g_free);
    TlUnpacking tight = {.limit = 1000000, .findings = findings};
    TlUnpacking roomy = {.limit = 5000000, .findings = findings};
    g_assert_null(tl_unpack(&tight, "a.tar.gz", "a.tar.gz", out, NULL));
    g_assert_cmpstr(shell("find out -size +1000k"), ==, "");
    g_autoptr(GPtrArray) files = tl_unpack(&roomy, "a.tar.gz", "a.tar.gz", out, NULL);
    g_assert_nonnull(files);
    assert_refused("info a.tar.gz", 1, "no trace");

    /* A hard link costs as much as its file. */
    shell("ln zeros link && tar czf links.tar.gz zeros link");
    roomy.used = 0;
    g_assert_null(tl_unpack(&roomy, "links.tar.gz", "links.tar.gz", out, NULL));
}

static const char *skipped_in(const char *archive)
{
    return cell(where(report("health %s", archive), "kind", "skipped"), 0, "message");
}

static void test_links_in_an_archive(void)
{
    write_session();
    shell("mkdir parts && mv session/kernel/* parts && rm -r session");
    shell("mkdir -p session/kernel && ln parts/* session/kernel && mv parts/metadata parts/text &&"
          "tar cf hard.tar parts session");
    assert_session("hard.tar");
    shell(
        "cd session/kernel && ln -sf ../../parts/text metadata && ln -sf ../../parts/kernel_1 . &&"
        "ln -s kernel ../latest && cd ../.. && tar cf symbolic.tar session parts");
    assert_session("symbolic.tar");
    g_assert_cmpuint(where(report("health symbolic.tar"), "kind", "skipped")->rows->len, ==, 0);

    shell("tar cf partial.tar session parts/text");
    assert_contains(skipped_in("partial.tar"), "kernel_1");
    shell("tar cf links.tar session");
    assert_refused("info links.tar", 1, "link to no file");
}

static void test_hard_linked_chunks(void)
{
    shell("cp -r corpus/recorded/rotation . && chmod -R u+w rotation &&"
          "for a in $(find rotation -name metadata); do for b in $(find rotation -name metadata);"
          "do if ! [ $a -ef $b ] && cmp -s $a $b; then ln -f $a $b; fi; done; done &&"
          "tar cf a.tar rotation && tar tvf a.tar | grep 'metadata link to'");
    g_assert_cmpint(sum(report("info a.tar"), "events"), ==, 33604);
}

static void test_names_that_lead_out(void)
{
    write_session();
    shell("echo x >payload");
    struct archive *archive = begin_archive_at("a.zip", "../../kernel");
    add_entry(archive, "kernel/metadata", NULL, "payload");
    archive_write_close(archive);
    assert_session("a.zip");
    assert_contains(cell(report("info a.zip"), 0, "path"), "a.zip/kernel");
    assert_contains(skipped_in("a.zip"), "kernel/metadata");
    g_assert_cmpstr(shell("find . -name kernel"), ==, "./session/kernel\n");
}

static void test_accented_names(void)
{
    write_session();
    /* In this locale the zip is marked as having UTF-8 names. */
    setlocale(LC_CTYPE, "C.UTF-8");
    archive_write_close(begin_archive_at("a.zip", "séance"));
    setlocale(LC_CTYPE, "C");
    shell("mv session séance && tar --format=pax -cf a.tar séance");
    for (char **name = split("a.zip a.tar", " "); *name; name++) {
        const Table *info =
            table_parse(shell("LC_ALL=C threadline-cli info %s --format csv", *name));
        assert_table(info, "events\n5\n");
        assert_contains(cell(info, 0, "path"), "/séance");
    }
}

static void test_archives_in_an_archive(void)
{
    write_session();
    shell("tar czf inner.tar.gz session && echo x >notes && tar cf a.tar inner.tar.gz notes");
    assert_session("a.tar");
    assert_contains(cell(report("info a.tar"), 0, "path"), "a.tar/inner.tar.gz/session");

    shell("echo ' a-1 [0] 1.000001: tick: id=1' | gzip >bare.gz && xz <cases/regex.txt >text.xz &&"
          "gzip -k notes && tar cf b.tar bare.gz notes.gz text.xz");
    assert_report("info b.tar", "events\n1\n2\n");

    shell("tar cf beside.tar session text.xz");
    assert_session("beside.tar");
    assert_contains(skipped_in("beside.tar"), "text.xz");

    shell("for i in 1 2 3; do tar cf next.tar a.tar && mv next.tar a.tar; done");
    assert_refused("info a.tar", 1, "nest more than 4 deep");
    g_assert_cmpstr(shell("ls -A tmp"), ==, "");
}

static void test_archive_without_a_trace_names_the_cause(void)
{
    write_session();
    shell(": >void && tar cf a.tar void");
    assert_refused("info a.tar", 1, "a.tar/void: the file is empty");
    shell("seq 10000 >numbers && tar cf - numbers session | head -c 2000 >cut.tar");
    assert_refused("info cut.tar", 1, "the archive is damaged");
    shell("tar cf - session/kernel/metadata | head -c 512 >header.tar");
    assert_refused("info header.tar", 1, "the archive is damaged");

    struct archive *archive = free_after_case(archive_write_new(), free_archive);
    archive_write_set_format_zip(archive);
    archive_write_set_options(archive, "zip:encryption=zipcrypt");
    archive_write_set_passphrase(archive, "secret");
    archive_write_open_filename(archive, "locked.zip");
    add_entry(archive, "trace.txt", NULL, "cases/regex.txt");
    archive_write_close(archive);
    assert_refused("info locked.zip", 1, "locked.zip: the archive is encrypted");
}

static void test_stray_files(void)
{
    write_session();
    shell("cd session/kernel && echo 'Recorded on Monday' >README && : >empty && echo x >.hidden &&"
          "mkdir index && echo stale >index/kernel_0.idx && mkfifo pipe && ln -s absent dangling");
    assert_session("session");
    assert_session("session --reader babeltrace");
    g_assert_cmpuint(where(report("health session"), "kind", "damage")->rows->len, ==, 0);
}

static void test_odd_path(void)
{
    write_trace_of("-a \"b\" $c*,\n\377é/kernel", (Machine){0}, script);
    assert_session("./-a*");
    assert_session("./-a* --reader babeltrace");
    g_assert_true(g_utf8_validate(shell("threadline-cli info ./-a* --format json"), -1, NULL));
}

static void test_read_only_trace_is_untouched(void)
{
    write_session();
    const char *list = "find session -printf '%p %s %T@\\n' | sort";
    const char *before = shell("chmod -R a-w session && %s", list);
    for (char **reader = split("auto babeltrace", " "); *reader; reader++)
        assert_table(table_parse(shell("%s threadline-cli info session --format csv --reader %s",
                                       unprivileged(), *reader)),
                     "events\n5\n");
    g_assert_cmpstr(shell("%s", list), ==, before);
}

static void test_thousands_of_streams(void)
{
    enum { STREAMS = 3000 };
    g_autoptr(GString) ticks = g_string_new(NULL);
    for (guint i = 0; i < 2 * STREAMS; i++)
        g_string_append_printf(ticks, "%u %u tick\n", i, i % STREAMS);
    write_trace(ticks->str);
    assert_table(table_parse(shell("ulimit -n 1024; threadline-cli info trace --format csv")),
                 "events,cpus,duration_ns\n6000,3000,5999\n");
}

static void test_hosts_stay_apart(void)
{
    write_trace_of("left", (Machine){.host = "left"}, script);
    write_trace_of("right", (Machine){.host = "right"}, script);
    assert_report("threads left right", "tid,cpu_ns\n1,40\n1,40\n");
    assert_report("cpus left right", "cpu,busy_ns\n0,10\n1,30\n0,10\n1,30\n");
    shell("mv right moved");
    const char *shifted = "begin_ns,end_ns\n0,10\n20,50\n1000,1010\n1020,1050\n";
    assert_report("slices left moved --offset right=1us", shifted);
    assert_report("slices left moved --offset moved=-1000", shifted);
}

static void test_shipped_sample(void)
{
    const char *expected = shell("mkdir sample && tar xf \"$THREADLINE_SAMPLE\" -C sample &&"
                                 "babeltrace2 sample | wc -l");
    g_assert_cmpint(sum(report("info \"$THREADLINE_SAMPLE\""), "events"), ==,
                    g_ascii_strtoll(expected, NULL, 10));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/inputs/any-part", test_any_part_of_the_recording);
    add_case("/inputs/twice", test_same_trace_twice);
    add_case("/inputs/tar", test_tar);
    add_case("/inputs/zip", test_zip);
    add_case("/inputs/archive-stays-inside", test_archive_writes_nowhere_else);
    add_case("/inputs/archive-limit", test_unpacked_size_is_limited);
    add_case("/inputs/archive-links", test_links_in_an_archive);
    add_case("/inputs/archive-chunks", test_hard_linked_chunks);
    add_case("/inputs/archive-names-lead-out", test_names_that_lead_out);
    add_case("/inputs/archive-accents", test_accented_names);
    add_case("/inputs/archive-nested", test_archives_in_an_archive);
    add_case("/inputs/archive-cause", test_archive_without_a_trace_names_the_cause);
    add_case("/inputs/stray-files", test_stray_files);
    add_case("/inputs/odd-path", test_odd_path);
    add_case("/inputs/read-only", test_read_only_trace_is_untouched);
    add_case("/inputs/thousands-of-streams", test_thousands_of_streams);
    add_case("/inputs/hosts", test_hosts_stay_apart);
    add_case("/inputs/sample", test_shipped_sample);
    return g_test_run();
}
