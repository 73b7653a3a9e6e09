"""What an evaluation returns."""

RANDOM = "random"
DEGREE = "degree"
FREQUENCY = "frequency"
FREQUENCY_X_DEGREE = "frequency x degree"
BASELINES = (RANDOM, DEGREE, FREQUENCY, FREQUENCY_X_DEGREE)
CEILING = "ceiling"
