/* Races on files: what conflicts, what orders, and how they rank. */
#include "support/call-writer.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"
#define COLUMNS "path,kind,pid_a,pid_b\n"

/* 02 is O_RDWR, 0100 O_CREAT, 0200 O_EXCL, 01000 O_TRUNC and 02000 O_APPEND. */
#define FORK "1 fork 7; 1 fork 8;"
#define OPEN "7 openat -100 /f 02 = 3; 8 openat -100 /f 02 = 3;"
#define WRITE "7 pwrite64 3 4 0 = 4;"
#define READ "8 pread64 3 4 0 = 4;"
#define RACE "/f,read-write,7,8\n"

static const char *const stories[][3] = {
    {"conflict/write-then-read", FORK OPEN WRITE READ, RACE},
    {"conflict/read-then-write", FORK OPEN READ WRITE, "/f,read-write,8,7\n"},
    {"conflict/two-reads", FORK OPEN "7 read 3 4 = 4;" READ, ""},
    {"conflict/positions", FORK OPEN "7 write 3 4 = 4; 8 write 3 4 = 4", "/f,write-write,7,8\n"},
    {"conflict/seek-apart", FORK OPEN "7 write 3 4 = 4; 8 lseek 3 4 0 = 4; 8 write 3 4 = 4", ""},
    {"conflict/shared-position", "1 openat -100 /f 01 = 3;" FORK "7 write 3 4 = 4; 8 write 3 4 = 4",
     ""},
    {"conflict/inherited-log", "7 dump 1 /f 1; 8 dump 1 /f 1; 7 write 1 4 = 4; 8 write 1 4 = 4",
     ""},
    {"conflict/appends",
     FORK "7 openat -100 /f 0 = -2; 7 openat -100 /f 02101 = 3; 7 write 3 4 = 4;"
          "8 openat -100 /f 02101 = 3; 8 write 3 4 = 4",
     ""},
    {"conflict/truncation", FORK OPEN READ "7 openat -100 /f 01001 = 4", "/f,read-write,8,7\n"},
    {"conflict/read-past-the-end", FORK OPEN "8 read 3 100 = 0; 7 pwrite64 3 4 50 = 4",
     "/f,read-write,8,7\n"},
    {"conflict/mapping", FORK OPEN WRITE "8 mmap 4096 1 2 3 0 = 4096", RACE},
    {"conflict/exec", FORK OPEN WRITE "8 exec /f", RACE},
    {"conflict/link",
     "1 link /f /g;" FORK "7 openat -100 /f 02 = 3; 8 openat -100 /g 02 = 3;" WRITE READ,
     "/g,read-write,7,8\n"},
    {"conflict/devices",
     FORK "7 openat -100 /dev/x 02 = 3; 8 openat -100 /dev/x 02 = 3;" WRITE READ
          "7 openat -100 /proc/x 02 = 3; 8 openat -100 /proc/x 02 = 3;" WRITE READ,
     ""},
    {"conflict/threads", "7 thread 8;" OPEN WRITE READ, ""},
    {"conflict/unknown-folders", "7 openat -100 f 02 = 3; 8 openat -100 f 02 = 3;" WRITE READ, ""},
    {"conflict/shared-unknown-folder",
     FORK "7 openat -100 f 02 = 3; 8 openat -100 ./f 02 = 3;" WRITE READ, "f,read-write,7,8\n"},
    {"conflict/chroot", FORK "8 chroot /jail;" OPEN WRITE READ, ""},
    {"same-path/other-working-folder",
     FORK "7 chdir /a; 8 chdir /b; 7 openat -100 d/f 02 = 3; 8 openat -100 d/f 02 = 3;" WRITE READ,
     ""},
    {"same-path/same-working-folder",
     FORK "7 chdir /a; 8 chdir /a; 7 openat -100 d/f 02 = 3; 8 openat -100 d/f 02 = 3;" WRITE READ,
     "/a/d/f,read-write,7,8\n"},
    {"same-path/folder-moved-away",
     "1 openat -100 /d/f 02 = 3; 1 rename /d /e;" FORK "8 openat -100 /d/f 02 = 3;" WRITE READ, ""},
    {"same-path/folder-made-anew",
     "1 openat -100 /d/f 02 = 3; 1 unlink /d; 1 mkdir /d;" FORK
     "8 openat -100 /d/f 0102 = 3;" WRITE READ,
     ""},
    {"name/failed-after-check", FORK "8 access /f; 7 unlink /f; 8 openat -100 /f 0 = -2",
     "/f,failed-after-check,7,8\n"},
    {"name/too-early", FORK "8 openat -100 /f 0 = -2; 7 openat -100 /f 0101 = 3",
     "/f,not-found,8,7\n"},
    {"name/folder", FORK "7 mkdir /d; 8 openat -100 /d/o 0101 = 3", "/d,name,7,8\n"},
    {"name/folder-too-late", FORK "8 openat -100 /d/o 0101 = -2; 7 mkdir /d", "/d,not-found,8,7\n"},
    {"name/both-make-folder", FORK "7 mkdir /d; 8 mkdir /d = -17; 8 openat -100 /d/o 0101 = 3", ""},
    {"name/left-over", FORK "7 unlink /f; 8 newfstatat 3 /f 0x1000", ""},
    {"name/replacement",
     FORK "7 openat -100 /t 0301 = 3;" WRITE "7 rename /t /f; 8 openat -100 /f 0 = 3;" READ,
     "/f,replace,7,8\n"},
    {"lost-update", FORK OPEN "7 pread64 3 4 0 = 4;" READ WRITE "8 pwrite64 3 4 0 = 4",
     "/f,lost-update,7,8\n"},
    {"no-lost-update", FORK OPEN READ WRITE READ "8 pwrite64 3 4 0 = 4", "/f,write-write,7,8\n"},
    {"order/fork", "7 openat -100 /f 02 = 3;" WRITE "7 fork 8;" READ, ""},
    {"order/after-fork", "7 openat -100 /f 02 = 3; 7 fork 8;" WRITE READ, RACE},
    {"order/wait", "8 fork 7;" OPEN WRITE "7 exit; 8 wait4 -1 = 7;" READ, ""},
    {"order/wait-for-another",
     "8 fork 7; 8 fork 9;" OPEN WRITE "7 exit; 9 exit; 8 wait4 -1 = 9;" READ, RACE},
    {"order/wait-in-container", "8 fork 7 0 2;" OPEN WRITE "7 exit; 8 wait4 -1 = 2;" READ, ""},
    {"order/waitid", "8 fork 7;" OPEN WRITE "7 exit; 8 waitid 0 0;" READ, ""},
    {"order/pipe", "1 pipe2 5 6;" FORK OPEN WRITE "7 write 6 1 = 1; 8 read 5 1 = 1;" READ, ""},
    {"order/pipe-too-early",
     "1 pipe2 5 6;" FORK OPEN "7 write 6 1 = 1;" WRITE "8 read 5 1 = 1;" READ, RACE},
    {"order/pipe-other-way", "1 pipe2 5 6;" FORK OPEN WRITE "8 write 6 1 = 1; 7 read 5 1 = 1;" READ,
     RACE},
    {"order/end-of-pipe", "1 pipe2 5 6;" FORK OPEN WRITE "7 exit; 8 read 5 1 = 0;" READ, ""},
    {"order/dumped-pipe",
     "7 dump 6 pipe:[9] 1; 8 dump 5 pipe:[9] 0;" OPEN WRITE "7 write 6 1 = 1; 8 read 5 1 = 1;" READ,
     ""},
    {"order/fifo",
     "1 mknodat -100 /p 010600;" FORK OPEN WRITE
     "7 openat -100 /p 01 = 6; 8 openat -100 /p 0 = 5; 7 write 6 1 = 1; 8 read 5 1 = 1;" READ,
     ""},
    {"order/socket-pair",
     "1 socketpair 5 6;" FORK OPEN WRITE "7 write 5 1 = 1; 8 read 6 1 = 1;" READ, ""},
    {"order/connection",
     FORK OPEN WRITE
     "7 socket 1 1 = 5; 7 connect 5 1; 7 write 5 1 = 1; 8 accept 4 1 = 6; 8 read 6 1 = 1;" READ,
     ""},
    {"order/other-connection",
     FORK OPEN "9 socket 1 1 = 5; 9 connect 5 1; 8 accept 4 1 = 6;" WRITE
               "7 socket 1 1 = 5; 7 connect 5 1; 7 write 5 1 = 1; 8 read 6 1 = 1;" READ,
     RACE},
    {"order/signal", FORK OPEN WRITE "7 kill 8 10;" READ, ""},
    {"order/no-signal", FORK OPEN WRITE "7 kill 8 0;" READ, RACE},
    {"order/futex", FORK OPEN WRITE "7 futex 64 1 1 = 1; 8 futex 64 0 0;" READ, ""},
    {"order/private-futex", FORK OPEN WRITE "7 futex 64 129 1 = 1; 8 futex 64 128 0;" READ, RACE},
    {"order/flock", FORK OPEN "7 flock 3 2;" WRITE "7 close 3; 8 flock 3 1;" READ, ""},
    {"order/shared-flocks", FORK OPEN "7 flock 3 1;" WRITE "7 flock 3 8; 8 flock 3 1;" READ, RACE},
    {"order/record-lock", FORK OPEN "7 fcntl 3 7 0;" WRITE "7 fcntl 3 6 0; 8 fcntl 3 7 0;" READ,
     ""},
    {"order/lock-file",
     FORK OPEN "7 openat -100 /l 0301 = 4;" WRITE
               "8 openat -100 /l 0301 = -17; 7 unlink /l; 8 openat -100 /l 0301 = 4;" READ
               "8 unlink /l",
     ""},
};

