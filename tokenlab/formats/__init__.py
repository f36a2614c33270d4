"""Reading and writing files: the saved format, and those of tiktoken and Hugging Face."""
