// What makes the sweep efficient. None of it changes the posterior.
real<lower=-1, upper=1> score_relaxation;
real<lower=-1, upper=1> loading_relaxation;
int<lower=0> n_leapfrog;
int<lower=1> n_repeats;   // of the steps that cost little beside a latent layer
int<lower=1> scan_period; // sweeps between scans of every indicator

// The pathways whose indicators every sweep updates.
int<lower=0> n_watched;
array[n_factors, n_watched] int watched;

// Overlapping pathways, for swaps. If h is a neighbour of g, then g is a neighbour of h.
array[n_pathways + 1] int neighbour_start;
array[neighbour_start[n_pathways + 1] - 1] int neighbour;

// Runs of one view's columns of `direct`, each zero outside the rows panel_top to panel_bottom.
int<lower=0> n_panels;
array[n_views + 1] int view_panel_start;
array[n_panels + 1] int panel_start;
array[n_panels] int panel_top;
array[n_panels] int panel_bottom;
