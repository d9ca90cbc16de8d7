#include "support/dat-script.h"

#include "support/harness.h"

#include <gio/gio.h>

enum { N_CPUS = 4 };
enum { SWITCH = 1, FUNCTION, STACK, MARK, PRINTK, PUTS, PHASE, UNKNOWN = 999 };
enum { PADDING = 29, TIME_EXTEND, TIME_STAMP };
enum { OPTION_CPUSTAT = 2, OPTION_BUFFER, OPTION_CLOCK, OPTION_UNAME, FIRST_SECTION = 16 };

typedef struct {
    DatLayout layout;
    guint long_size;
    GString *out;
} Writer;

typedef struct {
    GString *pages, *entries; /* the finished pages, and the content of the open one */
    guint64 page_time, time, lost;
    guint32 flags;
    guint n_events;
} Cpu;

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

static GString *new_bytes(void)
{
    return free_after_case(g_string_new(NULL), free_string);
}

static guint64 parse_number(const char *word)
{
    return g_ascii_strtoull(word, NULL, 0);
}

static void put(const Writer *writer, GString *out, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++)
        g_string_append_c(out, (char)(value >> 8 * (writer->layout.big_endian ? size - 1 - i : i)));
}

static void patch(const Writer *writer, gsize offset, guint64 value)
{
    GString *bytes = new_bytes();
    put(writer, bytes, value, 8);
    memcpy(writer->out->str + offset, bytes->str, 8);
}

static void put_text(GString *out, const char *string)
{
    g_string_append_len(out, string, (gssize)strlen(string) + 1);
}

static void put_bytes(GString *out, const GString *bytes)
{
    g_string_append_len(out, bytes->str, (gssize)bytes->len);
}

static void put_file(const Writer *writer, GString *out, const char *content, guint size_width)
{
    put(writer, out, strlen(content), size_width);
    g_string_append(out, content);
}

static void align(GString *out, gsize boundary)
{
    while (out->len % boundary)
        g_string_append_c(out, 0);
}

static void put_values(const Writer *writer, GString *out, char **words, gboolean aligned)
{
    for (; *words; words++) {
        if (**words == 's') {
            put_text(out, *words + 2);
            continue;
        }
        guint size = **words == 'l' ? writer->long_size : (guint)(**words - '0');
        align(out, aligned ? MIN(size, 4) : 1);
        put(writer, out, parse_number(*words + 2), size);
    }
}

/* @fields are "DECLARATION:SIZE" with commas between them; the size "l" is a long's. */
static void put_format(const Writer *writer, GString *out, const char *name, guint id,
                       const char *fields, const char *print_format)
{
    GString *format = new_bytes();
    g_string_printf(format, "name: %s\nID: %u\nformat:\n", name, id);
    guint offset = 0;
    for (char **field = split(text("unsigned short common_type:2,unsigned char common_flags:1,"
                                   "unsigned char common_preempt_count:1,int common_pid:4,%s",
                                   fields),
                              ",");
         *field; field++) {
        char **parts = split(*field, ":");
        guint size = *parts[1] == 'l' ? writer->long_size : (guint)parse_number(parts[1]);
        guint alignment = size && size < writer->long_size ? size : writer->long_size;
        offset += -offset & (alignment - 1);
        g_string_append_printf(format, "\tfield:%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", parts[0],
                               offset, size, g_str_has_prefix(parts[0], "int"));
        offset += size;
        if (g_str_has_suffix(parts[0], "common_pid"))
            g_string_append_c(format, '\n');
    }
    put_file(writer, out, text("%s\nprint fmt: %s\n", format->str, print_format), 8);
}

