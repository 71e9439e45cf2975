require "digest.so"
