#include "compare/lineage.h"

#include "base/text.h"
#include "compare/names.h"
#include "query/family.h"

/* A longer lineage loses its beginning, so that a deep chain does not cost its square. */
enum { MAX_LINEAGE_BYTES = 400 };

/* The like siblings of one run. The first three members are its key. */
typedef struct Group Group;
struct Group {
    Group *parent;
    const char *even_name, *program;
    const char *name; /* the members' own, if they have the same */
    guint32 size, kin;
    Group *partner;
    gboolean is_moved;
};

typedef struct {
    GPtrArray *groups; /* parents first; the first is the parent of the roots */
    GHashTable *by_key;
    Group **of_process;
} Run;

static guint hash_group(gconstpointer data)
{
    const Group *group = data;
    return (g_direct_hash(group->parent) * 31 + g_direct_hash(group->even_name)) * 31 +
           g_direct_hash(group->program);
}

static gboolean groups_equal(gconstpointer first, gconstpointer second)
{
    const Group *a = first, *b = second;
    return a->parent == b->parent && a->even_name == b->even_name && a->program == b->program;
}

static const char *program_of(const TlTrace *trace, const TlProcess *process)
{
    const char *path = tl_trace_program(trace, process->program)->path;
    return path ? tl_even_name(strrchr(path, '/') ? strrchr(path, '/') + 1 : path) : NULL;
}

static Run group_processes(const TlTrace *trace)
{
    Run run = {.groups = g_ptr_array_new_with_free_func(g_free),
               .by_key = g_hash_table_new(hash_group, groups_equal),
               .of_process = g_new(Group *, trace->processes->len)};
    g_ptr_array_add(run.groups, g_new0(Group, 1));
    for (guint32 i = 0; i < trace->processes->len; i++)
        run.of_process[i] = run.groups->pdata[0];
    g_autoptr(TlFamily) family = tl_family_new(trace);
    for (guint32 i = 0; i < family->n_processes; i++) {
        const TlProcess *process = tl_trace_process(trace, family->order[i]);
        const char *name = tl_process_name(trace, process);
        name = tl_intern_string(name && *name ? name : "?");
        Group wanted = {.parent = run.of_process[process->parent],
                        .even_name = tl_even_name(name),
                        .program = program_of(trace, process),
                        .name = name};
        Group *group = g_hash_table_lookup(run.by_key, &wanted);
        if (!group) {
            group = g_memdup2(&wanted, sizeof wanted);
            g_ptr_array_add(run.groups, group);
            g_hash_table_add(run.by_key, group);
        }
        group->name = group->name == name ? name : group->even_name;
        group->size++;
        run.of_process[family->order[i]] = group;
    }
    return run;
}

static void pair(Group *before, Group *after, gboolean is_moved)
{
    before->partner = after;
    after->partner = before;
    before->is_moved = after->is_moved = is_moved;
}

static void pair_under_partners(const Run *after, Group *group)
{
    Group wanted = *group;
    wanted.parent = group->parent->partner;
    Group *found = wanted.parent ? g_hash_table_lookup(after->by_key, &wanted) : NULL;
    if (found && !found->partner)
        pair(group, found, group->parent->is_moved);
}

/* The unpaired groups by name; NULL for a name that several have. */
static GHashTable *list_loners(const Run *run)
{
    GHashTable *loners = g_hash_table_new(NULL, NULL);
    for (guint i = 1; i < run->groups->len; i++) {
        Group *group = run->groups->pdata[i];
        if (!group->partner)
            g_hash_table_insert(loners, (gpointer)group->even_name,
                                g_hash_table_contains(loners, group->even_name) ? NULL : group);
    }
    return loners;
}

/* One job may be started from a terminal and the other by a service. The first name that both have
 * exactly once is then their common root. */
static void pair_groups(const Run *before, const Run *after)
{
    pair(before->groups->pdata[0], after->groups->pdata[0], FALSE);
    for (guint i = 1; i < before->groups->len; i++)
        pair_under_partners(after, before->groups->pdata[i]);
    g_autoptr(GHashTable) earlier = list_loners(before);
    g_autoptr(GHashTable) later = list_loners(after);
    for (guint i = 1; i < before->groups->len; i++) {
        Group *group = before->groups->pdata[i];
        Group *namesake = g_hash_table_lookup(later, group->even_name);
        if (!group->partner)
            pair_under_partners(after, group);
        if (!group->partner && namesake && !namesake->partner &&
            g_hash_table_lookup(earlier, group->even_name))
            pair(group, namesake, TRUE);
    }
}

static const char *extend_lineage(const char *lineage, const char *name)
{
    if (!lineage)
        return name;
    const char *cut = strlen(lineage) > MAX_LINEAGE_BYTES
                          ? strchr(lineage + strlen(lineage) - MAX_LINEAGE_BYTES, '/')
                          : NULL;
    return tl_intern_printf("%s%s/%s", cut ? "…" : "", cut ? cut : lineage, name);
}

static void add_kins(GArray *kins, const Run *run, guint side)
{
    for (guint i = 1; i < run->groups->len; i++) {
        Group *group = run->groups->pdata[i], *partner = group->partner;
        group->kin = partner && partner->kin ? partner->kin : kins->len;
        if (group->kin == kins->len) {
            const char *name =
                !partner || partner->name == group->name ? group->name : group->even_name;
            const char *above = TL_AT(kins, TlKin, group->parent->kin)->lineage;
            TL_APPEND(kins, TlKin, .name = name, .lineage = extend_lineage(above, name),
                      .is_moved = group->is_moved);
        }
        TL_AT(kins, TlKin, group->kin)->sizes[side] = group->size;
    }
}

TlLineages *tl_lineages_match(const TlTrace *before, const TlTrace *after)
{
    const TlTrace *traces[] = {before, after};
    Run runs[] = {group_processes(before), group_processes(after)};
    pair_groups(&runs[TL_BEFORE], &runs[TL_AFTER]);
    TlLineages *lineages = g_new(TlLineages, 1);
    lineages->kins = TL_APPEND(TL_ARRAY_NEW(TlKin), TlKin, .name = NULL);
    /* A matched one is known by its later lineage. */
    add_kins(lineages->kins, &runs[TL_AFTER], TL_AFTER);
    add_kins(lineages->kins, &runs[TL_BEFORE], TL_BEFORE);
    for (guint side = 0; side < TL_SIDES; side++) {
        lineages->kin_of[side] = g_new(guint32, traces[side]->processes->len);
        for (guint32 i = 0; i < traces[side]->processes->len; i++)
            lineages->kin_of[side][i] = runs[side].of_process[i]->kin;
        g_hash_table_unref(runs[side].by_key);
        g_ptr_array_unref(runs[side].groups);
        g_free(runs[side].of_process);
    }
    return lineages;
}

void tl_lineages_free(TlLineages *lineages)
{
    g_array_unref(lineages->kins);
    g_free(lineages->kin_of[TL_BEFORE]);
    g_free(lineages->kin_of[TL_AFTER]);
    g_free(lineages);
}
