#include "io/race-story.h"

#include <glib/gi18n.h>

/* A deeper line of descent is not followed, so that a row costs little. */
enum { MAX_GENERATIONS = 256 };

/* Fills @line with @process and its ancestors, the oldest last, and returns their number. */
static guint trace_descent(const TlTrace *trace, guint32 process, guint32 line[MAX_GENERATIONS])
{
    guint count = 0;
    for (; process >= TL_FIRST_TASK && count < MAX_GENERATIONS;
         process = tl_trace_process(trace, process)->parent)
        line[count++] = process;
    return count;
}

/* @jobs gets, for each side, the ancestor's child that it comes from, or the ancestor itself. */
static guint32 find_ancestor(const TlTrace *trace, const TlRace *race, guint32 jobs[2])
{
    guint32 first[MAX_GENERATIONS], second[MAX_GENERATIONS];
    guint n_first = trace_descent(trace, race->earlier.epoch.process, first);
    guint n_second = trace_descent(trace, race->later.epoch.process, second);
    for (guint i = 0; i < n_first; i++)
        for (guint j = 0; j < n_second; j++)
            if (first[i] == second[j]) {
                jobs[0] = first[i - (i > 0)];
                jobs[1] = second[j - (j > 0)];
                return first[i];
            }
    jobs[0] = race->earlier.epoch.process;
    jobs[1] = race->later.epoch.process;
    return TL_NOBODY;
}

guint32 tl_race_ancestor(const TlTrace *trace, const TlRace *race)
{
    return find_ancestor(trace, race, (guint32[2]){0});
}

static char *name_process(const TlTrace *trace, guint32 index, gint64 time)
{
    const TlProcess *process = tl_trace_process(trace, index);
    const TlActor *actor = tl_thread_actor_at(trace, tl_trace_thread(trace, process->leader), time);
    return g_strdup_printf("%s %d", *actor->name ? actor->name : _("process"),
                           process->pid >= 0 ? process->pid : actor->tid);
}

static char *name_user(const TlTrace *trace, const TlFileUse *use, guint32 job)
{
    g_autofree char *own = name_process(trace, use->epoch.process, use->when.end);
    if (job == use->epoch.process)
        return g_steal_pointer(&own);
    g_autofree char *above = name_process(trace, job, use->when.end);
    return g_strdup_printf(_("%s (under %s)"), own, above);
}

static char *tell_use(const TlTrace *trace, const TlFileUse *use, guint32 job, const char *object)
{
    static const char *const phrases[TL_USE_KINDS] = {
        [TL_USE_NONE] = N_("%s used %s"),           [TL_USE_READ] = N_("%s read %s"),
        [TL_USE_WRITE] = N_("%s wrote %s"),         [TL_USE_APPEND] = N_("%s added to %s"),
        [TL_USE_TRUNCATE] = N_("%s truncated %s"),  [TL_USE_FIND] = N_("%s found %s"),
        [TL_USE_MISS] = N_("%s failed to find %s"), [TL_USE_ENSURE] = N_("%s opened %s"),
        [TL_USE_CREATE] = N_("%s created %s"),      [TL_USE_REMOVE] = N_("%s removed %s"),
        [TL_USE_REPLACE] = N_("%s replaced %s"),
    };
    g_autofree char *user = name_user(trace, use, job);
    return g_strdup_printf(_(phrases[use->kind]), user, object);
}

static const char *outcome_of(TlRaceKind kind)
{
    if (kind == TL_RACE_FAILED_AFTER_CHECK)
        return _(" It had checked that the file was there.");
    if (kind == TL_RACE_LOST_UPDATE)
        return _(" It had read the file before the other wrote, so that update is lost.");
    return kind == TL_RACE_REPLACE ? _(" A rename is atomic, so this is probably meant.") : "";
}

char *tl_race_story(const TlTrace *trace, const TlRace *race, const char *path)
{
    guint32 jobs[2];
    guint32 ancestor = find_ancestor(trace, race, jobs);
    g_autofree char *first = tell_use(trace, &race->earlier, jobs[0], path);
    g_autofree char *second = tell_use(trace, &race->later, jobs[1], _("it"));
    GString *story = g_string_new(NULL);
    gint64 gap = race->later.when.begin - race->earlier.when.end;
    if (gap > 0)
        g_string_printf(story, _("%s, and %s later %s."), first, tl_duration_text(gap).text,
                        second);
    else
        g_string_printf(story, _("%s while %s."), first, second);
    g_string_append(story, outcome_of(race->kind));
    g_string_append(story, race->order_is_unknown
                               ? _(" Events were lost in between, so their order is unknown.")
                               : _(" Nothing made one go first."));
    if (ancestor) {
        g_autofree char *name = name_process(trace, ancestor, race->later.when.begin);
        g_string_append_printf(story, _(" Their common ancestor is %s."), name);
    }
    return g_string_free(story, FALSE);
}
