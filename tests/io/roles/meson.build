suites += {
  'roles': files('roles.c', 'made-up.c', '../reading.c'),
  'roles-properties': files('properties.c', 'made-up.c', '../reading.c'),
}
