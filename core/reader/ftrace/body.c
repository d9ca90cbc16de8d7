#include "reader/ftrace/body.h"

#include "reader/ftrace/stack.h"

#include <linux/futex.h>
#include <string.h>

/* Events whose text is more than "key=value", or holds a name that could imitate that. In @fields,
 * a first letter gives the type: s text, d decimal, x hexadecimal, t task state, f futex operation,
 * v device. */
typedef struct {
    const char *events, *pattern, *fields;
    gboolean keeps_text; /* the whole text is a field too */
} Form;

#define N "(-?\\d+)"
#define X "(?:0x)?([0-9a-f]+)"
#define SWITCH                                                                                     \
    "prev_comm=(.*) prev_pid=" N " prev_prio=" N                                                   \
    " prev_state=(\\S+) ==> next_comm=(.*) next_pid=" N " next_prio=" N
#define SWITCH_FIELDS "sprev_comm dprev_pid dprev_prio tprev_state snext_comm dnext_pid dnext_prio"
#define LATENCY "(?: Latency: [0-9.]+ usecs)?"
#define DEVICE "(\\d+,\\d+)"
#define WAKE_EVENTS " sched_waking sched_wakeup sched_wakeup_new "

static const Form forms[] = {
    {.events = " sched_switch ", .pattern = SWITCH LATENCY, .fields = SWITCH_FIELDS},
    {.events = " sched_switch ",
     .pattern = "(.*):" N " \\[" N "\\] (\\S+) ==> (.*):" N " \\[" N "\\]" LATENCY,
     .fields = SWITCH_FIELDS},
    /* Some vendors' Android kernels add to it. */
    {.events = " sched_switch ", .pattern = SWITCH " (.+)", .fields = SWITCH_FIELDS " sextra"},
    {.events = WAKE_EVENTS,
     .pattern = "comm=(.*) pid=" N " prio=" N "(?: success=1)? target_cpu=" N,
     .fields = "scomm dpid dprio dtarget_cpu"},
    {.events = WAKE_EVENTS,
     .pattern = "(.*):" N " \\[" N "\\](?: success=1|<CANT FIND FIELD success>)? CPU:" N,
     .fields = "scomm dpid dprio dtarget_cpu"},
    {.events = " sched_process_fork ",
     .pattern = "comm=(.*) pid=" N " child_comm=(.*) child_pid=" N,
     .fields = "sparent_comm dparent_pid schild_comm dchild_pid"},
    {.events = " sched_process_exec ",
     .pattern = "filename=(.*) pid=" N " old_pid=" N,
     .fields = "sfilename dpid dold_pid"},
    {.events = " sched_process_exit sched_process_free sched_process_wait ",
     .pattern = "comm=(.*) pid=" N " prio=" N "(?: group_dead=\\w+)?",
     .fields = "scomm dpid dprio"},
    {.events = " task_newtask ",
     .pattern = "pid=" N " comm=(.*) clone_flags=" X " oom_score_adj=" N,
     .fields = "dpid scomm xclone_flags doom_score_adj"},
    {.events = " task_rename ",
     .pattern = "pid=" N " oldcomm=(.*) newcomm=(.*) oom_score_adj=" N,
     .fields = "dpid soldcomm snewcomm doom_score_adj"},
    {.events = " task_rename ",
     .pattern = "oldcomm=(.*) newcomm=(.*) oom_score_adj=" N,
     .fields = "soldcomm snewcomm doom_score_adj"},
    {.events = " irq_handler_entry ", .pattern = "irq=" N " name=(.*)", .fields = "dirq sname"},
    {.events = " softirq_entry softirq_exit softirq_raise ",
     .pattern = "vec=" N " \\[action=(\\w*)\\]",
     .fields = "dvec saction"},
    {.events = " sys_enter ",
     .pattern = "NR " N " \\(" X ", " X ", " X ", " X ", " X ", " X "\\)",
     .fields = "did xargs xargs xargs xargs xargs xargs"},
    {.events = " sys_exit ", .pattern = "NR " N " = " N, .fields = "did dret"},
    {.events = " sys_enter_futex ",
     .pattern = "op=(FUTEX_\\S+) uaddr=" X "(?: val=" X ")?.*",
     .fields = "fop xuaddr xval"},
    {.events = " contention_begin ",
     .pattern = X " \\(flags=(.*)\\)",
     .fields = "xlock_addr sflags"},
    {.events = " contention_end ", .pattern = X " \\(ret=" N "\\)", .fields = "xlock_addr dret"},
    {.events = " workqueue_queue_work ",
     .pattern = "work struct=" X " function=(.*) workqueue=(.*) req_cpu=" N " cpu=" N,
     .fields = "xwork sfunction sworkqueue dreq_cpu dcpu",
     .keeps_text = TRUE},
    {.events = " workqueue_activate_work workqueue_execute_start workqueue_execute_end ",
     .pattern = "work struct " X "(?::? function[ =](.*))?",
     .fields = "xwork sfunction",
     .keeps_text = TRUE},
    {.events = " block_rq_insert block_rq_issue block_rq_merge block_io_start block_io_done ",
     .pattern = DEVICE " (\\w*) " N " \\((.*?)\\) " N " \\+ " N " (?:\\S+ )??\\[(.*)\\]",
     .fields = "vdev srwbs dbytes scmd dsector dnr_sector scomm",
     .keeps_text = TRUE},
    {.events = " block_rq_complete block_rq_requeue block_rq_error ",
     .pattern = DEVICE " (\\w*) \\((.*?)\\) " N " \\+ " N " (?:\\S+ )?\\[" N "\\]",
     .fields = "vdev srwbs scmd dsector dnr_sector derror",
     .keeps_text = TRUE},
    {.events = " block_bio_queue block_bio_backmerge block_bio_frontmerge block_getrq ",
     .pattern = DEVICE " (\\w*) " N " \\+ " N " \\[(.*)\\]",
     .fields = "vdev srwbs dsector dnr_sector scomm",
     .keeps_text = TRUE},
    {.events = " block_bio_complete ",
     .pattern = DEVICE " (\\w*) " N " \\+ " N " \\[" N "\\]",
     .fields = "vdev srwbs dsector dnr_sector derror",
     .keeps_text = TRUE},
    {.events = " print tracing_mark_write bprint bputs ", .pattern = "(.*)", .fields = "sbuf"},
};

