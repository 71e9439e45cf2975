def classify(value)
  case value
  when 1, :one then true
  else value in [Integer, *]
  end
end
