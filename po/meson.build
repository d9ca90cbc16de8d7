i18n = import('i18n')
i18n.gettext('threadline', preset: 'glib')
