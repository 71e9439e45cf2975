def report
  yield
rescue NameError, KeyError => error
  puts error.detailed_message(highlight: false).lines.grep(/Did you mean/)
end
counter = 1
report { countr }
report { 1.positiv? }
report { Strnig }
report { {colour: 1}.fetch(:color) }