struct TlBodyParser {
    GRegex *patterns[G_N_ELEMENTS(forms)];
    GHashTable *first_forms; /* by event name; an index plus 1 */
};

TlBodyParser *tl_body_parser_new(void)
{
    TlBodyParser *parser = g_new(TlBodyParser, 1);
    parser->first_forms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = G_N_ELEMENTS(forms); i-- > 0;) {
        g_autofree char *whole = g_strconcat("^", forms[i].pattern, " *$", NULL);
        g_auto(GStrv) events = g_strsplit(forms[i].events, " ", -1);
        parser->patterns[i] = g_regex_new(whole, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
        for (char **event = events; *event; event++)
            g_hash_table_insert(parser->first_forms, g_strdup(*event), GUINT_TO_POINTER(i + 1));
    }
    return parser;
}

void tl_body_parser_free(TlBodyParser *parser)
{
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
        g_regex_unref(parser->patterns[i]);
    g_hash_table_unref(parser->first_forms);
    g_free(parser);
}

/* trace-cmd prints an idle kernel thread as W, and old kernels print a dead one as x. */
static gint64 state_bits(const char *text, gsize length)
{
    static const char letters[] = "SDTtXZxPINW+";
    static const guint16 bits[] = {1, 2, 4, 8, 16, 32, 16, 64, 128, 128, 128, 256};
    if (g_ascii_isdigit(*text))
        return g_ascii_strtoll(text, NULL, 0);
    gint64 state = 0;
    for (gsize i = 0; i < length; i++) {
        const char *letter = strchr(letters, text[i]);
        state |= letter ? bits[letter - letters] : 0;
    }
    return state;
}

