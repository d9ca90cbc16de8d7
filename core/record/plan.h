/* The commands that make one recording. */
#pragma once

#include "record/recipes.h"

enum { TL_DEFAULT_BUFFER_MB = 16, TL_MAX_BUFFER_MB = 4096 };

/* What the tracer is to do. */
typedef struct {
    TlTracer tracer;
    guint topics;    /* TlTopic */
    guint buffer_mb; /* for each CPU */
    gboolean no_kernel;
    const char *folder;
} TlRecordSettings;

/* What is recorded, and until when. With neither a program nor a process, the whole system. */
typedef struct {
    const char *const *program; /* with its arguments, or NULL */
    GPid pid;                   /* of a running process, or 0 */
    gint64 duration;            /* or 0 for no limit */
} TlRecordTarget;

/* Each command is a GStrv. */
typedef struct {
    /* LTTng runs by itself between these. */
    GStrv create, start;
    GPtrArray *kernel_setup, *user_setup, *ending;
    /* The other tracers record while the command that follows these words runs. */
    GStrv wrapper;
    char *preload; /* for the program's LD_PRELOAD, or NULL */
    gboolean uses_kernel;
    gboolean uses_main_buffer; /* of ftrace, where an instance will not do */
} TlPlan;

/* Why a tracer cannot record those topics; NULL if it can. */
const char *tl_plan_obstacle(const TlRecordSettings *settings);
/* @name is that of the session. The calls of @followed and its children are traced, or with 0 those
 * of the wrapped command. */
TlPlan *tl_plan_new(const TlRecordSettings *settings, const char *name, GPid followed);
void tl_plan_free(TlPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPlan, tl_plan_free)

/* Whether a recording is still of use without the kernel's events. */
gboolean tl_kernel_is_optional(const TlRecordSettings *settings);
/* A shell script that makes the same recording without Threadline. */
char *tl_plan_script(const TlRecordSettings *settings, const TlRecordTarget *target);
