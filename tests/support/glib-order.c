/* GLib locks with futexes, which ThreadSanitizer cannot see. These stand in front of GLib's own
 * functions, and tell it the order that they promise. */
#include <gio/gio.h>

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define GLIB(function)                                                                             \
    ({                                                                                             \
        static __thread __typeof__(&(function)) found;                                             \
        found ? found : (found = dlsym(RTLD_NEXT, #function));                                     \
    })

/* These libraries are not instrumented, so only their calls of memcpy(), free() and the like are
 * seen, and not the atomic operations that order those. */
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so.0\n"
           "called_from_lib:libgobject-2.0.so.0\n"
           "called_from_lib:libgio-2.0.so.0\n"
           /* Each shares caches between threads, and none calls back into our code. */
           "race:libcairo.so.2\n"
           "race:libfontconfig.so.1\n"
           "race:libharfbuzz.so.0\n"
           "race:librsvg-2.so.2\n"
           /* Its tail call of pthread_mutex_unlock() is seen, though the lock before it is not. */
           "mutex:g_rec_mutex_unlock\n";
}

void g_rec_mutex_lock(GRecMutex *mutex)
{
    GLIB(g_rec_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_rec_mutex_unlock(GRecMutex *mutex)
{
    __tsan_release(mutex);
    GLIB(g_rec_mutex_unlock)(mutex);
}

void g_mutex_lock(GMutex *mutex)
{
    GLIB(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    GLIB(g_mutex_unlock)(mutex);
}

/* The parentheses keep GLib's macros of the same names away. */
gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean is_first = GLIB(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    GLIB(g_once_init_leave)(location, result);
}

typedef struct {
    GOnce *once;
    GThreadFunc run;
    gpointer data;
} OnceCall;

/* Later callers only load the status, which g_once() does inline. */
static gpointer run_once(gpointer data)
{
    const OnceCall *call = data;
    gpointer result = call->run(call->data);
    __tsan_release((void *)&call->once->status);
    return result;
}

gpointer g_once_impl(GOnce *once, GThreadFunc run, gpointer data)
{
    gpointer result =
        GLIB(g_once_impl)(once, run_once, &(OnceCall){.once = once, .run = run, .data = data});
    __tsan_acquire((void *)&once->status);
    return result;
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    GLIB(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

void g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(queue);
    GLIB(g_async_queue_push)(queue, item);
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(queue);
    GLIB(g_async_queue_push_front)(queue, item);
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
    gpointer item = GLIB(g_async_queue_pop)(queue);
    __tsan_acquire(queue);
    return item;
}

static _Thread_local GDestroyNotify clear_box;

static void clear_last(gpointer box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
    clear_box = clear;
    __tsan_release(box);
    GLIB(g_atomic_rc_box_release_full)(box, clear_last);
}

void g_atomic_rc_box_release(gpointer box)
{
    g_atomic_rc_box_release_full(box, NULL);
}

typedef struct {
    GFunc run;
    gpointer data;
    char pushed, finished;
} Pool;

static void run_task(gpointer data, gpointer user_data)
{
    Pool *pool = user_data;
    __tsan_acquire(&pool->pushed);
    pool->run(data, pool->data);
    __tsan_release(&pool->finished);
}

GThreadPool *g_thread_pool_new(GFunc run, gpointer data, gint threads, gboolean exclusive,
                               GError **error)
{
    return GLIB(g_thread_pool_new)(run_task,
                                   g_memdup2(&(Pool){.run = run, .data = data}, sizeof(Pool)),
                                   threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(&((Pool *)pool->user_data)->pushed);
    return GLIB(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait)
{
    Pool *own = pool->user_data;
    GLIB(g_thread_pool_free)(pool, immediate, wait);
    __tsan_acquire(&own->finished);
    g_free(own);
}

typedef struct {
    GSourceFunc run;
    gpointer data;
    GDestroyNotify destroy;
} Idle;

static gboolean run_idle(gpointer data)
{
    __tsan_acquire(data);
    const Idle *idle = data;
    return idle->run(idle->data);
}

static void free_idle(gpointer data)
{
    __tsan_acquire(data);
    g_autofree Idle *idle = data;
    if (idle->destroy)
        idle->destroy(idle->data);
}

guint g_idle_add_full(gint priority, GSourceFunc run, gpointer data, GDestroyNotify destroy)
{
    Idle *idle = g_new(Idle, 1);
    *idle = (Idle){.run = run, .data = data, .destroy = destroy};
    __tsan_release(idle);
    return GLIB(g_idle_add_full)(priority, run_idle, idle, free_idle);
}

void g_task_return_boolean(GTask *task, gboolean result)
{
    __tsan_release(task);
    GLIB(g_task_return_boolean)(task, result);
}

gboolean g_task_propagate_boolean(GTask *task, GError **error)
{
    __tsan_acquire(task);
    return GLIB(g_task_propagate_boolean)(task, error);
}
#endif
