/* Each sampler's format, on synthetic files: text from here, the rest from
 * tests/oracles/chain_files.py. */
#include "base/tex.h"
#include "io/formats/load.h"
#include "io/reading.h"

#define STAN(settings) "# stan_version_major = 2\n# method = sample (Default)\n" settings
#define STAN_ROWS "lp__,accept_stat__,weight\n-1,0.5,9\n-2,0.5,8\n# Adapted\n-3,0.5,7\n-4,0.5,6\n"
#define CODA_CHAIN "11  0.5\n12  1.5\n13  2.5\n11  7\n12  6\n13  8\n"
#define CODA_INDEX "a 1 3\nb[1,2] 4 6\n"
#define CODA_READ "a|b[1,2]/0.5 1.5 2.5|7 6 8"
#define COSMOSIS(sampler) "#p--a\tpost\n#sampler=" sampler "\n"

typedef struct
{
  /* Name, text, ... A name that starts with - is only written; one with no text is generated. */
  const char *files[9];
  const char *format; /* NULL if they must be refused. */
  const char *result; /* The chains as rendered, or a part of the refusal. */
  const char *notice; /* NULL if there must be none. */
  const char *settings[3];
} Case;

static const Case cases[] = {
  /* Plain tables. */
  { .files = { "a.csv", "CHAIN,Draw,x\n1,1,0.5\n3,1,4\n4,1,2\n1,2,1.5\n3,2,5\n4,2,3" },
    "CSV",
    "x/0.5 1.5/4 5/2 3" },
  { .files = { "a.csv", "x,y\n1,0.5\n", "b.csv", "y;x\n2,5;3\n" }, "CSV", "x|y/1|0.5/3|2.5" },
  { .files = { "a.csv", "chain,step,tree\nleft,0.5,ab\nright,1.5,cd\n" },
    "CSV",
    "step/0.5/1.5",
    "“tree” (words) was left out" },
  { .files = { "a.csv", "weight,x\n2,0.5\n0,9\n1,1.5\n" },
    "CSV",
    "x/0.5 0.5 1.5",
    "as its weight" },
  { .files = { "a.csv", "x,y\n0.5,1\nNA,2\n" },
    "CSV",
    "x|y/0.5 nan|1 2",
    "1 missing value counts as NaN" },
  { .files = { "a.csv", "x,y\n0.5,1\n1.5,2\n2." },
    "CSV",
    "x|y/0.5 1.5|1 2",
    "line 4, which is cut short" },
  { .files = { "a.csv", "weight,x\n2,0.5\n-1,9\n" },
    NULL,
    "a.csv: line 3, column 1 (weight): a weight",
    .settings = { "weight-column", "weight" } },
  { .files = { "a.csv", "weight,x\n2,0.5\n-1,9\n" }, "CSV", "weight|x/2 -1|0.5 9" },
  { .files = { "a.csv", "weight,x\n2,0.5\n1,9\n" },
    "CSV",
    "weight|x/2 1|0.5 9",
    .settings = { "keep", "weight" } },
  { .files = { "a.csv", "weight,x\n2,0.5\n1,9\n" },
    "CSV",
    "weight|x/2 1|0.5 9",
    .settings = { "weight-column", "none" } },
  { .files = { "a.csv", "w,x\n2,0.5\n1,9\n" },
    "CSV",
    "x/0.5 0.5 9",
    "as its weight",
    { "weight-column", "w" } },
  { .files = { "a.csv", "\"('posterior', 'x')\",\"('prior', 'x')\",\"('sample_stats', "
                        "'lp')\"\n0.5,1.5,2.5\n" },
    "CSV",
    "('posterior', 'x')/0.5" },
  { .files = { "a.csv", "x,y\n1,5\n", "b.csv", "x,z\n1,5\n" },
    NULL,
    "b.csv has the variable “z”, but a.csv" },
  { .files = { "a.tsv", "x\ty\n0.5\t1,25\n1.5\t2,75\n2.5\t3,5\n" },
    NULL,
    "“1,25” has the other decimal mark",
    .settings = { "decimal", "point" } },
  { .files = { "a.csv", "x,x\n1,5\n" }, NULL, "two columns are called “x”" },
  { .files = { "a.csv", "chain,draw\n1,5\n" }, NULL, "no column holds the draws" },

  { .files = { "a.csv", "weight,x\n0.5,1\n0.25,2\n" },
    NULL,
    "use --weight-column weight. If it is data, use --keep weight" },
  { .files = { "a.csv", "log_weight,x\n4.5,1\n4.25,2\n" }, NULL, "could be a variable" },
  { .files = { "a.csv", "weight,x\n70,1.5\n68,2.5\n" }, NULL, "could be a variable" },
  { .files = { "a.csv", "lp__,weight\n-1.5,70.5\n-2.5,68.5\n" },
    "CSV",
    "lp__|weight/-1.5 -2.5|70.5 68.5" },
  { .files = { "a.csv", "a,b,total,mean\n0.5,2,2.5,1.25\n1.5,7,8.5,4.25\n" },
    "CSV",
    "a|b|total|mean/0.5 1.5|2 7|2.5 8.5|1.25 4.25" },
  { .files = { "a.csv", "weight,x\n0.5,1\n1e-20,2\n" }, "CSV", "x/1 2", "taken for weights" },
  { .files = { "a.csv", "weight,x\n0.75,1\n0.25,2\n" },
    "CSV",
    "x/1 2",
    "“weight” (its name) was taken for weights" },
  { .files = { "a.csv", ".log_weight,x\n-1,1\n-inf,2\n0,3\n" },
    "CSV",
    "x/1 3",
    "taken for weights" },
  { .files = { "a.csv", "log_weight,x\n-1,1\nnan,2\n" },
    NULL,
    "line 3, column 1 (log_weight): the logarithm" },
  { .files = { "a.csv", "z,x\nTrue,1.5\nFALSE,2.5\ntrue,3.5\n" }, "CSV", "z|x/1 0 1|1.5 2.5 3.5" },
  { .files = { "a.csv", "x,GlobalStepScale_osc,DelayedStep\n0.5,1.5,0\n" }, "CSV", "x/0.5" },

  /* Chains side by side. */
  { .files = { "a.csv", "chain1.a,chain1.b[1],chain2.b[1],chain2.a\n0.5,1.5,2.5,3.5\n" },
    "CSV",
    "a|b[1]/0.5|1.5/3.5|2.5",
    "2 chains side by side" },
  { .files = { "a.csv", "chain:10.a,chain:2.a,chain:10.lp__,chain:2.lp__\n0.5,1.5,2.5,3.5\n" },
    "CSV",
    "a|lp__/1.5|3.5/0.5|2.5",
    "2 chains side by side" },
  { .files = { "a.csv", "1.a,2.a,1.divergent__,2.divergent__\n0.5,1.5,0,1\n" },
    "CSV",
    "a/0.5/1.5",
    "2 chains side by side" },
  { .files = { "a.csv", "iter,a_chain0,a_chain1\n1,0.5,1.5\n2,2.5,3.5\n3,4.5,0.5\n" },
    "CSV",
    "a/0.5 2.5 4.5/1.5 3.5 0.5",
    "2 chains side by side" },
  { .files = { "a.csv", "Chain 1,Chain 2\n0.5,1.5\n", "b.csv", "Chain 3,Chain 4\n2.5,3.5\n" },
    "CSV",
    "value/0.5/1.5/2.5/3.5",
    "2 chains side by side" },
  { .files = { "a.csv", "chain1,chain2\n0.5,1.5\n" },
    "CSV",
    "chain1|chain2/0.5|1.5",
    .settings = { "chain-column", "none" } },
  { .files = { "a.csv", "chain1.a,chain2.a,b\n0.5,1.5,2.5\n" },
    "CSV",
    "chain1.a|chain2.a|b/0.5|1.5|2.5" },
  { .files = { "a.csv", "chain1.a,chain2.b\n0.5,1.5\n" }, "CSV", "chain1.a|chain2.b/0.5|1.5" },

  /* Counters. */
  { .files = { "a.csv", "chain,state,x\n1,0,0.5\n1,0,1.5\n2,1,2.5\n2,1,3.5\n" },
    "CSV",
    "state|x/0 0|0.5 1.5/1 1|2.5 3.5",
    "“state” (does not count the rows)" },
  { .files = { "a.csv", "x,sample\n0.5,2\n1.5,0\n2.5,2\n3.5,1\n4.5,0\n" },
    "CSV",
    "x|sample/0.5 1.5 2.5 3.5 4.5|2 0 2 1 0",
    "“sample” (does not count the rows)" },
  { .files = { "a.csv", "chain,draw,x\n2,3,6\n1,2,2\n2,1,4\n1,3,3\n1,1,1\n2,2,5\n" },
    "CSV",
    "x/1 2 3/4 5 6",
    "put in the order of “draw”" },
  { .files = { "a.csv", "draw,x\n60,6\n50,5\n40,4\n30,3\n20,2\n10,1\n" },
    "CSV",
    "x/1 2 3 4 5 6",
    "put in the order of “draw”" },
  { .files = { "a.csv", ".draw,.iteration,x\n1,1,1\n2,2,2\n3,3,3\n4,1,4\n5,2,5\n6,3,6\n" },
    "CSV",
    "x/1 2 3/4 5 6",
    "“.iteration” starts again, so the file was read as 2 chains" },
  { .files = { "a.csv", "step,x\n0,1\n1,2\n2,3\n1,4\n2,5\n3,6\n" },
    "CSV",
    "x/1 2 3/4 5 6",
    "If one is only the warm-up or an earlier try" },
  { .files = { "a.csv", "step,x\n1,1\n2,2\n3,3\n4,4\n5,5\n4,14\n5,15\n6,16\n" },
    "CSV",
    "x/1 2 3 14 15 16",
    "Left out 2 rows that later ones replace" },
  { .files = { "a.csv", "step,x\n0,1\n1,2\n2,3\n2,4\n3,5\n" }, "CSV", "x/1 2 3 4 5" },

  /* Two runs that go on from one first run: the second does not replace the first. */
  { .files = { "a.csv", "step,x\n1,1\n2,2\n3,3\n4,4\n5,5\n5,6\n6,7\n7,8\n5,9\n6,10\n7,11\n" },
    "CSV",
    "x/1 2 3 4 5 6 7 8/9 10 11",
    "read as 2 chains" },
  { .files = { "a.csv", "chain,draw,x\n1,1,1\n1,2,2\n1,3,3\n1,1,4\n1,2,5\n1,3,6\n" },
    NULL,
    "a.csv: in chain 1, “draw” starts again at 1" },
  { .files = { "a.csv", "Iteration,Replicate_ID,x\n0,0,1.5\n1,1,2\n2,0,3\n3,1,4\n" },
    "CSV",
    "x/1.5 3/2 4" },
  { .files = { "a.csv", "step,walker,x\n0,0,1.5\n0,1,2\n1,0,3\n1,1,4\n" }, "CSV", "x/1.5 3/2 4" },
  { .files = { "a.csv", "step,x\n1,1.5\n2,2.5\nstep,x\n3,3.5\n4,4.5\n" },
    "CSV",
    "x/1.5 2.5 3.5 4.5" },
  { .files = { "a.csv", "x,y\n1.5,2\n2.5,1\ny,x\n3.5,4\n4.5,3\n" },
    NULL,
    "line 4, column 1 (x): “y” is not" },
  { .files = { "a.txt", "# x y\n1.5 2\n2.5 1\n# y x\n3.5 4\n" },
    NULL,
    "the header after row 2 differs" },

  { .files = { "a.csv", "chain,draw,x\n1,1,0.5\n1,1,1.5\n1,2,2.5\n1,2,3.5\n" },
    NULL,
    "several rows of a chain have the same “draw”",
    .settings = { "time-column", "draw" } },

  /* Long tables. */
  { .files = { "a.csv", "draw,name,value\n1,a,0.5\n2,a,1.5\n3,a,2.5\n1,b,7\n3,b,5\n1,divergent__,"
                        "0\n2,divergent__,0\n3,divergent__,1\n" },
    "CSV",
    "a|b/0.5 1.5 2.5|7 nan 5",
    "spread into 2 variables" },
  { .files = { "a.csv", "draw,name,value\n1,A,0.5\n2,a,1.5\n3,a,2.5\n4,a,3.5\n" },
    NULL,
    "“A” and “a” do not have the same draws" },

  /* CmdStan. */
  { .files = { "a", STAN ("") "lp__,x\n(1),5\n(2),4\n" },
    NULL,
    "line 4, column 1 (lp__): “(1)” is not" },
  { .files = { "a", STAN ("# save_warmup = 0\n# num_warmup = 2\n") STAN_ROWS },
    "CmdStan CSV",
    "lp__|weight/-1 -2 -3 -4|9 8 7 6" },
  { .files = { "a", STAN ("# save_warmup = true\n# num_warmup = 2\n") STAN_ROWS },
    "CmdStan CSV",
    "lp__|weight/-3 -4|7 6",
    "2 rows of warm-up" },
  { .files = { "a", STAN ("# save_warmup = 1\n# num_warmup = 21\n# thin = 10\n") STAN_ROWS },
    "CmdStan CSV",
    "lp__|weight/-4|6",
    "3 rows of warm-up" },
  { .files = { "a", STAN ("# save_warmup = 1\n# num_warmup = 2\n# algorithm = fixed_param\n")
                        STAN_ROWS },
    "CmdStan CSV",
    "lp__|weight/-1 -2 -3 -4|9 8 7 6" },
  { .files = { "a", STAN ("") STAN_ROWS "-5,0.5,5" },
    "CmdStan CSV",
    "lp__|weight/-1 -2 -3 -4|9 8 7 6",
    "line 9, which has no end" },
  { .files = { "a", STAN ("# save_warmup = 1\n# num_warmup = 50\n") STAN_ROWS },
    NULL,
    "a has no draws" },
  { .files = { "a", "# stan_version_major = 2\n# method = optimize\n" STAN_ROWS },
    NULL,
    "“optimize”" },
  { .files = { "a", "# stan_version_major = 2\n# method = variational\n" STAN_ROWS },
    NULL,
    "“variational”" },

  /* BEAST and MrBayes. */
  { .files = { "a", "# <run>\nSample\tposterior\tage (a, b)\t\n0\t-9\t0.5\t\n200\t-8\t1.5\t\n" },
    "BEAST log",
    "posterior|age (a, b)/-9 -8|0.5 1.5" },
  { .files = { "a", "# BEAST v1.10.4\nstate\trate\n0\t0.5\n10\t1.5\n20\t2.5" },
    "BEAST log",
    "rate/0.5 1.5",
    "line 5, which has no end" },
  { .files = { "a",
               "[ID: 58]\nGen\tLnL\tr(A<->C){all}\n1\t-9e+00\t0.5\n50\t-8e+00\t1.5\n100\t-7\t2\n" },
    "MrBayes",
    "LnL|r(A<->C){all}/-9 -8 -7|0.5 1.5 2" },

  { .files = { "a", "[ID: 1]\nGen\tLnL\tLnPr\t\tnet_speciation\n0\t-9\t2\t0.5\n50\t-8\t1\t1.5\n" },
    "MrBayes",
    "LnL|LnPr|net_speciation/-9 -8|2 1|0.5 1.5" },
  { .files = { "a", "chain,sample,likelihood\n1,1,-9\n2,1,-8\n1,2,-7\n2,2,-6\n" },
    "BEAST log",
    "likelihood/-9 -7/-8 -6" },

  /* CosmoSIS. */
  { .files = { "a", COSMOSIS ("metropolis") "0.5\t-1\n1.5\t-2\n" },
    "CosmoSIS",
    "p--a|post/0.5 1.5|-1 -2" },
  { .files = { "a",
               COSMOSIS ("emcee") "#walkers=2\n0.5\t-1\n1.5\t-2\n2.5\t-3\n3.5\t-4\n4.5\t-5\n" },
    "CosmoSIS",
    "p--a|post/0.5 2.5|-1 -3/1.5 3.5|-2 -4",
    "which only 1 of the 2 walkers have" },
  { .files = { "a", COSMOSIS ("zeus") "0.5\t-1\n" }, NULL, "does not say how many walkers" },
  { .files = { "a", COSMOSIS ("grid") "0.5\t-1\n" }, NULL, "CosmoSIS’s “grid”" },
  { .files = { "a", COSMOSIS ("metropolis") "0.5\t-1\t7\n" },
    NULL,
    "line 1 should name the 3 columns" },
  { .files = { "a", "#p--a\tweight\n#sampler=multinest\n9.5\t1\n#nsample=1\n0.5\t2\n1.5\t3\n#"
                    "nsample=2\n" },
    "CosmoSIS",
    "p--a/0.5 1.5",
    "only the last 2 rows" },

  /* CODA. */
  { .files = { "i", CODA_INDEX, "c", CODA_CHAIN }, "CODA", CODA_READ },
  { .files = { "c", CODA_CHAIN, "d", CODA_CHAIN, "i", "a\t1\t3\r\nb[1,2]\t4\t6" },
    "CODA",
    CODA_READ "/0.5 1.5 2.5|7 6 8" },
  { .files = { "CODAchain2.txt", CODA_CHAIN, "-CODAindex.txt", CODA_INDEX }, "CODA", CODA_READ },
  { .files = { "line.out", CODA_CHAIN, "-line.ind", CODA_INDEX }, "CODA", CODA_READ },
  { .files = { "c", "1 0.5\n2 1.5\n3 2.5\n2 7\n3 6\n", "i", "a 1 3\nb 4 5\n" },
    "CODA",
    "a|b/1.5 2.5|7 6",
    "the last 2 draws of each" },
  { .files = { "i", CODA_INDEX, "c", "1 0.5\n2 1.5\n3 2.5\n1 7\n2 6\n3 8" },
    "CODA",
    "a|b[1,2]/0.5 1.5|7 6",
    "line 6, which has no end" },
  { .files = { "c", CODA_CHAIN }, NULL, "c looks like a CODA chain. Give its index" },
  { .files = { "i", CODA_INDEX }, NULL, "i only names the variables" },
  { .files = { "i", "a 1 4\nb 5 8\n", "c", CODA_CHAIN },
    NULL,
    "c has 6 lines of draws, but its index lists 8" },
  { .files = { "i", "a 1 2\nb 3 6\n", "c", CODA_CHAIN },
    NULL,
    "c: line 4, column 1: the iterations start" },
  { .files = { "x.out", CODA_CHAIN, "-x.ind", "a 1 3\nb 5 6\n" },
    NULL,
    "x.ind: line 2 should be a name, then 4" },

  /* Cobaya, GetDist and MontePython. */
  { .files = { "c.1.txt",
               "#  weight  minuslogpost  x\n   2   9.5   0.5\n   0   1.5   9\n   1   8.5   1.5\n" },
    "GetDist",
    "minuslogpost|x/9.5 9.5 8.5|0.5 0.5 1.5",
    "as its weight" },
  { .files = { "r__1.txt", "1  9.5\t0.5\t7\t\n# After 1 step: update\n2  8.5\t1.5\t6\t\n",
               "r__3.txt", "1  7.5\t2.5\t5\t\n", "-r_.paramnames", "a \t \\omega_b\nH0* H_0\n" },
    "GetDist",
    "minuslogpost|a|H0/9.5 8.5 8.5|0.5 1.5 1.5|7 6 6/7.5|2.5|5",
    "as its weight" },
  { .files = { "r.paramnames", "a\n", "r.txt", "0.5 9.5 4\n0 1 1\n0.25 8.5 3\n" },
    "GetDist",
    "minuslogpost|a/9.5 8.5|4 3" },
  { .files = { "r_1.txt", "2 9.5 4\n" },
    "CSV",
    "column1|column2|column3/2|9.5|4",
    "put its .paramnames" },
  { .files = { "r_1.txt", "2 9.5 4\n", "-r.paramnames", "a\nb\n" },
    NULL,
    "r_1.txt has 3 columns, but" },

  /* Binary formats, whose values spell their indices. */
  { .files = { "arviz.nc" },
    "ArviZ NetCDF",
    "weight|m[0,0]|m[1,0]|swapped/11 12 13|1111 1211 1311|1121 1221 1321|11 12 13"
    "/21 22 23|2111 2211 2311|2121 2221 2321|21 22 23",
    "for each chain and draw: words." },
  { .files = { "axes.nc" },
    "ArviZ NetCDF",
    "swapped|last[0]|last[1]|apart[0,0]|apart[0,1]|apart[1,0]|apart[1,1]"
    "/11 12|111 121|112 122|1111 1211|1112 1212|1121 1221|1122 1222"
    "/21 22|211 221|212 222|2111 2211|2112 2212|2121 2221|2122 2222" },
  { .files = { "unnamed.nc" }, "ArviZ NetCDF", "d[0]/111 121 131/211 221 231" },
  { .files = { "ambiguous.nc" }, NULL, "nothing says which axes of /posterior/d" },
  { .files = { "emcee.h5" },
    "emcee",
    "p0|p1|log_prob/111 211 311|112 212 312|-11 -21 -31"
    "/121 221 321|122 222 322|-12 -22 -32",
    "3 of its 5 steps" },
  { .files = { "emcee-runs.h5" }, NULL, "Choose one with --tree: first, second." },
  { .files = { "emcee-runs.h5" }, "emcee", NULL, "3 of its 5 steps", { "tree", "second" } },
  { .files = { "empty.h5" }, NULL, "empty.h5: this HDF5 file has neither" },
  { .files = { "3.npy" }, "NumPy array", "p0/1 2 3" },
  { .files = { "3x2.npy" },
    "NumPy array",
    "p0|p1/11 21 31|12 22 32",
    "taken for (draw, variable)" },
  { .files = { "2x3.npy" }, "NumPy array", "p0/11 12 13/21 22 23", "use --draw-axis 0" },
  { .files = { "2x3.npy" },
    "NumPy array",
    "p0|p1|p2/11 21|12 22|13 23",
    NULL,
    { "draw-axis", "0" } },
  { .files = { "2x3x2.npy" },
    "NumPy array",
    "p0|p1/111 121 131|112 122 132/211 221 231|212 222 232",
    "taken for (chain, draw, variable)" },
  { .files = { "3x2x2.npy" },
    "NumPy array",
    "p0|p1/111 211 311|112 212 312/121 221 321|122 222 322",
    "taken for (draw, chain, variable)" },
  { .files = { "mach3.root" }, "ROOT", "x/-3", NULL, { "tree", "Settings" } },
  { .files = { "types.root" },
    "ROOT",
    NULL,
    "not a plain number: jagged.",
    { "tree", "inner/types" } },
  { .files = { "types.root" }, NULL, "types.root: there is no tree called “posteriors”" },
  { .files = { "unclosed.root" }, "ROOT", NULL, "75 entries were recovered" },
};

