// The chain's state. The latent layer and the donor effects are drawn anew before each use.
matrix[n_rows, n_columns] predictors;       // [X F]
matrix[n_features, n_columns] coefficients; // [beta Lambda]
vector[n_features] noise;
array[n_factors] vector[n_views] tau;
array[n_factors, n_pathways] int active;
vector[n_factors] donor_share;
array[n_slots] int picked;
tuple(array[n_slots] int, vector[n_slots]) slots; // the feature and gain that `picked` implies
real step_size;

// See updates/tails.stan. They are independent of the state above, so a block can draw its own.
int keeps_chi = df > 0 && !hard_constraint;
array[keeps_chi * n_factors] vector[n_features] chi;
for (k in 1 : size(chi)) {
  chi[k] = chi_squares_rng(n_features, df + 1);
}

// What a sweep leaves behind for the next step, or for the record.
matrix[n_rows, n_latent] latent;
vector[n_features] squares; // y'y
vector[n_features] residual;
matrix[n_donors, n_factors] donor_effects;
array[n_factors] vector[n_pathways] log_odds;
real mixing_acceptance = 1;
matrix[n_direct, n_effects] direct_by_design;
