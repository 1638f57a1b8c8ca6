suites += {
  'mtrnn-files': files('files.c'),
  'mtrnn-parts': files('parts.c', 'synthetic.c', 'trial.c'),
  'mtrnn-reference': files('reference.c', 'synthetic.c', 'trial.c'),
  'mtrnn-solver': files('plain.c', 'solver.c', 'synthetic.c', 'trial.c'),
}

test('mtrnn-pytorch', find_program('pytorch_example.py'), args: [cli], protocol: 'tap',
     env: test_environment, timeout: 300)
