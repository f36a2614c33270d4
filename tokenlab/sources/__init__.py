"""Where texts and vocabularies come from: files, corpora, names, and the only network code."""
