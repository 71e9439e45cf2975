# "Did you mean?" for misspelt names and keys, without the cost of loading the did_you_mean library.
module Primitive
  def self.suggestions_disable
    Primitive.state[:no_suggestions] = true
  end

  def self.suggestions_append(text, error, highlight)
    # An error that has `corrections` gets its suggestions from the library.
    return text if Primitive.state[:no_suggestions] || Primitive.responds_to?(error, :corrections)
    names = Primitive.suggestions_for(error)
    return text if names.empty?
    lines = names.each_with_index.map { |name, index| "#{index == 0 ? "Did you mean?" : " " * 13}  #{name}" }
    [text, *lines.map { |line| highlight ? "\e[1m#{line}\e[m" : line }].join("\n")
  end

  def self.suggestions_for(error)
    case error
    when NameError
      Primitive.suggestions_nearest(error.name&.to_sym, Primitive.suggestions_names(error))
    when KeyError
      Primitive.suggestions_nearest(error.key, error.receiver.keys).map(&:inspect)
    else []
    end
  rescue StandardError
    # The error may have been raised by hand, without a receiver.
    []
  end

  def self.suggestions_names(error)
    receiver = error.receiver
    list = ->(name) { Kernel.instance_method(name).bind_call(receiver) }
    if NoMethodError === error
      names = list.(:methods) + (error.private_call? ? list.(:private_methods) : [])
      nil.equal?(receiver) ? names - nil.methods : names
    elsif error.message.start_with?("uninitialized constant")
      receiver.constants + Object.constants
    elsif error.message.start_with?("uninitialized class variable")
      receiver.class_variables
    elsif error.message.start_with?("undefined local variable")
      error.local_variables + list.(:instance_variables) + list.(:methods) + list.(:private_methods)
    else []
    end
  end

  def self.suggestions_nearest(given, candidates)
    wanted = given.to_s.downcase.delete("@")
    limit = wanted.size < 3 ? 0 : (wanted.size + 3) / 4
    scored = candidates.uniq.filter_map do |candidate|
      name = candidate.to_s.downcase.delete("@")
      next if candidate == given
      next if (name.size - wanted.size).abs > limit
      distance = Primitive.suggestions_distance(wanted, name)
      [distance, candidate.to_s, candidate] if distance <= limit
    end
    scored.min_by(5) { |distance, name, _| [distance, name] }.map(&:last)
  end

  # The number of insertions, deletions, replacements and swaps of neighbours between two strings.
  def self.suggestions_distance(from, to)
    rows = [(0..to.size).to_a]
    from.size.times do |i|
      rows << (row = [i + 1])
      to.size.times do |j|
        costs = [row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (from[i] == to[j] ? 0 : 1)]
        costs << rows[i - 1][j - 1] + 1 if i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]
        row << costs.min
      end
    end
    rows.last.last
  end
end
