# Converts to anything, and changes the receiver of the call under way whenever it is asked.
class Meddler
  Stop = Class.new(StandardError)
  MOST_STEPS = 200

  class << self
    def watch(receiver)
      @receiver = receiver
      @steps = 0
    end

    # Ends iterations that would go on for ever.
    def step(value)
      (@steps += 1) > MOST_STEPS ? raise(Stop) : value
    end

    def meddle(how, value)
      target = @receiver
      case how
      when :clear then target.clear if target.respond_to?(:clear)
      when :shrink then target.slice!(1..) if target.respond_to?(:slice!)
      when :freeze then target.freeze
      when :grow then grow(target)
      when :reset then target.is_a?(String) ? target.force_encoding("UTF-32LE") : target.__send__(:initialize)
      when :collect then GC.start(full_mark: false) if @steps == 0
      end
      step(value)
    end

    private

    def grow(target)
      case target
      when String then target << "é" * 20
      when Array, Set then 20.times { target << it }
      when Hash then 20.times { target[it] = it }
      end
    end
  end

  def initialize(how) = @how = how

  { to_int: 2, to_f: 2.5, to_str: "b", to_s: "b", inspect: "b", to_ary: [1, 2], to_a: [1, 2], to_hash: { a: 1 },
    "<=>": -1, "==": false, "===": true, eql?: false, hash: 1, coerce: [1, 2], "+": 1, call: 1 }.each do |name, answer|
    define_method(name) { |*| Meddler.meddle(@how, answer.dup) }
  end
end
