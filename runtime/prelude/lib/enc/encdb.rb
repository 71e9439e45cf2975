# Every encoding is in the core library.
