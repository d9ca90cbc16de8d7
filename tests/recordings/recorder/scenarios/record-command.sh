# Runs "threadline-cli record" with each tracer, as under sudo. Copy the program into OUTPUT_DIR first.
echo 'user:x:1000:1000::/tmp:/bin/bash' >>/etc/passwd
chmod 755 /
export SUDO_UID=1000
record() {
    local name=$1 tracer=$2 topics=$3
    shift 3
    echo "-- $name"
    /out/threadline-cli record -o "$OUT/$name" --with "$tracer" --for "$topics" "$@" 2>&1 | cat
    /out/threadline-cli health "$OUT/$name" --format tsv 2>&1 | cut -f 1,4,7 | grep -v first-switch | cut -c 1-200
}
lttng create mine --no-output
record lttng lttng threads,locks,files,spans,network -- ./race
record lttng-calls lttng calls -- ./instrumented/recurse
record perf perf threads,locks,files,calls -- ./recurse
record ftrace ftrace threads,locks,files -- id -u
record ftrace-calls ftrace threads,calls -- id -u
SUDO_UID='' record ftrace-spans ftrace spans -- bash -c 'cd /sys/kernel/tracing; echo "B|$$|work" >trace_marker; echo "E|$$" >trace_marker'
record whole-system perf threads --duration 500ms
record small-buffer ftrace threads --buffer 1 -- dd if=/dev/zero of=/dev/null bs=1 count=200000

echo "-- what a killed recorder leaves"
for tracer in lttng perf ftrace; do
    /out/threadline-cli record -o "/tmp/killed-$tracer" --with $tracer -- sleep 3 &
    until [ -n "$(pidof sleep)" ]; do /boot/busybox usleep 100000; done
    kill -9 $!
    while [ -n "$(pidof threadline-cli sleep)" ]; do /boot/busybox usleep 100000; done
done
command lttng list | grep '[0-9])'
cat ~/.lttngrc /sys/kernel/tracing/current_tracer
ls -l /sys/kernel/tracing/instances "$OUT"/*
