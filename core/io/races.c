#include "io/races.h"

#include "io/changed-names.h"
#include "io/replay.h"

#include <glib/gi18n.h>

typedef struct {
    TlKernel *kernel;
    const TlChangedNames *changed;
    TlHappensBefore *order;
    TlHistories histories;
    TlRaceList *list;
    TlRaceCaveats caveats;
    TlName *subject; /* of the use in hand */
} Finder;

static const TlRange whole_file = {.begin = 0, .end = G_MAXINT64};

static void add_conflict(gpointer data, const TlFileUse *earlier, const TlFileUse *use)
{
    Finder *finder = data;
    tl_race_list_add(finder->list, tl_tree_path(finder->kernel->tree, finder->subject), earlier,
                     use);
}

static TlFileUse use_of(Finder *finder, const TlFileCall *call, TlUseKind kind)
{
    return (TlFileUse){.when = call->when,
                       .epoch = tl_order_stamp(finder->order, call->process),
                       .thread = call->thread,
                       .class_id = call->class_id,
                       .kind = kind,
                       .is_probe = call->op == TL_OP_LOOK_UP || call->op == TL_OP_REMOVE};
}

static gboolean is_ordinary(const TlNode *node)
{
    return node && node->name && node->name->area == TL_AREA_FILES && !node->fifo &&
           !node->is_device;
}

static void use_contents(Finder *finder, const TlFileCall *call, TlNode *node, TlUseKind kind,
                         TlRange bytes)
{
    if (!is_ordinary(node) || !tl_changed_names_has(finder->changed, node->name))
        return;
    TlFileUse use = use_of(finder, call, kind);
    gboolean is_short_read = call->op == TL_OP_READ && call->result < call->args[TL_ARG_COUNT];
    finder->subject = node->name;
    tl_history_use_contents(&finder->histories, &node->history, &use, bytes,
                            is_short_read || bytes.end == whole_file.end);
}

static TlRange bytes_from(gint64 offset, gint64 count)
{
    if (offset < 0)
        return whole_file;
    return (TlRange){offset, count < 0 || count > whole_file.end - offset ? whole_file.end
                                                                          : offset + count};
}

static void read_file(Finder *finder, const TlFileCall *call)
{
    /* It would also have seen what was asked for and was not there. */
    gint64 count =
        call->args[TL_ARG_COUNT] == TL_UNKNOWN ? MAX(call->result, 1) : call->args[TL_ARG_COUNT];
    use_contents(finder, call, call->files[0]->node, TL_USE_READ,
                 bytes_from(call->offsets[0], count));
}

static void write_file(Finder *finder, const TlFileCall *call, guint which)
{
    const TlOpenFile *file = call->files[which];
    if (!file || call->result == 0)
        return;
    gboolean has_place = !file->appends && call->offsets[which] >= 0;
    use_contents(finder, call, file->node, has_place ? TL_USE_WRITE : TL_USE_APPEND,
                 bytes_from(call->offsets[which], call->result));
}

static void use_descriptor(Finder *finder, const TlFileCall *call)
{
    TlNode *node = call->files[0]->node;
    if (call->op == TL_OP_READ || call->op == TL_OP_COPY)
        read_file(finder, call);
    if (call->op == TL_OP_WRITE || call->op == TL_OP_COPY)
        write_file(finder, call, call->op == TL_OP_COPY);
    if (call->op == TL_OP_MAP)
        use_contents(finder, call, node,
                     tl_call_maps_for_writing(call) ? TL_USE_APPEND : TL_USE_READ,
                     bytes_from(call->args[TL_ARG_OFFSET], call->args[TL_ARG_COUNT]));
    if (call->op == TL_OP_TRUNCATE)
        use_contents(finder, call, node, TL_USE_TRUNCATE, bytes_from(call->args[TL_ARG_COUNT], -1));
    if (call->op == TL_OP_OPEN && tl_call_flags(call) & TL_O_TRUNC)
        use_contents(finder, call, node, TL_USE_TRUNCATE, whole_file);
}

