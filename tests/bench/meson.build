executable('bench-generate', 'generate.c', dependencies: trace_writer_dep)
executable('bench-query', 'query.c', dependencies: core_dep)
executable('bench-paint', 'paint.c', dependencies: paint_dep)
