#include "reader/ftrace/stack.h"

#include <string.h>

const char *tl_stack_event_name(const char *body)
{
    if (*body == '<')
        return g_str_has_prefix(body, "<stack trace>")        ? "kernel_stack"
               : g_str_has_prefix(body, "<user stack trace>") ? "user_stack"
                                                              : NULL;
    /* trace-cmd names the event. With -R it prints fields, and no frames follow. */
    const char *name = g_str_has_prefix(body, "kernel_stack:") ? "kernel_stack"
                       : g_str_has_prefix(body, "user_stack:") ? "user_stack"
                                                               : NULL;
    return name && !strstr(body, "caller=") ? name : NULL;
}

/* "<00007f12>", "(00007f12)", "0x7f12" or "ffffffff8100". Short words such as "add" are names. */
static gboolean parse_address(const char *frame, guint64 *address)
{
    enum { FEWEST_BARE_DIGITS = 8 };
    const char *digits = frame + strspn(frame, "<(");
    char *end;
    *address = g_ascii_strtoull(digits, &end, 16);
    return end > digits && strchr(">) ", *end) &&
           (g_ascii_isdigit(*digits) || end - digits >= FEWEST_BARE_DIGITS);
}

gboolean tl_stack_append_frame(GString *out, const char *line)
{
    line += strspn(line, " \t");
    if (!g_str_has_prefix(line, "=>"))
        return FALSE;
    const char *frame = line + 2 + strspn(line + 2, " "), *offset = strstr(frame, "[+0x");
    guint64 address;
    if (offset) {
        /* The option sym-userobj gives "/usr/lib/libc.so.6[+0x1234]". */
        const char *slash = memrchr(frame, '/', offset - frame), *base = slash ? slash + 1 : frame;
        g_string_append_len(out, base, offset - base);
        g_string_append_len(out, offset + 1, (gssize)strcspn(offset + 1, "]"));
    } else if (parse_address(frame, &address)) {
        if (address && address != G_MAXUINT64)
            g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", address);
    } else if (!g_str_has_prefix(frame, "??") && !g_str_has_prefix(frame, "(nil)")) {
        /* An offset, a module or the address may follow the name. */
        g_string_append_len(out, frame, (gssize)strcspn(frame, *frame == '[' ? "" : "+ "));
    }
    return TRUE;
}
