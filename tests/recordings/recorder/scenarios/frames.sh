# KERNEL=recent. Spans and counters from trace_marker, with idle states, memory and the disk.
disk
events=(-e sched_switch -e sched_waking -e sched_wakeup_new -e 'sched_process_*' -e task -e irq -e cpu_idle -e rss_stat
    -e 'block_rq_*' -e 'hrtimer_expire_*' -e 'syscalls:*futex*')
trace-cmd record -q -b 8000 -o "$OUT/trace.dat" "${events[@]}" sh -c "./frames 60 17 41; ./files 1 >/dev/null" >"$OUT/truth.txt"
trace-cmd start -b 8000 -O record-tgid "${events[@]}"
./frames 60 17 41 >"$OUT/trace-text.truth.txt"
trace-cmd stop
xz -1 </sys/kernel/tracing/trace >"$OUT/trace.txt.xz"
trace-cmd reset
