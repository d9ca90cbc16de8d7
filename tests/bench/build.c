/* Writes the trace of a parallel build: bench-build FOLDER PROCESSES
 * Each process makes about a hundred calls. The number of races that it has is printed. */
#include "support/call-writer.h"

enum { MAKES = 4, JOBS_OF_A_MAKE = 8, HEADERS = 5000, INCLUDES = 18, RACE_EVERY = 10000 };
enum { TOP = 100, FIRST_MAKE, FIRST_JOB = FIRST_MAKE + MAKES };
enum { WRITE_NEW = 01101, JOBSERVER_IN = 5, JOBSERVER_OUT = 6 };

typedef struct {
    int pid, make, step;
} Job;

static void start_job(CallWriter *writer, Job *job, int pid)
{
    *job = (Job){.pid = pid, .make = job->make};
    call_writer_add(writer, "%d access obj/%d.o = -2", job->make, pid);
    call_writer_add(writer, "%d read %d 1 = 1", job->make, JOBSERVER_IN);
    call_writer_add(writer, "%d fork %d", job->make, pid);
    call_writer_add(writer, "%d exec /usr/bin/cc", pid);
}

static void include_header(CallWriter *writer, const Job *job, int header)
{
    call_writer_add(writer, "%d openat -100 include/h%d.h 0 = -2", job->pid, header);
    call_writer_add(writer, "%d openat -100 /usr/include/sys/h%d.h 0 = 3", job->pid, header);
    call_writer_add(writer, "%d newfstatat 3 - 0x1000", job->pid);
    call_writer_add(writer, "%d read 3 4096 = 2000", job->pid);
    call_writer_add(writer, "%d close 3", job->pid);
}

static void finish_job(CallWriter *writer, Job *job)
{
    call_writer_add(writer, "%d openat -100 obj/%d.o %d = 3", job->pid, job->pid, WRITE_NEW);
    call_writer_add(writer, "%d write 3 4096 = 4096", job->pid);
    call_writer_add(writer, "%d close 3", job->pid);
    call_writer_add(writer, "%d write 4 20 = 20", job->pid);
    call_writer_add(writer, "%d exit", job->pid);
    call_writer_add(writer, "%d wait4 -1 = %d", job->make, job->pid);
    call_writer_add(writer, "%d write %d 1 = 1", job->make, JOBSERVER_OUT);
    job->pid = 0;
}

/* A file that one running job writes and another reads. */
static void add_race(CallWriter *writer, int writing, int reading)
{
    call_writer_add(writer, "%d openat -100 /src/gen%d.h %d = 9", writing, writing, WRITE_NEW);
    call_writer_add(writer, "%d openat -100 /src/gen%d.h 0 = 9", reading, writing);
    call_writer_add(writer, "%d read 9 4096 = 0", reading);
}

int main(int argc, char **argv)
{
    guint64 count;
    if (argc != 3 || !g_ascii_string_to_unsigned(argv[2], 10, 1, 1 << 21, &count, NULL)) {
        g_printerr("Usage: bench-build FOLDER PROCESSES\n");
        return 2;
    }
    CallWriter *writer = call_writer_new(argv[1]);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    call_writer_add(writer, "%d chdir /src", TOP);
    call_writer_add(writer, "%d pipe2 3 4", TOP);
    call_writer_add(writer, "%d pipe2 %d %d", TOP, JOBSERVER_IN, JOBSERVER_OUT);
    Job jobs[MAKES * JOBS_OF_A_MAKE];
    for (int i = 0; i < MAKES; i++)
        call_writer_add(writer, "%d fork %d", TOP, FIRST_MAKE + i);
    for (guint i = 0; i < G_N_ELEMENTS(jobs); i++)
        jobs[i] = (Job){.make = FIRST_MAKE + (int)i % MAKES};
    int n_races = 0;
    for (guint64 started = 0, finished = 0; finished < count;) {
        Job *job = &jobs[g_rand_int_range(random, 0, G_N_ELEMENTS(jobs))];
        if (!job->pid && started < count) {
            start_job(writer, job, FIRST_JOB + (int)started++);
            if (started % RACE_EVERY == 0 && job != jobs && jobs->pid && ++n_races)
                add_race(writer, jobs->pid, job->pid);
        } else if (job->pid && job->step++ < INCLUDES) {
            include_header(writer, job, g_rand_int_range(random, 0, HEADERS));
        } else if (job->pid) {
            finish_job(writer, job);
            finished++;
        }
    }
    call_writer_finish(writer);
    g_print("%d\n", n_races);
    return 0;
}
