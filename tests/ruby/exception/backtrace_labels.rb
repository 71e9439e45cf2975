module Shop
  class Till
    def self.open = new.count
    def count = [1].each { 1.times { Integer.sqrt(-1) } }
  end
end

begin
  Shop::Till.open
rescue Math::DomainError => error
  error.backtrace_locations.each { |location| puts "#{location.lineno} #{location.label}" }
end
