// Factor k's tails in view v, if it seems absent there.
int p = view_start[v + 1] - view_start[v];
vector[p] estimate = element_range(evidence.1, view_start, v);
vector[p] error = element_range(evidence.2, view_start, v);
if (looks_absent(estimate, error)) {
  vector[p] relative = element_range(level, view_start, v) .* element_range(boost, view_start, v);
  tuple(real, real, vector[p]) drawn = idle_tails_rng(tau[k, v], df[k, v], element_range(xi, view_start, v),
                                                      estimate, error, relative, least_df[v], most_df);
  tau[k, v] = drawn.1;
  df[k, v] = drawn.2;
  xi[view_start[v] : (view_start[v + 1] - 1)] = drawn.3;
}
