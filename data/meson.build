if not get_option('window')
  subdir_done()
endif

data_folder = get_option('datadir') / 'threadline'
resources = import('gnome').compile_resources('resources', 'resources.xml')

# The copy lets the start page find the sample from a build folder.
sample = import('fs').copyfile('sample.tar.xz', install: true, install_dir: data_folder)
install_data('org.threadline.Threadline.desktop', install_dir: get_option('datadir') / 'applications')
install_data(
  'org.threadline.Threadline.svg',
  install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps',
)
