# A parallel build of C files. In "flaky", main.o does not depend on the header that it includes,
# and the build succeeds only because the compiler is slow to start.
disk
build() {
    mkdir -p "/data/$1/lib" && cd "/data/$1" || exit
    printf '#include "version.h"\nint parse(void), print(void), sum(void), sort(void);\nint main(void) { return VERSION + parse() + print() + sum() + sort(); }\n' >main.c
    for name in parse print lib/sum lib/sort; do
        echo "int ${name#lib/}(void) { return 0; }" >"$name.c"
    done
    # shellcheck disable=SC2016 # These are make's variables.
    printf '%b\n' 'CC = gcc' 'app: version.h main.o parse.o print.o lib/libutil.a' '\t$(CC) -o $@ $(filter-out %.h,$^)' \
        'version.h:\n\techo "#define VERSION 0" >$@' "main.o: $2" 'lib/libutil.a:\n\t$(MAKE) -C lib' >Makefile
    # shellcheck disable=SC2016
    printf '%b\n' 'CC = gcc' 'libutil.a: sum.o sort.o' '\tar rcs $@ $^' >lib/Makefile
    session "$1" "$OUT/$1"
    lttng enable-channel -k kernel --subbuf-size=2M --num-subbuf=8
    lttng enable-event -k -c kernel "$SCHED,lttng_statedump_*"
    lttng enable-event -k -c kernel --syscall --all
    traced env -C "/data/$1" make -j4
}
build flaky ''
build fixed version.h
