# The same disk work under perf and as ftrace text, each with the disk's own counters around it.
disk
work="grep vda /proc/diskstats; ./files 1 >/dev/null; sync; grep vda /proc/diskstats"
perf record -q -a -o "$OUT/perf.data" -e 'block:block_bio_queue,block:block_rq_*,sched:sched_switch,sched:sched_process_*' \
    -- sh -c "$work" | cat >"$OUT/perf-diskstats.txt"
disk
cd /sys/kernel/tracing || exit
echo 8000 >buffer_size_kb
echo 'block:block_bio_queue block:block_rq_issue block:block_rq_complete syscalls:* sched:sched_switch task:*' >set_event
env -C /opt/demo sh -c "$work" | cat >"$OUT/text-diskstats.txt"
echo 0 >tracing_on
cat trace >"$OUT/trace.txt"
