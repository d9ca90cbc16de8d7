/* libFuzzer's entry points. THREADLINE_FUZZ_TARGET names the target. */
#include "base/startup.h"
#include "targets.h"

#include <signal.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(guint8 *data, size_t size, size_t room);
gboolean decline(void);

static const FuzzTarget *chosen_target(void)
{
    const FuzzTarget *target = fuzz_targets;
    while (target->name && g_strcmp0(target->name, g_getenv("THREADLINE_FUZZ_TARGET")) != 0)
        target++;
    g_assert_nonnull(target->name);
    return target;
}

/* A failed check in GLib traps, and libFuzzer would not keep the input. */
static void abort_instead(int signal_number)
{
    abort();
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    tl_start_up();
    signal(SIGTRAP, abort_instead);
    chosen_target()->run(data, size);
    return 0;
}

/* Metadata is so much longer that a stream would seldom be touched. */
size_t LLVMFuzzerCustomMutator(guint8 *data, size_t size, size_t room, unsigned seed)
{
    const guint8 *mark = memmem(data, size, FUZZ_STREAM_MARK, strlen(FUZZ_STREAM_MARK));
    size_t kept = mark && g_str_equal(chosen_target()->name, "streams")
                      ? mark - data + strlen(FUZZ_STREAM_MARK)
                      : 0;
    kept = kept < room ? kept : 0;
    return kept + LLVMFuzzerMutate(data + kept, size - kept, room - kept);
}

/* The linker puts this in place of libbabeltrace2, which is not ours and would take all the time.
 */
gboolean decline(void)
{
    return FALSE;
}
