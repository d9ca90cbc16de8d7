/* Backtracking is fastest on nearly all texts, but takes exponential time on some. Those go to
 * PCRE2's other algorithm, which follows all paths at once. GRegex cannot limit the backtracking.
 */
#include "query/pattern.h"

#include "base/error.h"
#include "base/time.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <glib/gi18n.h>
#include <pcre2.h>
#include <time.h>

/* A text that needs more than QUICK steps has its answer remembered, since a trace repeats its
 * names. One that needs more than PATIENT steps is costly. */
typedef enum { QUICK, PATIENT, UTMOST, N_EFFORTS } Effort;
static const guint32 most_steps[N_EFFORTS] = {1000, 100000, 10000000};

enum {
    MAX_HEAP_KIB = 256 << 10,
    MAX_REMEMBERED_BYTES = 16 << 20,
    BYTES_PER_ANSWER = 128,
    MAX_ALL_PATHS_BYTES = 16 << 10,
    WORKSPACE_INTS = 6000,
};
/* The CPU time that all costly texts together may take. */
#define MAX_COSTLY_NS (5 * TL_SECOND)

/* Verbs, atomic groups, recursion and possessive repeats depend on the order of backtracking. */
#define NEEDS_BACKTRACKING "\\(\\*|\\(\\?([>R&P(+]|-?\\d)|[*+?}]\\s*\\+|\\\\g"

struct TlPattern {
    pcre2_code *code;
    pcre2_code *all_paths; /* or NULL */
    pcre2_match_context *limits[N_EFFORTS];
    int gave_up, remembers; /* atomic */

    GMutex lock;
    GHashTable *answers; /* by GBytes */
    gsize remembered_bytes;
    gint64 costly_ns;
};

static pcre2_code *compile(const char *text, guint32 options, GError **error)
{
    int cause;
    PCRE2_SIZE offset;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANY);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                     options | PCRE2_UTF | PCRE2_UCP, &cause, &offset, context);
    pcre2_compile_context_free(context);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(cause, message, sizeof message);
        tl_fail(error, TL_ERROR_USAGE, _("“%s” is not a regular expression: %s"), text,
                (const char *)message);
    }
    return code;
}

TlPattern *tl_pattern_new(const char *text, gboolean ignore_case, GError **error)
{
    guint32 options = ignore_case ? PCRE2_CASELESS : 0;
    pcre2_code *code = compile(text, options, error);
    if (!code)
        return NULL;
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    TlPattern *pattern = g_new0(TlPattern, 1);
    pattern->code = code;
    if (!g_regex_match_simple(NEEDS_BACKTRACKING, text, 0, 0)) {
        /* With the prefix, one pass tries every start. */
        g_autofree char *anywhere = g_strdup_printf("(?s:.)*?(?:%s)", text);
        pattern->all_paths = compile(anywhere, options | PCRE2_ANCHORED, NULL);
    }
    for (guint effort = 0; effort < N_EFFORTS; effort++) {
        pattern->limits[effort] = pcre2_match_context_create(NULL);
        pcre2_set_match_limit(pattern->limits[effort], most_steps[effort]);
        pcre2_set_heap_limit(pattern->limits[effort], MAX_HEAP_KIB);
    }
    g_mutex_init(&pattern->lock);
    pattern->answers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return pattern;
}

void tl_pattern_free(TlPattern *pattern)
{
    pcre2_code_free(pattern->code);
    pcre2_code_free(pattern->all_paths);
    for (guint effort = 0; effort < N_EFFORTS; effort++)
        pcre2_match_context_free(pattern->limits[effort]);
    g_mutex_clear(&pattern->lock);
    g_hash_table_unref(pattern->answers);
    g_free(pattern);
}

/* One text on its way through the algorithms. @result is PCRE2's. */
typedef struct {
    TlPattern *pattern;
    PCRE2_SPTR text;
    gsize length;
    pcre2_match_data *data;
    int result;
} Match;

static gboolean is_decided(const Match *match)
{
    return match->result >= PCRE2_ERROR_NOMATCH;
}

static gboolean backtrack(Match *match, Effort effort, guint32 options)
{
    match->result =
        pcre2_match(match->pattern->code, match->text, match->length, 0,
                    options | PCRE2_NO_UTF_CHECK, match->data, match->pattern->limits[effort]);
    return is_decided(match);
}

static gboolean follow_all_paths(Match *match)
{
    if (!match->pattern->all_paths || match->length > MAX_ALL_PATHS_BYTES)
        return FALSE;
    g_autofree int *workspace = g_new(int, WORKSPACE_INTS);
    match->result = pcre2_dfa_match(match->pattern->all_paths, match->text, match->length, 0,
                                    PCRE2_DFA_SHORTEST | PCRE2_NO_UTF_CHECK, match->data,
                                    match->pattern->limits[UTMOST], workspace, WORKSPACE_INTS);
    return is_decided(match);
}

static gint64 thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * TL_SECOND + now.tv_nsec;
}

static gboolean recall(Match *match)
{
    TlPattern *pattern = match->pattern;
    if (!g_atomic_int_get(&pattern->remembers))
        return FALSE;
    g_autoptr(GBytes) key = g_bytes_new_static(match->text, match->length);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pattern->lock);
    gpointer answer;
    if (!g_hash_table_lookup_extended(pattern->answers, key, NULL, &answer))
        return FALSE;
    match->result = GPOINTER_TO_INT(answer);
    return TRUE;
}

static void decide_slowly(Match *match)
{
    TlPattern *pattern = match->pattern;
    gint64 start = thread_time();
    gboolean costly = !backtrack(match, PATIENT, 0);
    /* The compiled code has a small stack, and the interpreter a large one. */
    if (costly && !follow_all_paths(match) && !backtrack(match, UTMOST, 0) &&
        match->result == PCRE2_ERROR_JIT_STACKLIMIT)
        backtrack(match, UTMOST, PCRE2_NO_JIT);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pattern->lock);
    pattern->costly_ns += costly ? thread_time() - start : 0;
    if (!is_decided(match) || pattern->costly_ns > MAX_COSTLY_NS)
        g_atomic_int_set(&pattern->gave_up, TRUE);
    if (pattern->remembered_bytes > MAX_REMEMBERED_BYTES) {
        g_hash_table_remove_all(pattern->answers);
        pattern->remembered_bytes = 0;
    }
    pattern->remembered_bytes += match->length + BYTES_PER_ANSWER;
    g_hash_table_insert(pattern->answers, g_bytes_new(match->text, match->length),
                        GINT_TO_POINTER(match->result));
    g_atomic_int_set(&pattern->remembers, TRUE);
}

gboolean tl_pattern_matches(TlPattern *pattern, const char *text, gsize length)
{
    if (tl_pattern_gave_up(pattern))
        return FALSE;
    g_autofree char *valid = g_utf8_make_valid(length ? text : "", (gssize)length);
    Match match = {.pattern = pattern,
                   .text = (PCRE2_SPTR)valid,
                   .length = strlen(valid),
                   .data = pcre2_match_data_create(1, NULL)};
    if (!recall(&match) && !backtrack(&match, QUICK, 0))
        decide_slowly(&match);
    pcre2_match_data_free(match.data);
    return match.result >= 0;
}

gboolean tl_pattern_gave_up(const TlPattern *pattern)
{
    return g_atomic_int_get(&pattern->gave_up);
}
