// Sizes and structure. Features are grouped by view; rows by their pattern of observed views.
int<lower=1> n_rows;
int<lower=1> n_features;
int<lower=1> n_views;
int<lower=1> n_factors;
int<lower=1> n_effects;
array[n_views + 1] int view_start;
array[n_views] int<lower=1, upper=3> likelihood; // Gaussian, binary, counts

int<lower=1> n_patterns;
array[n_patterns + 1] int pattern_start;
array[n_patterns, n_views] int<lower=0, upper=1> pattern_has_view;
// Where positive, the pattern's last n_factors rows stand for this many rows whose data are zero.
array[n_patterns] int<lower=0> n_hidden;

matrix[n_rows, n_effects] design;

// The scores of row j have prior mean donor_weight[j] times the effect of donor[j].
int<lower=0> n_donors;
array[n_donors > 0 ? n_rows : 0] int<lower=1, upper=n_donors> donor;
vector[n_donors > 0 ? n_rows : 0] donor_weight;

// Complete Gaussian features are read directly; the others through a latent Gaussian layer.
int<lower=0> n_direct;
array[n_direct] int direct_feature;
array[n_features - n_direct] int latent_feature;
vector[n_features - n_direct] latent_center;
array[n_views] vector[n_rows] log_size;

// Runs of one view's direct features, each zero outside the rows panel_top to panel_bottom.
int<lower=0> n_panels;
array[n_views + 1] int view_panel_start;
array[n_panels + 1] int panel_start;
array[n_panels] int panel_top;
array[n_panels] int panel_bottom;

// Runs of one view's latent features. A large layer, taken whole, would be read in an order that defeats the cache.
int<lower=0> n_latent_panels;
array[n_views + 1] int view_latent_panel_start;
array[n_latent_panels + 1] int latent_panel_start;
