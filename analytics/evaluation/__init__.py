"""How well rankings recover known drivers, always beside plain baselines."""
