/* The records are read by a series of short-lived workers. That bounds the memory that libtracecmd
 * 3.1 leaks for compressed pages, and a crash costs only the rest of one CPU. */
#include "reader/ftrace/dat-child.h"

#include "base/heap.h"
#include "reader/bytes.h"
#include "reader/tracepoint/formats.h"

#include <kbuffer.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

/* The library exports these without declaring them, so a later version may lack them. */
extern const char *tracecmd_get_uname(struct tracecmd_input *handle) __attribute__((weak));
extern const char *tracecmd_get_trace_clock(struct tracecmd_input *handle) __attribute__((weak));
extern unsigned long long tracecmd_get_cpu_file_size(struct tracecmd_input *handle, int cpu)
    __attribute__((weak));
extern void *tracecmd_record_kbuf(struct tracecmd_input *handle, struct tep_record *record)
    __attribute__((weak));
extern int tracecmd_page_size(struct tracecmd_input *handle) __attribute__((weak));

/* Stands in for libtraceevent's. libtracecmd would spend a tenth of a large load on the kernel's
 * symbols, which nothing here asks it for. */
int tep_parse_kallsyms(struct tep_handle *tep, const char *kallsyms)
{
    return 0;
}

enum { FLUSH_BYTES = 128 << 10, WORKER_BYTES = 32 << 20, PID_LIMIT = 4 << 20, PID_OFFSET = 4 };

typedef struct {
    guint64 first_offset, offset; /* of its first and its pending record; 0 before the first */
    gboolean started, finished;
} Cpu;

/* A CPU's next record, in a worker. */
typedef struct {
    const guint8 *data;
    guint64 time;
    int size;
    struct tep_record *record; /* the last that the library made */
    struct kbuffer *page;      /* the library's place in its page, or NULL */
    guint64 page_offset;
    gboolean is_plain; /* the library changes nothing in this page's records */
} Pending;

/* In memory that the workers share with their parent. */
typedef struct {
    struct tracecmd_input *file;
    struct tep_handle *parser;
    FILE *out;
    int n_cpus, reading; /* the CPU that the library was last asked for */
    gboolean big_endian;
    guint64 now;
    gint32 highest_pid;
    gsize buffered;
    Cpu cpus[TL_MAX_CPU + 1];
    Pending pending[TL_MAX_CPU + 1];
    TlHeapItem order[TL_MAX_CPU + 1];
    guint8 seen_pids[PID_LIMIT / 8];
    guint8 buffer[FLUSH_BYTES + TL_DAT_MAX_RECORD + sizeof(TlDatItem)];
} Shared;

static void flush(Shared *shared)
{
    if (fwrite(shared->buffer, 1, shared->buffered, shared->out) != shared->buffered ||
        fflush(shared->out))
        _exit(1);
    shared->buffered = 0;
}

static void send_item(Shared *shared, TlDatKind kind, int cpu, const void *data, guint32 size)
{
    TlDatItem item = {shared->now, size, (guint16)cpu, kind};
    memcpy(shared->buffer + shared->buffered, &item, sizeof item);
    memcpy(shared->buffer + shared->buffered + sizeof item, data, size);
    shared->buffered += sizeof item + size;
    if (shared->buffered >= FLUSH_BYTES)
        flush(shared);
}

static guint64 size_of_cpu(const Shared *shared, int cpu)
{
    gint64 size =
        tracecmd_get_cpu_file_size ? (gint64)tracecmd_get_cpu_file_size(shared->file, cpu) : 0;
    return MAX(size, 0);
}

static void finish_cpu(Shared *shared, int cpu, gboolean damaged)
{
    shared->cpus[cpu].finished = TRUE;
    if (damaged)
        send_item(shared, TL_DAT_DAMAGE, cpu, "", 0);
}