static void test_story(const void *data)
{
    const char *const *story = data;
    write_calls(story[1]);
    assert_report("file-races trace", text(COLUMNS "%s", story[2]));
}

static void test_rank_and_loss(void)
{
    write_calls(FORK "8 access /replaced; 7 rename /t /replaced; 7 unlink /across; 9 lose; 8 "
                     "access /across = -2;" OPEN WRITE READ
                     "8 access /gone; 7 unlink /gone; 8 openat -100 /gone 0 = -2");
    const Table *races = report("file-races trace");
    static const char *const paths[] = {"/gone", "/f", "/replaced", "/across"};
    g_assert_cmpuint(races->rows->len, ==, G_N_ELEMENTS(paths));
    for (guint i = 0; i < MIN(races->rows->len, G_N_ELEMENTS(paths)); i++) {
        g_assert_cmpstr(cell(races, i, "path"), ==, paths[i]);
        g_assert_cmpstr(cell(races, i, "order"), ==, i == 3 ? "unknown" : "none");
    }
    assert_contains(cell(races, 3, "story"), "order is unknown");
    assert_report("file-races trace --to 5us", "path\n/replaced\n/across\n");
}

enum {
    MAX_STEPS = 160,
    MAX_PROCESSES = 48,
    FILES = 6,
    PIPES = 2,
    FIRST_PID = 10,
    FIRST_FILE_FD = 10,
    FILE_BYTES = 24
};

