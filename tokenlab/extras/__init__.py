"""Other ways to use a tokenizer: encoding with dropout, and decoding a stream."""
