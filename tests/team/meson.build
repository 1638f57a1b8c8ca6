suites += {'team': files('meetings.c', 'memory.c', 'parcel.c', 'register.c', 'sharing.c', 'summing.c')}
