# Ruby 1.8 dumped the parts of a Rational or Complex as instance variables.
object = ->(name, parts) do
  variables = parts.map { |key, value| ":".b << key.size + 5 << key << Marshal.dump(value)[2..] }
  "\x04\bo:".b << name.size + 5 << name << parts.size + 5 << variables.join
end
p Marshal.load(object["Rational", { "@numerator" => 2**70 + 1, "@denominator" => 4 }])
p Marshal.load(object["Complex", { "@real" => 1.5, "@image" => -2 }])
p((Marshal.load(object["Rational", { "@numerator" => nil, "@denominator" => 4 }]) rescue $!.class))