/* As trace-cmd's futex plugin prints it: "FUTEX_WAIT|FUTEX_PRIVATE_FLAG". */
static gint64 futex_operation(const char *text, gsize length)
{
    static const char *const commands[] = {"WAIT",           "WAKE",        "FD",
                                           "REQUEUE",        "CMP_REQUEUE", "WAKE_OP",
                                           "LOCK_PI",        "UNLOCK_PI",   "TRYLOCK_PI",
                                           "WAIT_BITSET",    "WAKE_BITSET", "WAIT_REQUEUE_PI",
                                           "CMP_REQUEUE_PI", "LOCK_PI2"};
    const char *name = text + strlen("FUTEX_");
    gsize size = strcspn(name, "| ");
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strlen(commands[i]) == size && strncmp(commands[i], name, size) == 0)
            return i | (g_strstr_len(text, (gssize)length, "PRIVATE") ? FUTEX_PRIVATE_FLAG : 0) |
                   (g_strstr_len(text, (gssize)length, "REALTIME") ? FUTEX_CLOCK_REALTIME : 0);
    return -1;
}

/* "MAJOR,MINOR" as the kernel's own number, which is what a trace.dat holds. */
static gint64 device_number(const char *text)
{
    char *comma;
    guint64 major = g_ascii_strtoull(text, &comma, 10);
    return (gint64)(major << 20 | g_ascii_strtoull(comma + 1, NULL, 10));
}

static void add_whole_text(TlTextEvent *event, const char *text, gboolean repeats)
{
    event->fields[event->n_fields++] = (TlTextField){.name = "text",
                                                     .name_length = 4,
                                                     .text = text,
                                                     .text_length = (guint32)strlen(text),
                                                     .repeats = repeats};
}

static gint64 number_of(char type, const char *text, gsize length)
{
    if (type == 'v')
        return device_number(text);
    if (type == 't' || type == 'f')
        return type == 't' ? state_bits(text, length) : futex_operation(text, length);
    if (type == 's' || length == 0)
        return 0;
    return type == 'x' ? (gint64)g_ascii_strtoull(text, NULL, 16) : g_ascii_strtoll(text, NULL, 10);
}

static gboolean match_form(const TlBodyParser *parser, guint form, const char *text,
                           TlTextEvent *event)
{
    /* The patterns backtrack, and no real line of theirs is longer than a path. */
    enum { LONGEST = 4400 };
    g_autoptr(GMatchInfo) match = NULL;
    if (strlen(text) > LONGEST || !g_regex_match(parser->patterns[form], text, 0, &match))
        return FALSE;
    for (const char *name = forms[form].fields; *name; name += strspn(name, " ")) {
        int begin = 0, end = 0;
        g_match_info_fetch_pos(match, (int)event->n_fields + 1, &begin, &end);
        begin = MAX(begin, 0); /* -1 for a part that is absent */
        end = MAX(end, begin);
        char type = *name++;
        TlTextField *field = &event->fields[event->n_fields++];
        *field = (TlTextField){.name = name,
                               .text = type == 's' ? text + begin : NULL,
                               .name_length = (guint32)strcspn(name, " "),
                               .text_length = end - begin,
                               .hex = type == 'x'};
        field->number = number_of(type, text + begin, end - begin);
        name += field->name_length;
    }
    event->has_arguments = g_str_has_suffix(forms[form].fields, "args");
    if (forms[form].keeps_text)
        add_whole_text(event, text, TRUE);
    return TRUE;
}

