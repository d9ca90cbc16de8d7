/* All of a trace.dat but its events: the container of trace-cmd.dat.v6(5) and .v7(5). */
#pragma once

#include "reader/ftrace/dat-clock.h"
#include "reader/tracepoint/addresses.h"

enum { TL_DAT_MAX_INSTANCES = 64 };

typedef enum { TL_DAT_PLAIN, TL_DAT_ZSTD, TL_DAT_ZLIB } TlDatCompression;

/* Where a CPU's pages are. It may reach past the end of the file. */
typedef struct {
    guint64 offset, size;
    guint cpu;
} TlDatExtent;

/* The top ring buffer, whose name is empty, or an instance. */
typedef struct {
    const char *name, *clock; /* interned */
    guint64 offset;
    guint32 page_size;
    gboolean compressed;
    GArray *extents;
} TlDatBuffer;

typedef struct {
    int fd;
    guint64 size;
    const char *shown; /* interned, like @uname and @clock_name */
    GArray *findings;

    guint version;
    gboolean big_endian;
    guint long_size; /* the kernel's */
    guint32 page_size;
    TlDatCompression compression;

    const char *uname, *clock_name;
    TlDatClock clock;
    guint n_cpus;
    GString *cpu_stats; /* the per_cpu/cpuN/stats files of all buffers */
    GHashTable *tgids;  /* by thread id */
    GArray *buffers;
    gboolean has_latency_text;
    guint64 skipped_options; /* a bit for each id that has its finding */

    GHashTable *formats; /* TlTracepointFormat by id */
    TlKernelAddresses *addresses;
    char *saved_cmdlines; /* lines of "TID NAME", or NULL */
} TlDatFile;

/* An empty one, for dat-open.h to fill. */
TlDatFile *tl_dat_file_new(const char *shown, GArray *findings);
TlDatFile *tl_dat_file_ref(TlDatFile *file);
void tl_dat_file_unref(TlDatFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDatFile, tl_dat_file_unref)

/* Up to @size bytes at @offset, which are put in @storage. */
TlBytes tl_dat_file_read(const TlDatFile *file, guint64 offset, guint64 size, GByteArray *storage);
/* NULL past the limit. The pointer is good until the next call. */
TlDatBuffer *tl_dat_file_add_buffer(TlDatFile *file, const char *name, guint64 offset);
void tl_dat_file_report_damage(TlDatFile *file, const char *what);