/* The headers, ftrace's formats, other formats, kallsyms, printk_formats and saved_cmdlines. */
static void make_parts(const Writer *writer, GString *parts[6])
{
    for (guint i = 0; i < 6; i++)
        parts[i] = new_bytes();
    put_text(parts[0], "header_page");
    put_file(writer, parts[0],
             text("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                  "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
                  "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:0;\n",
                  writer->long_size, 8 + writer->long_size, DAT_PAGE_BYTES - 8 - writer->long_size),
             8);
    put_text(parts[0], "header_event");
    put_file(writer, parts[0], "# compressed entry header\n", 8);

    put(writer, parts[1], 5, 4);
    put_format(writer, parts[1], "function", FUNCTION,
               "unsigned long ip:l,unsigned long parent_ip:l",
               "\" %ps <-- %pS\", (void *)REC->ip, (void *)REC->parent_ip");
    put_format(writer, parts[1], "kernel_stack", STACK, "int size:4,unsigned long caller:0",
               "\"\\t=> %ps\\n\", (void *)REC->caller[0]");
    put_format(writer, parts[1], "print", MARK, "unsigned long ip:l,char buf[]:0",
               "\"%s\", REC->buf");
    put_format(writer, parts[1], "bprint", PRINTK,
               "unsigned long ip:l,const char * fmt:l,u32 buf:0",
               "\"%pf: %s\", (void *)REC->ip, REC->fmt");
    put_format(writer, parts[1], "bputs", PUTS, "unsigned long ip:l,const char * str:l",
               "\"%pf: %s\", (void *)REC->ip, REC->str");

    put(writer, parts[2], 1, 4);
    put_text(parts[2], "sched");
    put(writer, parts[2], 2, 4);
    put_format(writer, parts[2], "sched_switch", SWITCH,
               "int prev_pid:4,int next_pid:4,long prev_state:l",
               "\"%d %s%s %d\", REC->prev_pid, __print_flags(REC->prev_state & 127, \"|\", "
               "{ 1, \"S\"} , { 2, \"D\" }, { 64, \"x\" }), REC->prev_state & 128 ? \"+\" : \"\", "
               "REC->next_pid");
    put_format(writer, parts[2], "phase", PHASE, "const char * name:l",
               "\"100%%, (%.*s)\", 9, REC->name");

    put_file(writer, parts[3],
             "00000010 A absolute\nc0001100 t second\nc0001100 t alias\nc0001108 t $x\n"
             "c0001000 T first\nc0001200 t third\t[module]\nc0001300 t last\t[module]\n",
             4);
    put_file(writer, parts[4], writer->layout.strings ? writer->layout.strings : "", 4);
    put_file(writer, parts[5], "7 seven\n", 8);
}

static GString *make_record(const Writer *writer, guint64 tid, char **words)
{
    static const char *const names[] = {
        [SWITCH] = "switch", [FUNCTION] = "function", [STACK] = "stack", [MARK] = "mark",
        [PRINTK] = "printk", [PUTS] = "puts",         [PHASE] = "phase"};
    guint type = UNKNOWN;
    for (guint i = SWITCH; i < G_N_ELEMENTS(names); i++)
        type = g_str_equal(words[0], names[i]) ? i : type;
    GString *record = new_bytes();
    put(writer, record, type, 2);
    put(writer, record, 0, 2);
    put(writer, record, tid, 4);
    if (type == MARK || type == PRINTK || type == PUTS)
        put(writer, record, 0xc0001004, writer->long_size);
    if (type == SWITCH) {
        put(writer, record, tid, 4);
        put(writer, record, parse_number(words[2]), 4);
        put(writer, record, parse_number(words[1]), writer->long_size);
    } else if (type == MARK) {
        put_text(record, words[1]);
    } else if (type == PRINTK) {
        put(writer, record, parse_number(words[1]), writer->long_size);
        put_values(writer, record, words + 2, TRUE);
    } else {
        if (type == STACK)
            put(writer, record, g_strv_length(words + 1), 4);
        align(record, writer->long_size);
        for (char **word = words + 1; *word; word++)
            put(writer, record, parse_number(*word), writer->long_size);
        if (type == STACK) /* old kernels reserve more than they fill */
            put(writer, record, 0xc0001000, writer->long_size);
    }
    align(record, 4);
    return record;
}

static void close_page(const Writer *writer, Cpu *cpu)
{
    if (!cpu->entries->len)
        return;
    put(writer, cpu->pages, cpu->page_time, 8);
    /* The kernel's flags are ints, so the highest spreads over a long. */
    put(writer, cpu->pages, (guint64)(gint32)cpu->flags | cpu->entries->len, writer->long_size);
    put_bytes(cpu->pages, cpu->entries);
    put(writer, cpu->pages, cpu->lost, writer->long_size);
    align(cpu->pages, DAT_PAGE_BYTES);
    g_string_truncate(cpu->entries, 0);
    cpu->flags = cpu->lost = 0;
}

static void put_entry_header(const Writer *writer, Cpu *cpu, guint type, guint64 delta)
{
    delta &= (1 << 27) - 1;
    put(writer, cpu->entries, writer->layout.big_endian ? type << 27 | delta : delta << 5 | type,
        4);
}