static gboolean take(Shared *shared, int cpu, struct tep_record *record)
{
    Pending *pending = &shared->pending[cpu];
    tracecmd_free_record(pending->record);
    *pending = (Pending){record->data, record->ts, record->size, record,
                         tracecmd_record_kbuf ? tracecmd_record_kbuf(shared->file, record) : NULL};
    return TRUE;
}

static gboolean ask_library(Shared *shared, int cpu)
{
    Cpu *state = &shared->cpus[cpu];
    struct tep_record *record = tracecmd_read_data(shared->file, cpu);
    if (!record || record->size < 0 || record->size > TL_DAT_MAX_RECORD) {
        /* The library ends a CPU silently at a page that it cannot unpack. */
        guint64 slack =
            tracecmd_page_size ? 2 * (guint64)tracecmd_page_size(shared->file) : G_MAXUINT32;
        guint64 reached = state->offset - state->first_offset + slack;
        finish_cpu(shared, cpu, record || reached < size_of_cpu(shared, cpu));
        return FALSE;
    }
    state->first_offset = state->started ? state->first_offset : record->offset;
    state->offset = record->offset;
    state->started = TRUE;
    if (record->missed_events)
        send_item(shared, TL_DAT_LOSS, cpu, &(TlDatLoss){record->ts, record->missed_events},
                  sizeof(TlDatLoss));
    return take(shared, cpu, record);
}

/* The library allocates each record, which is a third of its time. So once it has left a time as
 * the page has it, the page's other records are read in place. */
static gboolean read_next(Shared *shared, int cpu)
{
    Pending *pending = &shared->pending[cpu];
    struct kbuffer *page = pending->page;
    unsigned long long time = 0;
    shared->reading = cpu;
    const guint8 *data = page ? kbuffer_read_event(page, &time) : NULL;
    int place = data ? kbuffer_curr_offset(page) : 0, size = data ? kbuffer_event_size(page) : -1;
    if (pending->is_plain && size >= 0 && size <= TL_DAT_MAX_RECORD) {
        pending->data = data;
        pending->time = time;
        pending->size = size;
        shared->cpus[cpu].offset = pending->page_offset + place;
        kbuffer_next_event(page, NULL);
        return TRUE;
    }
    if (!ask_library(shared, cpu))
        return FALSE;
    pending->is_plain = data && pending->data == data && pending->time == time;
    pending->page_offset = pending->record->offset - place;
    return TRUE;
}

static gboolean resume(Shared *shared, int cpu)
{
    const Cpu *state = &shared->cpus[cpu];
    shared->pending[cpu] = (Pending){0};
    if (state->finished || !state->started)
        return !state->finished && read_next(shared, cpu);
    shared->reading = cpu;
    struct tep_record *record = tracecmd_read_at(shared->file, state->offset, NULL);
    if (record && record->offset == state->offset && record->cpu == cpu)
        return take(shared, cpu, record);
    finish_cpu(shared, cpu, TRUE);
    return FALSE;
}

/* Returns whether records remain. */
static gboolean work(Shared *shared)
{
    TlHeap heap = {shared->order};
    for (int cpu = 0; cpu < shared->n_cpus; cpu++)
        if (resume(shared, cpu))
            tl_heap_push(&heap, (TlHeapItem){shared->pending[cpu].time, cpu});
    for (gsize sent = 0; heap.length && sent < WORKER_BYTES;) {
        int cpu = shared->reading = (int)heap.items[0].index;
        const Pending *record = &shared->pending[cpu];
        guint32 pid =
            record->size < PID_OFFSET + 4
                ? 0
                : tl_load_ordered(record->data + PID_OFFSET, 4, shared->big_endian) % PID_LIMIT;
        shared->seen_pids[pid / 8] |= 1 << pid % 8;
        shared->highest_pid = MAX(shared->highest_pid, (gint32)pid);
        shared->now = record->time;
        send_item(shared, TL_DAT_RECORD, cpu, record->data, record->size);
        sent += sizeof(TlDatItem) + record->size;
        if (read_next(shared, cpu))
            tl_heap_replace_top(&heap, (TlHeapItem){record->time, cpu});
        else
            tl_heap_pop(&heap);
    }
    return heap.length > 0;
}

