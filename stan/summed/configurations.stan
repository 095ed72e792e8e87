// For each configuration of factor k's indicators: `weights`, the log of its prior times the loadings'
// density; and `sparse`, the log odds that the factor is sparse in each view. Outsiders have a boost of 1.
vector[n_features] unit = prior_unit(tau[ : , k], level, view_start);
vector[n_features] feature_df = by_feature(df[ : , k], view_start);
vector[n_configurations] weights = log_prior[ : , k]
                                   + loadings_lpdf(loadings[outsiders, k] | unit[outsiders], feature_df[outsiders]);
vector[n_features] odds = by_feature(odds_if_sparse[ : , k], view_start);
vector[n_views] from_outsiders = logit(sparse_chance);
if (can_be_sparse) {
  from_outsiders += sparse_evidence(loadings[outsiders, k], unit[outsiders], feature_df[outsiders], sparse_unit[outsiders],
                                    odds[outsiders], outsider_view, sparse_chance, standout_variance, most_df);
  for (v in 1 : n_views) {
    from_outsiders[v] += (view_start[v + 1] - view_start[v]) * (t_log_constant(most_df) - t_log_constant(df[v, k]));
  }
}
matrix[n_views, n_configurations] sparse = rep_matrix(from_outsiders, n_configurations);

vector[size(members)] own = loadings[members, k];
vector[size(members)] own_unit = unit[members];
vector[size(members)] own_df = feature_df[members];
for (c in 1 : n_configurations) {
  if (!is_inf(log_prior[c, k])) {
    vector[size(members)] variance = own_unit .* boost[members, c];
    weights[c] += loadings_lpdf(own | variance, own_df);
    if (can_be_sparse) {
      sparse[ : , c] += sparse_evidence(own, variance, own_df, sparse_unit[members] .* boost[members, c],
                                        odds[members] .* boost[members, c], member_view, sparse_chance,
                                        standout_variance, most_df);
      weights[c] += sum(log1p_exp(sparse[ : , c]));
    }
  }
}
