#include "notes/old-identity.h"

#include "notes/placement.h"
#include "store/log.h"

#define MULTIPLIER G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)
#define INVERSE_MULTIPLIER G_GUINT64_CONSTANT(0xf1de83e19937733d)
G_STATIC_ASSERT(1 == MULTIPLIER * INVERSE_MULTIPLIER);

/* The more guesses were made, the likelier it is that one fits by accident. A solution is taken
 * only while that chance is below this. */
#define MAX_CHANCE 1e-4

enum {
    MAX_FREELY_COMBINED = 6, /* recordings of which every combination is tried */
    MAX_TIME_BITS = 46,      /* of a channel's length: about 20 hours */
    MAX_LAST_TIMES = 1024,   /* that are tried for the second of two changed channels */
    TABLE_SIZE = 1 << 16,
};

typedef struct {
    guint recording;
    const TlRecording *clock;
    guint64 name, events;
    gint64 first, last; /* as they were recorded */
    guint64 hash;
    GArray *last_times; /* gint64, the latest first; NULL until needed */
} Channel;

/* Recordings that may have been open together. */
typedef struct {
    guint8 *has; /* for each recording */
    guint64 sum;
} Combination;

typedef enum { SOLVE_FOR_LAST, SOLVE_FOR_FIRST } Unknown;

/* A run of event counts of one channel, found by the high bits of the hash's state at the step that
 * takes the unknown time. The time's own high bits are known, since it lies in @window. */
typedef struct {
    const Channel *channel;
    Unknown unknown;
    TlRange window;
    guint low_bits;
    guint64 first_count;
    guint32 heads[TABLE_SIZE], next[TABLE_SIZE]; /* an index into the run plus 1, or 0 */
} Table;

typedef struct {
    const TlTrace *trace;
    GArray *identities, *channels, *combinations;
    double *guesses; /* for each identity */
    gint64 steps_left;
    GCancellable *cancellable;
    Table *table;
} Search;

static inline guint64 mix(guint64 state, guint64 part)
{
    state = (state ^ part) * MULTIPLIER;
    return state ^ state >> 29;
}

/* Gives state ^ part. */
static inline guint64 unmix(guint64 mixed)
{
    return (mixed ^ mixed >> 29 ^ mixed >> 58) * INVERSE_MULTIPLIER;
}

static inline guint64 hash_of(const Channel *channel, guint64 events, gint64 last)
{
    return mix(mix(mix(channel->name, events), channel->first), last);
}

/* A reader that lost its way may also have seen events that are not there. */
static guint64 most_events(const Channel *channel)
{
    return channel->events + channel->events / 16 + 16;
}

static void clear_identity(gpointer data)
{
    g_clear_pointer(&((TlOldIdentity *)data)->firsts, g_array_unref);
}

static void clear_channel(gpointer data)
{
    g_clear_pointer(&((Channel *)data)->last_times, g_array_unref);
}

static void clear_combination(gpointer data)
{
    g_free(((Combination *)data)->has);
}

GArray *tl_old_identities_new(void)
{
    GArray *identities = TL_ARRAY_NEW(TlOldIdentity);
    g_array_set_clear_func(identities, clear_identity);
    return identities;
}

static GArray *list_channels(const TlTrace *trace)
{
    GArray *channels = TL_ARRAY_NEW(Channel);
    g_array_set_clear_func(channels, clear_channel);
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        const TlChannel *described = tl_catalog_channel(trace->catalog, i);
        const TlRecording *clock = tl_catalog_recording(trace->catalog, described->recording);
        Channel channel = {.recording = described->recording,
                           .clock = clock,
                           .name = g_str_hash(described->name),
                           .events = totals->events,
                           .first = tl_recording_own_time(clock, totals->first),
                           .last = tl_recording_own_time(clock, totals->last)};
        channel.hash = hash_of(&channel, channel.events, channel.last);
        if (channel.events)
            g_array_append_val(channels, channel);
    }
    return channels;
}

/* Every combination of a few recordings. Of many: all together, each host's, and each alone. */
static GArray *list_combinations(const TlCatalog *catalog, const GArray *channels)
{
    GArray *combinations = TL_ARRAY_NEW(Combination);
    g_array_set_clear_func(combinations, clear_combination);
    guint n_recordings = catalog->recordings->len, n_hosts = catalog->hosts->len;
    gboolean few = n_recordings <= MAX_FREELY_COMBINED;
    guint count = few ? (1U << n_recordings) - 1 : 1 + n_hosts + n_recordings;
    for (guint k = 0; k < count; k++) {
        Combination combination = {.has = g_malloc(n_recordings)};
        for (guint i = 0; i < n_recordings; i++)
            combination.has[i] = few ? (count - k) >> i & 1
                                     : k == 0 || k == 1 + tl_catalog_recording(catalog, i)->host ||
                                           k == 1 + n_hosts + i;
        TL_FOREACH (Channel, channel, channels)
            combination.sum += combination.has[channel->recording] ? channel->hash : 0;
        g_array_append_val(combinations, combination);
    }
    return combinations;
}