static void use_name(Finder *finder, const TlFileCall *call, guint which, TlUseKind kind)
{
    TlName *name = finder->subject = call->names[which];
    if (!name || name->area != TL_AREA_FILES)
        return;
    TlFileUse use = use_of(finder, call, kind);
    if (tl_changed_names_has(finder->changed, name))
        tl_history_use_name(&finder->histories, &name->history, &use);
    for (guint depth = 1; depth < call->depths[which] && name->folder->name; depth++) {
        finder->subject = name = name->folder->name;
        /* A call that fails for want of a folder has looked for that, too. */
        use.kind =
            kind == TL_USE_MISS && name->state != TL_NAME_PRESENT ? TL_USE_MISS : TL_USE_FIND;
        if (use.kind == TL_USE_MISS)
            tl_history_use_name(&finder->histories, &name->history, &use);
        else
            tl_history_pass_name(&finder->histories, &name->history, &use);
    }
}

static gboolean is_exclusive(const TlFileCall *call)
{
    return call->op == TL_OP_MKDIR || (call->op == TL_OP_OPEN && tl_call_flags(call) & TL_O_EXCL);
}

static TlVectorClock **gate_of(TlName *name)
{
    name->gate.free = (GDestroyNotify)tl_vector_clock_unref;
    return (TlVectorClock **)&name->gate.data;
}

/* To create a name exclusively is to take turns on purpose, as "mkdir -p" and a lock file do. Who
 * finds it taken comes after its creator, and who takes a lock file comes after its last owner. */
static void take_turn(Finder *finder, const TlFileCall *call)
{
    TlName *name = call->names[0];
    if (call->result == -TL_EEXIST || (call->creates && call->op == TL_OP_OPEN))
        tl_order_acquire(finder->order, call->process, *gate_of(name));
    if (!call->creates)
        return;
    use_name(finder, call, 0, TL_USE_CREATE);
    name->is_lock_file = call->op == TL_OP_OPEN;
    tl_order_release(finder->order, call->process, gate_of(name));
}

static void remove_name(Finder *finder, const TlFileCall *call)
{
    TlName *name = call->names[0];
    use_name(finder, call, 0, TL_USE_REMOVE);
    if (name && name->is_lock_file)
        tl_order_release(finder->order, call->process, gate_of(name));
    else if (name)
        g_clear_pointer(gate_of(name), tl_vector_clock_unref);
    if (name)
        name->is_lock_file = FALSE;
}

static void use_names(Finder *finder, const TlFileCall *call)
{
    TlName *name = call->names[0], *other = call->names[1];
    if (name && is_exclusive(call) && call->result != -TL_ENOENT) {
        take_turn(finder, call);
    } else if (!tl_call_succeeded(call)) {
        if (call->result == -TL_ENOENT)
            use_name(finder, call, name ? 0 : 1, TL_USE_MISS);
    } else if (call->op == TL_OP_REMOVE || call->op == TL_OP_RENAME) {
        remove_name(finder, call);
    } else if (call->creates && !other) {
        use_name(finder, call, 0, TL_USE_CREATE);
    } else {
        use_name(finder, call, 0,
                 call->op == TL_OP_OPEN && tl_call_flags(call) & TL_O_CREAT ? TL_USE_ENSURE
                                                                            : TL_USE_FIND);
    }
    if (!tl_call_succeeded(call))
        return;
    if (other) {
        use_name(finder, call, 1, call->creates ? TL_USE_CREATE : TL_USE_REPLACE);
        tl_history_publish(&finder->histories, &other->node->history, call->process);
    }
    if (name && call->op == TL_OP_EXEC)
        use_contents(finder, call, tl_name_node(name), TL_USE_READ, whole_file);
    if (name && call->op == TL_OP_TRUNCATE)
        use_contents(finder, call, tl_name_node(name), TL_USE_TRUNCATE,
                     bytes_from(call->args[TL_ARG_COUNT], -1));
}

static gboolean may_change(const TlFileCall *call)
{
    if (call->op == TL_OP_OPEN)
        return (tl_call_flags(call) & (TL_O_ACCESS_MODE | TL_O_CREAT)) != 0;
    return call->op == TL_OP_TRUNCATE || (call->op >= TL_OP_REMOVE && call->op <= TL_OP_SYMLINK);
}

