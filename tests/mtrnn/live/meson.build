test('mtrnn-live', find_program('live.py'), args: [cli], suite: 'unit', protocol: 'tap',
     env: test_environment, timeout: 300)