static const char *
generated (const char *name)
{
  return plt_test_path ("reference/chain-files/%s", name);
}

static PltReading
prepare (const Case *test, const char **paths)
{
  size_t n_paths = 0;

  for (const char *const *file = test->files; *file != NULL; file += 2)
    {
      const bool is_given = file[0][0] != '-';

      paths[n_paths] =
          file[1] != NULL ? plt_test_write (file[0] + !is_given, file[1]) : generated (file[0]);
      n_paths += is_given;
    }
  paths[n_paths] = NULL;
  return plt_test_reading (plt_kind_find ("mcmc"), paths, test->settings);
}

static bool
names_unread_variables (const char *notice)
{
  return notice != NULL
         && g_regex_match_simple ("not a plain number|each chain and draw", notice, 0, 0);
}

START_TEST (reads_or_refuses)
{
  const Case *test = &cases[_i];
  const char *paths[G_N_ELEMENTS (test->files)];
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = prepare (test, paths);
  g_autoptr (PltChains) chains = plt_chains_load (&reading, &error);

  if (test->format == NULL)
    {
      plt_assert_refused (error, test->result);
      return;
    }
  plt_assert_no_error (error);
  plt_assert_notice (&reading, test->notice);
  ck_assert_str_eq (chains->format, test->format);
  ck_assert (chains->has_unread_variables == names_unread_variables (test->notice));

  g_autofree char *rendered = plt_test_render_chains (chains);
  if (test->result != NULL)
    ck_assert_str_eq (rendered, test->result);

  /* A table or an array could as well be a matrix. */
  const bool is_general = g_strv_contains (PLT_LIST ("CSV", "NumPy array"), test->format);
  const char *last = paths[g_strv_length ((GStrv) paths) - 1];
  ck_assert (plt_file_suggests (last, PLT_YIELDS_CHAINS) != is_general);
}
END_TEST

