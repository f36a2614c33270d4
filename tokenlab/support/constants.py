"""What the readable trainers and their fast twins must agree on."""

UNKNOWN = "[UNK]"

# Unigram's settings
LONGEST_PIECE = 16  # in characters, for pieces that training learns
SMALLEST_PROBABILITY = 1e-10
DECIMALS = 6  # a logarithm's last digit varies by machine, so round before ranking by one
