theory: null
params:
  x:
    prior: &unit {min: 0, max: .inf}
    latex: \Omega_\mathrm{b} h^2
    periodic: true
  y: {derived: 'lambda x: 2 * x', min: 0}
  z: {prior: {dist: truncnorm, a: -1, b: 2, loc: 1, scale: 3}}
  w: {prior: [0, 1], ref: *unit}
  v: 3
sampler:
  mcmc: {temperature: 2, blocking: [[1, [x]]]}
