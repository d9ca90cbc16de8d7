#include "reader/dialect.h"

#include "base/text.h"

#include <seccomp.h>
#include <stdlib.h>

/* Calls added since Linux 5.1 have one number on all these architectures. */
enum { FIRST_COMMON_SYSCALL = 424, LAST_COMMON_SYSCALL = 511 };

static const struct {
    gint64 since;
    TlDialect dialect;
} kernels[] = {
    {TL_VERSION(4, 14, 0), {.preempted = 256, .dead = 16 | 32, .idle = 128}},
    {TL_VERSION(4, 8, 0), {.preempted = 4096, .dead = 64, .idle = 1024}},
    {TL_VERSION(4, 2, 0), {.preempted = 2048, .dead = 64, .idle = 1024}},
    {TL_VERSION(3, 9, 0), {.preempted = 1024, .dead = 64}},
    {TL_VERSION(3, 2, 0), {.preempted = 512, .dead = 64}},
    {0, {.dead = 64}},
};

/* The first that matches wins, so a name precedes its prefixes. */
static const struct {
    const char *name;
    guint32 architecture, compat;
} architectures[] = {
    {"x86_64", SCMP_ARCH_X86_64, SCMP_ARCH_X86},
    {"x86-64", SCMP_ARCH_X86_64, SCMP_ARCH_X86},
    {"amd64", SCMP_ARCH_X86_64, SCMP_ARCH_X86},
    {"i386", SCMP_ARCH_X86, 0},
    {"i586", SCMP_ARCH_X86, 0},
    {"i686", SCMP_ARCH_X86, 0},
    {"-686", SCMP_ARCH_X86, 0},
    {"aarch64", SCMP_ARCH_AARCH64, SCMP_ARCH_ARM},
    {"arm64", SCMP_ARCH_AARCH64, SCMP_ARCH_ARM},
    {"arm", SCMP_ARCH_ARM, 0},
    {"riscv64", SCMP_ARCH_RISCV64, 0},
    {"ppc64", SCMP_ARCH_PPC64, SCMP_ARCH_PPC},
    {"powerpc64", SCMP_ARCH_PPC64, SCMP_ARCH_PPC},
    {"ppc", SCMP_ARCH_PPC, 0},
    {"powerpc", SCMP_ARCH_PPC, 0},
    {"s390x", SCMP_ARCH_S390X, SCMP_ARCH_S390},
};

static gint64 kernel_version(const char *release)
{
    if (!release || !g_ascii_isdigit(*release))
        return G_MAXINT64;
    char *rest;
    guint64 major = g_ascii_strtoull(release, &rest, 10);
    guint64 minor = *rest == '.' ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
    return (gint64)TL_VERSION(MIN(major, 999), MIN(minor, 999), 0);
}

TlDialect tl_dialect_of_kernel(const char *release)
{
    guint i = 0;
    while (kernel_version(release) < kernels[i].since)
        i++;
    TlDialect dialect = kernels[i].dialect;
    dialect.architecture = tl_architecture_named(release);
    return dialect;
}

TlDialect tl_dialect_of_states(GHashTable *states)
{
    /* Before Linux 4.14, the bit for "preempted" moved up with each new state, whose bit took its
     * place. So the highest state tells most, and the first row with a state that occurs wins. */
    static const struct {
        const char *release;
        guint states[5];
    } signs[] = {
        {.release = "4.8", .states = {4096}},
        {.release = "4.2", .states = {2048}},
        {.release = "3.9", .states = {1024, 1025}},
        {.release = "4.2", .states = {1026}}, /* an idle kernel thread */
        {.release = "3.2", .states = {512, 513}},
        {.release = "4.14", .states = {256, 128, 32, 16}},
        {.release = "4.8", .states = {130, 64}}, /* killable, and dead */
    };
    for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
        for (const guint *state = signs[i].states; *state; state++)
            if (g_hash_table_contains(states, GUINT_TO_POINTER(*state)))
                return tl_dialect_of_kernel(signs[i].release);
    return tl_dialect_of_kernel(NULL);
}

TlDialect tl_dialect_of_lttng(const char *release, gint64 lttng_version)
{
    TlDialect dialect = tl_dialect_of_kernel(release);
    gboolean raw_state =
        lttng_version < TL_VERSION(2, 9, 15) ||
        (lttng_version >= TL_VERSION(2, 10, 0) && lttng_version < TL_VERSION(2, 10, 12));
    if (raw_state && kernel_version(release) >= TL_VERSION(4, 14, 0)) {
        dialect.preempted = 4096;
        dialect.dead = 128;
        dialect.idle = 1024;
    }
    dialect.priority_bias = 100;
    return dialect;
}

guint32 tl_architecture_named(const char *text)
{
    for (guint i = 0; text && i < G_N_ELEMENTS(architectures); i++)
        if (strstr(text, architectures[i].name))
            return architectures[i].architecture;
    return 0;
}

guint32 tl_architecture_compat(guint32 architecture)
{
    for (guint i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (architectures[i].architecture == architecture)
            return architectures[i].compat;
    return 0;
}

const char *tl_syscall_name(guint32 architecture, gint64 number)
{
    if (!architecture && number >= FIRST_COMMON_SYSCALL && number <= LAST_COMMON_SYSCALL)
        architecture = SCMP_ARCH_X86_64;
    char *name = architecture && number >= 0 && number <= G_MAXINT
                     ? seccomp_syscall_resolve_num_arch(architecture, (int)number)
                     : NULL;
    const char *interned =
        name ? tl_intern(name, -1) : tl_intern_printf("syscall_%" G_GINT64_FORMAT, number);
    free(name);
    return interned;
}
