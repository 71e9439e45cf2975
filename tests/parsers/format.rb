require_relative "mutation"

module Parsers
  # A parser: how to make sound input for it, the pieces of its syntax, and the ways in which it may refuse.
  #
  # An input is a list of binary Strings, such as a template and a text. `generator` is given a Random and makes one.
  # `reader` is given the Strings. With `sizes`, a number in the input may rightly ask for that much memory.
  Format = Data.define(:name, :generator, :tokens, :refusals, :sizes, :reader) do
    def self.all = @all ||= []

    def self.define(name, generator:, tokens:, refusals:, sizes: false, &reader)
      all << new(name, generator, tokens.map(&:b), refusals + (sizes ? [NoMemoryError] : []), sizes, reader)
    end

    def input(seed)
      random = Random.new(seed + name.sum * 0x1_0000_0001)
      parts, others = Array.new(2) { Array(generator.call(random)).map(&:b) }
      mutation = Mutation.new(random, tokens)
      random.rand(5).times do
        index = random.rand(parts.size)
        parts[index] = mutation.apply(parts[index], others[index])
      end
      sizes ? parts.map { with_modest_sizes(it) } : parts
    end

    # Sizes that can just be met take seconds to fill, and so do many smaller ones.
    def with_modest_sizes(text)
      digits = text.size > 300 ? 2 : 5
      text.gsub(/\d+/n) { it.to_i < 2**31 - 1 ? it[0, digits] : it }
    end

    def outcome(input)
      reader.call(*input.map { it.dup.force_encoding(Encoding::UTF_8) })
    rescue Exception => error
      return error.class if refusals.any? { it === error }
      abort "#{error.class}: #{error.message[0, 200].dump}"
    end
  end

  # Up to `most` of the pieces, joined.
  def self.string_of(pieces, most, random) = Array.new(random.rand(1..most)) { pieces.sample(random:).b }.join

  # The value, or the class of the exception, for a reader that tries several things.
  def self.attempt(*refusals)
    yield
  rescue *refusals => error
    error.class
  end
end