static void add_line(const Writer *writer, Cpu *cpus, char **words)
{
    guint64 time = parse_number(words[0]);
    Cpu *cpu = &cpus[parse_number(words[1])];
    GString *record = make_record(writer, parse_number(words[2]), words + 3);
    if (g_str_equal(words[3], "lost")) {
        close_page(writer, cpu);
        cpu->lost = parse_number(words[4]);
        cpu->flags = cpu->lost ? 3U << 30 : 1U << 31;
        return;
    }
    if (cpu->entries->len + record->len + 48 > DAT_PAGE_BYTES)
        close_page(writer, cpu);
    if (!cpu->entries->len)
        cpu->page_time = cpu->time = time;
    guint64 delta = time - cpu->time;
    cpu->time = time;
    gboolean is_stamp = g_str_equal(words[3], "stamp"),
             discarded = g_str_equal(words[3], "discarded");
    if (is_stamp || delta >> 27) {
        put_entry_header(writer, cpu, is_stamp ? TIME_STAMP : TIME_EXTEND, is_stamp ? time : delta);
        put(writer, cpu->entries, (is_stamp ? time : delta) >> 27, 4);
        delta = 0;
    }
    if (is_stamp)
        return;
    guint type = discarded ? PADDING : record->len > 112 ? 0 : (guint)record->len / 4;
    put_entry_header(writer, cpu, type, delta);
    if (type == 0 || type == PADDING)
        put(writer, cpu->entries, record->len + 4, 4);
    put_bytes(cpu->entries, record);
    cpu->n_events += !discarded;
}

static Cpu *run_script(const Writer *writer, const char *script)
{
    Cpu *cpus = free_after_case(g_new0(Cpu, N_CPUS), g_free);
    for (guint i = 0; i < N_CPUS; i++)
        cpus[i] = (Cpu){.pages = new_bytes(), .entries = new_bytes()};
    for (char **line = split(script, "\n"); *line; line++)
        if (**line)
            add_line(writer, cpus, split(*line, " "));
    for (guint i = 0; i < N_CPUS; i++)
        close_page(writer, &cpus[i]);
    return cpus;
}

static void put_option(const Writer *writer, GString *out, guint id, const void *value, gsize size)
{
    put(writer, out, id, 2);
    put(writer, out, size, 4);
    g_string_append_len(out, value, (gssize)size);
}

static void put_text_option(const Writer *writer, GString *out, guint id, const char *value)
{
    put_option(writer, out, id, value, strlen(value) + 1);
}

static const char *list_of_clocks(const Writer *writer)
{
    return text("global [%s] boot\n", writer->layout.clock);
}

static GString *make_options(const Writer *writer, Cpu **buffers)
{
    GString *out = new_bytes();
    put_text_option(writer, out, OPTION_UNAME, "Linux demo 6.1.0 x86_64");
    put_text_option(writer, out, OPTION_CLOCK,
                    writer->layout.compression ? list_of_clocks(writer) : "");
    for (guint i = 0; buffers[i]; i++) {
        if (i)
            put_text_option(writer, out, OPTION_CPUSTAT, "\nBuffer: other\n\n");
        for (guint cpu = 0; cpu < N_CPUS; cpu++)
            put_text_option(
                writer, out, OPTION_CPUSTAT,
                text("CPU: %u\nentries: 0\nread events: %u\n", cpu, buffers[i][cpu].n_events));
    }
    for (char **line = split(writer->layout.options, "\n"); *line; line++) {
        char **words = split(*line, " ");
        GString *value = new_bytes();
        put_values(writer, value, words + 1, FALSE);
        put_option(writer, out, (guint)parse_number(words[0]), value->str, value->len);
    }
    return out;
}

static void put_flyrecord_6(const Writer *writer, const Cpu *cpus)
{
    GString *out = writer->out;
    put_text(out, "flyrecord");
    gsize table = out->len;
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        put(writer, out, 0, 8);
        put(writer, out, cpus[cpu].pages->len, 8);
    }
    put_file(writer, out, list_of_clocks(writer), 8);
    for (gsize cpu = 0; cpu < N_CPUS; cpu++) {
        align(out, DAT_PAGE_BYTES);
        patch(writer, table + 16 * cpu, out->len);
        put_bytes(out, cpus[cpu].pages);
    }
}

static void put_version_6(const Writer *writer, GString *parts[6], Cpu **buffers)
{
    GString *out = writer->out;
    for (guint i = 0; i < 6; i++)
        put_bytes(out, parts[i]);
    put(writer, out, N_CPUS, 4);
    put_text(out, "options  ");
    put_bytes(out, make_options(writer, buffers));
    gsize instance_offset = out->len + 6;
    if (buffers[1])
        put_option(writer, out, OPTION_BUFFER, "........other", 14);
    put(writer, out, 0, 2);
    put_flyrecord_6(writer, buffers[0]);
    if (buffers[1]) {
        patch(writer, instance_offset, out->len);
        put_flyrecord_6(writer, buffers[1]);
    }
}

static gboolean is_compressed(const Writer *writer)
{
    return g_str_equal(writer->layout.compression, "zlib");
}

