# Every function call of a daemon that outlives its launcher, across fork and exec.
cd instrumented || exit
session daemon-calls
kernel_events
user_events 'lttng_ust_cyg_profile:*,lttng_ust_statedump:*,lttng_ust_lib:*'
traced env LD_PRELOAD="$UST-cyg-profile.so $UST-fork.so" ./forkd 20000
