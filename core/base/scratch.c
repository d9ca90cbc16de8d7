/* Whatever has a name is locked with flock() while it is in use. The kernel drops the lock when
 * the process dies, so a lock that can be taken tells of a dead owner, in any PID namespace. */
#include "base/scratch.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RANDOM_PART "XXXXXX"
#define FOLDER_PREFIX "threadline-scratch-"
#define DRAFT_PREFIX ".threadline-draft-"
#define LOCK_NAME "threadline.lock"

enum { OPEN_FOLDERS = 16, ATTEMPTS = 100, DIVERTED = 0 };

struct TlDraft {
    char *folder;
    char *path; /* NULL while it has no name */
    int fd;
};

/* Held while a name is made or removed. After a signal it is never released. */
static GMutex names;
static GSList *named_drafts;
/* One folder holds the process's lock and all its scratch folders, while there are any. */
static struct {
    char *path;
    int lock;
    guint users, made;
} home;

static pid_t watching_process;
static int signal_pipe[2];
static int signalled, diverting; /* atomic */
static GCancellable *diversion;  /* under the lock of the names */

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    /* The lock goes last, so that a removal that is cut short is taken up again. */
    if (place->level != 1 || !g_str_equal(path + place->base, LOCK_NAME))
        remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    g_autofree char *lock = g_build_filename(path, LOCK_NAME, NULL);
    /* After a signal, other threads may still be adding files. */
    for (guint i = 0; i < ATTEMPTS; i++) {
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        remove(lock);
        if (rmdir(path) == 0 || errno != ENOTEMPTY)
            return;
    }
}

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    int cause = errno;
    int message =
        getpid() == watching_process && __atomic_exchange_n(&diverting, FALSE, __ATOMIC_RELAXED)
            ? DIVERTED
            : number;
    if (message != DIVERTED)
        __atomic_store_n(&signalled, TRUE, __ATOMIC_RELAXED);
    /* A forked child has no watching thread. */
    if (getpid() != watching_process || write(signal_pipe[1], &message, sizeof message) < 0)
        end_by(number);
    errno = cause;
}

static gpointer watch_signals(gpointer unused)
{
    int number;
    for (;;) {
        if (TEMP_FAILURE_RETRY(read(signal_pipe[0], &number, sizeof number)) != sizeof number)
            return NULL;
        g_mutex_lock(&names);
        if (number != DIVERTED)
            break;
        g_cancellable_cancel(diversion);
        g_mutex_unlock(&names);
    }
    for (const GSList *link = named_drafts; link; link = link->next)
        unlink(((const TlDraft *)link->data)->path);
    if (home.path)
        remove_tree(home.path);
    end_by(number);
    _exit(128 + number); /* the first process of a container cannot be killed by itself */
}

/* Ctrl+C also ends whatever feeds a pipe, and the error that follows must not set the status. */
static void yield_to_signal(void)
{
    while (__atomic_load_n(&signalled, __ATOMIC_RELAXED) && getpid() == watching_process)
        pause();
}

void tl_scratch_clean_up_on_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    GThread *thread = g_unix_open_pipe(signal_pipe, FD_CLOEXEC, NULL)
                          ? g_thread_try_new("signals", watch_signals, NULL, NULL)
                          : NULL;
    if (!thread)
        return;
    g_thread_unref(thread);
    watching_process = getpid();
    atexit(yield_to_signal);
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

void tl_scratch_divert_signal(GCancellable *stop)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    diversion = stop;
    __atomic_store_n(&diverting, stop != NULL, __ATOMIC_RELAXED);
}

/* Locks a new file. FALSE if another process swept it away in the moment before. */
static gboolean claim(int fd)
{
    struct stat status;
    TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    return fstat(fd, &status) != 0 || status.st_nlink > 0;
}

static void remove_if_abandoned(const char *path, gboolean is_folder)
{
    struct stat status;
    if (lstat(path, &status) != 0 || status.st_uid != geteuid() ||
        !(is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)))
        return;
    g_autofree char *lock = g_build_filename(path, is_folder ? LOCK_NAME : NULL, NULL);
    int fd = open(lock, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        remove_tree(path);
    close(fd);
}

static void sweep(const char *folder, const char *prefix, gboolean folders)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_prefix(name, prefix) &&
            strlen(name + strlen(prefix)) == strlen(RANDOM_PART)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            remove_if_abandoned(path, folders);
        }
}

void tl_scratch_sweep(void)
{
    static int swept;
    if (g_atomic_int_compare_and_exchange(&swept, FALSE, TRUE))
        sweep(tl_scratch_root(), FOLDER_PREFIX, TRUE);
}

