require "csv"

text = CSV.generate { |csv| csv << [1, "café"] << [2, "日本"] }
p text, text.encoding, CSV.parse(text)
