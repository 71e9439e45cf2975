class Words
  include Enumerable

  def each
    rest = "one two three"
    while rest =~ /\w+/
      yield $&
      rest = $'
    end
  end
end

p Words.new.grep(/t(\w)/) { $1 }
