int n_latent = n_features - n_direct;
int n_columns = n_effects + n_factors;
int first_factor = n_effects + 1;

array[n_features] int feature_view;
for (v in 1 : n_views) {
  for (i in view_start[v] : (view_start[v + 1] - 1)) {
    feature_view[i] = v;
  }
}

array[n_features] int layer_column; // a feature's place among the direct ones, or minus that among the latent
for (c in 1 : n_direct) {
  layer_column[direct_feature[c]] = c;
}
for (c in 1 : n_latent) {
  layer_column[latent_feature[c]] = -c;
}

array[n_panels + 1] int cells_before = rep_array(0, n_panels + 1);
array[n_direct] int column_panel;
for (b in 1 : n_panels) {
  int height = panel_bottom[b] - panel_top[b] + 1;
  cells_before[b + 1] = cells_before[b] + height * (panel_start[b + 1] - panel_start[b]);
  for (c in panel_start[b] : (panel_start[b + 1] - 1)) {
    column_panel[c] = b;
  }
}

// Runs of one view's features that fit the cache.
int tile_height = min(192, n_features);
int n_tiles = 0;
for (v in 1 : n_views) {
  n_tiles += (view_start[v + 1] - view_start[v] + tile_height - 1) %/% tile_height;
}
array[n_tiles] int tile_view;
array[n_tiles + 1] int tile_start = rep_array(1, n_tiles + 1);
for (t in 1 : n_tiles) {
  tile_view[t] = feature_view[tile_start[t]];
  tile_start[t + 1] = min(tile_start[t] + tile_height, view_start[tile_view[t] + 1]);
}

array[n_patterns] int pattern_samples;
array[n_views] int view_samples = rep_array(0, n_views);
array[n_views, n_rows] int row_has_view;
for (m in 1 : n_patterns) {
  int n = pattern_start[m + 1] - pattern_start[m] + (n_hidden[m] > 0) * (n_hidden[m] - n_factors);
  pattern_samples[m] = n;
  for (v in 1 : n_views) {
    view_samples[v] += n * pattern_has_view[m, v];
    for (j in pattern_start[m] : (pattern_start[m + 1] - 1)) {
      row_has_view[v, j] = pattern_has_view[m, v];
    }
  }
}
int n_samples = sum(pattern_samples);

vector[n_donors] donor_size = rep_vector(0, n_donors);
for (j in 1 : size(donor)) {
  donor_size[donor[j]] += square(donor_weight[j]);
}

vector[n_features] effect_variance;
int hard_constraint = 0;
for (i in 1 : n_features) {
  effect_variance[i] = square(effect_sd[feature_view[i]]);
  hard_constraint = hard_constraint || base[i] == 0;
}

int uncertain_members = 0;
for (e in 1 : n_entries) {
  uncertain_members = uncertain_members || entry_chance[e] < 1;
}

array[n_pathways] int every_pathway;
for (g in 1 : n_pathways) {
  every_pathway[g] = g;
}

array[n_factors] vector[n_pathways] prior_log_odds;
for (k in 1 : n_factors) {
  for (g in 1 : n_pathways) {
    prior_log_odds[k, g] = log(inclusion[g, k]) - log1m(inclusion[g, k]);
  }
}

int heavy_tails = most_df > 0;
int learn_df = min(least_df) < most_df;

array[n_views + 1] int view_latent_start = rep_array(1, n_views + 1);
for (i in latent_feature) {
  for (v in (feature_view[i] + 1) : (n_views + 1)) {
    view_latent_start[v] += 1;
  }
}

vector[n_views] lacking_share;
for (v in 1 : n_views) {
  lacking_share[v] = n_samples - view_samples[v];
}
int any_lacking = sum(lacking_share) > 0;
lacking_share *= 1 / fmax(1, sum(lacking_share));

int n_counted = 0;
for (i in latent_feature) {
  n_counted += likelihood[feature_view[i]] == 3;
}
array[n_counted] int count_column; // of the latent layer
n_counted = 0;
for (c in 1 : n_latent) {
  if (likelihood[feature_view[latent_feature[c]]] == 3) {
    n_counted += 1;
    count_column[n_counted] = c;
  }
}