static PltChains *
load (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_auto (PltReading) reading = plt_test_reading (plt_kind_find ("mcmc"), PLT_LIST (path), NULL);
  PltChains *chains = plt_chains_load (&reading, &error);

  plt_assert_no_error (error);
  return chains;
}

START_TEST (sorts_and_labels_the_branches_of_mach3)
{
  const struct
  {
    const char *name, *label;
    PltRole role;
  } expected[] = {
    { "param_0", "Norm_A", PLT_ROLE_PARAMETER },
    { "param_1", "Norm B", PLT_ROLE_PARAMETER },
    { "delta_cp", "delta_cp", PLT_ROLE_PARAMETER },
    { "LogL", "LogL", PLT_ROLE_LOG_DENSITY },
    { "LogL_sample_0", "LogL_sample_0", PLT_ROLE_PROPOSAL },
  };
  g_autoptr (PltChains) chains = load (generated ("mach3.root"));

  ck_assert_uint_eq (chains->n_variables, G_N_ELEMENTS (expected));
  for (size_t i = 0; i < chains->n_variables; i++)
    {
      ck_assert_str_eq (chains->variables[i].name, expected[i].name);
      ck_assert_str_eq (chains->variables[i].label, expected[i].label);
      ck_assert_int_eq (chains->variables[i].role, expected[i].role);
    }
  ck_assert_double_eq (
      plt_test_draw (chains->chains, chains->chains->sampler[PLT_SAMPLER_ACCEPTANCE], 64), 0.5);
  ck_assert_double_eq (chains->usual_burn_in, 0.2);
}
END_TEST

