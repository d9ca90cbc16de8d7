#include "reader/perf/omissions.h"

#include "base/array.h"
#include "base/finding.h"
#include "base/limits.h"

#include <glib/gi18n.h>
#include <stdint.h>

enum { AUX_INFO = 70, AUX_DATA = 71, STAT = 76, LAST_KNOWN_OWN_RECORD = 84 };

/* Of the known types, those that hold more than bookkeeping and are not read. */
static const struct {
    guint32 type;
    const char *content;
} unread_records[] = {
    {.type = PERF_RECORD_READ, .content = N_("counts by thread")},
    {.type = PERF_RECORD_NAMESPACES, .content = N_("namespaces")},
    {.type = PERF_RECORD_CGROUP, .content = N_("control groups")},
    {.type = PERF_RECORD_TEXT_POKE, .content = N_("changes to the kernel’s code")},
    {.type = STAT, .content = N_("counts from perf stat")},
};

static const struct {
    guint64 parts;
    const char *content;
} unread_parts[] = {
    {.parts = PERF_SAMPLE_BRANCH_STACK, .content = N_("branch stacks")},
    {.parts = PERF_SAMPLE_ADDR | PERF_SAMPLE_PHYS_ADDR, .content = N_("data addresses")},
    {.parts = PERF_SAMPLE_WEIGHT_TYPE, .content = N_("latencies")},
    {.parts = PERF_SAMPLE_TRANSACTION, .content = N_("transaction flags")},
    {.parts = PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_REGS_USER, .content = N_("registers")},
    {.parts = PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE, .content = N_("page sizes")},
    {.parts = PERF_SAMPLE_CGROUP, .content = N_("control groups")},
    {.parts = PERF_SAMPLE_AUX, .content = N_("hardware traces")},
    {.parts = PERF_SAMPLE_RAW, .content = N_("raw data of no known format")},
    {.parts = PERF_SAMPLE_READ, .content = N_("counts of tracepoints or of unnamed events")},
};

struct TlPerfOmissions {
    const TlPerfHeader *header;
    uintmax_t n_unread[G_N_ELEMENTS(unread_records)], n_unknown, aux_bytes;
    guint32 first_unknown, aux_kind;
    guint64 parts; /* PERF_SAMPLE_* that some sample had, less those that are read only at times */
    GHashTable *throttled; /* Throttle by id */
    uintmax_t n_throttles;
    guint64 throttled_ns;
};

typedef struct {
    guint64 id, since;
} Throttle;

