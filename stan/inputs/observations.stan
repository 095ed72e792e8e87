// Every block parses these, so they are short. See inputs/unpacked.stan.
int<lower=0> n_pairs;
vector[n_pairs] direct_pairs; // each panel's part of each of its columns in turn, two cells to a number
vector[n_direct] direct_step; // what a unit is worth in each column

// The latent features' outcomes, column by column; NaN is missing. With gaps, the zeros are left out.
int<lower=0> n_outcomes;
int<lower=0> n_gaps;
vector[n_outcomes] outcome_value;
vector[n_gaps] outcome_gap; // cells since the one before
