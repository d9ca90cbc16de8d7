# KERNEL=recent. The kernel's own calls under 100 writes: as trace.dat, and as text with and without times.
trace-cmd record -q -o "$OUT/trace.dat" -p function_graph -g ksys_write --max-graph-depth 4 -F ./stage graph 100 0 >"$OUT/truth.txt"
for options in '' '-O funcgraph-abstime -O funcgraph-proc'; do
    # shellcheck disable=SC2086 # several options, or none
    trace-cmd start -p function_graph -g ksys_write --max-graph-depth 4 $options -F ./stage graph 100 0 >>"$OUT/truth.txt"
    trace-cmd stop
    cat /sys/kernel/tracing/trace >"$OUT/trace${options:+-abstime}.txt"
    trace-cmd reset
done