typedef struct {
    int process;
    int file, begin, end; /* the file is -1 if it uses none */
    gboolean writes;
    guint8 past[MAX_STEPS]; /* the steps that come before it: the closure of all edges */
} Step;

typedef struct {
    GRand *random;
    CallWriter *writer;
    Step steps[MAX_STEPS];
    int n_steps, n_processes;
    int last[MAX_PROCESSES], parent[MAX_PROCESSES];
    enum { RUNNING, EXITED, REAPED } state[MAX_PROCESSES];
    int sent_to[MAX_STEPS]; /* the pipe, or -1 */
} Program;

static int pick(Program *program, int count)
{
    return g_rand_int_range(program->random, 0, count);
}

static void add_edge(Program *program, int from, Step *to)
{
    for (int i = 0; from >= 0 && i <= from; i++)
        to->past[i] |= i == from || program->steps[from].past[i];
}

static Step *add_step(Program *program, int process)
{
    Step *step = &program->steps[program->n_steps];
    *step = (Step){.process = process, .file = -1};
    add_edge(program, program->last[process], step);
    program->sent_to[program->n_steps] = -1;
    program->last[process] = program->n_steps++;
    return step;
}

static void use_file(Program *program, Step *step, int pid)
{
    step->file = pick(program, FILES);
    step->begin = pick(program, FILE_BYTES);
    step->end = step->begin + 1 + pick(program, 8);
    step->writes = pick(program, 3) == 0;
    call_writer_add(program->writer, "%d %s %d %d %d = %d", pid,
                    step->writes ? "pwrite64" : "pread64", FIRST_FILE_FD + step->file,
                    step->end - step->begin, step->begin, step->end - step->begin);
}

