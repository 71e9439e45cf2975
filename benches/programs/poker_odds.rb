# Estimates the odds of Texas hold'em hands by dealing many boards.

Card = Struct.new(:rank, :suit) do
  def self.parse(text) = new("..23456789TJQKA".index(text[0]), text[1].to_sym)
end

class Hand
  include Comparable

  CATEGORIES = %i[high_card pair two_pair trips straight flush full_house quads straight_flush].freeze

  attr_reader :category, :score

  def self.best(cards) = cards.combination(5).map { |five| new(five) }.max

  def initialize(cards)
    @cards = cards
    groups = cards.map(&:rank).tally.sort_by { |rank, count| [-count, -rank] }
    @ranks = groups.map(&:first)
    @ranks = [5, 4, 3, 2, 1] if @ranks == [14, 5, 4, 3, 2]
    @category = classify(groups.map(&:last))
    @score = [CATEGORIES.index(@category), *@ranks]
  end

  def <=>(other) = score <=> other.score

  private

  def flush? = @cards.all? { |card| card.suit == @cards.first.suit }
  def straight? = @ranks.each_cons(2).all? { |high, low| high == low + 1 }

  def classify(counts)
    case counts
    in [4, 1] then :quads
    in [3, 2] then :full_house
    in [3, *] then :trips
    in [2, 2, 1] then :two_pair
    in [2, *] then :pair
    else
      return straight? ? :straight_flush : :flush if flush?
      straight? ? :straight : :high_card
    end
  end
end

DECK = (2..14).to_a.product(%i[c d h s]).map { |rank, suit| Card.new(rank, suit) }.freeze
DEALS = 700
random = Random.new(3)

[["As Ah", "Kd Kc"], ["Ac Kc", "Qh Qs"], ["7h 8h", "Ad 2c"], ["Js Ts", "5d 5c"]].each do |match|
  players = match.map { |text| text.split.map { |card| Card.parse(card) } }
  rest = DECK - players.flatten
  wins = Hash.new(0)
  categories = Hash.new(0)
  DEALS.times do
    board = rest.shuffle(random:).first(5)
    hands = players.map { |cards| Hand.best(cards + board) }
    wins[hands.first <=> hands.last] += 1
    categories[hands.max.category] += 1
  end
  odds = [1, 0, -1].map { |outcome| format("%.1f%%", 100.0 * wins[outcome] / DEALS) }
  puts "#{match.join(" against ")}: #{odds.join(" / ")}, mostly by #{categories.max_by(&:last).first}"
end
