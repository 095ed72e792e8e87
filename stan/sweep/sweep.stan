// One sweep. Stan's functions cannot change their arguments, so these steps hold the state and the
// functions in updates/ hold the mathematics. `sweeps_left` counts down to the next kept draw.
{
#include sweep/latent.stan
}
{
#include sweep/scores.stan
}
{
#include sweep/invariant_moves.stan
}
{
#include sweep/columns.stan
}