static void on_returned(gpointer data, const TlFileCall *call)
{
    Finder *finder = data;
    if (call->result == TL_UNKNOWN)
        return;
    tl_order_returned(finder->order, call);
    finder->caveats.calls_without_name += call->lacks_name;
    finder->caveats.changes_without_name += call->lacks_name && may_change(call);
    if (call->names[0] || call->names[1])
        use_names(finder, call);
    if (call->files[0] && tl_call_succeeded(call))
        use_descriptor(finder, call);
}

static void on_entered(gpointer finder, const TlFileCall *call)
{
    tl_order_entered(((Finder *)finder)->order, call);
}

static void on_woke(gpointer finder, const TlFileCall *call, guint32 process)
{
    tl_order_hand_over(((Finder *)finder)->order, call->process, process);
}

static void on_forked(gpointer finder, guint32 parent, guint32 child)
{
    tl_order_hand_over(((Finder *)finder)->order, parent, child);
}

static void on_closing(gpointer finder, guint32 process, TlOpenFile *file)
{
    tl_order_closing(((Finder *)finder)->order, process, file);
}

static void on_ended(gpointer finder, guint32 process)
{
    tl_order_ended(((Finder *)finder)->order, process);
}

static gboolean build_races(const TlAnalysisBuild *build, GError **error)
{
    static const TlReplayObserver observer = {.entered = on_entered,
                                              .returned = on_returned,
                                              .woke = on_woke,
                                              .forked = on_forked,
                                              .closing = on_closing,
                                              .ended = on_ended};
    g_autofree TlChangedNames *changed = tl_changed_names_find(build->trace, build->cancellable);
    Finder finder = {.changed = changed, .list = tl_race_list_new(build->trace)};
    g_autoptr(TlReplay) replay = tl_replay_new(build->trace, &observer, &finder);
    finder.kernel = tl_replay_kernel(replay);
    finder.order = tl_order_new(build->trace, tl_replay_ids(replay));
    finder.histories =
        (TlHistories){.order = finder.order, .conflict = add_conflict, .data = &finder};
    tl_replay_run(replay, build->cancellable);

    g_autoptr(GArray) races = TL_ARRAY_NEW(TlRace);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GArray) caveats = TL_ARRAY_NEW(TlRaceCaveats);
    finder.caveats.is_full = !tl_race_list_finish(finder.list, races, paths);
    finder.caveats.has_forgotten = finder.histories.has_forgotten;
    tl_results_add_table(build->results, "races", races);
    tl_results_add_texts(build->results, "paths", paths);
    tl_results_add_table(build->results, "caveats", g_array_append_val(caveats, finder.caveats));
    tl_race_list_free(finder.list);
    tl_order_free(finder.order);
    return TRUE;
}

static gboolean is_sound(const TlFileUse *use)
{
    return use->kind < TL_USE_KINDS && use->when.begin >= -TL_MAX_TIME &&
           use->when.begin <= use->when.end && use->when.end <= TL_MAX_TIME;
}

static gboolean open_races(TlAnalysis *analysis, const TlTrace *trace)
{
    TlRaces *races = (TlRaces *)analysis;
    races->races = tl_results_table(analysis->results, "races", sizeof(TlRace));
    races->paths = tl_results_texts(analysis->results, "paths");
    const GArray *caveats = tl_results_table(analysis->results, "caveats", sizeof(TlRaceCaveats));
    TL_FOREACH (TlRace, race, races->races)
        if (race->path >= races->paths->len || race->kind >= TL_RACE_KINDS ||
            !is_sound(&race->earlier) || !is_sound(&race->later) ||
            MAX(race->earlier.thread, race->later.thread) >= trace->threads->len)
            return FALSE;
    if (caveats->len == 1)
        races->caveats = *TL_AT(caveats, TlRaceCaveats, 0);
    return caveats->len == 1;
}

TlRaces *tl_races_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "file-races",
        .title = N_("Looking for races on files"),
        .size = sizeof(TlRaces),
        .build = build_races,
        .open = open_races,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}