static void take_random_step(Program *program, int process)
{
    int pid = FIRST_PID + process, other = pick(program, program->n_processes),
        pipe = pick(program, PIPES), choice = pick(program, 12);
    Step *step = add_step(program, process);
    if (choice < 3 && program->n_processes < MAX_PROCESSES) {
        other = program->n_processes++;
        program->parent[other] = process;
        program->last[other] = program->n_steps - 1;
        call_writer_add(program->writer, "%d fork %d", pid, FIRST_PID + other);
    } else if (program->parent[other] == process && program->state[other] == EXITED) {
        program->state[other] = REAPED;
        add_edge(program, program->last[other], step);
        call_writer_add(program->writer, "%d wait4 -1 = %d", pid, FIRST_PID + other);
    } else if (choice == 3 && process > 0) {
        program->state[process] = EXITED;
        call_writer_add(program->writer, "%d exit", pid);
    } else if (choice == 4) {
        program->sent_to[program->n_steps - 1] = pipe;
        call_writer_add(program->writer, "%d write %d 1 = 1", pid, 4 + 2 * pipe);
    } else if (choice == 5) {
        for (int i = 0; i < program->n_steps; i++)
            if (program->sent_to[i] == pipe)
                add_edge(program, i, step);
        call_writer_add(program->writer, "%d read %d 1 = 1", pid, 3 + 2 * pipe);
    } else {
        use_file(program, step, pid);
    }
}

static gboolean races(const Program *program, int earlier, int later)
{
    const Step *a = &program->steps[earlier], *b = &program->steps[later];
    return a->file >= 0 && a->file == b->file && (a->writes || b->writes) && a->begin < b->end &&
           b->begin < a->end && !b->past[earlier];
}

/* Calls of one process on adjacent bytes are one use, which any of them may stand for. */
static gboolean stands_for_race(const Program *program, int earlier, int later)
{
    const Step *named = &program->steps[earlier];
    for (int i = 0; i < later; i++)
        if (program->steps[i].process == named->process && program->steps[i].file == named->file &&
            program->steps[i].writes == named->writes && races(program, i, later))
            return !program->steps[later].past[earlier];
    return FALSE;
}

/* Whether a write between the two covers @byte, and so takes the earlier one's place there. */
static gboolean is_overwritten(const Program *program, int earlier, int later, int byte)
{
    for (const Step *step = &program->steps[earlier + 1]; step < &program->steps[later]; step++)
        if (step->writes && step->file == program->steps[later].file && step->begin <= byte &&
            byte < step->end)
            return TRUE;
    return FALSE;
}

static gboolean has_row(const Table *rows, int file, int first, int second)
{
    rows = where(rows, "path", text("/%d", file));
    for (guint i = 0; i < rows->rows->len; i++) {
        gint64 a = number(rows, i, "pid_a") - FIRST_PID, b = number(rows, i, "pid_b") - FIRST_PID;
        if ((a == first && b == second) || (a == second && b == first))
            return TRUE;
    }
    return FALSE;
}

/* A read need not be named if a later read that comes after it races with the same write. */
static gboolean must_be_named(const Program *program, int earlier, int later)
{
    const Step *a = &program->steps[earlier], *b = &program->steps[later];
    for (int i = earlier + 1; !a->writes && i < later; i++)
        if (program->steps[i].past[earlier] && program->steps[i].process != a->process &&
            races(program, i, later))
            return FALSE;
    for (int byte = MAX(a->begin, b->begin); byte < MIN(a->end, b->end); byte++)
        if (!is_overwritten(program, earlier, later, byte))
            return TRUE;
    return FALSE;
}