static void
check_labels (const PltChains *chains, const char *want)
{
  g_autoptr (GString) got = g_string_new (NULL);

  for (size_t i = 0; i < chains->n_variables; i++)
    g_string_append_printf (got, i > 0 ? "|%s" : "%s", chains->variables[i].label);
  ck_assert_str_eq (got->str, want);
}

START_TEST (finds_the_model_of_mach3_under_any_name)
{
  g_autoptr (PltChains) chains = load (generated ("mach3-models.root"));

  check_labels (chains, "A|theta|B");
}
END_TEST

START_TEST (names_and_labels_elements_by_their_coordinates)
{
  g_autoptr (PltChains) chains = load (generated (_i == 0 ? "xarray-c.nc" : "xarray-alone.nc"));
  g_autofree char *rendered = plt_test_render_chains (chains);

  ck_assert_str_eq (
      rendered,
      "a[2020]|a[1999]|b[0,0]|b[1,0]|c[0,0]|packed"
      "/111 121 131|112 122 132|1111 1211 1311|1121 1221 1321|1111 1211 1311|2.75 3 3.25"
      "/211 221 231|212 222 232|2111 2211 2311|2121 2221 2321|2111 2211 2311|5.25 5.5 5.75");
  check_labels (chains, "a[2020]|a[1999]|b[Choate,0]|b[St. Paul's,0]|c[2021-03-04,0.1]|packed");
  ck_assert (!chains->has_unread_variables);
}
END_TEST

