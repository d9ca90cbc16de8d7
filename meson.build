project(
  'threadline',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'optimization=2', 'debug=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGETTEXT_PACKAGE="threadline"',
  '-DTL_VERSION_TEXT="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wshadow',
    '-Wmissing-prototypes',
    '-Wformat-security',
    '-Wvla',
  ),
  language: 'c',
)

# ui, app and data build their GTK parts only with the "window" option.
subdir('core')
subdir('po')
subdir('data')
subdir('ui')
subdir('app')
if get_option('tests')
  subdir('tests')
endif
