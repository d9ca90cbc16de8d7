#include "reader/ctf/metadata.h"

#include "base/error.h"
#include "base/limits.h"
#include "reader/ctf/json.h"
#include "reader/ctf/tsdl.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

enum {
    PACKET_MAGIC = 0x75d11d57,
    CONTENT_BITS_AT = 24,
    PACKET_BITS_AT = 28,
    SCHEMES_AT = 32, /* compression, encryption, checksum */
    MAJOR_AT = 35,
    HEADER_BYTES_1 = 37,
    HEADER_BYTES_2 = 44,
};

static guint32 word_at(const guint8 *at, gboolean swapped)
{
    guint32 word = (guint32)tl_load_integer(at, 4, FALSE);
    return swapped ? GUINT32_SWAP_LE_BE(word) : word;
}

static gboolean join_packets(const guint8 *bytes, gsize size, GString *text, GError **error)
{
    gboolean swapped = word_at(bytes, FALSE) != PACKET_MAGIC;
    for (gsize at = 0; at < size;) {
        const guint8 *packet = bytes + at;
        if (size - at < HEADER_BYTES_1)
            return tl_fail(error, TL_ERROR_INPUT, _("cut off at byte %zu"), size);
        gsize header = packet[MAJOR_AT] == 2 ? HEADER_BYTES_2 : HEADER_BYTES_1;
        gsize content = word_at(packet + CONTENT_BITS_AT, swapped) / 8;
        gsize total = word_at(packet + PACKET_BITS_AT, swapped) / 8;
        if (word_at(packet, swapped) != PACKET_MAGIC || content < header || total < content)
            return tl_fail(error, TL_ERROR_INPUT, _("the packet at byte %zu is damaged"), at);
        if (content > size - at)
            return tl_fail(error, TL_ERROR_INPUT, _("cut off at byte %zu"), size);
        if (packet[SCHEMES_AT] || packet[SCHEMES_AT + 1])
            return tl_fail(error, TL_ERROR_INPUT,
                           _("compressed or encrypted metadata is unsupported"));
        g_string_append_len(text, (const char *)packet + header, (gssize)(content - header));
        at += total;
    }
    return TRUE;
}

TlCtfLayout *tl_ctf_metadata_parse(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(GString) text = g_string_sized_new(size);
    if (size == 0) {
        tl_fail(error, TL_ERROR_INPUT, _("the file is empty; was the tracer stopped?"));
        return NULL;
    }
    if (size < 4 || (word_at(bytes, FALSE) != PACKET_MAGIC && word_at(bytes, TRUE) != PACKET_MAGIC))
        g_string_append_len(text, (const char *)bytes, (gssize)size);
    else if (!join_packets(bytes, size, text, error))
        return NULL;
    return text->str[0] == '\x1e' ? tl_ctf_parse_json(text->str, text->len, error)
                                  : tl_ctf_parse_tsdl(text->str, text->len, error);
}

GBytes *tl_ctf_metadata_load(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > TL_MAX_METADATA_BYTES) {
        tl_fail(error, TL_ERROR_INPUT, _("%s: larger than the limit of %d MiB"), path,
                TL_MAX_METADATA_BYTES >> 20);
        return NULL;
    }
    char *bytes;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) : NULL;
}
