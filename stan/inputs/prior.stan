// One prior setting. See functions/prior.stan.
int<lower=0> n_pathways;
matrix<lower=0, upper=1>[n_pathways, n_factors] inclusion;

// A slot is one gene's place in a pathway. It holds one of its entries, or none.
int<lower=0> n_slots;
int<lower=0> n_entries;
array[n_pathways + 1] int pathway_start; // into slots
array[n_slots + 1] int slot_start;       // into entries
array[n_entries] int entry_feature;
vector[n_entries] entry_gain;
vector[n_entries] entry_chance;

vector<lower=0>[n_features] base;
vector<lower=0>[n_features] level;
vector<lower=0>[n_views] tau_scale;
int<lower=0, upper=1> learn_tau;
real<lower=0> most_df;  // zero stands for normal tails
vector<lower=0>[n_views] least_df; // df is learned where this is the smaller
real<lower=0, upper=1> spike_variance;
real<lower=0> least_odds;
real<lower=least_odds> most_odds;
vector<lower=0>[n_views] effect_sd;
real<lower=0> noise_shape;
real<lower=0> noise_rate;
