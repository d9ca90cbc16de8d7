paint_deps = [
  core_dep,
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
]
paint_sources = files(
  'paint/bands.c',
  'paint/bars.c',
  'paint/call-rows.c',
  'paint/html-report.c',
  'paint/legend.c',
  'paint/lock-rows.c',
  'paint/overview.c',
  'paint/palette.c',
  'paint/pane.c',
  'paint/picture.c',
  'paint/rows.c',
  'paint/ruler.c',
  'paint/scene.c',
  'paint/shared.c',
  'paint/stack.c',
  'paint/stretches.c',
  'paint/symbols.c',
  'paint/text.c',
  'paint/ticks.c',
)
paint_dep = declare_dependency(
  link_with: static_library('paint', paint_sources, dependencies: paint_deps),
  include_directories: '.',
  dependencies: paint_deps,
)

if not get_option('window')
  subdir_done()
endif

toolkit_dep = declare_dependency(
  dependencies: dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)
ui_sources = files(
  'session/job.c',
  'session/keep.c',
  'session/load.c',
  'session/navigate.c',
  'session/overlays.c',
  'session/search.c',
  'session/seek.c',
  'session/session.c',
  'timeline/canvas.c',
  'timeline/gestures.c',
  'timeline/row-pane.c',
  'timeline/row-source.c',
  'timeline/strips.c',
  'timeline/timeline.c',
  'views/call-bar.c',
  'views/call-tab.c',
  'views/call-tables.c',
  'views/channel-tab.c',
  'views/dialogs.c',
  'views/event-tab.c',
  'views/facts.c',
  'views/flame-graph.c',
  'views/grid-input.c',
  'views/grid.c',
  'views/health-tab.c',
  'views/histogram.c',
  'views/inspector.c',
  'views/lock-tab.c',
  'views/mark-tab.c',
  'views/neighbours.c',
  'views/report-tab.c',
  'views/search-bar.c',
  'views/section-bar.c',
  'views/table-view.c',
  'views/tabs.c',
  'views/widgets.c',
)
ui_dep = declare_dependency(
  link_with: static_library('ui', ui_sources, dependencies: [paint_dep, toolkit_dep]),
  dependencies: [paint_dep, toolkit_dep],
)
