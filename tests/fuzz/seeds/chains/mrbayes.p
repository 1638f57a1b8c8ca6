[ID: 58]
Gen	LnL	r(A<->C){all}
1	-9e+00	0.5
50	-8e+00	1.5
