// Every block parses these, so they are short. See inputs/unpacked.stan.
int<lower=0> n_pairs;
vector[n_pairs] direct_pairs; // each panel's part of each of its columns in turn, two cells to a number
vector[n_direct] direct_step; // what a unit is worth in each column

// The latent features' outcomes that are not zero, column by column. NaN is missing.
int<lower=0> n_outcomes;
vector[n_outcomes] outcome_value;
vector[n_outcomes] outcome_gap; // cells since the one before
