suites += {
  'mtrnn-files': files('files.c'),
  'mtrnn-parts': files('parts.c', 'synthetic.c', 'fixture.c'),
  'mtrnn-reference': files('reference.c', 'synthetic.c', 'fixture.c'),
  'mtrnn-soap': files('soap.c', 'synthetic.c', 'fixture.c'),
  'mtrnn-solver': files('plain.c', 'solver.c', 'synthetic.c', 'fixture.c'),
}

test('mtrnn-pytorch', find_program('pytorch_example.py'), args: [cli], protocol: 'tap',
     env: test_environment, timeout: 300)
