# A key whose `hash` and `eql?` are a String's finds that String's entry, whatever its characters.
Safe = Class.new(String)
Wrapper = Struct.new(:text) do
  def hash = text.hash
  def eql?(other) = text.eql?(other)
end

["plain", "Résumé", "é".b, "é".encode("ISO-8859-1"), "a".encode("UTF-16LE"), "".encode("UTF-16LE")].each do |text|
  [0, 20].each do |others|
    table = (1..others).to_h { [it, it] }
    p [table.merge(text => 1)[Safe.new(text)], table.merge(Safe.new(text) => 2)[text], Wrapper.new(text).hash == text.hash]
  end
  p [text, Safe.new(text)].uniq.size, [text].hash == [Safe.new(text)].hash
end
p "é".hash == "é".b.hash, "e".hash == "e".b.hash
