executable('bench-generate', 'generate.c', dependencies: trace_writer_dep)
executable('bench-build', 'build.c', dependencies: trace_writer_dep)
executable('bench-marks', 'marks.c', dependencies: core_dep)
executable('bench-query', 'query.c', dependencies: core_dep)
executable('bench-sql', 'sql.c', dependencies: core_dep)
executable('bench-tabs', 'tabs.c', dependencies: core_dep)
executable('bench-paint', 'paint.c', 'frame.c', dependencies: paint_dep)
executable('bench-live', 'live.c', 'frame.c', dependencies: paint_dep)

kernelshark = dependency('libkshark', required: false, include_type: 'system')
if kernelshark.found()
  executable('bench-kernelshark', 'kernelshark.c', dependencies: kernelshark)
endif
