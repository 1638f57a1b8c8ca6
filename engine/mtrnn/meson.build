subdir('camera')
subdir('generate')
subdir('network')
subdir('train')