const char *tl_scratch_root(void)
{
    return !g_getenv("TMPDIR") && access("/var/tmp", W_OK) == 0 ? "/var/tmp" : g_get_tmp_dir();
}

static gboolean make_home(void)
{
    g_autofree char *root = g_canonicalize_filename(tl_scratch_root(), NULL);
    for (guint i = 0; i < ATTEMPTS; i++) {
        g_autofree char *path = g_build_filename(root, FOLDER_PREFIX RANDOM_PART, NULL);
        if (!g_mkdtemp(path))
            return FALSE;
        g_autofree char *lock = g_build_filename(path, LOCK_NAME, NULL);
        home.lock = open(lock, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (home.lock < 0) {
            rmdir(path);
            return FALSE;
        }
        if (claim(home.lock)) {
            home.path = g_steal_pointer(&path);
            return TRUE;
        }
        close(home.lock);
    }
    return FALSE;
}

static void leave_home(void)
{
    if (--home.users > 0)
        return;
    /* NFS cannot remove a folder in which a file is open. */
    close(home.lock);
    remove_tree(home.path);
    g_clear_pointer(&home.path, g_free);
}

char *tl_scratch_new(GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    if (!home.path && !make_home()) {
        tl_fail_errno(error, TL_ERROR_OUTPUT, tl_scratch_root());
        return NULL;
    }
    home.users++;
    g_autofree char *path = g_strdup_printf("%s/%u", home.path, home.made++);
    if (mkdir(path, 0700) == 0)
        return g_steal_pointer(&path);
    tl_fail_errno(error, TL_ERROR_OUTPUT, tl_scratch_root());
    leave_home();
    return NULL;
}

void tl_scratch_free(char *path)
{
    if (!path)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    remove_tree(path);
    leave_home();
    g_free(path);
}

int tl_scratch_open(void)
{
    int fd = open(tl_scratch_root(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        return fd;
    /* Some file systems lack O_TMPFILE. */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    g_autofree char *path = g_build_filename(tl_scratch_root(), "threadline-" RANDOM_PART, NULL);
    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

static void set_name(TlDraft *draft, char *path)
{
    named_drafts =
        path ? g_slist_prepend(named_drafts, draft) : g_slist_remove(named_drafts, draft);
    g_free(draft->path);
    draft->path = path;
}

static gboolean open_named(TlDraft *draft)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    for (guint i = 0; i < ATTEMPTS; i++) {
        g_autofree char *path = g_build_filename(draft->folder, DRAFT_PREFIX RANDOM_PART, NULL);
        if ((draft->fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666)) < 0)
            return FALSE;
        if (claim(draft->fd)) {
            set_name(draft, g_steal_pointer(&path));
            return TRUE;
        }
        close(draft->fd);
    }
    return FALSE;
}

TlDraft *tl_draft_new(const char *folder, int *fd)
{
    sweep(folder, DRAFT_PREFIX, FALSE);
    TlDraft *draft = g_new0(TlDraft, 1);
    draft->folder = g_strdup(folder);
    /* A file without a name leaves nothing behind, but only /proc can name it later. */
    draft->fd = access("/proc/self/fd", X_OK) == 0
                    ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                    : -1;
    if (draft->fd < 0 && !open_named(draft)) {
        tl_draft_free(draft);
        return NULL;
    }
    *fd = draft->fd;
    return draft;
}

/* A link cannot replace a file, so the draft first gets a name of its own. */
static gboolean link_unnamed(TlDraft *draft)
{
    g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", draft->fd);
    flock(draft->fd, LOCK_EX);
    for (guint i = 0; i < ATTEMPTS; i++) {
        g_autofree char *path = g_strdup_printf("%s/" DRAFT_PREFIX "%06x", draft->folder,
                                                (guint)g_random_int_range(0, 1 << 24));
        if (linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0) {
            set_name(draft, g_steal_pointer(&path));
            return TRUE;
        }
        if (errno != EEXIST)
            break;
    }
    return FALSE;
}

gboolean tl_draft_commit(TlDraft *draft, const char *path)
{
    yield_to_signal();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    if ((!draft->path && !link_unnamed(draft)) || rename(draft->path, path) != 0)
        return FALSE;
    set_name(draft, NULL);
    return TRUE;
}

void tl_draft_free(TlDraft *draft)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names);
    if (draft->path)
        unlink(draft->path);
    set_name(draft, NULL);
    g_free(draft->folder);
    g_free(draft);
}
