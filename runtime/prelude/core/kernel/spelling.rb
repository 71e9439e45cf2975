# Finding the words that a misspelling may stand for.
module Primitive::Suggestions
  # The most alike come first. If none is within a few edits, the best that has anything in common will do.
  def self.spelling_nearest(given, candidates)
    wanted = spelling_letters(given)
    least = wanted.size > 3 ? 0.834 : 0.77
    others = candidates.reject { |word| "#{word}" == "#{given}" }
    alike = others.select { |word| spelling_likeness(spelling_letters(word), wanted) >= least }
    ranked = alike.sort_by { |word| spelling_likeness("#{word}".chars, wanted) }.reverse
    edits = ranked.map { |word| [word, spelling_edits(spelling_letters(word), wanted)] }
    close = edits.select { |_, count| count <= wanted.size.ceildiv(4) }
    return close.map(&:first) unless close.empty?
    edits.select { |word, count| count < wanted.size && count < spelling_letters(word).size }.first(1).map(&:first)
  end

  def self.spelling_letters(word) = "#{word}".downcase.delete("@").chars

  # The Jaro-Winkler similarity, from 0 to 1.
  def self.spelling_likeness(first, second)
    short, long = first.size > second.size ? [second, first] : [first, second]
    reach = [long.size / 2 - 1, 0].max
    unpaired = long.dup
    paired = short.select.with_index do |letter, at|
      partner = ([at - reach, 0].max..at + reach).find { |other| unpaired[other] == letter }
      unpaired[partner] = nil if partner
      partner
    end
    return 0.0 if paired.empty?
    partners = long.reject.with_index { |_, at| unpaired[at] }
    swaps = paired.zip(partners).count { |ours, theirs| ours != theirs } / 2
    shared = paired.size.to_f
    score = (shared / short.size + shared / long.size + (shared - swaps) / shared) / 3
    prefix = first.first(4).zip(second).take_while { |ours, theirs| ours == theirs }.size
    score > 0.7 ? score + prefix * 0.1 * (1 - score) : score
  end

  # The number of insertions, deletions and replacements between two lists of letters.
  def self.spelling_edits(from, to)
    from.inject((0..to.size).to_a) do |above, letter|
      row = [above[0] + 1]
      to.each_with_index { |other, j| row << [row[j] + 1, above[j + 1] + 1, above[j] + (letter == other ? 0 : 1)].min }
      row
    end.last
  end
end
