["\x04\bo:\bSet\x00", "\x04\bo:\bSet\x06:\n@hashi\x06", "\x04\bo:\bSet\x06:\n@hash[\x00"].each do |bytes|
  Marshal.load(bytes)
rescue => error
  p error.class
end
