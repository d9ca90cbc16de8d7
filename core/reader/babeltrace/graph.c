#include "reader/babeltrace/graph.h"

#include "base/error.h"

#include <glib/gi18n.h>

GMutexLocker *tl_babeltrace_lock(void)
{
    static GMutex lock;
    return g_mutex_locker_new(&lock);
}

gboolean tl_babeltrace_fail(GError **error, const char *path)
{
    const bt_error *taken = bt_current_thread_take_error();
    const char *cause = taken && bt_error_get_cause_count(taken)
                            ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(taken, 0))
                            : _("no cause given");
    tl_fail(error, TL_ERROR_INPUT, _("%s: libbabeltrace2 cannot read it: %.300s"), path, cause);
    if (taken)
        bt_error_release(taken);
    return FALSE;
}

static const bt_component_class_source *source_class(void)
{
    static const bt_plugin *plugin;
    if (!plugin)
        bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);
    bt_current_thread_clear_error();
    return plugin ? bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs") : NULL;
}

char *tl_babeltrace_group(const char *folder)
{
    if (!source_class())
        return NULL;
    bt_value *parameters = bt_value_map_create();
    bt_value_map_insert_string_entry(parameters, "input", folder);
    bt_value_map_insert_string_entry(parameters, "type", "directory");
    bt_query_executor *query =
        bt_query_executor_create(bt_component_class_source_as_component_class_const(source_class()),
                                 "babeltrace.support-info", parameters);
    const bt_value *result = NULL, *group = NULL;
    if (bt_query_executor_query(query, &result) == BT_QUERY_EXECUTOR_QUERY_STATUS_OK &&
        bt_value_is_map(result))
        group = bt_value_map_borrow_entry_value_const(result, "group");
    bt_current_thread_clear_error();
    char *name = group && bt_value_is_string(group) ? g_strdup(bt_value_string_get(group)) : NULL;
    bt_value_put_ref(result);
    bt_query_executor_put_ref(query);
    bt_value_put_ref(parameters);
    return name;
}

static bt_component_class_initialize_method_status
initialize_sink(bt_self_component_sink *sink, bt_self_component_sink_configuration *configuration,
                const bt_value *parameters, void *data)
{
    TlBabeltraceGraph *graph = data;
    bt_self_component_set_data(bt_self_component_sink_as_self_component(sink), graph);
    for (guint i = 0; i < graph->ports->len; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        if (bt_self_component_sink_add_input_port(sink, name, NULL, NULL))
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    }
    return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

/* Runs once, to make the iterators. The sources then pull from them at their own pace. */
static bt_component_class_sink_consume_method_status consume(bt_self_component_sink *sink)
{
    TlBabeltraceGraph *graph =
        bt_self_component_get_data(bt_self_component_sink_as_self_component(sink));
    for (guint i = 0; i < graph->ports->len; i++) {
        bt_message_iterator *iterator;
        if (bt_message_iterator_create_from_sink_component(
                sink, bt_self_component_sink_borrow_input_port_by_index(sink, i), &iterator))
            return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_ERROR;
        g_ptr_array_add(graph->iterators, iterator);
    }
    return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

static gboolean add_source(TlBabeltraceGraph *graph, const GPtrArray *folders)
{
    bt_value *parameters = bt_value_map_create(), *inputs;
    bt_value_map_insert_empty_array_entry(parameters, "inputs", &inputs);
    for (guint i = 0; i < folders->len; i++)
        bt_value_array_append_string_element(inputs, folders->pdata[i]);
    const bt_component_source *source;
    gboolean ok = !bt_graph_add_source_component(graph->graph, source_class(), "source", parameters,
                                                 BT_LOGGING_LEVEL_NONE, &source);
    bt_value_put_ref(parameters);
    for (guint64 i = 0; ok && i < bt_component_source_get_output_port_count(source); i++)
        g_ptr_array_add(graph->ports,
                        (gpointer)bt_component_source_borrow_output_port_by_index_const(source, i));
    return ok;
}

static gboolean add_sink(TlBabeltraceGraph *graph)
{
    bt_component_class_sink *class = bt_component_class_sink_create("threadline", consume);
    bt_component_class_sink_set_initialize_method(class, initialize_sink);
    const bt_component_sink *sink;
    gboolean ok = !bt_graph_add_sink_component_with_initialize_method_data(
        graph->graph, class, "sink", NULL, graph, BT_LOGGING_LEVEL_NONE, &sink);
    bt_component_class_sink_put_ref(class);
    for (guint i = 0; ok && i < graph->ports->len; i++)
        ok = !bt_graph_connect_ports(graph->graph, graph->ports->pdata[i],
                                     bt_component_sink_borrow_input_port_by_index_const(sink, i),
                                     NULL);
    return ok;
}

TlBabeltraceGraph *tl_babeltrace_graph_new(const GPtrArray *folders, const char *shown,
                                           GError **error)
{
    if (!source_class()) {
        tl_fail(error, TL_ERROR_INPUT, _("%s: libbabeltrace2's ctf plugin is not installed"),
                shown);
        return NULL;
    }
    g_autoptr(TlBabeltraceGraph) graph = g_rc_box_new0(TlBabeltraceGraph);
    graph->graph = bt_graph_create(0);
    graph->ports = g_ptr_array_new();
    graph->iterators = g_ptr_array_new_with_free_func((GDestroyNotify)bt_message_iterator_put_ref);
    if (add_source(graph, folders) && add_sink(graph) && bt_graph_run_once(graph->graph) >= 0)
        return g_steal_pointer(&graph);
    tl_babeltrace_fail(error, shown);
    return NULL;
}

static void clear_graph(gpointer data)
{
    TlBabeltraceGraph *graph = data;
    g_ptr_array_unref(graph->iterators);
    g_ptr_array_unref(graph->ports);
    bt_graph_put_ref(graph->graph);
}

void tl_babeltrace_graph_unref(TlBabeltraceGraph *graph)
{
    g_rc_box_release_full(graph, clear_graph);
}
