"""From a problem and its priors, through Stan, to aligned draws."""