TlPerfOmissions *tl_perf_omissions_new(const TlPerfHeader *header)
{
    TlPerfOmissions *omissions = g_new(TlPerfOmissions, 1);
    *omissions = (TlPerfOmissions){
        .header = header,
        .throttled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return omissions;
}

void tl_perf_omissions_free(TlPerfOmissions *omissions)
{
    g_hash_table_unref(omissions->throttled);
    g_free(omissions);
}

gboolean tl_perf_omissions_skip(TlPerfOmissions *omissions, const TlPerfRecord *record)
{
    guint32 type = record->type;
    if (G_LIKELY(type == PERF_RECORD_SAMPLE))
        return FALSE;
    TlBytes body = record->body;
    if (type == AUX_INFO)
        omissions->aux_kind = (guint32)tl_bytes_integer(&body, 4);
    if (type == AUX_DATA)
        omissions->aux_bytes += tl_bytes_integer(&body, 8);
    for (guint i = 0; i < G_N_ELEMENTS(unread_records); i++)
        if (unread_records[i].type == type) {
            omissions->n_unread[i]++;
            return TRUE;
        }
    if ((type > 0 && type <= TL_PERF_RECORD_DEFERRED_CHAIN) ||
        (type >= TL_PERF_FIRST_OWN_RECORD && type <= LAST_KNOWN_OWN_RECORD))
        return FALSE;
    if (body.left && omissions->n_unknown++ == 0)
        omissions->first_unknown = type;
    return TRUE;
}

/* A tracepoint that was only counted has no fields to be an event with. */
static gboolean counts_are_read(const TlPerfHeader *header, const TlPerfAttr *leader)
{
    if (!(leader->read_format & PERF_FORMAT_ID))
        return FALSE;
    for (guint i = leader->index + 1; i < header->attrs->len; i++) {
        const TlPerfAttr *member = header->attrs->pdata[i];
        if (member->period)
            break;
        if (member->type == PERF_TYPE_TRACEPOINT)
            return FALSE;
    }
    return TRUE;
}

static void see_sample(TlPerfOmissions *omissions, const TlPerfRecord *sample)
{
    enum { RAW_PADDING = 4 };
    const TlPerfAttr *attr = sample->attr;
    guint64 parts = attr->sample_type;
    if (!sample->data_address)
        parts &= ~(guint64)PERF_SAMPLE_ADDR;
    if (!sample->branches.left || tl_perf_branches_are_calls(attr))
        parts &= ~(guint64)PERF_SAMPLE_BRANCH_STACK;
    if (parts & PERF_SAMPLE_STACK_USER)
        parts &= ~(guint64)PERF_SAMPLE_REGS_USER;
    if (sample->raw.left <= RAW_PADDING || sample->is_off_cpu ||
        tl_perf_format_of(omissions->header, attr))
        parts &= ~(guint64)PERF_SAMPLE_RAW;
    if (parts & PERF_SAMPLE_READ && counts_are_read(omissions->header, attr))
        parts &= ~(guint64)PERF_SAMPLE_READ;
    omissions->parts |= parts;
}

static void see_throttle(TlPerfOmissions *omissions, const TlPerfRecord *record)
{
    TlBytes body = record->body;
    Throttle now = {.since = tl_bytes_integer(&body, 8)};
    tl_bytes_take(&body, 8); /* the id of the event that it was inherited from */
    now.id = tl_bytes_integer(&body, 8);
    if (record->type == PERF_RECORD_THROTTLE) {
        omissions->n_throttles++;
        g_hash_table_add(omissions->throttled, g_memdup2(&now, sizeof now));
        return;
    }
    const Throttle *begun = g_hash_table_lookup(omissions->throttled, &now);
    if (begun && begun->since < now.since)
        omissions->throttled_ns += now.since - begun->since;
    g_hash_table_remove(omissions->throttled, &now);
}

void tl_perf_omissions_see(TlPerfOmissions *omissions, const TlPerfRecord *record)
{
    if (record->type == PERF_RECORD_SAMPLE)
        see_sample(omissions, record);
    else if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
        see_throttle(omissions, record);
}

static void report_parts(const TlPerfOmissions *omissions, const char *shown, GArray *findings)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(unread_parts); i++)
        if (omissions->parts & unread_parts[i].parts)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", _(unread_parts[i].content));
    if (list->len)
        tl_findings_add(findings, TL_FINDING_SKIPPED,
                        _("%s: skipped these parts of its samples: %s. “perf script” shows them."),
                        shown, list->str);
}

static const char *aux_name(guint32 kind)
{
    static const char *const names[] = {
        [1] = "Intel PT", [2] = "Intel BTS",  [3] = "CoreSight",
        [4] = "Arm SPE",  [5] = "s390 CPUMF", [6] = "HiSilicon PTT"};
    return kind && kind < G_N_ELEMENTS(names) ? names[kind] : "AUX";
}

void tl_perf_omissions_report(const TlPerfOmissions *omissions, const char *shown, GArray *findings)
{
    if (omissions->aux_bytes)
        tl_findings_add(findings, TL_FINDING_SKIPPED,
                        _("%s: skipped %ju bytes of %s data. “perf inject --itrace” turns a "
                          "hardware trace into samples, which Threadline reads."),
                        shown, omissions->aux_bytes, aux_name(omissions->aux_kind));
    report_parts(omissions, shown, findings);
    for (guint i = 0; i < G_N_ELEMENTS(unread_records); i++)
        if (omissions->n_unread[i])
            tl_findings_add(findings, TL_FINDING_SKIPPED,
                            _("%s: skipped its records of %s (%ju). “perf script -D” shows them."),
                            shown, _(unread_records[i].content), omissions->n_unread[i]);
    if (omissions->n_unknown)
        tl_findings_add(findings, TL_FINDING_SKIPPED,
                        _("%s: skipped its records of unknown types (%ju, the first of type %u). "
                          "The perf that wrote them shows them with “perf script -D”."),
                        shown, omissions->n_unknown, omissions->first_unknown);
    if (!omissions->n_throttles)
        return;
    g_autofree char *length =
        g_strdup_printf(_(" for %s in all"),
                        tl_duration_text((gint64)MIN(omissions->throttled_ns, TL_MAX_TIME)).text);
    tl_findings_add(findings, TL_FINDING_THROTTLED,
                    _("%s: the kernel throttled sampling%s, so the busiest code may have too few "
                      "samples."),
                    shown, omissions->throttled_ns ? length : "");
    TL_AT(findings, TlFinding, findings->len - 1)->count = (gint64)omissions->n_throttles;
}
