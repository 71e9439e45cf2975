def relay(first, second = 2, *rest, key: nil, &block)
  return super unless block_given?
  first&.push(*rest, key:)
  rest[0] += second
  rest.each { |item| break yield(item) }
end