/* @changed, which may be NULL, was read from @its_first on. */
static void accept(const Search *search, TlOldIdentity *identity, const Combination *combination,
                   const Channel *changed, gint64 its_first)
{
    const TlTrace *trace = search->trace;
    identity->firsts = TL_ARRAY_NEW(TlRecordingStart);
    for (guint i = 0; i < trace->catalog->recordings->len; i++) {
        gint64 first = G_MAXINT64;
        TL_FOREACH (Channel, channel, search->channels)
            if (channel->recording == i && combination->has[i])
                first = MIN(first, tl_recording_shown_time(channel->clock, channel == changed
                                                                               ? its_first
                                                                               : channel->first));
        if (first != G_MAXINT64)
            TL_APPEND(identity->firsts, TlRecordingStart,
                      .recording = tl_catalog_recording(trace->catalog, i)->identity,
                      .time = tl_clock_reading(trace, i, first));
    }
}

static gboolean may_go_on(const Search *search)
{
    return search->steps_left > 0 && !g_cancellable_is_cancelled(search->cancellable);
}

static inline guint64 state_at(const Table *table, guint64 events)
{
    guint64 state = mix(table->channel->name, events);
    return table->unknown == SOLVE_FOR_LAST ? mix(state, table->channel->first) : state;
}

/* Takes the counts up to @last_count. Returns FALSE if the channel is too long to solve for. */
static gboolean fill_table(Search *search, const Channel *channel, Unknown unknown,
                           guint64 last_count)
{
    Table *table = search->table;
    guint64 length = (guint64)channel->last - (guint64)channel->first;
    if (length >> MAX_TIME_BITS)
        return FALSE;
    table->channel = channel;
    table->unknown = unknown;
    table->window = (TlRange){channel->first, channel->last + (gint64)length / 16 + 1};
    table->low_bits = g_bit_storage(tl_range_length(table->window));
    table->first_count = last_count - MIN(last_count, TABLE_SIZE) + 1;
    memset(table->heads, 0, sizeof table->heads);
    for (guint32 i = 0; table->first_count + i <= last_count; i++) {
        guint64 slot = (state_at(table, table->first_count + i) >> table->low_bits) % TABLE_SIZE;
        table->next[i] = table->heads[slot];
        table->heads[slot] = i + 1;
    }
    search->steps_left -= TABLE_SIZE;
    return TRUE;
}

/* The time with which some count in the table gives @hash, or TL_UNKNOWN. */
static inline gint64 solve(const Table *table, guint64 hash)
{
    guint64 wanted = unmix(hash);
    if (table->unknown == SOLVE_FOR_FIRST)
        wanted = unmix(wanted ^ table->channel->last);
    const gint64 ends[] = {table->window.begin, table->window.end};
    for (guint end = 0; end < G_N_ELEMENTS(ends); end++)
        for (guint32 i = table->heads[((wanted ^ ends[end]) >> table->low_bits) % TABLE_SIZE]; i;
             i = table->next[i - 1]) {
            gint64 time = (gint64)(wanted ^ state_at(table, table->first_count + i - 1));
            if (tl_range_contains(table->window, time))
                return time;
        }
    return TL_UNKNOWN;
}

/* @hash is what the table's channel must have had for the identity at @index to fit. */
static inline void try_hash(Search *search, guint index, const Combination *combination,
                            guint64 hash)
{
    const Table *table = search->table;
    gint64 time = solve(table, hash);
    if (G_LIKELY(time == TL_UNKNOWN))
        return;
    /* An accident is far less likely to hit an event than just any time within the channel. */
    const Channel *channel = table->channel;
    gboolean on_event =
        tl_recording_of_event(search->trace, tl_recording_shown_time(channel->clock, time),
                              TL_ANY_HOST) == (int)channel->recording;
    double times = on_event ? (double)channel->events : (double)tl_range_length(table->window);
    TlOldIdentity *identity = TL_AT(search->identities, TlOldIdentity, index);
    if (!identity->firsts && search->guesses[index] * times / 0x1p64 < MAX_CHANCE)
        accept(search, identity, combination, table->unknown == SOLVE_FOR_FIRST ? channel : NULL,
               time);
}

static double table_counts(const Table *table)
{
    return (double)MIN(most_events(table->channel), TABLE_SIZE);
}

/* Supposes that only the table's channel was read differently. */
static void try_one_changed(Search *search)
{
    const Channel *channel = search->table->channel;
    TL_FOREACH (Combination, combination, search->combinations)
        for (guint i = 0; combination->has[channel->recording] && i < search->identities->len;
             i++) {
            guint64 identity = TL_AT(search->identities, TlOldIdentity, i)->identity;
            search->guesses[i] += table_counts(search->table);
            search->steps_left--;
            try_hash(search, i, combination, identity - combination->sum + channel->hash);
        }
}

