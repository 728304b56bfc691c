"""How each model class gets from tokenised segments to candidate findings."""
