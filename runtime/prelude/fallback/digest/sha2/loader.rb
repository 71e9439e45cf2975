require "digest/sha2.so"
