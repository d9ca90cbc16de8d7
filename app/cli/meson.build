cli_sources = files('commands.c', 'compare.c', 'console.c', 'main.c', 'record.c', 'request.c')
