#include "store/packing.h"

#include <string.h>

/* A block is its count, a 16-bit head for each change, and then three numbers for each: its delay,
 * how its subject differs from the one before, and its flags with how its lane differs. The head
 * has the state and each number's length, so that unpacking takes no branch that the data decide.
 */
enum { DELAY_SHIFT = 4, SUBJECT_SHIFT = 8, REST_SHIFT = 11 };

/* Returns the length in bytes, which is 0 for 0. @number is below 2^63. */
static inline guint put_number(guint8 **at, guint64 number)
{
    guint length = ((63 ^ (guint)__builtin_clzll(number * 2 + 1)) + 7) / 8;
    number = GUINT64_TO_LE(number);
    memcpy(*at, &number, sizeof number);
    *at += length;
    return length;
}

static inline guint64 take_number(const guint8 **at, guint length)
{
    static const guint64 masks[16] = {0,          0xff,         0xffff,         0xffffff,
                                      0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                      G_MAXUINT64};
    guint64 number;
    memcpy(&number, *at, sizeof number);
    *at += length;
    return GUINT64_FROM_LE(number) & masks[length];
}

/* TL_NO_LANE becomes 0, so that moving on or off a CPU changes one byte. */
static inline guint16 lane_code(guint16 lane)
{
    return (guint16)(lane + 1);
}

gsize tl_changes_pack(const TlChange *changes, guint32 count, guint8 bytes[TL_PACKED_ROOM])
{
    bytes[0] = (guint8)count;
    guint8 *heads = bytes + 1, *at = heads + count * sizeof(guint16);
    TlChange last = {.time = changes[0].time, .lane = TL_NO_LANE};
    for (guint32 i = 0; i < count; i++) {
        TlChange change = changes[i];
        guint lane = lane_code(change.lane) ^ lane_code(last.lane);
        guint head = change.state;
        head |= put_number(&at, (guint64)change.time - (guint64)last.time) << DELAY_SHIFT;
        head |= put_number(&at, change.subject ^ last.subject) << SUBJECT_SHIFT;
        head |= put_number(&at, lane << 8 | change.flags) << REST_SHIFT;
        memcpy(heads + i * sizeof(guint16), &(guint16){(guint16)head}, sizeof(guint16));
        last = change;
    }
    return (gsize)(at - bytes);
}

guint32 tl_changes_unpack(const guint8 bytes[TL_PACKED_ROOM], gsize size, TlRange when,
                          TlChange changes[TL_TRACK_BLOCK])
{
    guint32 count = size ? bytes[0] : 0;
    if (count > TL_TRACK_BLOCK || 1 + count * sizeof(guint16) > size)
        return 0;
    const guint8 *heads = bytes + 1, *at = heads + count * sizeof(guint16), *end = bytes + size;
    guint64 left = (guint64)when.end - (guint64)when.begin;
    guint32 subject = 0;
    guint16 lane = lane_code(TL_NO_LANE);
    for (guint32 i = 0; i < count; i++) {
        guint16 head;
        memcpy(&head, heads + i * sizeof head, sizeof head);
        guint64 delay = take_number(&at, head >> DELAY_SHIFT & 15);
        subject ^= (guint32)take_number(&at, head >> SUBJECT_SHIFT & 7);
        guint64 rest = take_number(&at, head >> REST_SHIFT & 3);
        if (at > end || delay > left || (head & 15) >= TL_STATE_COUNT)
            return 0;
        left -= delay;
        lane ^= (guint16)(rest >> 8);
        changes[i].time = (gint64)((guint64)when.end - left);
        changes[i].subject = subject;
        changes[i].lane = (guint16)(lane - 1);
        changes[i].state = head & 15;
        changes[i].flags = (guint8)rest;
    }
    return at == end ? count : 0;
}
