#include "reader/ftrace/lines.h"

#include "base/limits.h"

#include <string.h>

gboolean tl_lines_next(TlLines *lines)
{
    gssize length = getline(&lines->line, &lines->capacity, lines->file);
    if (length <= 0)
        return FALSE;
    char *line = lines->line;
    const char *zero = memchr(line, '\0', length) ? memrchr(line, '\0', length) : NULL;
    const char *begin = zero ? zero + 1 : lines->bytes ? line : tl_ftrace_skip_mark(line);
    lines->bytes += length;
    lines->zeroed = zero != NULL;
    lines->unfinished = line[length - 1] != '\n';
    length -= begin - line;
    if (begin > line)
        memmove(line, begin, length);
    while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r'))
        length--;
    lines->too_long = length > TL_MAX_EVENT_BYTES / 4;
    line[MIN(length, TL_MAX_EVENT_BYTES / 4)] = '\0';
    lines->number++;
    lines->is_event = tl_ftrace_parse_line(line, &lines->event);
    return TRUE;
}

gboolean tl_lines_rewind(TlLines *lines)
{
    lines->bytes = lines->number = 0;
    return fseek(lines->file, 0, SEEK_SET) == 0;
}