START_TEST (labels_cosmosis_with_sections_only_where_they_matter)
{
  g_autoptr (PltChains) chains =
      load (plt_test_write ("c.txt", "#c--h0\ta--bias\tb--bias\tpost\n#sampler=metropolis\n0.5\t1."
                                     "5\t2.5\t-1\n0.7\t1.2\t2.1\t-2\n"));

  check_labels (chains, "h0|a--bias|b--bias|post");
}
END_TEST

START_TEST (labels_the_real_schools)
{
  g_autoptr (PltChains) chains = load (plt_test_shared_path ("data/mcmc/netcdf/centered_eight.nc"));

  ck_assert_str_eq (chains->variables[1].name, "theta[0]");
  ck_assert_str_eq (chains->variables[1].label, "theta[Choate]");
}
END_TEST

START_TEST (labels_the_real_mach3_parameters)
{
  g_autoptr (PltChains) chains =
      load (plt_test_shared_path ("data/mcmc/root/mach3_tutorial_1.root"));

  ck_assert_str_eq (chains->variables[0].label, "Norm_Param_0");
  ck_assert_str_ne (chains->variables[9].label, "xsec_9");
}
END_TEST

START_TEST (takes_the_sampler_statistics_of_arviz)
{
  g_autoptr (PltChains) chains = load (generated ("arviz.nc"));
  const PltChain *second = &chains->chains[1];

  ck_assert_str_eq (second->origin, "arviz.nc, chain 2");
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_DIVERGENT], 1), 1);
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_ENERGY], 2), 23);
  ck_assert_ptr_null (second->sampler[PLT_SAMPLER_ACCEPTANCE]);
  ck_assert_double_eq (second->max_tree_depth, 7);
}
END_TEST

