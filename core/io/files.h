/* The analysis that stores, for each system call with a descriptor or a path, which file it was
 * about and how many bytes it moved. */
#pragma once

#include "analysis/analysis.h"
#include "io/descriptors.h"

/* Past this many events, only a question about files builds the analysis. The statistics tree and
 * the inspector do without it. */
enum { TL_EVENTS_WITH_UNASKED_FILES = 1000000 };

typedef enum {
    TL_ACCESS_OTHER,
    TL_ACCESS_OPEN,
    TL_ACCESS_READ,
    TL_ACCESS_WRITE,
    TL_ACCESS_SYNC
} TlAccessKind;

/* What a row of a report is about. */
typedef struct {
    guint32 kind; /* TlFileKind */
    gint32 fd;    /* if it has no name; else -1 */
} TlFileLabel;

typedef struct {
    TlAnalysis analysis;
    const TlSpans *accesses; /* by thread; level 1 has the second file of a copy */
    GArray *labels;          /* TlFileLabel */
    GPtrArray *names;        /* for each label: a path, or such as "pipe 3"; NULL if unknown */
} TlFiles;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFiles, tl_analysis_unref)

typedef struct {
    TlRange when;
    guint32 file; /* an index into the labels */
    TlAccessKind kind;
    guint64 bytes;
    gboolean failed, is_mapping;
    gboolean is_second; /* its time is that of the call's first file */
} TlAccess;

TlFiles *tl_files_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
/* NULL if the trace has no calls on files, or is too large and nobody has asked yet. */
TlFiles *tl_files_get_if_quick(const TlTrace *trace, GCancellable *cancellable, GError **error);

/* The calls that @thread began in @range. */
void tl_files_visit(const TlFiles *files, guint32 thread, TlRange range,
                    void (*visit)(const TlAccess *access, gpointer data), gpointer data);
/* The first (0) or second (1) file of the call that @thread is in at @time. */
gboolean tl_files_find(const TlFiles *files, guint32 thread, gint64 time, guint which,
                       TlAccess *access);
/* Its name, or else such as "fd 3". Interned. */
const char *tl_file_title(const TlFiles *files, guint32 file);
/* As exports have it. */
const char *tl_file_kind_name(TlFileKind kind);