static gsize word_length(const char *text)
{
    gsize length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

static void add_value(TlTextEvent *event, const char *name, gsize name_length, const char *text,
                      gsize length, gboolean hex)
{
    while (length > 0 && strchr(", ", text[length - 1]))
        length--;
    char *end;
    hex |= g_str_has_prefix(text, "0x");
    gint64 number = hex || *text != '-' ? (gint64)g_ascii_strtoull(text, &end, hex ? 16 : 10)
                                        : g_ascii_strtoll(text, &end, 10);
    /* The kernel's option "fields" prints a number twice, as "0xffffffff (-1)". */
    if (g_str_has_prefix(text, "0x") && g_str_has_prefix(end, " (") && length > 0 &&
        text[length - 1] == ')') {
        number = g_ascii_strtoll(end + 2, &end, 10);
        end += *end == ')';
        hex = FALSE;
    }
    gboolean is_number = length > 0 && end == text + length;
    event->fields[event->n_fields++] = (TlTextField){.name = name,
                                                     .text = is_number ? NULL : text,
                                                     .name_length = (guint32)name_length,
                                                     .text_length = (guint32)length,
                                                     .number = number,
                                                     .hex = hex};
}

static gsize key_length(const char *text, char separator)
{
    gsize length = word_length(text);
    return !g_ascii_isdigit(*text) && text[length] == separator ? length : 0;
}

/* The times of funcgraph_exit are hexadecimal, with or without "0x". */
static gboolean is_bare_hex(const TlTextEvent *event, const char *pair)
{
    return event->name[0] == 'f' && g_str_equal(event->name, "funcgraph_exit") &&
           (g_str_has_prefix(pair, "calltime=") || g_str_has_prefix(pair, "rettime="));
}

/* A value runs to the next key, since it may hold spaces. */
static gboolean split_pairs(const char *text, gsize length, char separator, gboolean hex,
                            TlTextEvent *event)
{
    const char *end = text + length;
    for (gsize key; text < end && (key = key_length(text, separator));) {
        const char *value = text + key + 1 + (separator == ':' && text[key + 1] == ' '),
                   *next = value;
        while (next < end && (event->n_fields + 2 == TL_MAX_TEXT_FIELDS || next[-1] != ' ' ||
                              next == value || !key_length(next, separator)))
            next++;
        add_value(event, text, key, value, next - value, hex || is_bare_hex(event, text));
        text = next;
    }
    return text >= end;
}

/* ext4 and others print "dev 8,1 ino 12 pos 0". Unlike prose, most of its values are numbers. */
static gboolean split_words(const char *text, TlTextEvent *event)
{
    guint numbers = 0;
    for (gsize key; event->n_fields + 1 < TL_MAX_TEXT_FIELDS && (key = key_length(text, ' '));) {
        const char *value = text + key + 1;
        gsize length = strcspn(value, " ");
        numbers += g_ascii_isdigit(value[*value == '-']);
        add_value(event, text, key, value, length, FALSE);
        text = value + length + strspn(value + length, " ");
    }
    return !*text && 2 * numbers > event->n_fields;
}

/* f2fs and others print "dev = (7,0), ino = 8, some remark, ret = 0". */
static void split_spaced_pairs(const char *text, TlTextEvent *event)
{
    while (*text && event->n_fields + 1 < TL_MAX_TEXT_FIELDS) {
        const char *comma = strstr(text, ", "), *end = comma ? comma : text + strlen(text);
        gsize key = key_length(text, ' ');
        if (key && g_str_has_prefix(text + key, " = "))
            add_value(event, text, key, text + key + 3, end - (text + key + 3), FALSE);
        text = comma ? comma + 2 : end;
    }
}

/* Finds what fields it can in text that is not simply "key=value", and keeps the text beside them.
 */
static void parse_loosely(const char *text, TlTextEvent *event)
{
    gboolean is_complete = split_words(text, event);
    if (!is_complete) {
        event->n_fields = 0;
        const char *equals = strchr(text, '='), *key = equals;
        while (key && key > text && key[-1] != ' ')
            key--;
        if (key != equals)
            split_pairs(key, strlen(key), '=', FALSE, event);
        else if (equals)
            split_spaced_pairs(text, event);
    }
    add_whole_text(event, text, is_complete);
    event->tail = is_complete ? TL_TAIL_NONE : TL_TAIL_TEXT;
}

/* The kernel prints "sys_read(fd: 3, count: 10)" and "sys_read -> 0x10". */
static gboolean parse_named_call(const char *body, gsize length, TlTextEvent *event)
{
    const char *rest = body + length;
    gboolean enters = *rest == '(' && g_str_has_suffix(rest, ")");
    if (!g_str_has_prefix(body, "sys_") || (!enters && !g_str_has_prefix(rest, " -> ")))
        return FALSE;
    g_snprintf(event->name, sizeof event->name, "sys_%s_%.*s", enters ? "enter" : "exit",
               (int)length - 4, body + 4);
    if (enters)
        split_pairs(rest + 1, strlen(rest) - 2, ':', TRUE, event);
    else
        add_value(event, "ret", 3, rest + 4, strlen(rest + 4), FALSE);
    return TRUE;
}

/* trace-cmd's -R prints "id=3 args=ARRAY[01, 00, …]", and no byte order; little is assumed. */
static gboolean parse_raw_call(const char *text, TlTextEvent *event)
{
    const char *bytes = g_str_has_prefix(text, "id=") ? strstr(text, " args=ARRAY[") : NULL;
    gsize count = bytes ? (strlen(bytes += strlen(" args=ARRAY[")) + 1) / strlen("00, ") : 0,
          width = count / TL_CALL_ARGUMENTS;
    if (width != 4 && width != 8)
        return FALSE;
    event->fields[0] = (TlTextField){.name = "id",
                                     .text = NULL,
                                     .name_length = 2,
                                     .number = g_ascii_strtoll(text + 3, NULL, 10)};
    for (event->n_fields = 1; event->n_fields <= TL_CALL_ARGUMENTS; event->n_fields++) {
        guint64 value = 0;
        for (gsize i = 0; i < width; i++, bytes += strlen("00, "))
            value |= (g_ascii_strtoull(bytes, NULL, 16) & 0xff) << 8 * i;
        event->fields[event->n_fields] = (TlTextField){
            .name = "args", .text = NULL, .name_length = 4, .number = (gint64)value, .hex = TRUE};
    }
    return event->has_arguments = TRUE;
}

static const char *after_name(const char *body)
{
    const char *rest = body + word_length(body);
    return *rest == ':' && rest > body ? rest + 1 + strspn(rest + 1, " ") : body;
}

void tl_body_keep_whole(const char *body, TlTextEvent *event)
{
    event->n_fields = 0;
    add_whole_text(event, after_name(body), FALSE);
    event->has_arguments = FALSE;
}

void tl_body_parse(const TlBodyParser *parser, const char *body, TlTextEvent *event)
{
    gsize length = word_length(body);
    const char *text = after_name(body);
    event->n_fields = event->has_arguments = event->malformed = 0;
    event->tail = TL_TAIL_NONE;
    const char *stack = tl_stack_event_name(body);
    if (stack) {
        g_strlcpy(event->name, stack, sizeof event->name);
        event->fields[event->n_fields++] =
            (TlTextField){.name = "callers", .name_length = 7, .text = ""};
        event->tail = TL_TAIL_FRAMES;
        return;
    }
    if (text == body) {
        if (parse_named_call(body, length, event))
            return;
        gboolean is_function = strstr(body, " <-") != NULL;
        g_strlcpy(event->name, is_function ? "function" : "text", sizeof event->name);
        event->malformed = !is_function && !body[length];
        tl_body_keep_whole(body, event);
        return;
    }
    g_strlcpy(event->name, body, MIN(length + 1, sizeof event->name));
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(parser->first_forms, event->name));
    for (guint form = first - 1; first && form < G_N_ELEMENTS(forms) &&
                                 g_str_equal(forms[form].events, forms[first - 1].events);
         form++)
        if (match_form(parser, form, text, event)) {
            event->tail = g_str_equal(forms[form].fields, "sbuf") ? TL_TAIL_TEXT : TL_TAIL_NONE;
            return;
        }
    if (g_str_equal(event->name, "sys_enter") && parse_raw_call(text, event))
        return;
    event->malformed = first != 0;
    if (g_str_has_prefix(event->name, "sys_exit_"))
        add_value(event, "ret", 3, text, strlen(text), FALSE);
    else if (!split_pairs(text, strlen(text),
                          g_str_has_prefix(event->name, "sys_enter_") ? ':' : '=', FALSE, event))
        parse_loosely(text, event);
}
