// The collapsed Gibbs sampler. One run with `fixed_param` is one block of one chain: it takes a state,
// makes n_warmup + n_draws * thin sweeps, and prints every kept state. The last is the next start.
functions {
#include sweep/functions.stan
}
data {
#include inputs/shapes.stan
#include inputs/observations.stan
#include inputs/prior.stan
#include inputs/tuning.stan
  int<lower=0> n_warmup;
  int<lower=0, upper=n_warmup> n_unsettled;
  int<lower=1> n_draws;
  int<lower=1> thin;
  int<lower=0, upper=1> all_scores; // or only the last, which the next block starts from

  matrix[n_rows, n_factors] start_scores;
  matrix[n_features, n_effects + n_factors] start_coefficients;
  vector<lower=0>[n_features] start_noise;
  array[n_factors] vector<lower=0>[n_views] start_tau;
  array[n_factors] vector<lower=0>[n_views] start_df;
  array[n_factors] vector<lower=0>[n_views] start_standout_odds;
  array[n_factors, n_pathways] int<lower=0, upper=1> start_active;
  vector<lower=0, upper=1>[n_factors] start_donor_share;
  array[n_slots] int start_picked;
  real<lower=0> start_step_size;
}
transformed data {
#include inputs/derived.stan
#include inputs/unpacked.stan

  // Not in generated quantities: those are compiled twice over, and hold all that they print until the end.
  {
#include sweep/state.stan
#include sweep/observed.stan
    predictors = append_col(design, start_scores);
    coefficients = start_coefficients;
    noise = start_noise;
    tau = start_tau;
    // The start has been rounded.
    for (k in 1 : n_factors) {
      for (v in 1 : n_views) {
        df[k, v] = fmin(most_df, fmax(least_df[v], start_df[k, v]));
        standout_odds[k, v] = 0;
        if (start_standout_odds[k, v] > 0) {
          standout_odds[k, v] = fmin(most_odds, fmax(least_odds, start_standout_odds[k, v]));
          df[k, v] = most_df;
        }
      }
    }
    active = start_active;
    donor_share = start_donor_share;
    picked = start_picked;
    slots = slot_members(picked, entry_feature, entry_gain);
    step_size = start_step_size;
#include sweep/unrecorded.stan

    vector[n_entries] times_picked = rep_vector(0, n_entries);
    for (draw in 0 : n_draws) {
      int n_sweeps = draw == 0 ? n_warmup : thin;
      for (done in 1 : n_sweeps) {
        int sweeps_left = n_sweeps - done;
        // A scattered start has loadings far outside their prior. The moves along the likelihood's
        // ridges would mend that by throwing the scores into another mode, so they wait.
        int settled = draw > 0 || done > n_unsettled;
#include sweep/sweep.stan
        if (draw == 0 && settled) {
          // Only warm-up tunes the step, in ever finer corrections.
          real rate = 0.03 + 0.3 * square(sweeps_left * 1.0 / n_sweeps);
          step_size = fmin(1.2, step_size * exp(rate * (mixing_acceptance - 0.75)));
        }
      }
      if (draw > 0) {
        int with_scores = all_scores || draw == n_draws;
#include sweep/record.stan
      }
    }
    print_column(times_picked);
    print("@", picked);
  }
  print("finished");
}