/* Returns the number of rows. */
static guint check_random_program(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *folder = text("trace%u", seed);
    g_autofree Program *program = g_new0(Program, 1);
    program->random = random;
    program->writer = call_writer_new(folder);
    program->n_processes = 1;
    program->last[0] = program->parent[0] = -1;
    for (int i = 0; i < PIPES; i++)
        call_writer_add(program->writer, "%d pipe2 %d %d", FIRST_PID, 3 + 2 * i, 4 + 2 * i);
    for (int i = 0; i < FILES; i++)
        call_writer_add(program->writer, "%d openat -100 /%d 02 = %d", FIRST_PID, i,
                        FIRST_FILE_FD + i);
    while (program->n_steps < MAX_STEPS) {
        int process = pick(program, program->n_processes);
        if (program->state[process] == RUNNING)
            take_random_step(program, process);
    }
    call_writer_finish(program->writer);

    const Table *rows = report("file-races %s", folder);
    for (guint i = 0; i < rows->rows->len; i++) {
        int earlier = (int)(number(rows, i, "time_a_ns") / 1000) - PIPES - FILES,
            later = (int)(number(rows, i, "time_b_ns") / 1000) - PIPES - FILES;
        if (earlier < 0 || later >= MAX_STEPS || !stands_for_race(program, earlier, later))
            fail("seed %u: steps %d and %d are no race", seed, earlier, later);
    }
    for (int later = 0; later < MAX_STEPS; later++)
        for (int earlier = 0; earlier < later; earlier++)
            if (races(program, earlier, later) && must_be_named(program, earlier, later) &&
                !has_row(rows, program->steps[later].file, program->steps[earlier].process,
                         program->steps[later].process))
                fail("seed %u: the race of steps %d and %d is missing", seed, earlier, later);
    return rows->rows->len;
}

static void test_random_programs(void)
{
    guint n_rows = 0;
    for (guint32 seed = 1; seed <= 40 && !g_test_failed(); seed++)
        n_rows += check_random_program(seed);
    g_assert_cmpuint(n_rows, >, 40);
}

/* More processes than a clock's leaf and first branch hold. Only the last is not waited for. */
static void test_many_processes(void)
{
    enum { LAST = 3000 };
    CallWriter *writer = call_writer_new("trace");
    call_writer_add(writer, "1 openat -100 /f 02 = 3");
    for (int pid = 2; pid <= LAST; pid++) {
        call_writer_add(writer, "1 fork %d", pid);
        call_writer_add(writer, "%d pwrite64 3 1 %d = 1", pid, pid);
        call_writer_add(writer, "%d exit", pid);
    }
    for (int pid = 2; pid < LAST; pid++)
        call_writer_add(writer, "1 wait4 -1 = %d", pid);
    call_writer_add(writer, "1 pread64 3 9000 0 = 9000");
    call_writer_finish(writer);
    assert_report("file-races trace", COLUMNS "/f,read-write,3000,1\n");
}

static void test_recorded(void)
{
    assert_report("file-races " RECORDED "file-races/pairs",
                  "path,kind,ancestor_pid\n/data/counter,lost-update,173\n/data/"
                  "spool,failed-after-check,173\n");
    const Table *lucky = report("file-races " RECORDED "file-races/make-lucky");
    assert_table(lucky, "path,pid_a,pid_b\n/data/make-lucky/config.h,198,203\n");
    assert_contains(cell(lucky, 0, "story"), "common ancestor is make");
    assert_report("file-races " RECORDED "file-races/make-fixed", COLUMNS);
    assert_report("file-races " RECORDED "io", COLUMNS);
}

/* gcc's temporary files, the archive and the link are all ordered; only the header is not. */
static void test_compiler(void)
{
    const Table *races = report("file-races \"$THREADLINE_SOURCE/data/build-sample.tar.xz\"");
    assert_table(races, "path,kind,name_a,name_b\n/data/flaky/version.h,read-write,sh,cc1\n");
    shell("tar xf \"$THREADLINE_SOURCE/tests/recordings/files.tar.xz\"");
    assert_report("file-races c-build/fixed", COLUMNS);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(stories); i++)
        add_data_case(text("/file-races/%s", stories[i][0]), test_story, stories[i]);
    add_case("/file-races/rank-and-loss", test_rank_and_loss);
    add_case("/file-races/random-programs", test_random_programs);
    add_case("/file-races/many-processes", test_many_processes);
    add_case("/file-races/recorded", test_recorded);
    add_case("/file-races/compiler", test_compiler);
    return g_test_run();
}
