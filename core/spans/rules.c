#include "spans/rules.h"

#include "reader/json/extensions.h"

const TlSpanRule tl_built_in_span_rules[] = {
    {.source = "function_graph",
     .begin = "funcgraph_entry",
     .end = "funcgraph_exit",
     .label = "func_symbol func",
     .key = "depth",
     .is_kernel = TRUE,
     .call_time = "calltime",
     .return_time = "rettime"},
    {.source = "workqueue",
     .begin = "workqueue_execute_start",
     .end = "workqueue_execute_end",
     .label = "function_symbol function",
     .name = "work item",
     .key = "work",
     .is_kernel = TRUE},
    {.source = "ros2",
     .begin = "ros2:callback_start",
     .end = "ros2:callback_end",
     .label = "symbol",
     .key = "callback",
     .registered_by = "ros2:rclcpp_callback_register"},
    {.source = "json",
     .begin = "trace_event:begin",
     .end = "trace_event:end",
     .label = "name",
     .unfinished = "args." TL_JSON_UNFINISHED_ARGUMENT},
    {.source = "json",
     .begin = "trace_event:async_begin",
     .end = "trace_event:async_end",
     .label = "name",
     .key = "key",
     .is_async = TRUE,
     .unfinished = "args." TL_JSON_UNFINISHED_ARGUMENT},
    {0},
};

int tl_span_rule_field(const TlClass *class, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names ? names : "", " ", 0);
    int field = -1;
    for (char **name = each; *name && field < 0; name++)
        field = tl_class_find_field(class, *name);
    return field;
}
