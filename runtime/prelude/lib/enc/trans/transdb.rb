# Every converter is in the core library.