static const struct
{
  const char *name, *text; /* A file with no text is generated. */
  double max_tree_depth;
} statistics[] = {
  { "nutpie.nc", NULL, 7 },
  { "numpyro.nc", NULL, 10 },
  { "a.csv",
    "chain,x,diverging,treedepth__,mean_tree_accept\n1,0.5,False,9,0.11\n"
    "2,1.5,False,9,0.21\n2,2.5,True,10,0.22\n",
    10 },
};

START_TEST (takes_the_statistics_of_other_samplers)
{
  const char *name = statistics[_i].name, *text = statistics[_i].text;
  g_autoptr (PltChains) chains =
      load (text != NULL ? plt_test_write (name, text) : generated (name));
  const PltChain *second = &chains->chains[1];

  ck_assert_uint_eq (chains->n_variables, 1);
  ck_assert_double_eq (second->max_tree_depth, statistics[_i].max_tree_depth);
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_TREE_DEPTH], 1),
                       second->max_tree_depth);
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_DIVERGENT], 0), 0);
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_DIVERGENT], 1), 1);
  ck_assert_double_eq (plt_test_draw (second, second->sampler[PLT_SAMPLER_ACCEPTANCE], 1), 0.22);
}
END_TEST

START_TEST (assumes_no_depth_limit_that_a_tree_passes)
{
  g_autoptr (PltChains) chains =
      load (plt_test_write ("a.csv", "x,treedepth__\n0.5,10\n1.5,10\n2.5,11\n"));

  ck_assert_double_eq (chains->chains->max_tree_depth, 0);
}
END_TEST

