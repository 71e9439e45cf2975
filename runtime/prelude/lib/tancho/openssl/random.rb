module OpenSSL
  module Random
    class RandomError < OpenSSLError
    end

    def self.pseudo_bytes(count) = Lib.random_bytes(count)

    module_function

    def random_bytes(count) = Lib.random_bytes(count)

    def random_add(data, entropy) = Lib.call(:RAND_add, data, entropy) && self

    def seed(data) = Lib.call(:RAND_seed, data) && data

    def status? = Lib.call(:RAND_status)

    def load_random_file(path) = Lib.call(:RAND_load_file, path)

    def write_random_file(path) = Lib.call(:RAND_write_file, path)
  end
end