static void put_block(const Writer *writer, const char *bytes, gsize size)
{
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1);
    g_autofree char *packed = g_malloc(size + 1024);
    gsize read, written;
    g_assert_cmpint(g_converter_convert(G_CONVERTER(zlib), bytes, size, packed, size + 1024,
                                        G_CONVERTER_INPUT_AT_END, &read, &written, NULL),
                    ==, G_CONVERTER_FINISHED);
    put(writer, writer->out, written, 4);
    put(writer, writer->out, size, 4);
    g_string_append_len(writer->out, packed, (gssize)written);
}

/* Returns its offset. */
static gsize begin_section(const Writer *writer, guint id)
{
    put(writer, writer->out, id, 2);
    put(writer, writer->out, id && is_compressed(writer), 2);
    put(writer, writer->out, 0, 4);
    put(writer, writer->out, 0, 8);
    return writer->out->len - 16;
}

static void end_section(const Writer *writer, gsize offset)
{
    patch(writer, offset + 8, writer->out->len - offset - 16);
}

/* @link is where the options before these say where the next are. Returns the new link. */
static gsize put_options_7(const Writer *writer, const GString *options, gsize link)
{
    gsize offset = begin_section(writer, 0);
    patch(writer, link, offset);
    put_bytes(writer->out, options);
    put_option(writer, writer->out, 0, &(guint64){0}, 8);
    end_section(writer, offset);
    return writer->out->len - 8;
}

static void put_flyrecord_7(const Writer *writer, const Cpu *cpus, const char *name,
                            GString *options)
{
    GString *out = writer->out, *table = new_bytes(), *option = new_bytes();
    gsize section = begin_section(writer, OPTION_BUFFER);
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        const GString *pages = cpus[cpu].pages;
        if (!pages->len)
            continue;
        align(out, DAT_PAGE_BYTES);
        gsize start = out->len;
        if (is_compressed(writer)) {
            put(writer, out, pages->len / DAT_PAGE_BYTES, 4);
            for (gsize at = 0; at < pages->len; at += DAT_PAGE_BYTES)
                put_block(writer, pages->str + at, DAT_PAGE_BYTES);
        } else {
            put_bytes(out, pages);
        }
        put(writer, table, cpu, 4);
        put(writer, table, start, 8);
        put(writer, table, out->len - start, 8);
    }
    end_section(writer, section);
    put(writer, option, section, 8);
    put_text(option, name);
    put_text(option, writer->layout.clock);
    put(writer, option, DAT_PAGE_BYTES, 4);
    put(writer, option, table->len / 20, 4);
    put_bytes(option, table);
    put_option(writer, options, OPTION_BUFFER, option->str, option->len);
}

static void put_version_7(const Writer *writer, GString *parts[6], Cpu **buffers)
{
    GString *out = writer->out, *options = make_options(writer, buffers);
    put_text(out, writer->layout.compression);
    put_text(out, "");
    gsize link = out->len;
    put(writer, out, 0, 8);
    for (guint i = 0; i < 6; i++) {
        gsize offset = begin_section(writer, FIRST_SECTION + i);
        if (is_compressed(writer))
            put_block(writer, parts[i]->str, parts[i]->len);
        else
            put_bytes(out, parts[i]);
        end_section(writer, offset);
        put(writer, options, FIRST_SECTION + i, 2);
        put(writer, options, 8, 4);
        put(writer, options, offset, 8);
    }
    link = put_options_7(writer, options, link);
    g_string_truncate(options, 0);
    for (guint i = 0; buffers[i]; i++)
        put_flyrecord_7(writer, buffers[i], i ? "other" : "", options);
    put_options_7(writer, options, link);
}

void write_dat(const char *path, DatLayout layout, const char *script)
{
    layout.clock = layout.clock ? layout.clock : "local";
    layout.options = layout.options ? layout.options : "";
    Writer writer = {.layout = layout, .long_size = layout.narrow ? 4 : 8, .out = new_bytes()};
    Cpu *buffers[] = {run_script(&writer, script),
                      layout.instance ? run_script(&writer, layout.instance) : NULL, NULL};
    GString *parts[6];
    make_parts(&writer, parts);
    put_text(writer.out, text("\x17\x08\x44tracing%d", layout.compression ? 7 : 6));
    put(&writer, writer.out, layout.big_endian, 1);
    put(&writer, writer.out, layout.narrow || layout.narrow_user ? 4 : 8, 1);
    put(&writer, writer.out, DAT_PAGE_BYTES, 4);
    if (layout.compression)
        put_version_7(&writer, parts, buffers);
    else
        put_version_6(&writer, parts, buffers);
    write_file(path, writer.out->str, (gssize)writer.out->len);
}
