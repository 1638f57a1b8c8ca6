suites += {
  'team': files('meetings.c', 'memory.c', 'parcel.c', 'register.c', 'sharing.c', 'summing.c'),
  'team-ranks': files('../cli/program.c', 'ranks.c'),
}
