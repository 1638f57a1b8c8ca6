mtrnn_trial = files('synthetic.c', 'trial.c')
mtrnn_takes = files('../generate/helpers.c', 'takes.c')
suites += {
  'mtrnn-reference': files('reference.c') + mtrnn_trial,
  'mtrnn-files': files('files.c'),
  'mtrnn-training': files('plain.c', 'training.c'),
  'mtrnn-forecast': files('forecast.c') + mtrnn_takes,
  'mtrnn-bad-values': files('bad-values.c') + mtrnn_takes,
  'mtrnn-kept-faults': files('kept-faults.c') + mtrnn_takes,
  'mtrnn-parts': files('parts.c') + mtrnn_trial,
  'mtrnn-quality': files('quality.c'),
  'mtrnn-solver': files('plain.c', 'solver.c') + mtrnn_trial,
}

test('mtrnn-pytorch', find_program('pytorch_example.py'), args: [cli], protocol: 'tap',
     env: test_environment, timeout: 300)
