cli_sources = files('commands.c', 'main.c', 'request.c')