START_TEST (tells_proposals_from_parameters)
{
  g_autoptr (PltChains) chains =
      load (plt_test_write ("a.csv", "x,x_Prop,LogLProp,male_Prop\n0.5,1.5,9,0.5\n"));
  const PltRole roles[] = { PLT_ROLE_PARAMETER, PLT_ROLE_PROPOSAL, PLT_ROLE_PROPOSAL,
                            PLT_ROLE_PARAMETER };

  for (size_t i = 0; i < G_N_ELEMENTS (roles); i++)
    ck_assert_int_eq (chains->variables[i].role, roles[i]);
}
END_TEST

START_TEST (cuts_an_array_where_its_counter_falls)
{
  g_autoptr (PltChains) chains = load (generated (_i == 0 ? "counted.npy" : "counted-fortran.npy"));
  const PltChain *second = &chains->chains[1];

  ck_assert_uint_eq (chains->n_chains, 2);
  ck_assert_uint_eq (chains->n_variables, 1);
  ck_assert_str_eq (chains->variables->name, "p1");
  ck_assert_uint_eq (second->n_draws, 16);
  ck_assert_double_eq (plt_test_draw (second, second->draws[0], 0), 16.5);
}
END_TEST

static const char *const ensembles[] = { COSMOSIS ("emcee") "#walkers=2\n0.5\t-1\n1.5\t-2\n",
                                         "walker,x\n0,0.5\n1,1.5\n" };

START_TEST (knows_walkers_from_chains)
{
  g_autoptr (PltChains) chains = load (plt_test_write ("a", ensembles[_i]));

  ck_assert (chains->is_ensemble);
  ck_assert_uint_eq (chains->n_chains, 2);
}
END_TEST