/* What the library leaks is always fresh memory, and faulting it in by small pages is slow. */
static void prepare_heap(void)
{
    enum { ROOM = WORKER_BYTES * 3 / 2, HUGE_PAGE = 2 << 20 };
    void *room = NULL;
    if (mallopt(M_MMAP_MAX, 0) && mallopt(M_TRIM_THRESHOLD, -1) &&
        posix_memalign(&room, HUGE_PAGE, ROOM) == 0)
        madvise(room, ROOM, MADV_HUGEPAGE);
    free(room);
}

static gboolean run_workers(Shared *shared)
{
    enum { DONE = 10, MORE };
    prepare_heap();
    for (int status = 0;;) {
        pid_t worker = fork();
        if (worker == 0)
            _exit(work(shared) ? MORE : DONE);
        if (worker < 0 || waitpid(worker, &status, 0) != worker)
            return FALSE;
        int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        if (outcome == DONE)
            return TRUE;
        if (outcome != MORE && shared->cpus[shared->reading].finished)
            return FALSE;
        if (outcome != MORE)
            finish_cpu(shared, shared->reading, TRUE);
        flush(shared);
    }
}

static void send_names(Shared *shared)
{
    for (gint32 pid = 1; pid <= shared->highest_pid; pid++) {
        if (!(shared->seen_pids[pid / 8] & 1 << pid % 8) ||
            !tep_is_pid_registered(shared->parser, pid))
            continue;
        struct {
            gint32 pid;
            char name[16];
        } named = {pid};
        g_strlcpy(named.name, tep_data_comm_from_pid(shared->parser, pid), sizeof named.name);
        send_item(shared, TL_DAT_NAME, 0, &named, sizeof named);
    }
}

static void copy_text(char *to, gsize size, const char *text)
{
    g_strlcpy(to, text ? text : "", size);
}

void tl_trace_dat_send(FILE *out, const void *data)
{
    const TlDatBuffer *buffer = data;
    struct tracecmd_input *top = tracecmd_open_head(buffer->path, TRACECMD_FL_LOAD_NO_PLUGINS);
    Shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!top || shared == MAP_FAILED || tracecmd_init_data(top) < 0)
        return;
    shared->file =
        buffer->instance < 0 ? top : tracecmd_buffer_instance_handle(top, buffer->instance);
    if (!shared->file)
        return;
    shared->out = out;
    shared->parser = tracecmd_get_tep(shared->file);
    shared->n_cpus = CLAMP(tep_get_cpus(shared->parser), 0, TL_MAX_CPU + 1);

    TlDatHead head = {0, tracecmd_buffer_instances(top), tep_is_file_bigendian(shared->parser)};
    shared->big_endian = head.big_endian;
    for (int cpu = 0; cpu < shared->n_cpus; cpu++) {
        head.bytes += size_of_cpu(shared, cpu);
        head.has_data[cpu] = size_of_cpu(shared, cpu) > 0 || !tracecmd_get_cpu_file_size;
    }
    copy_text(head.uname, sizeof head.uname, tracecmd_get_uname ? tracecmd_get_uname(top) : NULL);
    copy_text(head.clock, sizeof head.clock,
              tracecmd_get_trace_clock ? tracecmd_get_trace_clock(shared->file) : NULL);
    copy_text(head.instance, sizeof head.instance,
              buffer->instance < 0 ? "ftrace"
                                   : tracecmd_buffer_instance_name(top, buffer->instance));
    fwrite(&head, sizeof head, 1, out);
    tl_tracepoint_formats_send(shared->parser, out);
    fflush(out);

    if (run_workers(shared)) {
        send_names(shared);
        send_item(shared, TL_DAT_END, 0, "", 0);
    }
    flush(shared);
}
