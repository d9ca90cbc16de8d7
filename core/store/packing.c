#include "store/packing.h"

/* A block is its count, and then these, squeezed. */
typedef struct {
    guint64 delay; /* since the change before */
    guint64 rest;  /* the state and flags, and how the subject and lane differ from the last */
} Stored;

/* The state shares a byte with the lane, since there are mostly few lanes. */
enum { STATE_SHIFT = 32, LANE_SHIFT = 36, FLAGS_SHIFT = 56 };
G_STATIC_ASSERT(sizeof(Stored) == sizeof(TlChange) && TL_STATE_COUNT <= 16);

/* TL_NO_LANE becomes 0, so that moving on or off a CPU changes few bits. */
static inline guint64 subject_and_lane(const TlChange *change)
{
    return change->subject | (guint64)(guint16)(change->lane + 1) << LANE_SHIFT;
}

gsize tl_changes_pack(const TlChange *changes, guint32 count, guint8 bytes[TL_PACKED_ROOM])
{
    Stored stored[TL_TRACK_BLOCK];
    guint64 time = (guint64)changes[0].time, last = 0;
    for (guint32 i = 0; i < count; i++) {
        const TlChange *change = &changes[i];
        guint64 next = subject_and_lane(change);
        stored[i] = (Stored){.delay = (guint64)change->time - time,
                             .rest = (next ^ last) | (guint64)change->state << STATE_SHIFT |
                                     (guint64)change->flags << FLAGS_SHIFT};
        time = (guint64)change->time;
        last = next;
    }
    bytes[0] = (guint8)count;
    return 1 +
           tl_squeeze((const guint8 *)stored, count * sizeof *stored, bytes + 1, tl_best_vectors());
}

guint32 tl_changes_unpack(const guint8 bytes[TL_PACKED_ROOM], gsize size, TlRange when,
                          TlChange changes[TL_TRACK_BLOCK])
{
    Stored stored[TL_TRACK_BLOCK];
    guint32 count = size ? bytes[0] : 0;
    if (count == 0 || count > TL_TRACK_BLOCK ||
        !tl_unsqueeze(bytes + 1, size - 1, (guint8 *)stored, count * sizeof *stored,
                      tl_best_vectors()))
        return 0;
    guint64 left = (guint64)when.end - (guint64)when.begin, last = 0;
    for (guint32 i = 0; i < count; i++) {
        guint64 rest = stored[i].rest;
        guint8 state = rest >> STATE_SHIFT & 15;
        if (__builtin_sub_overflow(left, stored[i].delay, &left) || state >= TL_STATE_COUNT)
            return 0;
        last ^= rest;
        changes[i].time = (gint64)((guint64)when.end - left);
        changes[i].subject = (guint32)last;
        changes[i].lane = (guint16)((last >> LANE_SHIFT) - 1);
        changes[i].state = state;
        changes[i].flags = (guint8)(rest >> FLAGS_SHIFT);
    }
    return count;
}