START_TEST (keeps_fractional_weights_of_a_compressed_chain)
{
  plt_test_write ("r.paramnames", "omegabh2\t\\Omega_b h^2\t# Baryons\n");

  g_autoptr (PltChains) chains =
      load (plt_test_write_packed ("r_1.txt.gz", "gzip", "0.5 9 4\n0 1 1\n2 8 3\n"));
  ck_assert_uint_eq (chains->chains[0].n_draws, 2);
  ck_assert_double_eq (plt_test_draw (chains->chains, chains->chains->weights, 1), 2);
  ck_assert_str_eq (chains->variables[1].label, "Ω_bh²");
}
END_TEST

static const char *const formulas[][2] = {
  { " 10^{-2}\\omega_{b } ", "10⁻²ω_b" },
  { "{\\rm{ln}}(10^{10}\\,A_s)", "ln(10¹⁰A_s)" },
  { "A^{\\mathrm{CIB}}_{217}", "A^CIB_217" },
  { "\\log\\sigma_8^{0.5}\\", "logσ_8^0.5" },
};

START_TEST (turns_tex_into_text)
{
  g_autofree char *text = plt_tex_to_text (formulas[_i][0]);

  ck_assert_str_eq (text, formulas[_i][1]);
}
END_TEST

static const char *const sets[][2] = {
  { "run2_3.csv", "run2_1.csv run2_3.csv run2_10.csv" },
  { "cb.4.txt.bz2", "cb.1.txt.bz2 cb.4.txt.bz2" },
  { "w1.h5", "w1.h5 w2.h5" },
  { "CODAindex.txt", "CODAindex.txt CODAchain1.txt CODAchain2.txt" },
  { "run1_1.csv", "run1_1.csv" },
  { "run2_.csv", "run2_.csv" },
  { "alone.csv", "alone.csv" },
};

START_TEST (finds_the_numbered_set)
{
  for (size_t i = 0; i < G_N_ELEMENTS (sets); i++)
    {
      g_auto (GStrv) names = g_strsplit (sets[i][1], " ", -1);

      for (char **name = names; *name != NULL; name++)
        plt_test_write (*name, "");
    }

  g_auto (GStrv) want = g_strsplit (sets[_i][1], " ", -1);
  g_auto (GStrv) got = plt_chains_find_siblings (plt_test_scratch_path (sets[_i][0]));
  ck_assert_uint_eq (g_strv_length (got), g_strv_length (want));
  for (size_t i = 0; got[i] != NULL; i++)
    ck_assert_str_eq (got[i], plt_test_scratch_path (want[i]));
}
END_TEST

START_TEST (knows_a_coda_index_in_the_named_encoding)
{
  const char *texts[] = { CODA_INDEX, CODA_CHAIN }, *paths[3] = { NULL };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      size_t n_bytes = 0;
      g_autofree char *wide = g_convert (texts[i], -1, "UTF-16", "UTF-8", NULL, &n_bytes, NULL);

      paths[i] = plt_test_write_bytes (i == 0 ? "i" : "c", wide, n_bytes);
    }

  g_auto (PltReading) reading =
      plt_test_reading (plt_kind_find ("mcmc"), paths, PLT_LIST ("encoding", "UTF-16"));
  g_autoptr (PltChains) chains = plt_chains_load (&reading, NULL);
  g_autofree char *rendered = chains != NULL ? plt_test_render_chains (chains) : NULL;

  ck_assert_pstr_eq (rendered, CODA_READ);
}
END_TEST

void
plt_test_register (void)
{
  plt_test_add (knows_a_coda_index_in_the_named_encoding, 1);
  plt_test_add (reads_or_refuses, G_N_ELEMENTS (cases));
  plt_test_add (sorts_and_labels_the_branches_of_mach3, 1);
  plt_test_add_with_real_data (labels_the_real_mach3_parameters, 1);
  plt_test_add (finds_the_model_of_mach3_under_any_name, 1);
  plt_test_add (names_and_labels_elements_by_their_coordinates, 2);
  plt_test_add (labels_cosmosis_with_sections_only_where_they_matter, 1);
  plt_test_add_with_real_data (labels_the_real_schools, 1);
  plt_test_add (takes_the_sampler_statistics_of_arviz, 1);
  plt_test_add (takes_the_statistics_of_other_samplers, G_N_ELEMENTS (statistics));
  plt_test_add (assumes_no_depth_limit_that_a_tree_passes, 1);
  plt_test_add (tells_proposals_from_parameters, 1);
  plt_test_add (cuts_an_array_where_its_counter_falls, 2);
  plt_test_add (knows_walkers_from_chains, G_N_ELEMENTS (ensembles));
  plt_test_add (keeps_fractional_weights_of_a_compressed_chain, 1);
  plt_test_add (turns_tex_into_text, G_N_ELEMENTS (formulas));
  plt_test_add (finds_the_numbered_set, G_N_ELEMENTS (sets));
}
