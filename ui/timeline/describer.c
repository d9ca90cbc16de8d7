#include "timeline/describer.h"

typedef struct {
    TlRows *rows;
    guint row;
    gint64 time, reach_ns;
    TlClock clock;
    TlTickProbe tick;
} Question;

struct _TlDescriber {
    GObject parent_instance;
    TlSession *session;
    Question asked;
    char *text;
    TlRange item;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlDescriber, tl_describer, G_TYPE_OBJECT)

enum { PROP_TEXT = 1 };
static GParamSpec *text_property;

typedef struct {
    TlTrace *trace;
    TlHits *hits; /* or NULL */
    Question question;
    char *text;
    TlRange item;
} Work;

static void describe(gpointer data, GCancellable *cancellable)
{
    Work *work = data;
    const Question *question = &work->question;
    TlRowPoint point = tl_rows_point(question->rows, question->row, work->trace, question->time);
    point.reach_ns = question->reach_ns;
    g_auto(TlFacts) facts = tl_facts_new(work->trace, question->clock);
    if (g_cancellable_is_cancelled(cancellable))
        return;
    work->item = tl_row_hit(&point).when;
    guint64 event = tl_tick_probe_find(&question->tick, work->trace, work->hits, cancellable);
    if (event != TL_NO_EVENT)
        tl_facts_add_tick(&facts, event);
    else if (point.row->class->describe)
        point.row->class->describe(&point, &facts);
    work->text = tl_facts_to_text(&facts);
}

static void take_text(TlDescriber *self, char *text)
{
    g_autofree char *earlier = self->text;
    self->text = text;
    if (g_strcmp0(earlier, text) != 0)
        g_object_notify_by_pspec(G_OBJECT(self), text_property);
}

static void deliver(gpointer owner, gpointer data)
{
    Work *work = data;
    TL_DESCRIBER(owner)->item = work->item;
    take_text(owner, g_steal_pointer(&work->text));
}

static void clear_work(gpointer data)
{
    Work *work = data;
    g_free(work->text);
    g_clear_pointer(&work->hits, tl_hits_unref);
    tl_rows_unref(work->question.rows);
    tl_trace_unref(work->trace);
}

static void forget_question(TlDescriber *self)
{
    tl_job_cancel(&self->job);
    g_clear_pointer(&self->asked.rows, tl_rows_unref);
}

void tl_describer_ask(TlDescriber *self, TlRows *rows, guint row, gint64 time, gint64 reach_ns,
                      TlTickProbe tick)
{
    static const TlJobClass class = {.work = describe, .done = deliver, .clear = clear_work};
    TlClock clock = tl_look_get_clock(self->session->look);
    const Question *asked = &self->asked;
    if (asked->rows == rows && asked->row == row && asked->time == time &&
        asked->reach_ns == reach_ns && asked->clock == clock &&
        tl_tick_probes_are_equal(&asked->tick, &tick))
        return;
    /* The last answer may stand in for a moment, but not one about another row. */
    gboolean same_row =
        asked->rows && tl_row_is_same(tl_rows_get(asked->rows, asked->row), tl_rows_get(rows, row));
    forget_question(self);
    self->asked = (Question){.rows = tl_rows_ref(rows),
                             .row = row,
                             .time = time,
                             .reach_ns = reach_ns,
                             .clock = clock,
                             .tick = tick};
    if (!same_row) {
        g_clear_pointer(&self->text, g_free);
        self->item = (TlRange){0};
    }
    Work *work = g_new(Work, 1);
    *work = (Work){.trace = tl_trace_ref(tl_session_get_trace(self->session)), .question = *asked};
    TlHits *hits = tl_search_get_hits(self->session->search);
    work->hits = hits ? tl_hits_ref(hits) : NULL;
    tl_rows_ref(rows);
    tl_job_start(&self->job, &class, self, work);
}

void tl_describer_clear(TlDescriber *self)
{
    forget_question(self);
    take_text(self, NULL);
}

const char *tl_describer_get_text(TlDescriber *self)
{
    return self->text ? self->text : "";
}

TlRange tl_describer_get_item(TlDescriber *self)
{
    return self->text ? self->item : (TlRange){0};
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_string(value, tl_describer_get_text(TL_DESCRIBER(object)));
}

static void dispose(GObject *object)
{
    TlDescriber *self = TL_DESCRIBER(object);
    forget_question(self);
    g_clear_pointer(&self->text, g_free);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(tl_describer_parent_class)->dispose(object);
}

static void tl_describer_class_init(TlDescriberClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    text_property =
        g_param_spec_string("text", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(object_class, PROP_TEXT, text_property);
}

static void tl_describer_init(TlDescriber *self)
{
}

TlDescriber *tl_describer_new(TlSession *session)
{
    TlDescriber *self = g_object_new(TL_TYPE_DESCRIBER, NULL);
    self->session = g_object_ref(session);
    return self;
}
