"""The kinds of step, the profiles that chain them, and the model files that hold what they learnt."""
