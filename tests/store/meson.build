suites += {'history': counting_kind + files('history.c')}
