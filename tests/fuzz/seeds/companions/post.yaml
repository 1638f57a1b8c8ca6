params: {x: {prior: {dist: halfnorm}}}
sampler: {polychord: {sampler_type: nested}}
post:
  skip: 0.3
  add: {params: {y: {latex: "10^{9}A"}}}
