# Helpers that the compiler calls for syntax too rare to earn an instruction.
module Primitive::Syntax
  def self.push_keywords(array, keywords)
    array << keywords unless keywords.empty?
  end

  def self.deconstructed_array(result)
    raise TypeError, "deconstruct must return Array" unless Array === result
    result
  end

  def self.make_shareable(value, _name) = Ractor.make_shareable(value)
  def self.shareable_copy(value, _name) = Ractor.make_shareable(value, copy: true)

  def self.check_shareable(value, name)
    Ractor.shareable?(value) ? value : raise(Ractor::IsolationError, "cannot assign unshareable object to #{name}")
  end

  def self.deconstructed_hash(result)
    raise TypeError, "deconstruct_keys must return Hash" unless Hash === result
    result
  end

  def self.raise_no_matching_pattern(value, mismatch)
    raise NoMatchingPatternError, Primitive.inspect(value) unless mismatch
    reason, subject, detail = mismatch
    message = "#{Primitive.inspect(value)}: #{Primitive::Syntax.describe_mismatch(reason, subject, detail)}"
    raise NoMatchingPatternKeyError.new(message, key: detail, matchee: subject) if reason == :key
    raise NoMatchingPatternError, message
  end

  def self.describe_mismatch(reason, subject, detail)
    shown = Primitive.inspect(subject) unless reason == :guard || reason == :key
    case reason
    when :case_equality then "#{shown} === #{Primitive.inspect(detail)} does not return true"
    when :guard then "guard clause does not return true"
    when :deconstruct, :deconstruct_keys then "#{shown} does not respond to ##{reason}"
    when :length then "#{shown} length mismatch (given #{subject.size}, expected #{detail})"
    when :minimum_length then "#{shown} length mismatch (given #{subject.size}, expected #{detail}+)"
    when :find then "#{shown} does not match to find pattern"
    when :key then "key not found: #{Primitive.inspect(detail)}"
    when :empty then "#{shown} is not empty"
    when :empty_rest then "rest of #{shown} is not empty"
    end
  end
end
