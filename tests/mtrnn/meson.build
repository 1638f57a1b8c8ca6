mtrnn_trial = files('synthetic.c', 'trial.c')
suites += {
  'mtrnn-reference': files('reference.c') + mtrnn_trial,
  'mtrnn-files': files('files.c'),
  'mtrnn-training': files('plain.c', 'training.c'),
  'mtrnn-parts': files('parts.c') + mtrnn_trial,
  'mtrnn-quality': files('quality.c'),
  'mtrnn-solver': files('plain.c', 'solver.c') + mtrnn_trial,
}

test('mtrnn-pytorch', find_program('pytorch_example.py'), args: [cli], protocol: 'tap',
     env: test_environment, timeout: 300)
