#include "calls/chains.h"

#include "base/text.h"
#include "query/scan.h"
#include "symbols/unwind.h"

typedef struct {
    TlFunctions *functions;
    GArray *frames;
    guint32 *next; /* in the room that was made at their end */
    guint32 host, program;
    gint64 time;
    gboolean in_kernel, is_return, has_frames;
} Namer;

static void make_room(Namer *namer, guint n_addresses)
{
    guint used = namer->frames->len;
    namer->next = TL_AT(g_array_set_size(namer->frames, used + n_addresses + 1), guint32, used);
}

static void drop_room(const Namer *namer)
{
    g_array_set_size(namer->frames, (guint)(namer->next - TL_AT(namer->frames, guint32, 0)));
}

/* Takes an address, or one of perf's marks. */
static inline void add_address(Namer *namer, guint64 address)
{
    if (address >= TL_CHAIN_FIRST_MARK) {
        namer->in_kernel = address != TL_CHAIN_USER;
        namer->is_return = FALSE;
    } else if (address || !namer->has_frames) {
        /* A call may be its function's last instruction, and return into the next one. */
        guint64 inside = address - namer->is_return;
        *namer->next++ =
            namer->in_kernel
                ? tl_functions_in_kernel(namer->functions, namer->host, inside)
                : tl_functions_in_program(namer->functions, namer->program, inside, namer->time);
        namer->is_return = namer->has_frames = TRUE;
    }
}

/* If the sample has a copy of the stack, the user part of the chain is unwound from that copy. */
static gboolean add_perf_chain(Namer *namer, const TlClass *class, TlPayload payload)
{
    g_autoptr(GArray) unwound = NULL;
    gboolean whole = TRUE;
    if (tl_slot_bytes(class, TL_SLOT_STACK, payload).size > 0) {
        unwound = TL_APPEND(TL_ARRAY_NEW(guint64), guint64, TL_CHAIN_USER);
        whole = tl_unwind(tl_functions_symbols(namer->functions), namer->program, namer->time,
                          class, payload, unwound);
    }
    gboolean is_unwound = unwound && unwound->len > 1;
    TlPayload stored = tl_slot_bytes(class, TL_SLOT_CHAIN, payload);
    guint width = class->fields[class->slots[TL_SLOT_CHAIN]].width;
    make_room(namer, stored.size / width + (is_unwound ? unwound->len : 0));
    for (guint at = 0; at + width <= stored.size; at += width) {
        guint64 address = tl_load_integer(stored.data + at, width, FALSE);
        if (is_unwound && address == TL_CHAIN_USER)
            break;
        add_address(namer, address);
    }
    for (guint i = 0; is_unwound && i < unwound->len; i++)
        add_address(namer, *TL_AT(unwound, guint64, i));
    drop_room(namer);
    return whole;
}

/* LTTng ends a chain that it cut short with an address of all ones. */
static void add_lttng_chain(Namer *namer, const TlClass *class, TlPayload payload, TlSlot slot)
{
    if (!tl_class_has(class, slot))
        return;
    TlPayload stored = tl_slot_bytes(class, slot, payload);
    guint width = class->fields[class->slots[slot]].width;
    make_room(namer, stored.size / width);
    add_address(namer, slot == TL_SLOT_USER_CHAIN ? TL_CHAIN_USER : TL_CHAIN_KERNEL);
    for (guint at = 0;
         at + width <= stored.size && tl_load_integer(stored.data + at, width, TRUE) != -1;
         at += width)
        add_address(namer, tl_load_integer(stored.data + at, width, FALSE));
    drop_room(namer);
}

/* The readers of ftrace give "inner <- outer". */
static void add_printed_chain(const Namer *namer, TlPayload chain, gboolean in_kernel)
{
    g_autofree char *text = g_strndup((const char *)chain.data, chain.size);
    g_auto(GStrv) names = g_strsplit(text, " <- ", TL_MAX_STACK_DEPTH);
    for (char **name = names; *name; name++) {
        /* Every frame is a return address, which may lie just past its function. */
        guint64 address = g_str_has_prefix(*name, "0x") ? g_ascii_strtoull(*name, NULL, 16) : 0;
        TL_APPEND(namer->frames, guint32,
                  in_kernel && address
                      ? tl_functions_in_kernel(namer->functions, namer->host, address - 1)
                      : tl_functions_named(namer->functions, tl_intern(*name, -1), in_kernel));
    }
}

gboolean tl_chain_append(const TlTrace *trace, TlFunctions *functions, const TlEvent *event,
                         TlPayload payload, GArray *frames)
{
    const TlClass *class = tl_trace_class(trace, event->class_id);
    Namer namer = {.functions = functions,
                   .frames = frames,
                   .host = trace->catalog->lanes[event->lane].host,
                   .program =
                       tl_thread_program_at(trace, tl_event_thread(trace, event), event->time),
                   .time = event->time};
    if (!tl_class_has(class, TL_SLOT_CHAIN)) {
        add_lttng_chain(&namer, class, payload, TL_SLOT_KERNEL_CHAIN);
        add_lttng_chain(&namer, class, payload, TL_SLOT_USER_CHAIN);
    } else if (class->fields[class->slots[TL_SLOT_CHAIN]].kind == TL_FIELD_TEXT) {
        add_printed_chain(&namer, tl_slot_bytes(class, TL_SLOT_CHAIN, payload),
                          g_str_equal(class->name, "kernel_stack"));
    } else {
        return add_perf_chain(&namer, class, payload);
    }
    return TRUE;
}

gboolean tl_chain_of_sample(const TlTrace *trace, TlFunctions *functions, const TlEvent *event,
                            TlPayload payload, GArray *frames)
{
    gboolean whole = tl_chain_append(trace, functions, event, payload, g_array_set_size(frames, 0));
    if (!frames->len) {
        guint32 program = tl_thread_program_at(trace, tl_event_thread(trace, event), event->time);
        TL_APPEND(frames, guint32, tl_functions_in_program(functions, program, 0, event->time));
    }
    return whole;
}