/* The times of the last events on a channel's host, up to the channel's own last. */
static const GArray *last_times_of(Search *search, Channel *channel)
{
    if (channel->last_times)
        return channel->last_times;
    const TlCatalog *catalog = search->trace->catalog;
    guint32 host = tl_catalog_recording(catalog, channel->recording)->host;
    channel->last_times = TL_ARRAY_NEW(gint64);
    g_auto(TlLogReader) log = {.trace = search->trace};
    guint64 position =
        tl_log_find(&log, tl_recording_shown_time(channel->clock, channel->last) + 1);
    for (const TlEvent *event; position > 0 && channel->last_times->len < MAX_LAST_TIMES &&
                               search->steps_left-- > 0 &&
                               (event = tl_log_event(&log, --position));)
        if (catalog->lanes[event->lane].host == host) {
            gint64 time = tl_recording_own_time(channel->clock, event->time);
            g_array_append_val(channel->last_times, time);
        }
    return channel->last_times;
}

/* Supposes that @other was read differently too, and seemed to end at @last. */
static void try_two_changed(Search *search, const Channel *other, gint64 last)
{
    const Channel *channel = search->table->channel;
    TL_FOREACH (Combination, combination, search->combinations) {
        if (!combination->has[channel->recording] || !combination->has[other->recording])
            continue;
        for (guint i = 0; i < search->identities->len; i++) {
            const TlOldIdentity *identity = TL_AT(search->identities, TlOldIdentity, i);
            guint64 counts = most_events(other);
            if (identity->firsts || !identity->thorough || (gint64)counts > search->steps_left)
                continue;
            search->guesses[i] += table_counts(search->table) * (double)counts;
            search->steps_left -= (gint64)counts;
            guint64 both = identity->identity - combination->sum + channel->hash + other->hash;
            for (guint64 events = 1; events <= counts; events++)
                try_hash(search, i, combination, both - hash_of(other, events, last));
        }
    }
}

/* Tries each other channel with its last times from the @from'th to before the @to'th. */
static void try_partners(Search *search, guint from, guint to)
{
    TL_FOREACH (Channel, other, search->channels) {
        if (other == search->table->channel || !may_go_on(search))
            continue;
        const GArray *times = last_times_of(search, other);
        for (guint i = from; i < MIN(to, times->len) && may_go_on(search); i++)
            try_two_changed(search, other, *TL_AT(times, gint64, i));
    }
}

/* With an empty range of partners' times, only one channel is supposed to have changed. */
static void try_each_channel(Search *search, Unknown unknown, guint from, guint to)
{
    TL_FOREACH (Channel, channel, search->channels)
        for (guint64 count = most_events(channel);
             count > 0 && may_go_on(search) && fill_table(search, channel, unknown, count);
             count = search->table->first_count - 1) {
            if (from == to)
                try_one_changed(search);
            else
                try_partners(search, from, to);
        }
}

static gboolean any_missing(const GArray *identities, gboolean only_thorough)
{
    TL_FOREACH (TlOldIdentity, identity, identities)
        if (!identity->firsts && (identity->thorough || !only_thorough))
            return TRUE;
    return FALSE;
}

void tl_old_identities_find(GArray *identities, const TlTrace *trace, gint64 steps,
                            GCancellable *cancellable)
{
    if (!any_missing(identities, FALSE))
        return;
    g_autoptr(GArray) channels = list_channels(trace);
    g_autoptr(GArray) combinations = list_combinations(trace->catalog, channels);
    g_autofree double *guesses = g_new0(double, identities->len);
    g_autofree Table *table = steps > 0 ? g_new(Table, 1) : NULL;
    Search search = {.trace = trace,
                     .identities = identities,
                     .channels = channels,
                     .combinations = combinations,
                     .guesses = guesses,
                     .steps_left = steps,
                     .cancellable = cancellable,
                     .table = table};
    TL_FOREACH (TlOldIdentity, identity, identities)
        TL_FOREACH (Combination, combination, combinations)
            if (!identity->firsts && combination->sum && combination->sum == identity->identity)
                accept(&search, identity, combination, NULL, 0);
    if (any_missing(identities, FALSE))
        try_each_channel(&search, SOLVE_FOR_LAST, 0, 0);
    if (any_missing(identities, FALSE))
        try_each_channel(&search, SOLVE_FOR_FIRST, 0, 0);
    for (guint from = 0, to = 1;
         channels->len > 1 && from < MAX_LAST_TIMES && any_missing(identities, TRUE);
         from = to, to *= 2)
        try_each_channel(&search, SOLVE_FOR_LAST, from, to);
}
