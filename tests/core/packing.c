/* The compact forms in which changes and events are stored. */
#include "store/packing.h"
#include "base/limits.h"
#include "store/squeeze.h"
#include "support/harness.h"

static guint64 random_bits(GRand *random, gint32 most)
{
    guint64 all = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    gint32 bits = g_rand_int_range(random, 0, most + 1);
    return bits ? all >> (64 - bits) : 0;
}

/* Returns the count. Every field takes every length. */
static guint32 random_changes(GRand *random, TlChange *changes)
{
    guint32 count = (guint32)g_rand_int_range(random, 1, TL_TRACK_BLOCK + 1);
    gint64 time = -TL_MAX_TIME;
    for (guint32 i = 0; i < count; i++) {
        guint64 delay = random_bits(random, 63);
        time += delay <= (guint64)(TL_MAX_TIME - time) ? (gint64)delay : 0;
        changes[i] = (TlChange){time,
                                (guint32)random_bits(random, 32),
                                {(guint16)(random_bits(random, 16) - 1)},
                                (guint8)g_rand_int_range(random, 0, TL_STATE_COUNT),
                                (guint8)random_bits(random, 8)};
    }
    return count;
}

static void test_packing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 2000; round++) {
        TlChange changes[TL_TRACK_BLOCK] = {0}, unpacked[TL_TRACK_BLOCK];
        guint8 bytes[TL_PACKED_ROOM] = {0};
        guint32 count = random_changes(random, changes);
        TlRange when = {changes[0].time, changes[count - 1].time};
        gsize size = tl_changes_pack(changes, count, bytes);
        g_assert_cmpuint(size, <=, TL_PACKED_BYTES);
        g_assert_cmpuint(tl_changes_unpack(bytes, size, when, unpacked), ==, count);
        g_assert_cmpmem(unpacked, count * sizeof *changes, changes, count * sizeof *changes);

        g_assert_cmpuint(tl_changes_unpack(bytes, size - 1, when, unpacked), ==, 0);
        if (when.end-- > when.begin)
            g_assert_cmpuint(tl_changes_unpack(bytes, size, when, unpacked), ==, 0);
    }
}

/* A checksum can match by chance, and then the block must still be safe to walk. */
static void test_damaged_blocks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint accepted = 0;
    for (guint round = 0; round < 5000; round++) {
        TlChange changes[TL_TRACK_BLOCK] = {0};
        guint8 bytes[TL_PACKED_ROOM] = {0};
        guint32 count = random_changes(random, changes);
        TlRange when = {changes[0].time, changes[count - 1].time};
        gsize size = tl_changes_pack(changes, count, bytes);
        bytes[g_rand_int_range(random, 0, (gint32)size)] = (guint8)g_rand_int(random);
        count = tl_changes_unpack(bytes, size, when, changes);
        accepted += count > 0;
        for (guint32 i = 0; i < count; i++) {
            g_assert_cmpuint(changes[i].state, <, TL_STATE_COUNT);
            g_assert_cmpint(changes[i].time, >=, i ? changes[i - 1].time : when.begin);
            g_assert_cmpint(changes[i].time, <=, when.end);
        }
    }
    g_assert_cmpuint(accepted, >, 0);
}

static void test_squeezing(void)
{
    enum { MOST = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint size = 0; size < MOST; size++) {
        guint8 bytes[MOST], form[2 * MOST] = {0}, back[2 * MOST];
        guint expected = (size + 7) / 8;
        for (guint i = 0; i < size; i++) {
            bytes[i] = g_rand_int_range(random, 0, 8) < (int)size % 9 ? g_rand_int(random) : 0;
            expected += bytes[i] != 0;
        }
        guint8 plain[2 * MOST];
        tl_squeeze(bytes, size, plain, TL_VECTORS_NONE);
        for (TlVectors vectors = TL_VECTORS_NONE; vectors <= tl_best_vectors(); vectors++) {
            g_assert_cmpuint(tl_squeeze(bytes, size, form, vectors), ==, expected);
            g_assert_cmpmem(form, expected, plain, expected);
            g_assert_true(tl_unsqueeze(form, expected, back, size, vectors));
            g_assert_cmpmem(back, size, bytes, size);
            g_assert_false(tl_unsqueeze(form, expected + 1, back, size, vectors));
            g_assert_false(size && tl_unsqueeze(form, expected - 1, back, size, vectors));
        }
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/packing/round-trip", test_packing);
    add_case("/packing/squeezing", test_squeezing);
    add_case("/packing/damaged-blocks", test_damaged_blocks);
    return g_test_run();
}
