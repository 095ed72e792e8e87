// The chain's state. The donor effects are drawn anew before each use.
matrix[n_rows, n_columns] predictors;       // [X F]
matrix[n_features, n_columns] coefficients; // [beta Lambda]
vector[n_features] noise;
array[n_factors] vector[n_views] tau;
array[n_factors] vector[n_views] df; // zeros under normal tails
array[n_factors] vector[n_views] standout_odds; // zero, for good, where the factor is not sparse
array[n_factors] vector[n_features] levels;     // `level`, times spike_variance in the spike
array[n_factors, n_pathways] int active;
vector[n_factors] donor_share;
array[n_slots] int picked;
tuple(array[n_slots] int, vector[n_slots]) slots; // the feature and gain that `picked` implies
real step_size;
matrix[n_rows, n_latent] latent;
array[n_views] int cells_are_drawn = rep_array(0, n_views); // a block is not handed them

// See updates/tails.stan.
int keeps_chi = heavy_tails && !hard_constraint;
array[keeps_chi * n_factors] vector[n_features] chi;

// What a sweep leaves behind for the next step, or for the record.
vector[n_features] squares; // y'y
vector[n_features] residual;
matrix[n_donors, n_factors] donor_effects;
array[n_factors] vector[n_pathways] log_odds;
real mixing_acceptance = 1;
matrix[n_direct, n_effects] direct_by_design;
array[size(direct)] int direct_by_row; // see functions/direct.stan
