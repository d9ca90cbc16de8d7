#include "io/descriptors.h"

#include "base/array.h"
#include "base/time.h"

TlOpenFile *tl_open_file_new(TlFileKind kind)
{
    TlOpenFile *file = g_new(TlOpenFile, 1);
    *file = (TlOpenFile){.refs = 1, .kind = kind, .position = TL_UNKNOWN};
    return file;
}

TlOpenFile *tl_open_file_ref(TlOpenFile *file)
{
    if (file)
        file->refs++;
    return file;
}

void tl_open_file_unref(TlOpenFile *file)
{
    if (!file || --file->refs)
        return;
    tl_node_unref(file->node);
    tl_conduit_unref(file->in);
    tl_conduit_unref(file->out);
    g_free(file);
}

TlDescriptorTable *tl_descriptors_new(const TlDescriptorTable *other)
{
    TlDescriptorTable *table = g_new(TlDescriptorTable, 1);
    *table = (TlDescriptorTable){.refs = 1,
                                 .descriptors = other ? g_array_copy(other->descriptors)
                                                      : TL_ARRAY_NEW(TlDescriptor)};
    TL_FOREACH (TlDescriptor, descriptor, table->descriptors)
        tl_open_file_ref(descriptor->file)->descriptors++;
    return table;
}

void tl_descriptors_unref(TlDescriptorTable *table)
{
    if (--table->refs)
        return;
    while (table->descriptors->len)
        tl_descriptors_remove(table, table->descriptors->len - 1);
    g_array_unref(table->descriptors);
    g_free(table);
}

guint tl_descriptors_search(const TlDescriptorTable *table, gint64 fd)
{
    return TL_COUNT_WHILE(i, table->descriptors->len,
                          TL_AT(table->descriptors, TlDescriptor, i)->fd < fd);
}

TlDescriptor *tl_descriptors_find(const TlDescriptorTable *table, gint64 fd)
{
    guint index = tl_descriptors_search(table, fd);
    TlDescriptor *found =
        index < table->descriptors->len ? TL_AT(table->descriptors, TlDescriptor, index) : NULL;
    return found && found->fd == fd ? found : NULL;
}

void tl_descriptors_add(TlDescriptorTable *table, TlDescriptor descriptor)
{
    tl_open_file_ref(descriptor.file)->descriptors++;
    g_array_insert_val(table->descriptors, tl_descriptors_search(table, descriptor.fd), descriptor);
}

void tl_descriptors_remove(TlDescriptorTable *table, guint index)
{
    TlOpenFile *file = TL_AT(table->descriptors, TlDescriptor, index)->file;
    file->descriptors--;
    tl_open_file_unref(file);
    g_array_remove_index(table->descriptors, index);
}
