require "digest/sha2"
