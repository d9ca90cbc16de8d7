/* Loads a trace.dat as KernelShark does before it draws: bench-kernelshark FILE */
#include <libkshark.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    struct kshark_context *context = NULL;
    struct kshark_entry **entries = NULL;
    int stream = argc == 2 && kshark_instance(&context) ? kshark_open(context, argv[1]) : -1;
    ssize_t count = stream < 0 ? -1 : kshark_load_entries(context, stream, &entries);
    printf("%zd\n", count);
    return count <= 0;
}
