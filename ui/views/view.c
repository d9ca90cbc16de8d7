#include "views/view.h"

typedef struct {
    TlSession *session;
} TlViewPrivate;

enum { PROP_SESSION = 1 };

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlView, tl_view, GTK_TYPE_BOX)

TlSession *tl_view_get_session(gpointer view)
{
    const TlViewPrivate *priv = tl_view_get_instance_private(TL_VIEW(view));
    return priv->session;
}

TlTrace *tl_view_get_trace(gpointer view)
{
    return tl_session_get_trace(tl_view_get_session(view));
}

void tl_view_follow(gpointer view, gpointer source, const char *signal, GCallback callback)
{
    g_signal_connect_object(source, signal, callback, view, G_CONNECT_SWAPPED);
}

void tl_view_when_shown(gpointer view, GCallback callback)
{
    g_signal_connect_after(view, "map", callback, NULL);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_object(value, tl_view_get_session(object));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    TlViewPrivate *priv = tl_view_get_instance_private(TL_VIEW(object));
    priv->session = g_value_dup_object(value);
}

static void finalize(GObject *object)
{
    g_object_unref(tl_view_get_session(object));
    G_OBJECT_CLASS(tl_view_parent_class)->finalize(object);
}

static void tl_view_class_init(TlViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION, TL_PARAM_CONSTRUCT_ONLY));
}

static void tl_view_init(TlView *self)
{
}
