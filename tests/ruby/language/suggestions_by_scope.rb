def report
  yield
rescue NameError, KeyError, NoMatchingPatternKeyError => error
  p error.detailed_message(highlight: false)[/Did you mean\?(.*)/m, 1]&.split
end

module Shop
  Item = 1
  class Invoice
    def self.misspelt = Invoise
  end
end

report { Shop::Invoice.misspelt }
report { Shop::Itme }
report { ture }
report { foo }
report { [].frist }
report { [].frist = 1 }
report { {name: 1}.fetch("name") }
report { {status: 1} => {statos:} }
report { Struct.new(:name).new[:nmae] }
