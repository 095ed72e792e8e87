// What makes the sweep efficient. None of it changes the posterior.
real<lower=-1, upper=1> score_relaxation;
vector<lower=-1, upper=1>[n_views] loading_relaxation;
int<lower=0> n_leapfrog;
real<lower=0> tether;     // how far one mixing move can take log(tau)
int<lower=1> n_repeats;   // of the steps that cost little beside a latent layer
real<lower=0, upper=1> probit_share;  // how often a binary view's regressions and rescalings run
real<lower=0, upper=1> stretch_share; // and its stretches
int<lower=1> scan_period; // sweeps between scans of every indicator
int<lower=1> faint_period;   // most sweeps between a faint factor's moves
int<lower=0> n_faint_leaps;  // most leaps in its trajectory
real<lower=0> full_strength; // the `strength` of sweep/faint/held.stan at which it gets them all
real faint_margin;           // what such a factor may explain, where 1 is the most that noise would

// The pathways whose indicators every sweep updates.
int<lower=0> n_watched;
array[n_factors, n_watched] int watched;

// Those whose indicators the ordinary flips hardly move; zero for none.
int<lower=0> n_sticky;
array[n_factors, n_sticky] int sticky;

// Overlapping pathways, for swaps. If h is a neighbour of g, then g is a neighbour of h.
array[n_pathways + 1] int neighbour_start;
array[neighbour_start[n_pathways + 1] - 1] int neighbour;
