foreach name : ['layers', 'toolkits']
  test(name, find_program(name + '.sh'), suite: 'tools', protocol: 'tap', timeout: 300)
endforeach
