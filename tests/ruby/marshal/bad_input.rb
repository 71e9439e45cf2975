def attempt
  yield
rescue StandardError, SystemStackError => error
  "#{error.class}: #{error.message}"
end

bytes = Marshal.dump({ "key" => [1.5, :name, 2**64] })
p (0...bytes.size).map { |size| attempt { Marshal.load(bytes[0, size]) } }.uniq
["\4\b@\6", "\4\b;\0", "\4\b?", "\4\bo:\tNone\0", "\4\b[\xfa", "\4\b#{"[\6" * 1_000_000}"].each do |bad|
  puts attempt { Marshal.load(bad) }
end
puts attempt { Marshal.dump([[1]], 2) }
puts attempt { Marshal.dump(proc {}) }
