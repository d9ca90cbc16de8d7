# Helpers that every scenario has. A scenario writes what it records under $OUT.
unset BASH_ENV
SCHED='sched_switch,sched_waking,sched_wakeup,sched_wakeup_new,sched_migrate_task,sched_process_fork,sched_process_exec,sched_process_exit,sched_process_free,sched_pi_setprio'
IRQ='irq_handler_entry,irq_handler_exit,irq_softirq_entry,irq_softirq_exit,irq_softirq_raise,timer_hrtimer_expire_entry,timer_hrtimer_expire_exit,x86_irq_vectors_local_timer_entry,x86_irq_vectors_local_timer_exit'
export UST=/usr/lib/x86_64-linux-gnu/liblttng-ust

lttng() { command lttng "$@" >/dev/null; }
session() { lttng create "$1" --output="${2:-$OUT/trace}"; }
kernel_events() {
    lttng enable-channel -k kernel --subbuf-size="${1:-2M}" --num-subbuf="${2:-8}"
    lttng enable-event -k -c kernel "$SCHED,$IRQ,lttng_statedump_*,block_rq_issue,block_rq_complete"
    lttng enable-event -k -c kernel --syscall --all
}
user_events() {
    lttng enable-channel -u user --subbuf-size=1M --num-subbuf=4
    lttng add-context -u -c user -t vpid -t vtid -t procname
    lttng enable-event -u -c user "$1"
}
# Runs a command inside the session; what it prints is its own account of what it did.
traced() { lttng start; "$@" | cat >>"$OUT/truth.txt"; lttng stop; lttng destroy; }
# A fresh ext4 file system on the virtual disk, as /data.
disk() { modprobe -a virtio_blk ext4 crc32c_generic; umount -q /data; mkfs.ext4 -qF -E lazy_itable_init=0 /dev/vda >/dev/null; mount /dev/vda /data; sync; }
network() { modprobe virtio_net; /boot/busybox ifconfig eth0 "$1" up; }
